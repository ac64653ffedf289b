//! Opens one level of a document and leaves all below it as text.

use std::borrow::Cow;

use serde::de::IgnoredAny;

use crate::cursor::{split_array, split_object};
use crate::mend_surrogates;

/// Whether `text` is one JSON value.
pub fn is_valid(text: &str) -> bool {
    serde_json::from_str::<IgnoredAny>(text).is_ok()
}

/// The members of an object, in order, with each value as JSON text. `None` if `json` is no valid object.
pub fn members(json: &str) -> Option<Vec<(String, &str)>> {
    unchecked_members(json).filter(|_| is_valid(json))
}

pub(crate) fn unchecked_members(json: &str) -> Option<Vec<(String, &str)>> {
    split_object(json)?.into_iter().map(|(key, value)| Some((unquote(key)?, value))).collect()
}

/// The elements of an array, each as JSON text. `None` if `json` is no valid array.
pub fn elements(json: &str) -> Option<Vec<&str>> {
    split_array(json).filter(|_| is_valid(json))
}

/// The text of a JSON string. `None` if `json` is no string.
pub fn unquote(json: &str) -> Option<String> {
    serde_json::from_str(json).ok().or_else(|| match mend_surrogates(json) {
        Cow::Owned(mended) => serde_json::from_str(&mended).ok(),
        Cow::Borrowed(_) => None,
    })
}
