//! Finds and reads the sessions that coding agents store.
//!
//! [`Search`] finds them, a [`SessionFile`] gives one as [`Line`]s of JSON whatever it is stored in, and a [`Reader`]
//! says what each line means, as an [`Entry`] that is the same for every [`Agent`].
//!
//! This crate only reads, and knows nothing of the plugin: what it returns is what was stored, secrets and all.

mod agent;
mod document;
mod entry;
mod file;
mod history;
mod home;
mod input;
mod lines;
mod search;
mod store;

pub use agent::{Reader, original_strings};
pub use context_gateway_agents::{Agent, STORE_TABLES};
pub use entry::{Call, Entry, EntryKind, Image, Link, Output, OutputPart, Usage, Visible};
pub use file::{NotASession, SessionFile};
pub use history::{History, Item, ListedCall, LoadError, StoredResult};
pub use home::{AgentHome, Role};
pub use input::{Decoded, as_utf8, open_regular};
pub use lines::{Line, LineRef, Lines};
pub use search::{Search, Unreadable};
pub use store::open_read_only;
