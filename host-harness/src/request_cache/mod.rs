//! Every request repeats the whole history. The cache remembers what became of each element of recent requests, so
//! that only what is new crosses into the plugin.

mod split;

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use context_gateway_json_edit::{self as json_edit, ApplyError, Edit, Step};

use self::split::{Member, Value, join, split};
use crate::recovery::{Subject, withhold};
use crate::types::InputError;
use crate::{Checked, Fault, Relayed, Session};

/// An agent and its subagents take turns, each with a history of its own.
const MAX_REQUESTS: usize = 48;
/// A cap on the total size of the earlier requests. An element that several share counts each time.
const MAX_BYTES: usize = 64 << 20;

/// Sent to the plugin's `relay` in place of a cached element. In its edits, it means that an element is removed.
const NOTHING: &str = "null";

type Members<'a> = Vec<Member<'a, Arc<Element>>>;

/// An element of one of a payload's arrays.
struct Element {
    original: Box<str>,
    changed: Option<Box<str>>,
}

struct Request {
    bytes: usize,
    arrays: HashMap<String, Vec<Arc<Element>>>,
}

/// Passes the requests of one [`Session`] through the plugin. Each names its own model.
#[derive(Default)]
pub struct RequestCache {
    revision: u64,
    /// The newest first.
    requests: VecDeque<Request>,
}

impl RequestCache {
    /// Checks a provider request. After an error, do not send it. The findings and the count of withheld pieces leave
    /// out what was answered from the cache.
    pub fn check(&mut self, session: &mut Session, payload: &str) -> Result<Checked, Fault> {
        if let Relayed::Pass(checked) = self.pass(session, None, payload)? { Ok(checked) } else { Err(Fault::Trapped) }
    }

    /// The same for a proxy that passes the replies through [`Session::relay_reply`]. `route` is the request's path. Use
    /// one cache for either this or [`Self::check`].
    pub fn relay(&mut self, session: &mut Session, route: &str, payload: &str) -> Result<Relayed<Checked>, Fault> {
        self.pass(session, Some(route), payload)
    }

    fn pass(&mut self, session: &mut Session, route: Option<&str>, payload: &str) -> Result<Relayed<Checked>, Fault> {
        self.drop_if_stale(session)?;
        let mut members = split(payload, |key| self.recognizer(key));
        let members = members.as_mut().ok_or(InputError::InvalidJson)?;

        let is_partial = elements(members).any(|(_, known)| known.is_some());
        let mut relayed = check_unknown(session, route, members);
        if self.drop_if_stale(session)? && is_partial && matches!(relayed, Ok(Relayed::Pass(_)) | Err(_)) {
            elements(members).for_each(|(_, known)| *known = None);
            relayed = check_unknown(session, route, members);
            self.drop_if_stale(session)?;
        }
        if let Ok(Relayed::Pass(_)) = relayed {
            self.remember(payload.len(), members);
        }
        relayed
    }

    fn drop_if_stale(&mut self, session: &mut Session) -> Result<bool, Fault> {
        let revision = session.revision()?;
        let is_stale = std::mem::replace(&mut self.revision, revision) != revision;
        if is_stale {
            self.requests.clear();
        }
        Ok(is_stale)
    }

    fn recognizer(&self, key: &str) -> impl Fn(usize, &str) -> Option<(usize, Arc<Element>)> {
        let arrays: Vec<_> = self.requests.iter().filter_map(|request| request.arrays.get(key)).collect();
        move |index, rest| {
            let mut earlier = arrays.iter().filter_map(|array| array.get(index));
            // Only objects are matched by prefix: `12` is a prefix of `123`, but an object ends at its brace.
            let found = earlier.find(|it| it.original.starts_with('{') && rest.starts_with(&*it.original))?;
            Some((found.original.len(), Arc::clone(found)))
        }
    }

    fn remember(&mut self, bytes: usize, members: &Members) {
        let mut room = MAX_BYTES;
        self.requests.truncate(MAX_REQUESTS - 1);
        self.requests.retain(|request| room.checked_sub(request.bytes).map(|left| room = left).is_some());
        let array = |member: &Member<Arc<Element>>| match &member.value {
            Value::Array(all) => Some((member.key.to_owned(), all.iter().filter_map(|(_, it)| it.clone()).collect())),
            Value::Other(_) => None,
        };
        self.requests.push_front(Request { bytes, arrays: members.iter().filter_map(array).collect() });
    }
}

fn elements<'a, 'b>(members: &'b mut Members<'a>) -> impl Iterator<Item = &'b mut (&'a str, Option<Arc<Element>>)> {
    members.iter_mut().flat_map(|member| match &mut member.value {
        Value::Array(elements) => elements.as_mut_slice(),
        Value::Other(_) => &mut [],
    })
}

/// Sends the plugin only the elements that are not cached, caches them, and returns the whole redacted payload.
fn check_unknown(session: &mut Session, route: Option<&str>, members: &mut Members) -> Result<Relayed<Checked>, Fault> {
    let gap = route.map(|_| NOTHING);
    let unknown = |members: &Members| join(members, |json, known| if known.is_none() { Some(json) } else { gap });
    let ask = |session: &mut Session, json: String| match route {
        Some(route) => session.relay_request(route, json),
        None => session.request_edits(json, None).map(Relayed::Pass),
    };
    let (edits, findings, withheld) = match ask(session, unknown(members)) {
        Ok(Relayed::Pass((edits, findings))) => (edits, findings, 0),
        Ok(Relayed::Answer(reply)) => return Ok(Relayed::Answer(reply)),
        Ok(Relayed::Refuse(reason)) => return Ok(Relayed::Refuse(reason)),
        Err(fault) => {
            let asked = unknown(members);
            if !json_edit::is_valid(&asked) {
                return Err(InputError::InvalidJson.into());
            }
            let retry = |session: &mut Session, json: &str| match ask(session, json.to_owned())? {
                Relayed::Pass((edits, findings)) => Ok((json_edit::apply(json, &edits)?, findings)),
                _ => Err(Fault::Trapped),
            };
            let checked = withhold(session, &asked, Subject::Other, retry)?.ok_or(fault)?;
            (replacements(&asked, &checked.json).ok_or(ApplyError)?, checked.findings, checked.withheld)
        }
    };
    Ok(Relayed::Pass(Checked { json: settle(members, edits, gap.is_some())?, findings, withheld }))
}

/// The edits that turn one payload into another of the same shape, a member or an element at a time.
fn replacements(before: &str, after: &str) -> Option<Vec<Edit>> {
    let pieces = |json| {
        let mut pieces = Vec::new();
        for Member { key, value } in split(json, |_| |_, _: &str| None::<(usize, ())>)? {
            let key = Step::Key(json_edit::unquote(key)?);
            match value {
                Value::Other(json) => pieces.push((vec![key], json)),
                Value::Array(all) => pieces
                    .extend((0..).zip(all).map(|(index, (json, _))| (vec![key.clone(), Step::Index(index)], json))),
            }
        }
        Some(pieces)
    };
    let (before, after) = (pieces(before)?, pieces(after)?);
    let is_same_shape = before.iter().map(|(path, _)| path).eq(after.iter().map(|(path, _)| path));
    let changed = after.into_iter().zip(before).filter(|(after, before)| after.1 != before.1);
    let set = |((path, json), _): ((_, &str), _)| Edit { path, action: json_edit::Action::Set(json.to_owned()) };
    is_same_shape.then(|| changed.map(set).collect())
}

/// Applies the edits to the new elements, and builds the whole payload. With `has_gaps`, the cached elements were sent
/// as `null`, so the edits' indexes count them too.
fn settle(members: &mut Members, edits: Vec<Edit>, has_gaps: bool) -> Result<String, ApplyError> {
    let mut by_element: HashMap<(String, u32), Vec<Edit>> = HashMap::new();
    let mut others = Vec::new();
    for edit in edits {
        match &edit.path[..] {
            [Step::Key(key), Step::Index(index), within @ ..] => {
                let edits = by_element.entry((key.clone(), *index)).or_default();
                edits.push(Edit { path: within.to_vec(), action: edit.action });
            }
            _ => others.push(edit),
        }
    }
    for member in members.iter_mut() {
        let Value::Array(elements) = &mut member.value else { continue };
        let mut place = (json_edit::unquote(member.key).ok_or(ApplyError)?, 0);
        for (json, known) in elements.iter_mut().filter(|(_, known)| has_gaps || known.is_none()) {
            if known.is_none() {
                let changed = by_element.remove(&place).map(|edits| json_edit::apply(json, &edits)).transpose()?;
                *known = Some(Arc::new(Element { original: (*json).into(), changed: changed.map(Into::into) }));
            }
            place.1 += 1;
        }
    }
    if !by_element.is_empty() {
        return Err(ApplyError);
    }
    let json = join(members, |json, known| match known.as_ref()?.changed.as_deref() {
        Some(NOTHING) => None,
        changed => changed.or(Some(json)),
    });
    if others.is_empty() { Ok(json) } else { json_edit::apply(&json, &others) }
}
