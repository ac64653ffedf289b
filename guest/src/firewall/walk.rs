//! Visits every string of a JSON value that is not opaque, and collects the edits that hide its secrets.

use std::rc::Rc;

use context_gateway_json_edit::{self as json_edit, Action, Edit, Step};
use context_gateway_scanner::digest;

use super::ledger::Findings;
use super::site::{Site, Treatment};
use super::stale::{self, Passage};
use super::vault::Finder;
use super::{Firewall, place};
use crate::api::{self, Place, Seal};
use crate::json::{self, InputError, Node};
use crate::origin::Origin;

/// A shorter string is a secret only under a credential's name. Most JSON keys are shorter, and so need no scan.
const MIN_SCANNED_BYTES: usize = 8;
/// The members of a result that hold what the tool printed, and not facts about it.
const OUTPUT_KEYS: &[&str] = &[
    "text",
    "content",
    "output",
    "stdout",
    "result",
    "preview",
    "aggregated_output",
    "aggregatedOutput",
    "formatted_output",
];

/// Why a value is walked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    /// Tool arguments have yet to run, and signatures will be checked.
    LiveLog,
    /// Signatures will be checked.
    Request,
    /// Nothing will run or be checked.
    Record,
}

pub(super) struct Walk<'a> {
    firewall: &'a mut Firewall,
    findings: &'a mut Findings,
    purpose: Purpose,
    pub edits: Vec<Edit>,
    /// Noted only in a request whose reasoning is bound to its prefix.
    pub passages: Option<Vec<Passage>>,
    /// What came before the value has been rewritten, so reasoning that is bound to it is no longer valid.
    pub is_after_change: bool,
    /// The origin of the last result met, which a log may repeat beside its message.
    answered: Option<Rc<Origin>>,
}

/// Where a value stands.
#[derive(Clone, Copy)]
pub(super) struct Position<'a> {
    pub place: Place,
    pub site: Site<'a>,
    /// It is a part of a message as that was stored, and no call's argument.
    is_stored_text: bool,
}

impl<'a> Position<'a> {
    pub fn new(place: Place, origin: Option<&'a Origin>, reaches_provider: bool, treatment: Treatment) -> Self {
        Self { place, site: Site { origin, reaches_provider, treatment, ..Site::default() }, is_stored_text: false }
    }
}

impl<'a> Walk<'a> {
    pub fn new(firewall: &'a mut Firewall, findings: &'a mut Findings, purpose: Purpose) -> Self {
        Self { firewall, findings, purpose, edits: Vec::new(), passages: None, is_after_change: false, answered: None }
    }

    /// Visits the JSON value that stands at `path`.
    pub fn json(&mut self, path: Vec<Step>, json: &str, position: Position) -> Result<(), InputError> {
        let edits = json::read(json, |root| {
            if position.place == Place::Payload && api::binds_reasoning(root) {
                self.passages = Some(Vec::new());
            }
            self.node(root, position)
        })?;
        self.edits.extend(edits.into_iter().map(|edit| from_root(edit).below(&path)));
        Ok(())
    }

    /// Visits the text part that stands at `path`.
    pub fn text_part(&mut self, path: Vec<Step>, text: &str, position: Position) -> Result<(), InputError> {
        json::check_size(text.len())?;
        let hidden = self.string(text, Position { site: Site { is_output: true, ..position.site }, ..position });
        self.edits.extend(hidden.map(|hidden| Edit::at(["text"], Action::set_string(&hidden)).below(&path)));
        Ok(())
    }

    /// The edits within `node`. Their paths run backwards, so that clean data costs no path at all.
    fn node(&mut self, node: Node, position: Position) -> Vec<Edit> {
        if self.is_exempt(node, position.place) {
            return Vec::new();
        }
        if let Some(text) = node.as_str() {
            let hidden = self.string(text, position);
            return hidden.map(|hidden| Edit::at([], Action::set_string(&hidden))).into_iter().collect();
        }
        if node.is_object() {
            return self.object(if place::has_rows(position.place) { node.indexed() } else { node }, position);
        }
        let mut edits = Vec::new();
        for (index, element) in (0..).zip(node.elements()) {
            let within = self.node(element, Position { place: position.place.element(), ..position });
            edits.extend(within.into_iter().map(|edit| via(Step::Index(index), edit)));
        }
        edits
    }

    fn is_exempt(&self, node: Node, place: Place) -> bool {
        match (place, node.as_str()) {
            (Place::Opaque, _) => true,
            (Place::Arguments | Place::State, _) => self.purpose == Purpose::LiveLog,
            (Place::Media, Some(url)) if url.starts_with("data:") => !url.starts_with("data:text/"),
            // The provider fetches it, with whatever signs it.
            (Place::Media, Some(url)) => url.starts_with("http") && self.purpose != Purpose::Record,
            _ => false,
        }
    }

    fn object(&mut self, object: Node, mut position: Position) -> Vec<Edit> {
        if position.place == Place::Record && object.member("role").is_some() && object.member("type").is_none() {
            position.place = Place::Message;
        }
        if !matches!(position.place, Place::Record | Place::Message | Place::Part) {
            return self.members(object, position);
        }
        if position.place != Place::Part {
            position.is_stored_text = true;
            position.site.by_model = api::is_by_model(object);
            position.site.reaches_provider &= !object.is_true("excludeFromContext");
            if position.site.by_model {
                self.firewall.calls.begin_reply();
                self.is_after_change = self.is_after_change && api::binds_reasoning(object);
            }
        }
        let origin = self.origin_of(object, position);
        let position =
            Position { site: Site { origin: origin.as_deref().or(position.site.origin), ..position.site }, ..position };
        match position.site.by_model.then(|| api::seal(object)).flatten() {
            Some(seal) => self.sealed(object, seal, position),
            None => {
                let mut edits = self.members(object, position);
                let stale = self.is_after_change.then(|| api::bound_metadata(object)).flatten();
                edits.extend(stale.map(|key| Edit::at([key], Action::Remove)));
                edits
            }
        }
    }

    /// Notes the call that `object` is, or looks up the one that it answers.
    fn origin_of(&mut self, object: Node, position: Position) -> Option<Rc<Origin>> {
        if position.site.by_model || position.place == Place::Record {
            if let Some((id, tool, input)) = place::call_shapes().find_map(|shape| shape.read(object)) {
                return Some(self.firewall.calls.note(id, tool, input, &self.firewall.workplace));
            }
        } else if let Some(id) = api::answered_call(object).filter(|_| position.site.origin.is_none()) {
            self.answered = self.firewall.calls.answer(id);
            return self.answered.clone();
        }
        let command = place::logged_command(object).filter(|_| position.place != Place::Part)?;
        Some(Rc::new(Origin::of_command(command, &self.firewall.workplace)))
    }

    fn sealed(&mut self, object: Node, seal: Seal, position: Position) -> Vec<Edit> {
        let is_stale = self.is_after_change && api::bound_signature(object).is_some();
        if is_stale && api::has_no_text(object) {
            let notice = format!(r#"{{"type":"text","text":"{}"}}"#, stale::NOTHING_LEFT);
            return vec![Edit::at([], Action::Set(notice))];
        }
        if seal == Seal::Encrypted || (seal == Seal::Signed && self.purpose != Purpose::Record) {
            let block = api::bound_signature(object).filter(|_| position.place == Place::Part);
            let Some((passages, signature)) = self.passages.as_mut().zip(block) else { return Vec::new() };
            passages.push(Passage::Block(digest(signature.as_bytes(), 0)));
            return vec![Edit::at([], Action::Remove)];
        }
        let mut edits = self.members(object, position);
        if self.repeats_secret_in_signature(object, position) || !edits.is_empty() || is_stale {
            let signatures = api::SIGNATURES.iter().filter(|key| object.member(key).is_some());
            edits.extend(signatures.map(|key| Edit::at([*key], Action::Remove)));
            if api::needs_signature(object) {
                edits.push(Edit::at(["type"], Action::set_string("text")));
                edits.push(Edit::at(["thinking"], Action::Rename("text".to_owned())));
            }
        }
        edits
    }

    fn members(&mut self, object: Node, position: Position) -> Vec<Edit> {
        let (kind, site) = (if place::has_rows(position.place) { object.text("type") } else { "" }, position.site);
        let mut edits = Vec::new();
        let mut visit = |walk: &mut Self, key: &str, value: Node, (place, is_log_only): (Place, bool)| {
            let is_repeated_output = place == Place::Output && position.place == Place::Record;
            let answered = if is_repeated_output { walk.answered.clone() } else { None };
            let site = Site {
                name: name_of_member(object, key, site.name),
                origin: if place == Place::Arguments { None } else { site.origin.or(answered.as_deref()) },
                is_output: place == Place::Output || (site.origin.is_some() && OUTPUT_KEYS.contains(&key)),
                by_model: place == Place::Arguments || (site.by_model && place != Place::Output),
                reaches_provider: site.reaches_provider && !is_log_only,
                treatment: site.treatment,
            };
            let is_stored_text = position.is_stored_text && place != Place::Arguments;
            let within = walk.node(value, Position { place, site, is_stored_text });
            if !within.is_empty() {
                edits.extend(within.into_iter().map(|edit| via(key.into(), edit)));
            }
            if place == Place::Free
                && key.len() >= MIN_SCANNED_BYTES
                && let Some(hidden) = walk.key(key, site)
            {
                edits.push(Edit::at([key], Action::Rename(hidden)));
            }
        };
        // A provider reads the system prompt and the tools first, wherever they stand.
        let mut messages = Vec::new();
        for (key, value) in object.members() {
            if key.len() < MIN_SCANNED_BYTES && value.is_scalar() {
                continue;
            }
            match place::of_member(position.place, kind, key, value, site.by_model) {
                (Place::Opaque, _) => {}
                found @ (Place::Messages, _) if position.place == Place::Payload => messages.push((key, value, found)),
                found => visit(self, key, value, found),
            }
        }
        messages.into_iter().for_each(|(key, value, found)| visit(self, key, value, found));
        edits
    }

    fn string(&mut self, text: &str, position: Position) -> Option<String> {
        let is_script_output = position.site.is_output && position.site.origin.is_some_and(|origin| origin.is_script);
        if position.place == Place::Arguments || (is_script_output && text.starts_with(['{', '['])) {
            // Decoded first, so that a value gets the same placeholder as elsewhere and the JSON stays whole.
            let inner = Position { place: Place::Free, site: Site { name: "", ..position.site }, ..position };
            if let Ok(edits) = json::read(text, |arguments| self.node(arguments, inner)) {
                let edits: Vec<Edit> = edits.into_iter().map(from_root).collect();
                return (!edits.is_empty())
                    .then(|| json_edit::apply(text, &edits).expect("the paths came from this text"));
            }
        }
        let site = position.site;
        let mentions = self.firewall.note_placeholders(text, site);
        let hidden = self.hide(text, site);
        if text.len() >= MIN_SCANNED_BYTES {
            let keeps_text = site.reaches_provider && !site.by_model && !site.is_illustration();
            let text_digest = if keeps_text || self.passages.is_some() { digest(text.as_bytes(), 0) } else { 0 };
            if keeps_text {
                self.firewall.knowledge.shown.add(hidden.as_deref().unwrap_or(text).as_bytes(), text_digest);
            }
            self.note_passage(text_digest, hidden.as_deref(), mentions, position);
        }
        hidden
    }

    fn note_passage(
        &mut self,
        text_digest: u64,
        hidden: Option<&str>,
        mentions: Vec<crate::id::Id>,
        position: Position,
    ) {
        let Some(passages) = &mut self.passages else { return };
        let Site { name, origin, by_model, .. } = position.site;
        let origin_digest = origin.map_or(0, |Origin { label, placeholders, .. }| {
            placeholders.iter().fold(digest(label.as_bytes(), 1), |seed, id| digest(&id.digits(), seed))
        });
        let mut text = stale::Text {
            digest: digest(name.as_bytes(), text_digest ^ origin_digest ^ u64::from(by_model)),
            outcome: hidden.map_or(0, |hidden| digest(hidden.as_bytes(), 0)),
            was_checked: position.is_stored_text && self.firewall.workplace.is_live && self.firewall.session_hygiene,
            bare: Vec::new(),
            hides_others: false,
            mentions,
        };
        for &(id, is_bare) in &self.findings.latest {
            let is_given = self.firewall.vault().get(id).is_some_and(|secret| secret.was_found_by(Finder::Host));
            if is_bare && !is_given {
                text.bare.push(id);
            } else {
                text.hides_others = true;
                text.mentions.push(id);
            }
        }
        passages.push(Passage::Text(text));
    }

    /// A project's rules must not rename the fields of a request.
    fn key(&mut self, key: &str, site: Site) -> Option<String> {
        let treatment = Treatment {
            uses_project_rules: site.treatment.uses_project_rules && self.purpose != Purpose::Request,
            ..site.treatment
        };
        self.hide(key, Site { name: "", is_output: false, treatment, ..site })
    }

    /// Pi may store as the signature a whole reasoning item, or a list of them, with its text in the clear.
    fn repeats_secret_in_signature(&mut self, reasoning: Node, position: Position) -> bool {
        let (signature, position) = (reasoning.text("thinkingSignature"), Position { place: Place::Free, ..position });
        let has_secret = |stored: Node| {
            let mut texts = stored
                .elements()
                .chain([stored])
                .flat_map(|item| ["summary", "content", "text"].map(|key| item.get(key)));
            texts.by_ref().filter(|text| !self.node(*text, position).is_empty()).count() > 0
        };
        json::read(signature, has_secret).unwrap_or(false)
    }

    fn hide(&mut self, text: &str, site: Site) -> Option<String> {
        let hidden = self.firewall.hide(text.as_bytes(), site, self.findings)?;
        Some(String::from_utf8(hidden).expect("the scanner's spans lie on character boundaries"))
    }
}

/// In `{"name": "DB_PASSWORD", "value": ...}` and `{"password": {"value": ...}}` the key `value` says nothing.
fn name_of_member<'a>(object: Node<'a>, key: &'a str, name_of_object: &'a str) -> &'a str {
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
