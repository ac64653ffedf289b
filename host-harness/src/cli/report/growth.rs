//! How large the context is after each reply, along the branch that the reply is on.

use std::collections::HashMap;

use context_gateway::session_log::{Entry, Link};

#[derive(Clone, Copy, Default)]
struct Position {
    /// The bytes of the entries from the root up to this one, without it.
    before: u64,
    /// The same with it.
    through: u64,
    /// The part of those that the latest compaction replaced.
    compacted: u64,
}

#[derive(Default)]
pub struct Growth {
    positions: Vec<Position>,
    by_id: HashMap<String, usize>,
    pub bytes_by_turn: Vec<u64>,
}

impl Growth {
    pub fn add(&mut self, entry: &Entry) {
        let parent = match &entry.id {
            Some(_) => entry.parent_id.as_ref().and_then(|parent| self.positions.get(*self.by_id.get(parent)?)),
            None => self.positions.last(),
        };
        let Position { through: before, compacted, .. } = parent.copied().unwrap_or_default();
        let compacted =
            entry.first_kept.as_ref().map_or(compacted, |kept| self.find(kept).map_or(before, |kept| kept.before));
        let position = Position { before, through: before + entry.visible.total(), compacted };

        self.by_id.extend(entry.id.clone().map(|id| (id, self.positions.len())));
        self.positions.push(position);
        if entry.ends_turn {
            self.bytes_by_turn.push(position.through.saturating_sub(compacted));
        }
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
