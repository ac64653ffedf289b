//! The driver. Only this layer keeps state between texts, and a value that it learns is hidden only from there on.

mod clean;
mod found;
mod known;
mod pieces;
mod resolve;
#[cfg(test)]
mod row_tests;
mod rules;
mod scanner;
mod stream;
pub mod study;
mod tokens;

pub use known::MAX_KNOWN_VALUES;
pub use rules::RuleError;
pub use scanner::Scanner;
pub use stream::{LineTooLong, MAX_LINE_BYTES, Stream};
pub use tokens::bare_tokens;
