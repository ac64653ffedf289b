//! Reads and changes JSON as text, so that every byte which is not meant stays as its author wrote it.

use std::borrow::Cow;

use context_gateway_json_edit::{self as json_edit, Action, Edit, Fields, elements, unquote};

use crate::words::{span_in, spliced};

/// In a path: each element of an array.
pub(crate) const EACH: &str = "*";

/// The value at `path`, unless it is missing or null.
pub(crate) fn at<'a>(json: &'a str, path: &[&str]) -> Option<&'a str> {
    path.iter().try_fold(json, |json, key| Fields::parse(json)?.json(key))
}

/// The string at `path`. Empty if there is none.
pub(crate) fn text_at(json: &str, path: &[&str]) -> String {
    at(json, path).and_then(unquote).unwrap_or_default()
}

/// `json` with these members set, or removed for `None`. Each parent must be an object.
pub(crate) fn with(json: &str, changes: &[(&[&str], Option<&str>)]) -> String {
    let change = |json: Cow<str>, &(path, value): &(&[&str], Option<&str>)| with_one(&json, path, value).into();
    changes.iter().fold(Cow::from(json), change).into_owned()
}

/// Where a key is repeated this changes the last, which is the one that [`at`] and the agents read. `json_edit::apply`
/// would change the first.
fn with_one(json: &str, path: &[&str], value: Option<&str>) -> String {
    let (key, rest) = path.split_first().expect("a member has a key");
    let replaced = |old: &str, new: String| spliced(json, [(span_in(json.as_bytes(), old), new)]);
    let edited = |json: &str, action| {
        json_edit::apply(json, &[Edit::at(path.iter().copied(), action)]).expect("the caller has read these objects")
    };
    match (at(json, &[key]), value) {
        (Some(old), _) if !rest.is_empty() => replaced(old, with_one(old, rest, value)),
        (Some(old), Some(new)) => replaced(old, new.to_owned()),
        (Some(old), None) => edited(&replaced(old, "null".to_owned()), Action::Remove),
        (None, Some(new)) => edited(json, Action::Set(new.to_owned())),
        (None, None) => json.to_owned(),
    }
}

pub(crate) fn array<T: AsRef<str>>(elements: impl IntoIterator<Item = T>) -> String {
    let elements: Vec<T> = elements.into_iter().collect();
    format!("[{}]", elements.iter().map(T::as_ref).collect::<Vec<_>>().join(","))
}

/// Every value that `path` leads to.
pub(crate) fn all<'a>(json: &'a str, path: &[&str]) -> Vec<&'a str> {
    match path {
        [] => vec![json],
        [EACH, rest @ ..] => elements(json).into_iter().flatten().flat_map(|element| all(element, rest)).collect(),
        [key, rest @ ..] => at(json, &[key]).map(|member| all(member, rest)).unwrap_or_default(),
    }
}

/// Puts what `change` gives in the place of each element that `path`, which ends in [`EACH`], leads to.
pub(crate) fn flat_map(json: &str, path: &[&str], change: &mut dyn FnMut(&str) -> Vec<String>) -> String {
    let changed = match path {
        [] => None,
        [EACH] => elements(json).map(|all| array(all.into_iter().flat_map(change))),
        [EACH, rest @ ..] => elements(json).map(|all| array(all.into_iter().map(|it| flat_map(it, rest, change)))),
        [key, rest @ ..] => at(json, &[key]).map(|it| with(json, &[(&[key], Some(&flat_map(it, rest, change)))])),
    };
    changed.unwrap_or_else(|| json.to_owned())
}
