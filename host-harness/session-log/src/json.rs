//! Lenient access to parsed JSON. A field that is missing or of another type reads as absent, because sessions come
//! from many versions of each agent.

use context_gateway_json_edit::mend_surrogates;
pub(crate) use serde_json_borrow::Value;

/// Parses `json` in one pass, and gives the value to `read`.
pub(crate) fn parse<T>(json: &str, read: impl FnOnce(&Value) -> T) -> Option<T> {
    match serde_json::from_str(json) {
        Ok(value) => Some(read(&value)),
        Err(_) => serde_json::from_str(&mend_surrogates(json)).ok().map(|value| read(&value)),
    }
}

pub(crate) trait Lenient<'a> {
    /// A field that is a string, or else the empty string.
    fn str(&'a self, key: &'a str) -> &'a str;
    fn text(&'a self, key: &'a str) -> Option<String>;
    fn is_true(&'a self, key: &'a str) -> bool;
    fn has(&'a self, key: &'a str) -> bool;
    fn list(&'a self, key: &'a str) -> &'a [Value<'a>];
    /// A field as JSON text.
    fn json(&'a self, key: &'a str) -> Option<String>;
}

impl<'a> Lenient<'a> for Value<'a> {
    fn str(&'a self, key: &'a str) -> &'a str {
        self.get(key).as_str().unwrap_or_default()
    }

    fn text(&'a self, key: &'a str) -> Option<String> {
        self.get(key).as_str().map(str::to_owned)
    }

    fn is_true(&'a self, key: &'a str) -> bool {
        self.get(key).as_bool() == Some(true)
    }

    fn has(&'a self, key: &'a str) -> bool {
        !self.get(key).is_null()
    }

    fn list(&'a self, key: &'a str) -> &'a [Value<'a>] {
        self.get(key).as_array().unwrap_or_default()
    }

    fn json(&'a self, key: &'a str) -> Option<String> {
        self.has(key).then(|| to_text(self.get(key)))
    }
}

pub(crate) fn to_text(value: &Value) -> String {
    serde_json::to_string(value).expect("a parsed value serialises")
}

/// Gives `visit` each string in `value`, but for those under one of the `skipped` keys.
pub(crate) fn strings(value: &Value, skipped: &[&str], visit: &mut dyn FnMut(&str)) {
    match value {
        Value::Str(text) => visit(text),
        Value::Array(items) => items.iter().for_each(|item| strings(item, skipped, visit)),
        Value::Object(members) => {
            let kept = members.iter().filter(|(key, _)| !skipped.contains(key));
            kept.for_each(|(_, member)| strings(member, skipped, visit));
        }
        _ => {}
    }
}
