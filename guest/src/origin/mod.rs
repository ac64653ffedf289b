//! What a call says about its result. It follows from the call alone, so a result gets the same answer when it is
//! stored, when it is sent and after a restart.

mod columns;
mod command;
mod entries;
mod generated;
mod neighbours;
mod path;
mod prose;
mod sections;
mod selection;
mod values;

use std::cell::OnceCell;
use std::rc::Rc;

use self::columns::Columns;
pub(crate) use self::neighbours::hosts_beside;
use self::path::is_credential_store;
pub(crate) use self::path::{holds_credentials, is_illustration};
pub(crate) use self::prose::ProseReader;
use self::values::BareValues;
use crate::agent::{Role, command_line};
use crate::id::{Id, references};
use crate::json::{self, Node};
use crate::own_tool::Translation;
use crate::spelling::Format;
use crate::workplace::Workplace;

/// Enough of a command to recognise it by.
const MAX_LABEL_BYTES: usize = 400;

/// Where a text came from.
#[derive(Clone, Debug, Default)]
pub(crate) struct Origin {
    /// The file, command or tool. A command may hold secrets.
    pub label: Rc<str>,
    /// The one file that all of the text is taken from, as an absolute path.
    pub file: Option<Rc<str>>,
    /// The text is that file's own lines, so its syntax is the file's.
    pub is_verbatim: bool,
    format_of_file: OnceCell<Format>,
    /// Every file of this machine that the text is taken from.
    pub files: Vec<Rc<str>>,
    /// Files named in the call whose whole content is a secret.
    pub secret_files: Vec<Rc<str>>,
    /// It comes from tests, fixtures or examples alone.
    pub is_illustration: bool,
    /// Its lines are values, with no name beside them.
    bare: Option<BareValues>,
    /// It shows the entries of a secret store.
    lists_secrets: bool,
    /// Its lines are the rows of a query that asks for a credential.
    columns: Option<Columns>,
    /// The command line, if that generates a secret and prints it, as `openssl rand` does.
    generator: Option<Rc<str>>,
    /// It is a file of logins, whose fields have names too plain to give them away.
    pub is_store: bool,
    /// Set if it quotes several files with their paths, as `grep -r` and `git diff` do: the folder that those start
    /// from.
    sections_from: Option<String>,
    /// The output may be wrapped in JSON.
    pub is_script: bool,
    /// The servers that it came from.
    pub hosts: Vec<String>,
    /// The placeholders in the call, whose values it may repeat.
    pub placeholders: Vec<Id>,
}

impl Origin {
    /// The origin of a call's result. `input` may be JSON in a string.
    pub fn of_call(tool: &str, input: Node, workplace: &Workplace) -> Self {
        let decoded = input.as_str().filter(|text| text.starts_with('{'));
        if let Some(Ok(origin)) = decoded.map(|json| json::read(json, |input| Self::of_call(tool, input, workplace))) {
            return origin;
        }
        let translated = Translation::of(&workplace.tools, tool, || input.to_json())
            .and_then(|usual| json::read(&usual.input, |input| Self::by_role(usual.tool, input, workplace)).ok());
        let mut origin = translated.unwrap_or_else(|| Self::by_role(tool, input, workplace));
        note_placeholders(input, &mut origin.placeholders);
        origin
    }

    fn by_role(tool: &str, input: Node, workplace: &Workplace) -> Self {
        match Role::of(tool, input) {
            Some(Role::Reads { files, path }) => {
                let paths: Vec<&str> =
                    input.get(files).elements().map(|it| it.as_str().unwrap_or(it.text(path))).collect();
                let origin = match paths.as_slice() {
                    [path] => Self::of_file(&workplace.absolute(path), workplace),
                    paths => Self::of_command(&format!("cat '{}'", paths.join("' '")), workplace),
                };
                Self { is_script: true, ..origin }
            }
            Some(Role::Commands { commands }) => {
                let listed = input.get(commands);
                let lines: Vec<&str> = listed.elements().chain([listed]).filter_map(Node::as_str).collect();
                Self { is_script: true, ..Self::of_command(&lines.join("\n"), workplace) }
            }
            Some(Role::Read { path }) => Self::of_file(&workplace.absolute(input.text(path)), workplace),
            // Their results quote the file among other words.
            Some(Role::Write { path, .. } | Role::Edit { path, .. } | Role::Cell { path, .. }) => {
                Self { bare: None, ..Self::of_file(&workplace.absolute(input.text(path)), workplace) }
            }
            Some(Role::Search { .. }) => Self::of_search(tool, &workplace.absolute(input.text("path")), workplace),
            Some(Role::Shell { command }) => {
                command::origin(command_line(input.get(command)), &workplace.absolute(input.text("workdir")), workplace)
            }
            Some(Role::Script { code }) => Self::of_script(input.as_str().unwrap_or(input.text(code)), tool, workplace),
            Some(Role::Patch { .. } | Role::Message) | None => Self::named(tool),
        }
    }

    /// An origin of which nothing is known but what to call it.
    pub fn named(label: &str) -> Self {
        Self { label: label.into(), ..Self::default() }
    }

    /// The origin of what a command line prints.
    pub fn of_command(line: &str, workplace: &Workplace) -> Self {
        command::origin(line, &workplace.directory, workplace)
    }

    /// The origin of a file's text. `path` is absolute.
    pub fn of_file(path: &str, workplace: &Workplace) -> Self {
        let file: Rc<str> = path.into();
        let bare = path::secret_name(path, workplace).map(|name| BareValues::of_file(name, path));
        Self {
            label: workplace.shown(path).into(),
            file: Some(Rc::clone(&file)),
            is_verbatim: true,
            secret_files: bare.iter().map(|_| Rc::clone(&file)).collect(),
            files: vec![file],
            is_illustration: is_illustration(path, workplace),
            is_store: is_credential_store(path),
            bare,
            ..Self::default()
        }
    }

    fn of_search(tool: &str, path: &str, workplace: &Workplace) -> Self {
        let is_illustration = is_illustration(path, workplace) || is_illustration(&format!("{path}/_"), workplace);
        Self { label: tool.into(), is_illustration, sections_from: Some(path.to_owned()), ..Self::default() }
    }

    /// A script is taken for the commands and reads that it spells out.
    fn of_script(code: &str, tool: &str, workplace: &Workplace) -> Self {
        let reads =
            code.split(".read(").skip(1).filter_map(|call| string_arguments(call.split(')').next()?, "path").next());
        let reads = reads.map(|path| format!("cat '{path}'"));
        let commands = ["cmd", "command"].into_iter().flat_map(|key| string_arguments(code, key));
        let line = commands.chain(reads).collect::<Vec<_>>().join("\n");
        let origin = if line.is_empty() { Self::named(tool) } else { Self::of_command(&line, workplace) };
        Self { is_script: true, ..origin }
    }

    /// The syntax of the text.
    pub fn format(&self) -> Format {
        let of_file = |file| *self.format_of_file.get_or_init(|| Format::of_file(file));
        self.file.as_deref().filter(|_| self.is_verbatim).map_or(Format::Other, of_file)
    }

    /// Whether a text from here must be read whole to be judged.
    pub fn needs_whole_text(&self) -> bool {
        self.bare.is_some() || self.is_store || self.lists_secrets || self.columns.is_some() || self.generator.is_some()
    }
}

/// The string literals that stand under `key` in a script.
fn string_arguments<'a>(code: &'a str, key: &'a str) -> impl Iterator<Item = String> + 'a {
    code.match_indices(key).filter_map(move |(at, _)| {
        let literal = code[at + key.len()..].trim_start_matches(['"', '\'']).strip_prefix(':')?.trim_start();
        match literal.chars().next()? {
            '"' => serde_json::Deserializer::from_str(literal).into_iter().next()?.ok(),
            quote @ ('\'' | '`') => literal[1..].split(quote).next().map(str::to_owned),
            _ => None,
        }
    })
}

fn note_placeholders(node: Node, ids: &mut Vec<Id>) {
    ids.extend(references(node.as_str().unwrap_or_default()).map(|found| found.id));
    let members = node.members().map(|(_, value)| value);
    node.elements().chain(members).for_each(|child| note_placeholders(child, ids));
}

/// The start of a command, cut between words so that no secret is left in half.
fn label_of(line: &str) -> Rc<str> {
    let start = &line[..line.floor_char_boundary(MAX_LABEL_BYTES)];
    if start.len() == line.len() { line } else { start.rsplit_once(char::is_whitespace).map_or("", |(start, _)| start) }
        .trim()
        .into()
}
