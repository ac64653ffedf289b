//! The line that keeps a model from writing placeholders over real values, where no plugin puts the values back.
//!
//! It is appended to an existing message, since a new entry would need ids and indexes in each agent's own format.

use std::collections::BTreeMap;

use anyhow::Result;
use context_gateway::session_log::{EntryKind, Line, SessionFile};
use context_gateway_json_edit::{self as json_edit, Action, Edit, Node, Step};

use crate::sessions::REMINDER;

/// The members that hold the words of a message, in any agent's log.
const TEXT_KEYS: &[&str] = &["text", "content", "message", "summary"];

/// Which message carries the reminder.
#[derive(Clone, Copy, PartialEq)]
pub enum Position {
    /// The last prompt or summary. An agent may leave a failed reply out of requests, but never these.
    LastPrompt,
    /// The last prompt, summary or reply. No request has carried that yet, so changing it does not invalidate the
    /// provider's prompt cache.
    LastMessage,
}

impl Position {
    fn can_be(self, kind: EntryKind) -> bool {
        matches!(kind, EntryKind::User | EntryKind::Summary)
            || kind == EntryKind::Assistant && self == Self::LastMessage
    }
}

/// Where the reminder goes in one session: for each line's offset, the JSON paths of the strings to append it to.
#[derive(Default)]
pub struct Reminder(BTreeMap<u64, Vec<Vec<Step>>>);

impl Reminder {
    /// Places the reminder after the text at `position`, and after later copies of that text, from which
    /// an agent may resume. A fork may share only the start, so with forks the first text gets it too. Places none if
    /// the model already sees one.
    pub fn place(file: &SessionFile, position: Position, has_forks: bool) -> Result<Self> {
        let (mut reader, mut reminder) = (file.reader(), Self::default());
        let (mut last_text, mut is_given) = (String::new(), false);
        for line in file.lines()? {
            let line = line?;
            let Some((json, entry)) = line.text().and_then(|json| Some((json, reader.read(json)?))) else { continue };
            is_given = entry.text.contains(REMINDER.trim()) || is_given && entry.kind != EntryKind::Summary;
            let is_candidate = position.can_be(entry.kind) && entry.visible.text > 0;
            let own = if is_candidate { texts(json, &|text| entry.text.ends_with(text)) } else { Vec::new() };
            if let Some((_, text)) = own.into_iter().max_by_key(|(_, text)| text.len()) {
                let first = reminder.0.pop_first().filter(|_| has_forks);
                (last_text, reminder) = (text, Self(first.into_iter().collect()));
            }
            let paths: Vec<_> = texts(json, &|text| text == last_text).into_iter().map(|(path, _)| path).collect();
            reminder.0.extend((!paths.is_empty()).then_some((line.at.offset(), paths)));
        }
        Ok(if is_given { Self::default() } else { reminder })
    }

    pub fn is_for(&self, line: &Line) -> bool {
        self.0.contains_key(&line.at.offset())
    }

    /// Adds the reminder to `clean`, the redacted form of `line`, if it belongs there.
    pub fn add_to(&self, line: &Line, clean: Vec<u8>) -> Result<Vec<u8>> {
        let Some(paths) = self.0.get(&line.at.offset()) else { return Ok(clean) };
        let json = str::from_utf8(&clean)?;
        let chosen = texts(json, &|_| true).into_iter().filter(|(path, _)| paths.contains(path));
        let edits: Vec<_> =
            chosen.map(|(path, text)| Edit { path, action: Action::set_string(&(text + REMINDER)) }).collect();
        Ok(json_edit::apply(json, &edits)?.into_bytes())
    }
}

/// The texts in an entry that are `wanted`, with their paths.
fn texts(json: &str, wanted: &dyn Fn(&str) -> bool) -> Vec<(Vec<Step>, String)> {
    let mut found = Vec::new();
    let _ = json_edit::read(json, |entry| collect(entry, &mut Vec::new(), wanted, &mut found));
    found
}

fn collect(node: Node, path: &mut Vec<Step>, wanted: &dyn Fn(&str) -> bool, found: &mut Vec<(Vec<Step>, String)>) {
    let is_words = matches!(path.last(), Some(Step::Key(key)) if TEXT_KEYS.contains(&key.as_str()));
    let text = node.as_str().filter(|text| is_words && !text.is_empty() && wanted(text));
    found.extend(text.map(|text| (path.clone(), text.to_owned())));
    let elements = (0..).zip(node.elements()).map(|(index, element)| (Step::Index(index), element));
    for (step, child) in elements.chain(node.members().map(|(key, member)| (key.into(), member))) {
        path.push(step);
        collect(child, path, wanted, found);
        path.pop();
    }
}
