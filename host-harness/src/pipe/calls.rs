//! Reads the calls that come through the pipe.
//!
//! A call is a line such as `["end-call", "call_7"]`: a function of `gateway.session` or `recovery`, and its arguments.
//! In place of a string it may have `{"$": "line"}`. That string then follows as a line of its own, unescaped, in the
//! order of these markers. So a long JSON document is not escaped and parsed a second time.

use std::io::BufRead;

use anyhow::{Context, Result, bail};
use context_gateway_json_edit::mend_surrogates;
use serde_json::Value;

/// No field of a WIT record has this name.
const MARKER_KEY: &str = "$";

pub struct Call {
    pub name: String,
    pub arguments: Vec<Value>,
    /// The length of all its lines.
    pub bytes: usize,
}

impl Call {
    /// `None` at the end of the input. No error quotes a line, which holds secrets.
    pub fn read(input: &mut impl BufRead) -> Result<Option<Self>> {
        let Some(line) = read_line(input)? else { return Ok(None) };
        let words: Vec<Value> = serde_json::from_str(&mend_surrogates(&line)).ok().context("a line is no list")?;
        let mut words = words.into_iter();
        let Some(Value::String(name)) = words.next() else { bail!("a line names no function") };
        let mut call = Self { name, arguments: words.collect(), bytes: line.len() };
        call.bytes += fill_in(call.arguments.iter_mut(), input)?;
        Ok(Some(call))
    }
}

/// Replaces each marker within `values` by the next line. Returns the length of those lines. Members come
/// in their written order, by serde_json's `preserve_order`.
fn fill_in<'a>(values: impl Iterator<Item = &'a mut Value>, input: &mut impl BufRead) -> Result<usize> {
    let mut bytes = 0;
    for value in values {
        match value {
            Value::Object(members) if members.contains_key(MARKER_KEY) => {
                let line = read_line(input)?.context("the input ends within a call")?;
                bytes += line.len();
                *value = line.into();
            }
            Value::Object(members) => bytes += fill_in(members.values_mut(), input)?,
            Value::Array(items) => bytes += fill_in(items.iter_mut(), input)?,
            _ => {}
        }
    }
    Ok(bytes)
}

/// Without its line feed. A line that the end of the input cuts short does not count.
fn read_line(input: &mut impl BufRead) -> Result<Option<String>> {
    let mut line = String::new();
    input.read_line(&mut line)?;
    Ok((line.pop() == Some('\n')).then_some(line))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn strings_on_lines_of_their_own_take_the_places_of_their_markers() {
        let mut input =
            concat!(r#"["open",{"z":[{"$":"line"},"b"],"a":{"$":"line"}}]"#, "\n\\n\"\r\n\n[\"status\"]\n").as_bytes();
        let mut next = || Call::read(&mut input).unwrap().map(|call| (call.name, call.arguments));
        assert_eq!(next(), Some(("open".into(), vec![json!({"z": ["\\n\"\r", "b"], "a": ""})])));
        assert_eq!(next(), Some(("status".into(), vec![])));
        assert_eq!(next(), None);
    }

    #[test]
    fn a_call_whose_string_is_cut_short_is_an_error() {
        assert!(Call::read(&mut concat!(r#"["end-call",{"$":"line"}]"#, "\ncall_").as_bytes()).is_err());
    }
}
