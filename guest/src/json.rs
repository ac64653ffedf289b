//! The JSON that is checked, and its limits.

use context_gateway_json_edit::{self as json_edit, ReadError};
pub use context_gateway_json_edit::{MAX_DEPTH, Node};

/// The longest JSON value, text or file that is checked.
pub const MAX_DOCUMENT_BYTES: usize = context_gateway_scanner::MAX_LINE_BYTES;

/// Why a value was not checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputError {
    /// Not JSON, or an object repeats a key, which no path could then address.
    InvalidJson,
    /// Past [`MAX_DOCUMENT_BYTES`].
    TooLarge,
    /// Past [`MAX_DEPTH`].
    TooDeep,
}

/// Refuses input past [`MAX_DOCUMENT_BYTES`].
pub fn check_size(length: usize) -> Result<(), InputError> {
    if length > MAX_DOCUMENT_BYTES { Err(InputError::TooLarge) } else { Ok(()) }
}

/// Parses `json` and hands its root to `inspect`.
pub fn read<T>(json: &str, inspect: impl FnOnce(Node) -> T) -> Result<T, InputError> {
    check_size(json.len())?;
    match json_edit::read(json, |root| (!root.repeats_a_key()).then(|| inspect(root))) {
        Ok(Some(answer)) => Ok(answer),
        Ok(None) | Err(ReadError::Invalid) => Err(InputError::InvalidJson),
        Err(ReadError::TooDeep) => Err(InputError::TooDeep),
    }
}

/// The length of `text` as a JSON string, spelt as `JSON.stringify` would.
pub fn quoted_length(text: &str) -> usize {
    // With no branch and sums that fit a byte, this compiles to vector code.
    let extra = |&byte: &u8| {
        let has_letter = (0x08..=0x0D).contains(&byte) & (byte != 0x0B);
        u8::from((byte < b' ') | (byte == b'"') | (byte == b'\\')) + 4 * u8::from((byte < b' ') & !has_letter)
    };
    let (blocks, rest) = text.as_bytes().as_chunks::<48>();
    let in_block = |block: &[u8]| usize::from(block.iter().map(extra).sum::<u8>());
    2 + text.len() + blocks.iter().map(|block| in_block(block)).sum::<usize>() + in_block(rest)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(json: &str) -> Result<(), InputError> {
        read(json, |_| ())
    }

    #[test]
    fn what_a_path_cannot_address_is_invalid() {
        let wide: String = (0..40).map(|n| format!(r#""k{n}":0,"#)).collect();
        for json in [r#"{"a":1,"a":2}"#, &format!(r#"{{{wide}"k7":1}}"#), "{} {}", r#"{"a":"#, ""] {
            assert_eq!(parse(json), Err(InputError::InvalidJson), "{json}");
        }
    }

    #[test]
    fn quoted_length_agrees_with_the_serialiser() {
        let text: String = ('\0'..'\u{100}').chain(['🙂']).collect();
        assert_eq!(quoted_length(&text), serde_json::to_string(&text).unwrap().len());
    }
}
