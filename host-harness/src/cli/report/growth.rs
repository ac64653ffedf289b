//! How large the context is after each reply, along the branch that the reply is on.

use std::collections::HashMap;

use context_gateway::session_log::{Entry, EntryKind, Link};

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
    pub fn add(&mut self, entry: &Entry, visible_bytes: u64) {
        let id = entry.id();
        let parent = match &id {
            Some(_) => entry.parent_id().and_then(|parent| self.find(&Link::Id(parent))),
            None => self.positions.last().copied(),
        };
        let Position { through: before, compacted, .. } = parent.unwrap_or_default();
        let compacted =
            entry.first_kept().map_or(compacted, |kept| self.find(&kept).map_or(before, |kept| kept.before));
        let position = Position { before, through: before + visible_bytes, compacted };

        self.by_id.extend(id.map(|id| (id, self.positions.len())));
        self.positions.push(position);
        if entry.kind() == EntryKind::Assistant {
            self.bytes_by_turn.push(position.through.saturating_sub(compacted));
        }
    }

    fn find(&self, link: &Link) -> Option<Position> {
        let index = match link {
            Link::Id(id) => *self.by_id.get(id)?,
            Link::Index(index) => *index,
        };
        self.positions.get(index).copied()
    }
}
