//! What the context holds at each reply, along the branch that the reply is on.

use std::collections::HashMap;

use context_gateway::session_log::{Entry, EntryKind, Link, Usage};

use super::content::{Amounts, BYTES_PER_TOKEN, Kind};
use super::tokens::{self, Request};

#[derive(Clone, Copy, Default)]
struct Position {
    /// The entries from the root up to this one, without it.
    before: Amounts,
    /// The same with it.
    through: Amounts,
    /// The part of those that the latest compaction replaced.
    compacted: Amounts,
    /// The tokens of the latest request on the way here.
    last_sent: u64,
}

/// What begins every request. Logs hold little of it, so it is what the first request has beyond its conversation.
#[derive(Clone, Copy)]
struct FixedPrompt {
    tokens: u64,
    logged: Amounts,
}

#[derive(Default)]
pub struct Growth {
    positions: Vec<Position>,
    by_id: HashMap<String, usize>,
    fixed_prompt: Option<FixedPrompt>,
    /// The context of the reply that is being read. Some agents give its usage only after its results.
    prompt: Option<Amounts>,
    /// What identifies the last request, and what was made of it.
    last_request: Option<(String, Amounts, u64)>,
    pub bytes_by_turn: Vec<u64>,
}

impl Growth {
    /// Gives the request whose usage the entry records.
    pub fn add(&mut self, entry: &Entry) -> Option<Request> {
        let parent = match &entry.id {
            Some(_) => entry.parent_id.as_ref().and_then(|parent| self.positions.get(*self.by_id.get(parent)?)),
            None => self.positions.last(),
        };
        let Position { through: before, compacted, last_sent, .. } = parent.copied().unwrap_or_default();
        let compacted =
            entry.first_kept.as_ref().map_or(compacted, |kept| self.find(kept).map_or(before, |kept| kept.before));
        let mut position = Position { before, through: before.plus(Amounts::of(entry)), compacted, last_sent };

        if entry.kind == EntryKind::Assistant || !entry.calls.is_empty() {
            self.prompt.get_or_insert(before.minus(compacted));
        } else if entry.kind == EntryKind::User {
            self.prompt = None;
        }
        let usage = entry.usage.as_ref().filter(|usage| tokens::sent(usage) + usage.output > 0);
        let request = usage.map(|usage| self.request(usage, &mut position));

        self.by_id.extend(entry.id.clone().map(|id| (id, self.positions.len())));
        self.positions.push(position);
        if entry.ends_turn && !entry.is_inherited {
            self.bytes_by_turn.push(position.through.minus(compacted).total());
        }
        request
    }

    fn request(&mut self, usage: &Usage, position: &mut Position) -> Request {
        if usage.is_foreign {
            return Request::bare(usage);
        }
        let prompt = self.prompt.take().unwrap_or(position.before.minus(position.compacted));
        // A request that is recorded again is judged as it was the first time.
        let repeated = self.last_request.take().filter(|(id, ..)| !id.is_empty() && *id == usage.request);
        let (prompt, sent_before) = repeated.map_or((prompt, position.last_sent), |(_, prompt, sent)| (prompt, sent));
        self.last_request = Some((usage.request.clone(), prompt, sent_before));
        position.last_sent = tokens::sent(usage);

        let fixed = *self.fixed_prompt.get_or_insert_with(|| {
            let mut logged = Amounts::default();
            logged[Kind::Reminders] = prompt[Kind::Reminders];
            let conversation = prompt.minus(logged).total() / BYTES_PER_TOKEN;
            FixedPrompt { tokens: tokens::sent(usage).saturating_sub(conversation), logged }
        });
        Request::new(usage, fixed.tokens, prompt.minus(fixed.logged), sent_before)
    }

    fn find(&self, link: &Link) -> Option<Position> {
        let index = match link {
            Link::Id(id) => *self.by_id.get(id)?,
            Link::Index(index) => *index,
            Link::Itself => return None,
        };
        self.positions.get(index).copied()
    }
}
