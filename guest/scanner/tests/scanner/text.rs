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
