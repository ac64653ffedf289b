//! Drops the reasoning that a rewritten history has made invalid.
//!
//! Newer Claude models bind each block of reasoning to all that came before it in its request, and refuse one whose
//! prefix has changed. A value that is learned late changes that prefix. The provider's way out is to leave out every
//! block that was made before the change and stands after it, and to keep leaving them out.

use std::collections::BTreeMap;

use context_gateway_json_edit::{self as json_edit, Action, Edit, Step};
use foldhash::{HashMap, HashSet};

use crate::id::Id;

/// Past this many texts all are forgotten, which is no worse than a restart.
const MAX_TEXTS: usize = 1 << 19;
/// A message cannot be empty.
pub(super) const NOTHING_LEFT: &str = "(Reasoning left out.)";

/// What a walk over a request met, in the order in which the provider reads it.
pub(super) enum Passage {
    Text(Text),
    /// A digest of a block's signature.
    Block(u64),
}

pub(super) struct Text {
    /// A digest of the text and its origin, and one of what was sent for it.
    pub digest: u64,
    pub outcome: u64,
    /// It would have been redacted as it was stored, had its secrets been known then.
    pub was_checked: bool,
    /// Secrets that are unlabelled here, and were learned elsewhere in the conversation.
    pub bare: Vec<Id>,
    pub hides_others: bool,
    /// Secrets that this text identifies, by a name, a format or a placeholder.
    pub mentions: Vec<Id>,
}

#[derive(Default)]
pub(super) struct PrefixTracker {
    requests: u64,
    texts: HashMap<u64, Sent>,
    /// The request in which each block was first seen, or nothing once it has been dropped.
    blocks: HashMap<u64, Option<u64>>,
}

struct Sent {
    outcome: u64,
    first_in: u64,
    changed_in: u64,
}

impl PrefixTracker {
    /// For each block of a request, whether it must go.
    pub fn judge(&mut self, steps: &[Passage]) -> Vec<bool> {
        self.requests += 1;
        let now = self.requests;
        if self.texts.len() > MAX_TEXTS {
            self.texts.clear();
        }
        let (mut changed_in, mut inferred, mut verdicts) = (0, InferredChanges::default(), Vec::new());
        for step in steps {
            match step {
                Passage::Text(text) => {
                    let sent = self.texts.entry(text.digest).or_insert(Sent {
                        outcome: text.outcome,
                        first_in: now,
                        changed_in: 0,
                    });
                    if sent.outcome != text.outcome {
                        (sent.outcome, sent.changed_in) = (text.outcome, now);
                    }
                    changed_in = changed_in.max(sent.changed_in);
                    inferred.read(text, sent.first_in == now);
                }
                Passage::Block(digest) => {
                    let seen_in = self.blocks.entry(*digest).or_insert(Some(now));
                    seen_in.take_if(|seen_in| *seen_in <= changed_in || (*seen_in == now && inferred.has_changed()));
                    verdicts.push(seen_in.is_none());
                }
            }
        }
        verdicts
    }
}

/// Infers changes to the prefix after a restart, when there is no record of what was sent. If message 2 holds a value
/// that only message 5 names as a password, the reasoning between them was made while the value was visible.
#[derive(Default)]
struct InferredChanges {
    identified: HashSet<Id>,
    /// Unlabelled secrets that no text so far identifies. A block made at this point saw them unredacted.
    unidentified: HashSet<Id>,
    /// A secret was stored raw, and nothing tells since when it has been hidden.
    was_stored_raw: bool,
}

impl InferredChanges {
    fn read(&mut self, text: &Text, is_unseen: bool) {
        if is_unseen {
            self.unidentified.extend(text.bare.iter().filter(|id| !self.identified.contains(id)));
            self.was_stored_raw |= text.was_checked && text.hides_others;
        }
        for id in &text.mentions {
            self.identified.insert(*id);
            self.unidentified.remove(id);
        }
    }

    fn has_changed(&self) -> bool {
        self.was_stored_raw || !self.unidentified.is_empty()
    }
}

/// Whether the edit only marks the position of a block of reasoning. No real edit removes an array's element.
pub(super) fn is_marker(edit: &Edit) -> bool {
    edit.action == Action::Remove && matches!(edit.path.last(), Some(Step::Index(_)))
}

/// `edits` without their markers, and with each list that holds a stale block written anew without it.
pub(super) fn without_stale(payload: &str, edits: Vec<Edit>, verdicts: &[bool]) -> Option<Vec<Edit>> {
    let (markers, mut edits): (Vec<Edit>, Vec<Edit>) = edits.into_iter().partition(is_marker);
    let mut lists: Vec<(&[Step], Vec<u32>)> = Vec::new();
    for (marker, _) in markers.iter().zip(verdicts).filter(|(_, is_stale)| **is_stale) {
        let (Step::Index(index), list) = marker.path.split_last()? else { continue };
        match lists.last_mut().filter(|(last, _)| *last == list) {
            Some((_, indexes)) => indexes.push(*index),
            None => lists.push((list, vec![*index])),
        }
    }
    let mut source = Source { root: payload, children: BTreeMap::new() };
    for (path, stale) in lists {
        let within = edits.extract_if(.., |edit| edit.path.starts_with(path));
        let within: Vec<Edit> = within.map(|edit| Edit { path: edit.path[path.len()..].to_vec(), ..edit }).collect();
        let list = json_edit::apply(source.at(path)?, &within).ok()?;
        let parts = json_edit::elements(&list)?;
        let mut kept: Vec<String> =
            (0..).zip(&parts).filter(|(index, _)| !stale.contains(index)).map(|(_, part)| part.to_string()).collect();
        if kept.is_empty() && path.last() == Some(&"content".into()) {
            let kind = if parts.first()?.contains("reasoningContent") { "" } else { r#""type":"text","# };
            kept.push(format!(r#"{{{kind}"text":"{NOTHING_LEFT}"}}"#));
        }
        edits.push(Edit { path: path.to_vec(), action: Action::Set(format!("[{}]", kept.join(","))) });
    }
    Some(edits)
}

/// Finds values in JSON text, and splits each enclosing one only once.
struct Source<'a> {
    root: &'a str,
    /// By the address of the value that they are in.
    children: BTreeMap<*const u8, Vec<(String, &'a str)>>,
}

impl<'a> Source<'a> {
    fn at(&mut self, path: &[Step]) -> Option<&'a str> {
        path.iter().try_fold(self.root, |json, step| {
            let elements =
                || Some(json_edit::elements(json)?.into_iter().map(|element| (String::new(), element)).collect());
            let children = self
                .children
                .entry(json.as_ptr())
                .or_insert_with(|| json_edit::members(json).or_else(elements).unwrap_or_default());
            let child = match step {
                Step::Key(key) => children.iter().find(|(name, _)| name == key),
                Step::Index(index) => children.get(*index as usize),
            };
            child.map(|(_, child)| *child)
        })
    }
}
