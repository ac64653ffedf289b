//! Reads a call as the files that it changes and the other places where a placeholder stands.

use context_gateway_json_edit::Step;

use super::change::{Change, Draft, Hunk, Spot, spots};
use super::shell_call::ShellCall;
use super::{mangled, message, patch, shell_write};
use crate::agent::Role;
use crate::id::placeholders;
use crate::json::Node;
use crate::spelling::Format;

pub(super) struct Plan<'a> {
    pub tool: &'a str,
    /// The strings of the input that may be changed.
    pub fields: Vec<Field<'a>>,
    pub changes: Vec<Change>,
    /// The first field is a command line.
    pub is_shell: bool,
    /// The placeholders that are part of no change and of no message.
    pub loose: Vec<Spot>,
}

pub(super) struct Field<'a> {
    pub path: Vec<Step>,
    pub text: &'a str,
}

impl<'a> Plan<'a> {
    /// Gives nothing for a call that is to run as it is. `mask` is what the agent itself shows for a secret.
    pub fn of(tool: &'a str, input: Node<'a>, mask: Option<&str>) -> Option<Self> {
        let mut plan = Self { tool, fields: Vec::new(), changes: Vec::new(), is_shell: false, loose: Vec::new() };
        let is_path = |key| input.get(key).as_str().is_some_and(|path| placeholders(path.as_bytes()).next().is_none());
        let mut in_command = None;
        match Role::of(tool, input) {
            Some(Role::Script { .. } | Role::Message) => return None,
            Some(Role::Write { path, content }) if is_path(path) && input.member(content).is_some() => {
                let hunks = vec![Hunk { old: Draft::default(), new: plan.draft(input, &[], content) }];
                plan.changes.push(Change {
                    path: input.text(path).into(),
                    overwrites: true,
                    hunks,
                    ..Change::default()
                });
            }
            Some(Role::Cell { path, source }) if is_path(path) => {
                let hunks = vec![Hunk { old: Draft::default(), new: plan.draft(input, &[], source) }];
                plan.changes.push(Change {
                    path: input.text(path).into(),
                    format: Some(Format::Code),
                    hunks,
                    ..Change::default()
                });
            }
            Some(Role::Edit { path, old, new }) if is_path(path) => {
                let listed = (0..)
                    .zip(input.get("edits").elements())
                    .map(|(at, edit)| (edit, vec!["edits".into(), Step::Index(at)]));
                let edits = listed.chain([(input, Vec::new())]).filter(|(edit, _)| edit.member(new).is_some());
                let hunks: Vec<Hunk> = edits
                    .map(|(edit, at)| Hunk { old: plan.draft(edit, &at, old), new: plan.draft(edit, &at, new) })
                    .collect();
                match hunks.is_empty() {
                    true => plan.add_all(input, &mut Vec::new()),
                    false => plan.changes.push(Change { path: input.text(path).into(), hunks, ..Change::default() }),
                }
            }
            Some(Role::Patch { patch }) => {
                let field = match input.as_str() {
                    Some(text) => Field { path: Vec::new(), text },
                    None => Field { path: vec![patch.into()], text: input.text(patch) },
                };
                plan.changes = patch::changes(field.text, 0..field.text.len());
                plan.fields.push(field);
            }
            Some(Role::Shell { command }) if input.get(command).as_str().is_some() => {
                let line = input.text(command);
                let call = ShellCall::of(line);
                plan.fields.push(Field { path: vec![command.into()], text: line });
                plan.changes = shell_write::changes(&call, input.text("workdir"));
                (plan.is_shell, in_command) = (true, Some(call.spots.into_iter().flatten().collect()));
            }
            _ => {
                plan.add_all(input, &mut Vec::new());
                plan.fields.retain(|field| !message::is_field(tool, &field.path));
            }
        }
        let drafts = plan.changes.iter().flat_map(|change| &change.hunks).flat_map(|hunk| [&hunk.old, &hunk.new]);
        let placed: foldhash::HashSet<_> =
            drafts.flat_map(|draft| &draft.spots).map(|spot| (spot.field, spot.span.start)).collect();
        let all = plan.fields.iter().enumerate().flat_map(|(at, field)| spots(at, field.text, 0..field.text.len()));
        plan.loose = in_command.unwrap_or_else(|| all.collect());
        plan.loose.retain(|spot| !placed.contains(&(spot.field, spot.span.start)));
        plan.changes.retain(|change| change.needs_review(mask));
        let has_altered = plan.fields.iter().any(|field| mangled::altered(field.text).next().is_some());
        (has_altered || !plan.changes.is_empty() || !plan.loose.is_empty()).then_some(plan)
    }

    /// The member `key` of the object at `path`, as a field of its own.
    fn draft(&mut self, object: Node<'a>, path: &[Step], key: &str) -> Draft {
        let (text, mut draft) = (object.text(key), Draft::default());
        draft.push(self.fields.len(), text, 0..text.len());
        self.fields.push(Field { path: [path, &[key.into()]].concat(), text });
        draft
    }

    fn add_all(&mut self, node: Node<'a>, path: &mut Vec<Step>) {
        self.fields.extend(node.as_str().map(|text| Field { path: path.clone(), text }));
        let elements = (0..).map(Step::Index).zip(node.elements());
        for (step, child) in elements.chain(node.members().map(|(key, value)| (key.into(), value))) {
            path.push(step);
            self.add_all(child, path);
            path.pop();
        }
    }
}

impl Change {
    fn needs_review(&self, mask: Option<&str>) -> bool {
        !self.indirect.is_empty()
            || self.hunks.iter().any(|Hunk { old, new }| {
                !old.spots.is_empty()
                    || !new.spots.is_empty()
                    || mangled::altered(&new.text).next().is_some()
                    || mangled::withheld_note(&new.text).is_some()
                    || mask.is_some_and(|mask| new.text.contains(mask))
            })
    }
}
