//! One command of a script, with the text that reaches it and the files that it writes.

use crate::invocation::Invocation;
use crate::programs::inspectors::{INSPECTORS, Inspector};
use crate::programs::interpreters::Language;
use crate::programs::text_tools::{DECLARERS, ECHOES, EDITORS, ENCODERS, PASSERS, READERS, WRITERS};

/// A file's unknown contents are represented by its path between these two characters.
const FILE_MARKS: [char; 2] = ['\x02', '\x03'];

/// A command as it would run. What only running it could tell is left as it was typed, such as `$1`, or as `$()`.
#[derive(Clone, Debug, Default)]
pub struct Command {
    /// With the script's own variables filled in. A command line among its arguments is moved to `code`.
    pub invocation: Invocation,
    /// Its words and its here-document, before anything is filled in.
    pub typed: String,
    /// Where it runs, from where the script starts. Empty for that folder, and absent if it cannot be told.
    pub folder: Option<String>,
    /// What is known of its standard input, and of the files that it names which the script has written.
    pub input: String,
    /// That input is a here-document or a here-string.
    pub has_own_input: bool,
    /// The code that it runs.
    pub code: Vec<(Language, String)>,
    /// What is known of its standard output.
    pub printed: String,
    /// The files that get what it prints.
    pub outputs: Vec<Output>,
    /// Nothing takes what it prints: no pipe, file or substitution.
    pub is_shown: bool,
}

/// A file that a command writes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output {
    /// As the command names it.
    pub name: String,
    /// Its path from where the script starts, if it lies on this machine and that can be told.
    pub path: Option<String>,
    /// What becomes of the text that it held.
    pub mode: Mode,
}

/// How a command's output comes to lie in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// In place of all that it held.
    Replaces,
    /// After that.
    Appends,
    /// As one part of it: beside the output of a group's other commands, or within the file's own text, as with `sed
    /// -i`.
    Partial,
}

impl Command {
    /// Where `path` leads from where the script starts, if that can be told.
    pub fn locate(&self, path: &str) -> Option<String> {
        locate(self.folder.as_deref(), path).filter(|_| !self.invocation.is_remote)
    }

    /// Whether it only prints, picks or rearranges text, and so sends nothing anywhere.
    pub fn is_text_tool(&self) -> bool {
        [ECHOES, READERS, PASSERS, ENCODERS].iter().any(|programs| self.invocation.is_among(programs))
            || self.is_editor()
    }

    /// Whether it puts text from its arguments into its input.
    pub fn is_editor(&self) -> bool {
        let invocation = &self.invocation;
        invocation.is_among(EDITORS)
            || (invocation.program == "perl" && (invocation.has_any_flag(&["-p"]) || self.edits_in_place()))
    }

    /// Whether `xargs` splits its input into its arguments, and takes quotes off them.
    pub fn splits_input(&self) -> bool {
        let mut from_xargs = self.invocation.lead.iter().skip_while(|word| *word != "xargs").peekable();
        from_xargs.peek().is_some() && !from_xargs.any(|word| word == "-0" || word.starts_with("-d"))
    }

    /// Puts what is known of its input among its arguments, if `xargs` starts it.
    pub(crate) fn take_words_from_input(&mut self) {
        /// Each use of the pattern copies the input.
        const MAX_BYTES: usize = 1024;
        const MAX_USES_PER_WORD: usize = 4;
        let input = self.input.trim();
        if !self.splits_input() || input.is_empty() || input.len() > MAX_BYTES || input.contains(FILE_MARKS) {
            return;
        }
        let Invocation { lead, arguments, .. } = &mut self.invocation;
        let flag = lead.iter().position(|word| word.starts_with("-I"));
        let pattern = flag
            .and_then(|at| Some(&lead[at][2..]).filter(|it| !it.is_empty()).or(lead.get(at + 1).map(String::as_str)));
        match pattern.filter(|pattern| !pattern.is_empty()) {
            Some(pattern) => {
                arguments.iter_mut().for_each(|word| *word = word.replacen(pattern, input, MAX_USES_PER_WORD))
            }
            None => arguments.extend(input.split_whitespace().map(String::from)),
        }
    }

    pub(crate) fn edits_in_place(&self) -> bool {
        let is_flag = |word: &String| match word.strip_prefix('-') {
            Some(long) if long.starts_with('-') => long.starts_with("-in-place") || long == "-inplace",
            Some(letters) => letters.trim_start_matches(['0', '7', 'E', 'l', 'n', 'p', 'r', 'w', 'z']).starts_with('i'),
            None => false,
        };
        self.invocation.is_among(&["gsed", "perl", "sed", "yq"]) && self.invocation.arguments.iter().any(is_flag)
    }

    /// All that it prints, if it spells that out: with `echo`, `printf`, or a here-document for `cat` or `tee`.
    pub fn own_text(&self) -> Option<String> {
        let arguments = self.invocation.arguments.as_slice();
        match self.invocation.program.as_str() {
            "echo" => {
                let flags =
                    arguments.iter().take_while(|word| matches!(word.as_str(), "-n" | "-e" | "-E" | "-en" | "-ne"));
                // Some shells' `echo` takes escapes.
                Some(arguments[flags.count()..].join(" ").replace("\\n", "\n") + "\n")
            }
            "printf" => formatted(arguments.first()?, &arguments[1..]),
            "cat" if self.has_own_input && arguments.is_empty() => Some(self.input.clone()),
            "tee" if self.has_own_input => Some(self.input.clone()),
            _ => None,
        }
    }

    /// The files whose text is known to be a part of what it prints.
    pub fn files_printed(&self) -> impl Iterator<Item = &str> {
        files_marked_in(&self.printed)
    }

    /// Whether it could change a file. A program that no table knows could.
    pub fn may_change_files(&self) -> bool {
        let invocation = &self.invocation;
        let only_looks = |row: &Inspector| {
            invocation.is_among(row.programs)
                && (row.subcommands.is_empty()
                    || invocation.subcommands().first().is_some_and(|word| row.subcommands.contains(word)))
                && !invocation.has_any_flag(row.writing_flags)
        };
        let writes_itself = match invocation.program.as_str() {
            "awk" | "gawk" => invocation
                .arguments
                .iter()
                .any(|word| word.contains('>') || word.contains("system") || word == "inplace"),
            "sort" | "base64" => invocation.has_any_flag(&["-o", "--output"]),
            "dd" | "perl" | "xxd" => true,
            _ => self.edits_in_place() || (invocation.is_among(WRITERS) && !invocation.arguments.is_empty()),
        };
        // The commands of its script are judged one by one.
        let only_launches = self.code.iter().any(|(language, _)| *language == Language::Shell);
        let is_harmless = invocation.program.is_empty()
            || invocation.is_among(DECLARERS)
            || only_launches
            || INSPECTORS.iter().any(only_looks);
        !self.outputs.is_empty() || writes_itself || !(is_harmless || self.is_text_tool())
    }
}

/// Where `path` leads from `folder`, unless the shell would still have to work that out.
pub(crate) fn locate(folder: Option<&str>, path: &str) -> Option<String> {
    if path.is_empty()
        || path.starts_with('-')
        || path.contains(|next: char| "$*?{".contains(next) || next.is_control())
    {
        return None;
    }
    let folder = if path.starts_with(['/', '~']) { "" } else { folder? };
    let path = path.trim_start_matches("./");
    Some(if folder.is_empty() { path.to_owned() } else { format!("{folder}/{path}") })
}

/// What stands for the text of the file at `path`.
pub(crate) fn file_marker(path: &str) -> String {
    format!("{}{path}{}", FILE_MARKS[0], FILE_MARKS[1])
}

/// The paths of the files whose text is a part of `text`.
pub(crate) fn files_marked_in(text: &str) -> impl Iterator<Item = &str> {
    text.split(FILE_MARKS[0]).skip(1).filter_map(|rest| Some(rest.split_once(FILE_MARKS[1])?.0))
}

/// What `printf` prints, if its format has no directive but `%s`.
fn formatted(format: &str, values: &[String]) -> Option<String> {
    /// The format is used again for each further value, which must not make its length grow without bound.
    const MAX_BYTES: usize = 1 << 20;
    let format = format.replace("\\n", "\n");
    let pieces: Vec<&str> = format.split("%s").collect();
    if pieces.iter().any(|piece| piece.contains('%'))
        || (pieces.len() == 1) != values.is_empty()
        || format.len().saturating_mul(values.len()) > MAX_BYTES
    {
        return None;
    }
    let round = |values: &[String]| -> String {
        pieces.iter().enumerate().flat_map(|(at, piece)| [*piece, values.get(at).map_or("", String::as_str)]).collect()
    };
    Some(if values.is_empty() { format.clone() } else { values.chunks(pieces.len() - 1).map(round).collect() })
}
