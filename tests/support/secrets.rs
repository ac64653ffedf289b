//! Synthetic secrets, the same for the same label.
#![allow(dead_code)] // Each suite uses a part.

use std::hash::{DefaultHasher, Hash, Hasher};

const BASE62: &[u8] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/// Letters and digits.
pub fn random(label: &str, length: usize) -> String {
    let pick = |at| {
        let mut hasher = DefaultHasher::new();
        (label, at).hash(&mut hasher);
        char::from(BASE62[hasher.finish() as usize % BASE62.len()])
    };
    (0..length).map(pick).collect()
}

/// A secret that only its context gives away.
pub fn password(label: &str) -> String {
    format!("{}7q", random(label, 18))
}

/// A secret that is recognised wherever it stands.
pub fn token(label: &str) -> String {
    format!("glpat-{}", password(label))
}

pub fn github_token(label: &str) -> String {
    format!("ghp_{}", random(label, 36))
}

/// Every line of a private key in PEM form, its two markers included.
pub fn private_key_lines() -> Vec<String> {
    private_key("key").1.lines().map(String::from).collect()
}

/// The body lines of a private key, and the whole of it.
pub fn private_key(label: &str) -> (Vec<String>, String) {
    let half = |line: usize, length| random(&format!("{label}{line}"), length);
    let lines: Vec<_> = (0..25).map(|line| format!("{}+{}", half(line, 30), half(line + 25, 33))).collect();
    let armour = |edge| format!("-----{edge} RSA PRIVATE KEY-----");
    let whole = format!("{}\n{}\n{}\n", armour("BEGIN"), lines.join("\n"), armour("END"));
    (lines, whole)
}
