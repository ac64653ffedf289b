//! Visits every string of a JSON value that is not opaque, and collects the edits that hide its secrets.

use context_gateway_json_edit::{self as json_edit, Action, Edit, Step};

use super::Firewall;
use super::ledger::Findings;
use super::place::{Place, Purpose};
use crate::json::{self, InputError, Node};

/// Nothing shorter is a secret without a name beside it, and most keys are.
const MIN_SCANNED_KEY_BYTES: usize = 8;

pub(super) struct Walk<'a> {
    firewall: &'a mut Firewall,
    findings: &'a mut Findings,
    purpose: Purpose,
    edits: Vec<Edit>,
}

/// Where a value stands.
#[derive(Clone, Copy)]
struct Position<'a> {
    place: Place,
    /// What the value is called, which can mark it as a credential.
    name: &'a str,
    reaches_provider: bool,
}

impl<'a> Walk<'a> {
    pub fn new(firewall: &'a mut Firewall, findings: &'a mut Findings, purpose: Purpose) -> Self {
        Self { firewall, findings, purpose, edits: Vec::new() }
    }

    pub fn into_edits(self) -> Vec<Edit> {
        self.edits
    }

    /// Visits the JSON value that stands at `path`.
    pub fn json(
        &mut self,
        path: Vec<Step>,
        json: &str,
        place: Place,
        reaches_provider: bool,
    ) -> Result<(), InputError> {
        let edits = json::read(json, |root| self.node(root, Position { place, name: "", reaches_provider }))?;
        self.edits.extend(edits.into_iter().map(|edit| from_root(edit).below(&path)));
        Ok(())
    }

    /// Visits the text part that stands at `path`.
    pub fn text_part(&mut self, path: Vec<Step>, text: &str) -> Result<(), InputError> {
        json::check_size(text.len())?;
        let hidden = self.hide("", text, true);
        self.edits.extend(hidden.map(|hidden| Edit::at(["text"], Action::set_string(&hidden)).below(&path)));
        Ok(())
    }

    /// The edits within `node`. Their paths run backwards, so that clean data costs no path at all.
    fn node(&mut self, node: &Node, position: Position) -> Vec<Edit> {
        let place = position.place.resolve(node, self.purpose);
        let position = Position { place, ..position };
        match node {
            _ if place == Place::Opaque => Vec::new(),
            Node::String(text) => {
                let hidden = self.string(text, position);
                hidden.map(|hidden| Edit::at([], Action::set_string(&hidden))).into_iter().collect()
            }
            Node::Array(elements) => {
                let mut edits = Vec::new();
                for (index, element) in (0..).zip(elements) {
                    let within = self.node(element, Position { place: place.element(), ..position });
                    edits.extend(within.into_iter().map(|edit| via(Step::Index(index), edit)));
                }
                edits
            }
            Node::Object(_) => self.object(node, position),
            Node::Null | Node::Bool(_) | Node::Number(_) => Vec::new(),
        }
    }

    fn object(&mut self, object: &Node, position: Position) -> Vec<Edit> {
        let mut edits = Vec::new();
        for (key, value) in object.members() {
            let place = position.place.member(object, key, value);
            let reaches_provider = position.reaches_provider && !position.place.keeps_in_log(object, key);
            let name = name_of_member(object, key, position.name);
            let within = self.node(value, Position { place, name, reaches_provider });
            edits.extend(within.into_iter().map(|edit| via(key.as_ref().into(), edit)));
            if place == Place::Free
                && key.len() >= MIN_SCANNED_KEY_BYTES
                && let Some(hidden) = self.key(key, reaches_provider)
            {
                edits.push(Edit::at([key.as_ref()], Action::Rename(hidden)));
            }
        }
        if position.place == Place::SignedReasoning && (self.repeats_secret_in_signature(object) || !edits.is_empty()) {
            let signatures = ["thinkingSignature", "signature"].into_iter().filter(|key| object.member(key).is_some());
            edits.extend(signatures.map(|key| Edit::at([key], Action::Remove)));
        }
        edits
    }

    fn string(&mut self, text: &str, position: Position) -> Option<String> {
        if position.place == Place::Arguments {
            // Decoded first, so that a value gets the same placeholder as elsewhere and the JSON stays whole.
            let inner = Position { place: Place::Free, name: "", ..position };
            if let Ok(edits) = json::read(text, |arguments| self.node(arguments, inner)) {
                let edits: Vec<Edit> = edits.into_iter().map(from_root).collect();
                return (!edits.is_empty())
                    .then(|| json_edit::apply(text, &edits).expect("the paths came from this text"));
            }
        }
        self.hide(position.name, text, position.reaches_provider)
    }

    /// A project's rules must not rename the fields of a request.
    fn key(&mut self, key: &str, reaches_provider: bool) -> Option<String> {
        let is_request = self.purpose == Purpose::Request;
        if is_request {
            self.firewall.scanner.set_project_rules_active(false);
        }
        let hidden = self.hide("", key, reaches_provider);
        if is_request {
            self.firewall.scanner.set_project_rules_active(true);
        }
        hidden
    }

    /// For the Responses API, the stored signature is the whole reasoning item, with its summary in the clear.
    fn repeats_secret_in_signature(&mut self, reasoning: &Node) -> bool {
        let position = Position { place: Place::Free, name: "", reaches_provider: true };
        let has_secret =
            |item: &Node| ["summary", "content"].iter().any(|key| !self.node(item.get(key), position).is_empty());
        json::read(reasoning.text("thinkingSignature"), has_secret).unwrap_or(false)
    }

    fn hide(&mut self, name: &str, text: &str, reaches_provider: bool) -> Option<String> {
        let hidden = self.firewall.hide(name.as_bytes(), text.as_bytes(), reaches_provider, self.findings)?;
        Some(String::from_utf8(hidden).expect("the scanner's spans lie on character boundaries"))
    }
}

/// In `{"name": "DB_PASSWORD", "value": ...}` and `{"password": {"value": ...}}` the key `value` says nothing.
fn name_of_member<'a>(object: &'a Node, key: &'a str, name_of_object: &'a str) -> &'a str {
    if !key.eq_ignore_ascii_case("value") {
        return key;
    }
    ["name", "key", "Name", "Key"].iter().find_map(|label| object.get(label).as_str()).unwrap_or(name_of_object)
}

fn via(step: Step, mut edit: Edit) -> Edit {
    edit.path.push(step);
    edit
}

fn from_root(mut edit: Edit) -> Edit {
    edit.path.reverse();
    edit
}
