//! The kinds of content in a context, weighed by what they cost.

use std::ops::{Index, IndexMut};

use context_gateway::session_log::{Entry, EntryKind, Visible};
use serde::Serialize;

/// The usual rule of thumb for English and for code.
pub const BYTES_PER_TOKEN: u64 = 4;
/// Providers scale an image down to about this, however many bytes it has.
const TOKENS_PER_IMAGE: u64 = 1500;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Kind {
    /// The system prompt, the tools' descriptions and the project's instructions, which begin every request.
    FixedPrompt,
    /// What the agent or an extension adds later.
    Reminders,
    Prompts,
    Replies,
    Reasoning,
    ToolArguments,
    ToolResults,
    Images,
    Summaries,
    /// The requests of subagents whose context was not stored.
    Unknown,
}

impl Kind {
    pub const ALL: [Self; 10] = [
        Self::FixedPrompt,
        Self::Reminders,
        Self::Prompts,
        Self::Replies,
        Self::Reasoning,
        Self::ToolArguments,
        Self::ToolResults,
        Self::Images,
        Self::Summaries,
        Self::Unknown,
    ];
}

/// An amount of each kind.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Amounts([u64; Kind::ALL.len()]);

impl Amounts {
    /// In bytes of text. An image counts as the text that costs as much.
    pub fn of(entry: &Entry) -> Self {
        let kind_of_text = match entry.kind {
            EntryKind::User => Kind::Prompts,
            EntryKind::Assistant => Kind::Replies,
            EntryKind::ToolResult | EntryKind::BashExecution => Kind::ToolResults,
            EntryKind::Summary => Kind::Summaries,
            EntryKind::System | EntryKind::Custom | EntryKind::Other => Kind::Reminders,
        };
        let mut amounts = Self::default();
        amounts[kind_of_text] = entry.visible.text;
        amounts[Kind::Reasoning] = entry.visible.reasoning;
        amounts[Kind::ToolArguments] = entry.visible.arguments;
        amounts[Kind::Images] = entry.images * TOKENS_PER_IMAGE * BYTES_PER_TOKEN;
        amounts
    }

    pub fn total(self) -> u64 {
        self.0.iter().sum()
    }

    pub fn plus(self, other: Self) -> Self {
        Self(std::array::from_fn(|kind| self.0[kind] + other.0[kind]))
    }

    pub fn minus(self, other: Self) -> Self {
        Self(std::array::from_fn(|kind| self.0[kind].saturating_sub(other.0[kind])))
    }

    /// In the same proportions, and at most `total` together.
    pub fn scaled_to(self, total: u64) -> Self {
        let whole = u128::from(self.total().max(1));
        Self(self.0.map(|amount| (u128::from(amount) * u128::from(total) / whole) as u64))
    }
}

impl Index<Kind> for Amounts {
    type Output = u64;

    fn index(&self, kind: Kind) -> &u64 {
        &self.0[kind as usize]
    }
}

impl IndexMut<Kind> for Amounts {
    fn index_mut(&mut self, kind: Kind) -> &mut u64 {
        &mut self.0[kind as usize]
    }
}

pub fn estimated_tokens(visible: Visible, images: u64) -> u64 {
    (visible.total() - visible.images).div_ceil(BYTES_PER_TOKEN) + images * TOKENS_PER_IMAGE
}
