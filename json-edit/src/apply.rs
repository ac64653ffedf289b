use std::collections::HashMap;

use crate::cursor::{split_array, split_object};
use crate::{Action, Edit, Step, quote, unquote};

/// Why edits could not be applied.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("an edit does not fit the document")]
pub struct ApplyError;

/// Returns `json` with the edits made and all other bytes as they were. It does not check that `json` is valid.
pub fn apply(json: &str, edits: &[Edit]) -> Result<String, ApplyError> {
    let mut out = String::with_capacity(json.len());
    write_value(json, &edits.iter().collect::<Vec<_>>(), 0, &mut out)?;
    Ok(out)
}

/// `edits` are those whose first `depth` steps lead to `json`.
fn write_value(json: &str, edits: &[&Edit], depth: usize, out: &mut String) -> Result<(), ApplyError> {
    let mut json = json;
    let mut by_step: HashMap<&Step, Vec<&Edit>> = HashMap::new();
    let mut steps = Vec::new();
    for &edit in edits {
        match (edit.path.get(depth), &edit.action) {
            (None, Action::Set(value)) => {
                json = value;
                by_step.clear();
                steps.clear();
            }
            (None, _) => return Err(ApplyError),
            (Some(step), _) => {
                steps.push(step);
                by_step.entry(step).or_default().push(edit);
            }
        }
    }
    match steps.first() {
        None => out.push_str(json),
        Some(Step::Index(_)) => write_array(json, &mut by_step, depth + 1, out)?,
        Some(Step::Key(_)) => write_object(json, &steps, &mut by_step, depth + 1, out)?,
    }
    by_step.is_empty().then_some(()).ok_or(ApplyError)
}

fn write_array(
    json: &str,
    pending: &mut HashMap<&Step, Vec<&Edit>>,
    depth: usize,
    out: &mut String,
) -> Result<(), ApplyError> {
    let mut copied = 0;
    for (index, element) in (0..).zip(split_array(json).ok_or(ApplyError)?) {
        if let Some(edits) = pending.remove(&Step::Index(index)) {
            out.push_str(&json[copied..start(json, element)]);
            write_value(element, &edits, depth, out)?;
            copied = end(json, element);
        }
    }
    out.push_str(&json[copied..]);
    Ok(())
}

fn write_object(
    json: &str,
    steps: &[&Step],
    pending: &mut HashMap<&Step, Vec<&Edit>>,
    depth: usize,
    out: &mut String,
) -> Result<(), ApplyError> {
    let members = split_object(json).ok_or(ApplyError)?;
    let mut copied = match members.first() {
        Some((key, _)) => start(json, key),
        None => json.rfind('}').ok_or(ApplyError)?,
    };
    out.push_str(&json[..copied]);

    let mut is_first = true;
    for (key, value) in members {
        let separator = &json[std::mem::replace(&mut copied, end(json, value))..start(json, key)];
        let step = Step::Key(unquote(key).ok_or(ApplyError)?);
        let (on_member, on_value): (Vec<&Edit>, Vec<&Edit>) = pending
            .remove(&step)
            .into_iter()
            .flatten()
            .partition(|edit| edit.path.len() == depth && !matches!(edit.action, Action::Set(_)));
        if on_member.iter().any(|edit| edit.action == Action::Remove) {
            continue;
        }
        if !std::mem::take(&mut is_first) {
            out.push_str(separator);
        }
        match on_member.last() {
            Some(Edit { action: Action::Rename(name), .. }) => out.push_str(&quote(name)),
            _ => out.push_str(key),
        }
        out.push_str(&json[end(json, key)..start(json, value)]);
        write_value(value, &on_value, depth, out)?;
    }

    for &step in steps {
        let Some(edits) = pending.remove(step) else { continue };
        let (Step::Key(key), true) = (step, edits[0].path.len() == depth) else { return Err(ApplyError) };
        if !std::mem::take(&mut is_first) {
            out.push(',');
        }
        out.push_str(&quote(key));
        out.push(':');
        write_value("null", &edits, depth, out)?;
    }
    out.push_str(&json[copied..]);
    Ok(())
}

fn start(json: &str, part: &str) -> usize {
    part.as_ptr().addr() - json.as_ptr().addr()
}

fn end(json: &str, part: &str) -> usize {
    start(json, part) + part.len()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn set(json: &str) -> Action {
        Action::Set(json.to_owned())
    }

    #[test]
    fn bytes_beside_an_edit_are_kept() {
        let json = r#" { "n": 9007199254740993123456789, "s": "\ud83d\/", "a": [1.0, {"k" : 1e999}] } "#;
        let edit = Edit { path: vec!["a".into(), Step::Index(1), "k".into()], action: set("2") };
        assert_eq!(apply(json, &[edit]).unwrap(), json.replace("1e999", "2"));
    }

    #[test]
    fn members_are_removed_renamed_and_added() {
        let json = r#"{"a":1, "b":{"c":2}, "\ud83d":3}"#;
        let remove = |key| Edit::at([key], Action::Remove);
        for (edits, expected) in [
            (vec![remove("a")], r#"{"b":{"c":2}, "\ud83d":3}"#),
            (vec![remove("\u{fffd}")], r#"{"a":1, "b":{"c":2}}"#),
            (vec![remove("a"), remove("b"), remove("\u{fffd}"), Edit::at(["d"], set("4"))], r#"{"d":4}"#),
            (
                vec![Edit::at(["b", "c"], set("5")), Edit::at(["b"], Action::Rename("x\"".into()))],
                r#"{"a":1, "x\"":{"c":5}, "\ud83d":3}"#,
            ),
            (vec![Edit::at([], set("{}")), Edit::at(["y"], set("1")), Edit::at(["z"], set("2"))], r#"{"y":1,"z":2}"#),
        ] {
            assert_eq!(apply(json, &edits).unwrap(), expected);
        }
    }

    #[test]
    fn a_path_that_does_not_resolve_is_an_error() {
        let json = r#"{"a":[1]}"#;
        for edit in [
            Edit::at(["b", "c"], set("1")),
            Edit::at(["b"], Action::Remove),
            Edit::at(["a", "c"], set("1")),
            Edit { path: vec!["a".into(), Step::Index(1)], action: set("1") },
            Edit { path: vec!["a".into(), Step::Index(0)], action: Action::Remove },
        ] {
            assert_eq!(apply(json, &[edit]), Err(ApplyError));
        }
    }
}
