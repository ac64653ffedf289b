//! All that is known of each coding agent, as one [`Table`]. The guest, the session readers and the command read it.
//!
//! There is no I/O here. To add an agent, write a file in `tables/` and name it in [`Agent`].

mod frame;
mod launch;
pub mod layout;
mod table;
mod tables;
mod tool;

pub use frame::Frame;
pub use launch::{ANY_PROGRAM, Dialog, Endpoint, Launch, Location, Marker, OUT_OF_REACH, Providers, ResultHook, Sign};
pub use table::{Entries, Folder, Log, Oldest, Package, Protection, ResultShape, Speaker, Storage, Table};
pub use tables::{Agent, STORE_TABLES};
pub use tool::{Role, Tool, ToolClass, canonical_name, command_line};
