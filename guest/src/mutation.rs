//! Which results a host's enrichers should see, and which files a mutation changed.

use foldhash::HashSet;

use crate::agent::Role;
use crate::json::{self, Node};
use crate::tool::{Outcome, ToolClass, ToolResult};

const FILE_HEADERS: [&str; 3] = ["*** Add File:", "*** Update File:", "*** Delete File:"];
const MOVE_HEADERS: [&str; 1] = ["*** Move to:"];

/// `None` if enrichers are to skip the result; otherwise the paths that it changed.
pub fn plan_enrichment(input: &str, result: &ToolResult) -> Option<Vec<String>> {
    if ToolClass::of(&result.tool_name) != ToolClass::Mutation {
        return Some(Vec::new());
    }
    if result.outcome != Outcome::Succeeded {
        return None;
    }
    let reported = result.details.as_ref().and_then(|details| json::read(details, reported_paths).ok());
    let reported = reported.filter(|paths| !paths.is_empty());
    Some(
        reported.unwrap_or_else(|| {
            json::read(input, |input| requested_paths(&result.tool_name, input)).unwrap_or_default()
        }),
    )
}

fn reported_paths(details: Node) -> Vec<String> {
    distinct(details.get("changedFiles").elements().filter_map(Node::as_str))
}

fn requested_paths(tool_name: &str, input: Node) -> Vec<String> {
    // A tool with no role is read by the names that the host contract gives.
    let (paths, patches): (&[&str], &[&str]) = match Role::of(tool_name, input) {
        Some(Role::Write { path, .. } | Role::Edit { path, .. } | Role::Cell { path, .. }) => (&[path], &[]),
        Some(Role::Patch { patch }) => (&[], &[patch]),
        _ => (&["path", "file_path"], &["input", "patch", "text", "content"]),
    };
    let named = paths.iter().map(|key| input.get(key)).chain(input.get("paths").elements());
    let patch = input.as_str().or_else(|| patches.iter().find_map(|key| input.get(key).as_str())).unwrap_or_default();
    distinct(named.filter_map(Node::as_str).chain(headed(patch, &FILE_HEADERS)).chain(headed(patch, &MOVE_HEADERS)))
}

fn headed<'a>(patch: &'a str, headers: &'a [&str]) -> impl Iterator<Item = &'a str> {
    patch.lines().filter_map(|line| headers.iter().find_map(|header| line.strip_prefix(header)))
}

fn distinct<'a>(paths: impl Iterator<Item = &'a str>) -> Vec<String> {
    let mut seen = HashSet::default();
    paths.map(str::trim).filter(|path| !path.is_empty() && seen.insert(*path)).map(str::to_owned).collect()
}
