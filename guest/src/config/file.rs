//! One config file: from bytes to a [`Config`], or to a problem that quotes nothing from it.

use jsonc_parser::cst::CstRootNode;
use jsonc_parser::errors::ParseError;
use jsonc_parser::{CollectOptions, ParseOptions};

use super::Config;
use crate::firewall::Id;

/// The longest config file that is read.
pub const MAX_CONFIG_BYTES: usize = 1 << 20;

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
    pub line: usize,
    /// Never quotes a value: people paste secrets into the wrong field.
    pub cause: String,
    /// The whole file was ignored.
    pub layer_skipped: bool,
}

impl Layer {
    pub(super) fn parse(&self) -> Result<Config, Problem> {
        if self.contents.len() > MAX_CONFIG_BYTES {
            return Err(self.problem(1, format!("the file is longer than {MAX_CONFIG_BYTES} bytes")));
        }
        let config: Option<Config> = jsonc_parser::parse_to_serde_value(&decode(&self.contents), &syntax())
            .map_err(|error| self.syntax_problem(&error))?;
        Ok(config.unwrap_or_default())
    }

    pub(super) fn problem(&self, line: usize, cause: String) -> Problem {
        Problem { file: self.name.clone(), line, cause, layer_skipped: true }
    }

    fn syntax_problem(&self, error: &ParseError) -> Problem {
        self.problem(error.line_display(), without_values(&error.kind().to_string()))
    }

    /// The line on which `firewall.rules[index]` starts.
    pub(super) fn line_of_rule(&self, index: usize) -> Option<usize> {
        use jsonc_parser::common::Ranged;
        let text = decode(&self.contents);
        let root = jsonc_parser::parse_to_ast(&text, &CollectOptions::default(), &syntax()).ok()?.value?;
        let start = root.as_object()?.get_object("firewall")?.get_array("rules")?.elements.get(index)?.start();
        Some(text[..start].matches('\n').count() + 1)
    }
}

/// The file's text with `id` added to `firewall.allow`. Comments and layout stay.
pub(crate) fn with_allowed(layer: &Layer, id: Id) -> Result<String, Problem> {
    let config = layer.parse()?;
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
