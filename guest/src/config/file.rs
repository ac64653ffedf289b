//! One config file: from bytes to a [`Config`], or to a problem that quotes nothing from it.

use context_gateway_scanner::{is_strong, placeholder};
use jsonc_parser::common::Ranged;
use jsonc_parser::cst::CstRootNode;
use jsonc_parser::errors::ParseError;
use jsonc_parser::{CollectOptions, ParseOptions};
use serde::{Deserialize, Deserializer};

use super::Config;
use crate::id::Id;

/// The longest config file that is read.
pub const MAX_CONFIG_BYTES: usize = 1 << 20;
const MAX_UNKNOWN_KEYS: usize = 16;

/// Who wrote a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// The user.
    User,
    /// A repository, which is not trusted.
    Project,
}

/// A config file as it is on disk.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Layer {
    pub source: Source,
    /// Its path, for messages.
    pub name: String,
    pub contents: Vec<u8>,
}

/// Something wrong in a config file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Problem {
    pub file: String,
    /// 0 if the file could not be read.
    pub line: usize,
    /// Never quotes a value: people paste secrets into the wrong field.
    pub cause: String,
    /// The whole file was ignored.
    pub layer_skipped: bool,
}

impl Problem {
    /// A problem with a file that could not be read.
    pub(crate) fn of_file(path: &str, cause: String) -> Self {
        Self { file: path.to_owned(), line: 0, cause, layer_skipped: true }
    }
}

/// A config, and the paths of the keys in it that this version does not know.
#[derive(Default)]
struct Lenient(Config, Vec<String>);

impl<'de> Deserialize<'de> for Lenient {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut unknown = Vec::new();
        let config = serde_ignored::deserialize(deserializer, |path| unknown.push(path.to_string()))?;
        Ok(Self(config, unknown))
    }
}

impl Layer {
    /// The settings, and the keys that were skipped. Hosts of different versions share one file.
    pub(super) fn parse(&self) -> Result<(Config, Vec<Problem>), Problem> {
        if self.contents.len() > MAX_CONFIG_BYTES {
            return Err(self.problem(1, format!("the file is longer than {MAX_CONFIG_BYTES} bytes")));
        }
        let parsed: Option<Lenient> = jsonc_parser::parse_to_serde_value(&decode(&self.contents), &syntax())
            .map_err(|error| self.syntax_problem(&error))?;
        let Lenient(config, unknown) = parsed.unwrap_or_default();
        Ok((config, unknown.iter().take(MAX_UNKNOWN_KEYS).map(|path| self.unknown_key(path)).collect()))
    }

    fn unknown_key(&self, path: &str) -> Problem {
        let name = if path.split('.').all(is_quotable) { format!(" {path}") } else { String::new() };
        let line = self.line_of(|root| {
            let (section, key) = match path.split_once('.').filter(|_| root.get(path).is_none()) {
                Some((section, key)) => (root.get_object(section)?, key),
                None => (root, path),
            };
            Some(section.get(key)?.start())
        });
        Problem { layer_skipped: false, ..self.problem(line.unwrap_or(1), format!("unknown key{name}")) }
    }

    pub(super) fn problem(&self, line: usize, cause: String) -> Problem {
        Problem { file: self.name.clone(), line, cause, layer_skipped: true }
    }

    fn syntax_problem(&self, error: &ParseError) -> Problem {
        self.problem(error.line_display(), without_values(&error.kind().to_string()))
    }

    /// The line on which `firewall.rules[index]` starts.
    pub(super) fn line_of_rule(&self, index: usize) -> Option<usize> {
        self.line_of(|root| Some(root.get_object("firewall")?.get_array("rules")?.elements.get(index)?.start()))
    }

    fn line_of(&self, find: impl Fn(&jsonc_parser::ast::Object) -> Option<usize>) -> Option<usize> {
        let text = decode(&self.contents);
        let root = jsonc_parser::parse_to_ast(&text, &CollectOptions::default(), &syntax()).ok()?.value?;
        Some(text[..find(root.as_object()?)?].matches('\n').count() + 1)
    }
}

/// Whether a name from the file may be shown. A token pasted in the wrong place must not be.
pub(super) fn is_quotable(name: &str) -> bool {
    placeholder::is_kind(name.as_bytes()) && !is_strong(name.as_bytes())
}

/// The file's text with `id` added to `firewall.allow`. Comments and layout stay.
pub(crate) fn with_allowed(layer: &Layer, id: Id) -> Result<String, Problem> {
    let (config, _) = layer.parse()?;
    let root = CstRootNode::parse(&decode(&layer.contents), &syntax()).map_err(|error| layer.syntax_problem(&error))?;
    if !config.firewall.allow.contains(&id) {
        root.object_value_or_set()
            .object_value_or_set("firewall")
            .array_value_or_set("allow")
            .append(id.to_string().into());
    }
    Ok(root.to_string())
}

/// Text as editors save it: UTF-8, or what a byte order mark says. A text library would add its tables of legacy
/// encodings to the component.
pub(crate) fn decode(bytes: &[u8]) -> String {
    let utf16 = |units: &[u8], read: fn([u8; 2]) -> u16| {
        String::from_utf16_lossy(&units.as_chunks().0.iter().copied().map(read).collect::<Vec<_>>())
    };
    match bytes {
        [0xFF, 0xFE, units @ ..] => utf16(units, u16::from_le_bytes),
        [0xFE, 0xFF, units @ ..] => utf16(units, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, text @ ..] | text => String::from_utf8_lossy(text).into_owned(),
    }
}

/// JSON with comments and trailing commas. A missing comma stays an error, since it often marks a botched edit.
fn syntax() -> ParseOptions {
    ParseOptions { allow_missing_commas: false, allow_extended_string_escapes: false, ..ParseOptions::default() }
}

/// Serde quotes what it found before it says what it expected. Only the second half is kept.
fn without_values(message: &str) -> String {
    let quotes_input = ["invalid ", "unknown "].iter().any(|start| message.starts_with(start));
    match message.rsplit_once(", expected ") {
        Some((found, expected)) if found.starts_with("unknown field") => format!("unknown key, expected {expected}"),
        Some((_, expected)) => format!("wrong value, expected {expected}"),
        None if quotes_input => "wrong value".to_owned(),
        None => message.chars().take(1).flat_map(char::to_lowercase).chain(message.chars().skip(1)).collect(),
    }
}
