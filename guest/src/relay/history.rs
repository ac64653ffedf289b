//! Turns the agent's version of a conversation into the model's.
//!
//! After a question the agent has four messages where the model has two:
//!
//! ```text
//! agent:  [text, question]  [answer]  [calls]  [results]
//! model:  [text, calls]                        [results]
//! ```
//!
//! The request that brings the answer never reaches the provider. So a user's message in it, such as one typed while
//! the question was open, is moved behind the results: no API allows it between a call and its result.

use context_gateway_json_edit::{Action, Edit, Fields, Step};

use super::journal::{Journal, key_in};
use crate::api::raw::{self, EACH};
use crate::api::{CallPart, HISTORIES, PART_LISTS, ResultPart};

/// Stands for an element that the host has seen before, and for one that is to be left out.
const NOTHING: &str = "null";

/// The messages of a request, or the items that stand in for them.
pub(crate) struct History<'a> {
    key: &'static str,
    messages: Vec<&'a str>,
}

impl<'a> History<'a> {
    pub fn of(request: &Fields<'a>) -> Self {
        let key = HISTORIES.iter().find(|key| request.json(key).is_some()).unwrap_or(&HISTORIES[0]);
        Self { key, messages: request.list(key) }
    }

    /// The results that follow the last call.
    pub fn newest_results(&self) -> Vec<ResultPart> {
        let messages = self.messages.iter().rev().take_while(|message| **message != NOTHING).map(|it| parts(it));
        let newest = messages.take_while(|parts| !parts.iter().any(|part| CallPart::read(part).is_some()));
        let mut results: Vec<_> =
            newest.flat_map(|parts| parts.into_iter().rev().filter_map(ResultPart::read)).collect();
        results.reverse();
        results
    }

    /// The edits that give the model's version.
    pub fn unwind(&self, journal: &Journal) -> Vec<Edit> {
        let (mut edits, mut next) = (Vec::new(), 0);
        while let Some(&message) = self.messages.get(next) {
            let unwound = match self.released_by(next, journal) {
                Some(calls) => self.without_question(next, calls, journal),
                None if key_in(message).is_some() || journal.has_notes => vec![unwind_message(message, journal)],
                None => {
                    next += 1;
                    continue;
                }
            };
            for json in unwound {
                if json != self.messages[next] {
                    let path = vec![self.key.into(), Step::Index(next as u32)];
                    edits.push(Edit { path, action: Action::Set(json) });
                }
                next += 1;
            }
        }
        edits
    }

    /// If the message at `index` holds a question: the first message with the calls that its answer released.
    fn released_by(&self, index: usize, journal: &Journal) -> Option<usize> {
        key_in(self.messages[index])?;
        let key = parts(self.messages[index]).into_iter().find_map(|part| question_key(part, journal))?;
        // Only further questions come between, so the search ends at any other call.
        let (later, stand_in) = (index + 1..self.messages.len())
            .filter_map(|later| Some((later, parts(self.messages[later]).into_iter().find_map(CallPart::read)?)))
            .map(|(later, call)| (later, journal.stand_in(&call.id()).filter(|it| it.follows.as_ref() == Some(&key))))
            .find(|(_, stand_in)| stand_in.is_none_or(|it| !it.is_question))?;
        stand_in.map(|_| later)
    }

    /// What takes the place of the messages from the `question` on, one for one. `calls` is where its calls begin.
    fn without_question(&self, question: usize, calls: usize, journal: &Journal) -> Vec<String> {
        let (mut unwound, mut end) = (Vec::new(), calls);
        // Where each call is an item of its own, there is no message to merge it into.
        if CallPart::read(self.messages[question]).is_none() {
            let released = parts(self.messages[calls]).into_iter().filter(|it| CallPart::read(it).is_some());
            let originals: Vec<String> = released.flat_map(|part| unwind_part(part, journal)).collect();
            unwound.push(map_parts(self.messages[question], |part| match question_key(part, journal) {
                Some(_) => originals.clone(),
                None => vec![part.to_owned()],
            }));
            end += 1;
        }
        let asides: Vec<String> = self.messages[question + 1..calls].iter().filter_map(|it| user_aside(it)).collect();
        let rest = &self.messages[end..];
        let call_items = rest.iter().take_while(|it| CallPart::read(it).is_some()).count();
        let has_result = |message: &str| parts(message).into_iter().any(|part| ResultPart::read(part).is_some());
        let results = rest[call_items..].iter().take_while(|it| !asides.is_empty() && has_result(it)).count();
        if results > 0 {
            unwound.extend(rest[..call_items + results].iter().map(|it| unwind_message(it, journal)).chain(asides));
            end += call_items + results;
        }
        unwound.resize(end - question, NOTHING.to_owned());
        unwound
    }
}

/// What a user's message holds beside results, if anything.
fn user_aside(message: &str) -> Option<String> {
    let unless_result = |part: &str| ResultPart::read(part).is_none().then(|| part.to_owned()).into_iter().collect();
    let is_users = raw::text_at(message, &["role"]) == "user";
    is_users.then(|| map_parts(message, unless_result)).filter(|rest| rest != NOTHING)
}

fn unwind_message(message: &str, journal: &Journal) -> String {
    map_parts(message, |part| unwind_part(part, journal))
}

fn question_key(part: &str, journal: &Journal) -> Option<String> {
    let id = CallPart::read(part)?.id();
    journal.stand_in(&id).filter(|it| it.is_question).and(key_in(&id)).map(str::to_owned)
}

/// A call or a result as the model is to see it. An unanswered question becomes the call that it was about, refused.
/// Any later question of the same reply is left out.
fn unwind_part(part: &str, journal: &Journal) -> Vec<String> {
    let (call, mut result) = (CallPart::read(part), ResultPart::read(part));
    let id = call.as_ref().map(CallPart::id).or(result.as_ref().map(ResultPart::call_id)).unwrap_or_default();
    let stand_in = journal.stand_in(&id);
    if stand_in.is_some_and(|it| it.is_question && it.follows.is_some()) {
        return Vec::new();
    }
    if let Some(result) = &mut result {
        let note = journal.note(result);
        if let Some(stand_in) = stand_in {
            result.answer(&stand_in.original);
            stand_in.refusal.iter().for_each(|reason| result.fail(reason));
        }
        note.into_iter().for_each(|note| result.annotate(note));
    }
    let original = call.zip(stand_in).map(|(call, stand_in)| call.with_call(&stand_in.original).json);
    vec![original.or(result.map(|result| result.json)).unwrap_or_else(|| part.to_owned())]
}

/// The list that holds a message's calls or results. `None` if the message is itself one, or has no list.
fn part_list(message: &str) -> Option<&'static str> {
    let fields = Fields::parse(message).filter(|fields| fields.json("tool_call_id").is_none())?;
    PART_LISTS.iter().copied().find(|key| fields.json(key).is_some_and(|list| list.starts_with('[')))
}

fn parts(message: &str) -> Vec<&str> {
    part_list(message).map_or(vec![message], |key| raw::all(message, &[key, EACH]))
}

/// A message that loses all its parts is left out.
fn map_parts(message: &str, mut change: impl FnMut(&str) -> Vec<String>) -> String {
    let Some(key) = part_list(message) else { return change(message).pop().unwrap_or(NOTHING.to_owned()) };
    let before = raw::all(message, &[key, EACH]);
    match before.iter().flat_map(|part| change(part)).collect::<Vec<_>>() {
        after if after == before => message.to_owned(),
        after if after.is_empty() => NOTHING.to_owned(),
        after => raw::with(message, &[(&[key], Some(&raw::array(after)))]),
    }
}
