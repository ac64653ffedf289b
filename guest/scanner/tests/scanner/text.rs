//! Text with its findings masked.

use context_gateway_scanner::Scanner;

pub use crate::secrets::*;

/// `text` with `<M>` for each span that `scanner` finds.
pub fn masked_by(scanner: &mut Scanner, text: &str) -> String {
    let mut masked = text.to_owned();
    for span in scanner.scan(text.as_bytes(), &Default::default()).into_iter().flat_map(|finding| finding.spans).rev() {
        masked.replace_range(span, "<M>");
    }
    masked
}

pub fn masked(text: &str) -> String {
    masked_by(&mut Scanner::new(), text)
}

/// The same choices for the same seed.
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    pub fn text(&mut self, alphabet: &str, length: usize) -> String {
        let alphabet: Vec<char> = alphabet.chars().collect();
        (0..length).map(|_| self.pick(&alphabet)).collect()
    }
}
