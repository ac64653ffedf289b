//! Decides what becomes of the placeholders in a tool call, so that one never damages work.
//!
//! A value goes back unasked only into a file that holds it already, which tells nobody anything new. Any other use
//! could send it anywhere, so the user decides.

mod escaping;
mod wording;

use std::collections::HashMap;

use context_gateway_json_edit::{Action, Edit, Step};
use memchr::memmem;

use self::escaping::{Surroundings, Syntax};
use self::wording::Refusal;
use crate::firewall::{Firewall, Id, Placeholder, placeholders};
use crate::json::{self, Node};
use crate::tool::{Decision, ToolCall, ToolClass, canonical_name};

/// The file that an edit or write is aimed at.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum TargetFile {
    Contents(Vec<u8>),
    Unreadable,
}

/// What came of a question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Answer {
    Confirmed,
    Declined,
    Unanswered,
}

/// What the host has found out so far.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs)]
pub struct Evidence {
    pub file: Option<TargetFile>,
    pub answer: Option<Answer>,
}

/// Where the values would go.
#[derive(Clone, Copy)]
enum Target<'a> {
    File { path: &'a str },
    Command { tool: &'a str, command: &'a str },
    Tool { tool: &'a str, input: &'a str },
}

/// A placeholder that needs the user's word.
struct Request<'a> {
    placeholder: &'a str,
    kind: &'a str,
    is_known: bool,
}

/// A string in the input that holds placeholders.
struct Field<'a> {
    path: Vec<Step>,
    text: &'a str,
    /// The text that this one replaces, if it is one half of an edit.
    old_text: Option<&'a str>,
}

/// Reviews one call in the light of `evidence`.
pub fn review(firewall: &mut Firewall, call: &ToolCall, evidence: &Evidence) -> Decision {
    // A script acts only through nested calls, which are each reviewed. So it need never hold a value itself.
    let is_script = canonical_name(&call.tool_name) == "codemode";
    // Without the bracket, which some JSON writers escape.
    if is_script || !call.input.contains("SECRET:") {
        return Decision::Run(Vec::new());
    }
    json::read(&call.input, |input| review_input(firewall, call, input, evidence))
        .unwrap_or_else(|_| Decision::Refuse(Refusal::UnreadableInput.reason()))
}

fn review_input(firewall: &mut Firewall, call: &ToolCall, input: &Node, evidence: &Evidence) -> Decision {
    let mut fields = Vec::new();
    collect_fields(input, &mut Vec::new(), None, &mut fields);
    if fields.is_empty() {
        return Decision::Run(Vec::new());
    }
    let target = target(call, input);
    let file: &[u8] = match (target, &evidence.file) {
        (Target::File { path }, None) => return Decision::ReadFile(path.to_owned()),
        (Target::File { .. }, Some(TargetFile::Contents(bytes))) => bytes,
        _ => &[],
    };
    let wanted: Vec<Id> =
        fields.iter().flat_map(|field| placeholders(field.text.as_bytes())).map(|found| found.id).collect();
    let held = firewall.values_held_by(file, &wanted);

    let mut restorer = Restorer { firewall, target, file, held, requests: Vec::new() };
    let edits: Result<Vec<_>, _> = fields.iter().filter_map(|field| restorer.restore(field).transpose()).collect();
    let requests = &restorer.requests;
    match (edits, evidence.answer) {
        (Err(placeholder), _) => Decision::Refuse(Refusal::NeedsEscaping { placeholder }.reason()),
        (Ok(edits), _) if requests.is_empty() => Decision::Run(edits),
        (Ok(edits), Some(Answer::Confirmed)) => Decision::Run(edits),
        (Ok(_), Some(Answer::Declined)) => Decision::Refuse(Refusal::Declined { requests }.reason()),
        (Ok(_), Some(Answer::Unanswered)) => Decision::Refuse(Refusal::Unanswered { requests }.reason()),
        (Ok(_), None) => Decision::Confirm(wording::question(restorer.firewall, target, requests)),
    }
}

fn target<'a>(call: &'a ToolCall, input: &'a Node) -> Target<'a> {
    let tool = call.tool_name.as_str();
    let path = input.get("path").as_str().or(input.get("file_path").as_str());
    match (path, input.get("command").as_str()) {
        (Some(path), _)
            if matches!(canonical_name(tool).as_str(), "edit" | "write" | "multiedit") && !holds_placeholder(path) =>
        {
            Target::File { path }
        }
        (_, Some(command)) if ToolClass::of(tool) == ToolClass::Shell => Target::Command { tool, command },
        _ => Target::Tool { tool, input: &call.input },
    }
}

fn holds_placeholder(text: &str) -> bool {
    placeholders(text.as_bytes()).next().is_some()
}

fn collect_fields<'a>(node: &'a Node, path: &mut Vec<Step>, old_text: Option<&'a str>, fields: &mut Vec<Field<'a>>) {
    if let Some(text) = node.as_str().filter(|text| holds_placeholder(text)) {
        fields.push(Field { path: path.clone(), text, old_text });
    }
    let old_text = node.get("oldText").as_str().or(node.get("old_string").as_str());
    let elements = (0..).map(Step::Index).zip(node.elements());
    for (step, child) in elements.chain(node.members().iter().map(|(key, value)| (key.as_ref().into(), value))) {
        path.push(step);
        collect_fields(child, path, old_text, fields);
        path.pop();
    }
}

struct Restorer<'a, 'f> {
    firewall: &'f mut Firewall,
    target: Target<'a>,
    file: &'a [u8],
    held: HashMap<Id, Vec<u8>>,
    requests: Vec<Request<'a>>,
}

impl<'a> Restorer<'a, '_> {
    /// The edit that puts the values into `field`, or the placeholder whose value does not fit there.
    fn restore(&mut self, field: &Field<'a>) -> Result<Option<Edit>, &'a str> {
        let mut restored = String::new();
        let mut copied = 0;
        for found in placeholders(field.text.as_bytes()) {
            let placeholder = &field.text[found.span.clone()];
            let held = self.held.get(&found.id).map(Vec::as_slice);
            if self.is_literal(field.text, &found, held.is_some()) {
                continue;
            }
            let value = held.or_else(|| self.firewall.value(found.id));
            if held.is_none() && self.requests.iter().all(|request| request.placeholder != placeholder) {
                self.requests.push(Request { placeholder, kind: found.kind, is_known: value.is_some() });
            }
            let Some(value) = value else { continue };
            let value = str::from_utf8(value).map_err(|_| placeholder)?;
            if !((held.is_some() && self.stays_in_place(field, &found, value)) || self.fits(field.text, &found, value))
            {
                return Err(placeholder);
            }
            restored.push_str(&field.text[copied..found.span.start]);
            restored.push_str(value);
            copied = found.span.end;
        }
        restored.push_str(&field.text[copied..]);
        Ok((copied > 0).then(|| Edit { path: field.path.clone(), action: Action::set_string(&restored) }))
    }

    /// A file may hold both a placeholder and its value. Then a line that it already has, to the letter, stays so.
    fn is_literal(&self, text: &str, found: &Placeholder, holds_value: bool) -> bool {
        let holds = |part: &str| memmem::find(self.file, part.as_bytes()).is_some();
        holds(&text[found.span.clone()])
            && (!holds_value || {
                let start = text[..found.span.start].rfind('\n').map_or(0, |at| at + 1);
                holds(text[start..].lines().next().unwrap_or_default())
            })
    }

    /// Whether the value has the same surroundings as before, where it needs no more escaping than it has.
    fn stays_in_place(&self, field: &Field, found: &Placeholder, value: &str) -> bool {
        let surroundings = Surroundings::of(field.text.as_bytes(), found.span.clone());
        let stands_so = |text: &[u8], needle: &str| {
            memmem::find_iter(text, needle).any(|at| Surroundings::of(text, at..at + needle.len()) == surroundings)
        };
        // An edit may begin inside the quotes, and then only its old text shows the same view of the line.
        let placeholder = &field.text[found.span.clone()];
        stands_so(self.file, value) || field.old_text.is_some_and(|old| stands_so(old.as_bytes(), placeholder))
    }

    fn fits(&self, text: &str, found: &Placeholder, value: &str) -> bool {
        let syntax = match self.target {
            Target::File { path } => Syntax::of_file(path),
            Target::Command { .. } => Syntax::Shell,
            Target::Tool { .. } => Syntax::Argument,
        };
        escaping::fits(value, syntax, &text[..found.span.start], &text[found.span.end..])
    }
}
