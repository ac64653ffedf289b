//! The tokens that providers counted, and what they were spent on. There are no prices here: they change too often.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use context_gateway::session_log::Usage;
use serde::Serialize;

use super::content::{Amounts, Kind};

/// What a request holds beyond this is long context.
pub const LONG_CONTEXT_TOKENS: u64 = 100_000;
/// Providers cache in blocks, so a smaller shortfall is no miss.
const MIN_MISS_TOKENS: u64 = 2048;

/// One request. Of two records of it, the greater is the better.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Request {
    has_context: bool,
    input: u64,
    cache_write: u64,
    cache_read: u64,
    missed: u64,
    by_content: Amounts,
    output: u64,
}

/// By a digest of what identifies each, since agents record one several times, also in other sessions.
#[derive(Debug, Default)]
pub struct Requests(HashMap<u64, Request>);

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Tokens {
    pub input: u64,
    pub cache_write: u64,
    pub cache_read: u64,
    pub output: u64,
    pub requests: u64,
    pub long_context: u64,
    pub estimated: Estimates,
}

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Estimates {
    pub by_content: BTreeMap<Kind, u64>,
    pub cache_misses: u64,
}

/// All that was sent, whether from the cache or not.
pub fn sent(usage: &Usage) -> u64 {
    usage.input + usage.cache_write + usage.cache_read
}

impl Request {
    /// One whose context is not known.
    pub fn bare(usage: &Usage) -> Self {
        let Usage { input, cache_write, cache_read, output, .. } = *usage;
        let mut request = Self { input, cache_write, cache_read, output, ..Self::default() };
        request.by_content[Kind::Unknown] = sent(usage);
        request
    }

    /// One that begins with `fixed` tokens, holds this `conversation`, and follows a request of `sent_before` tokens.
    pub fn new(usage: &Usage, fixed: u64, conversation: Amounts, sent_before: u64) -> Self {
        let mut by_content = conversation.scaled_to(sent(usage).saturating_sub(fixed));
        by_content[Kind::FixedPrompt] = sent(usage) - by_content.total();
        // After a compaction there was nothing to find in the cache.
        let expected = if sent(usage) >= sent_before { sent_before } else { 0 };
        let missed = Some(expected.saturating_sub(usage.cache_read)).filter(|&missed| missed >= MIN_MISS_TOKENS);
        Self { has_context: true, missed: missed.unwrap_or(0), by_content, ..Self::bare(usage) }
    }
}

impl Requests {
    pub fn add(&mut self, key: u64, request: Request) {
        let known = self.0.entry(key).or_insert(request);
        *known = Request { output: known.output.max(request.output), ..request.max(*known) };
    }

    pub fn merge(&mut self, other: Self) {
        other.0.into_iter().for_each(|(key, request)| self.add(key, request));
    }

    pub fn total(&self) -> Tokens {
        let (mut tokens, mut by_content) =
            (Tokens { requests: self.0.len() as u64, ..Tokens::default() }, Amounts::default());
        for request in self.0.values() {
            tokens.input += request.input;
            tokens.cache_write += request.cache_write;
            tokens.cache_read += request.cache_read;
            tokens.output += request.output;
            tokens.long_context += request.by_content.total().saturating_sub(LONG_CONTEXT_TOKENS);
            tokens.estimated.cache_misses += request.missed;
            by_content = by_content.plus(request.by_content);
        }
        tokens.estimated.by_content = Kind::ALL.into_iter().map(|kind| (kind, by_content[kind])).collect();
        tokens
    }
}

impl Tokens {
    pub fn sent(&self) -> u64 {
        self.uncached() + self.cache_read
    }

    /// What is paid for at the full price, or above it.
    pub fn uncached(&self) -> u64 {
        self.input + self.cache_write
    }

    /// The kinds that there are, the largest first.
    pub fn largest_kinds(&self) -> Vec<(Kind, u64)> {
        let mut kinds: Vec<_> =
            self.estimated.by_content.clone().into_iter().filter(|(_, tokens)| *tokens > 0).collect();
        kinds.sort_by_key(|(_, tokens)| Reverse(*tokens));
        kinds
    }
}
