//! Pi's session files, formats 1 to 3: one JSON entry on each line, after a header.
//!
//! This crate only reads, and knows nothing of the plugin: what it returns is what was stored, secrets and all.

mod entry;
mod history;
mod input;
mod lines;

pub use entry::{Call, Entry, EntryKind, Link, ResultMessage, Visible};
pub use history::{History, Image, Item, ListedCall, LoadError, StoredResult};
pub use input::{as_utf8, open_regular};
pub use lines::{Line, LineRef, Lines, SessionFile};
