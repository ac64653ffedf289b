use crate::cursor::split_array;
use crate::raw::{members, unchecked_members, unquote};

/// One JSON object, opened one level deep. A field that is missing or of another type reads as absent.
///
/// Unlike a [`Node`](crate::Node), it gives each value as a slice of the original text, so long numbers and escapes
/// stay as they were written.
#[derive(Debug, Default)]
pub struct Fields<'a>(Vec<(String, &'a str)>);

impl<'a> Fields<'a> {
    /// `None` if `json` is no valid object.
    pub fn parse(json: &'a str) -> Option<Self> {
        members(json).map(Self)
    }

    /// Like [`Self::parse`] and much faster, but it lets some invalid JSON pass. For a text that a parser also reads.
    pub fn skim(json: &'a str) -> Option<Self> {
        unchecked_members(json).map(Self)
    }

    /// A field as JSON text. The last of a repeated key wins, as in JavaScript.
    pub fn json(&self, key: &str) -> Option<&'a str> {
        self.0.iter().rfind(|(name, _)| name == key).map(|(_, json)| *json).filter(|&json| json != "null")
    }

    /// A field that is a string.
    pub fn text(&self, key: &str) -> Option<String> {
        unquote(self.json(key)?)
    }

    /// Whether a field is this string.
    pub fn is(&self, key: &str, text: &str) -> bool {
        self.text(key).is_some_and(|found| found == text)
    }

    /// Whether a field is `true`.
    pub fn is_true(&self, key: &str) -> bool {
        self.json(key) == Some("true")
    }

    /// A field that is an object.
    pub fn object(&self, key: &str) -> Option<Self> {
        Self::skim(self.json(key)?)
    }

    /// The elements of an array, each as JSON text.
    pub fn list(&self, key: &str) -> Vec<&'a str> {
        self.json(key).and_then(split_array).unwrap_or_default()
    }
}
