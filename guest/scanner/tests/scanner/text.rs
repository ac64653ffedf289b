//! Synthetic secrets, and text with its findings masked.

use std::hash::{DefaultHasher, Hash, Hasher};

use context_gateway_scanner::{Finding, Scanner};

pub const MASK: &str = "<SECRET:kind:0123456789ab>";

/// The same letters and digits for the same label.
pub fn random(label: &str, length: usize) -> String {
    const BASE62: &[u8] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    let pick = |at| {
        let mut hasher = DefaultHasher::new();
        (label, at).hash(&mut hasher);
        char::from(BASE62[hasher.finish() as usize % BASE62.len()])
    };
    (0..length).map(pick).collect()
}

pub fn github_token(label: &str) -> String {
    format!("ghp_{}", random(label, 36))
}

pub fn password(label: &str) -> String {
    format!("{}7q", random(label, 18))
}

/// Every line of a private key in PEM form, its two markers included.
pub fn private_key_lines() -> Vec<String> {
    let marker = |edge| format!("-----{edge} RSA PRIVATE KEY-----");
    let body = (0..25).map(|line| format!("{}+{}", random(&format!("a{line}"), 30), random(&format!("b{line}"), 33)));
    [marker("BEGIN")].into_iter().chain(body).chain([marker("END")]).collect()
}

pub fn mask(text: &[u8], findings: &[Finding]) -> Vec<u8> {
    let (mut out, mut copied) = (Vec::new(), 0);
    for span in findings.iter().flat_map(|finding| &finding.spans) {
        out.extend([&text[copied..span.start], MASK.as_bytes()].concat());
        copied = span.end;
    }
    [&out, &text[copied..]].concat()
}

/// `text` with `<M>` for each span that `scanner` finds.
pub fn masked_by(scanner: &mut Scanner, text: &str) -> String {
    String::from_utf8(mask(text.as_bytes(), &scanner.scan(text.as_bytes()))).unwrap().replace(MASK, "<M>")
}

pub fn masked(text: &str) -> String {
    masked_by(&mut Scanner::new(), text)
}
