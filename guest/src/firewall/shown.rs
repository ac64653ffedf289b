//! The text that the model has been shown. It answers two questions: did the model copy a value or make it up, and was
//! a new secret sent to the provider before it was recognised?

use crate::cache::Digests;

/// The latest text is kept, up to twice this much.
const KEPT_BYTES: usize = 4 << 20;
const MAX_TEXTS: usize = 1 << 18;
/// Each byte added earns this many bytes of searching, which keeps the time linear. The budget starts as if
/// [`KEPT_BYTES`] had been added.
const SEARCHES_PER_BYTE: usize = 64;
/// The same for [`Shown::was_sent`], which only decides a notice and so gets less.
const SENT_SEARCHES_PER_BYTE: usize = 4;
/// What everyone builds a made-up password around.
const STOCK_WORDS: &[&str] = &["passw0rd", "password", "s3cr3t", "s3cret", "secret"];

pub(super) struct Shown {
    text: Vec<u8>,
    /// The texts that have been added, since every request repeats the history.
    digests: Digests<MAX_TEXTS>,
    search_budget: usize,
    /// How much of the text came before the end of the last request.
    sent_bytes: usize,
    sent_search_budget: usize,
}

impl Shown {
    pub fn new() -> Self {
        Self {
            text: Vec::new(),
            digests: Digests::default(),
            search_budget: KEPT_BYTES * SEARCHES_PER_BYTE,
            sent_bytes: 0,
            sent_search_budget: KEPT_BYTES * SENT_SEARCHES_PER_BYTE,
        }
    }

    pub fn add(&mut self, text: &[u8], digest: u64) {
        if !self.digests.insert(digest) {
            return;
        }
        if self.text.len() > KEPT_BYTES * 2 {
            let dropped = self.text.drain(..self.text.len() - KEPT_BYTES).len();
            self.sent_bytes = self.sent_bytes.saturating_sub(dropped);
        }
        // Room that is never written to costs nothing, and growing would copy.
        self.text.reserve((KEPT_BYTES * 2).saturating_sub(self.text.len()));
        self.text.extend_from_slice(&text[text.len().saturating_sub(KEPT_BYTES)..]);
        self.text.push(b'\n');
        self.search_budget = self.search_budget.saturating_add(text.len().saturating_mul(SEARCHES_PER_BYTE));
        self.sent_search_budget =
            self.sent_search_budget.saturating_add(text.len().saturating_mul(SENT_SEARCHES_PER_BYTE));
    }

    pub fn mark_as_sent(&mut self) {
        self.sent_bytes = self.text.len();
    }

    pub fn has_sent(&self) -> bool {
        self.sent_bytes > 0
    }

    /// Whether a request is known to have held `value`.
    pub fn was_sent(&mut self, value: &[u8]) -> bool {
        let Some(left) = self.sent_search_budget.checked_sub(self.sent_bytes) else { return false };
        self.sent_search_budget = left;
        memchr::memmem::find(&self.text[..self.sent_bytes], value).is_some()
    }

    /// Whether the model may have copied `value`. Ordinary words and stock passwords stand everywhere, and prove nothing.
    pub fn holds(&mut self, value: &[u8]) -> bool {
        let is_lower_case_words = value.iter().all(|byte| byte.is_ascii_lowercase() || b"-_ ".contains(byte));
        let folded = value.to_ascii_lowercase();
        let has_stock_word = STOCK_WORDS.iter().any(|word| memchr::memmem::find(&folded, word.as_bytes()).is_some());
        let is_strong = context_gateway_scanner::is_strong(value);
        if (is_lower_case_words || has_stock_word) && !is_strong {
            return false;
        }
        let Some(left) = self.search_budget.checked_sub(self.text.len()) else { return true };
        self.search_budget = left;
        // A short value may be a part of any longer word.
        let is_apart = |at: usize| {
            let edges = [at.checked_sub(1).map(|before| self.text[before]), self.text.get(at + value.len()).copied()];
            !edges.iter().flatten().any(u8::is_ascii_alphanumeric)
        };
        memchr::memmem::find_iter(&self.text, value).any(|at| is_strong || is_apart(at))
    }
}
