//! What agents have stored: their sessions, and the files and databases that repeat them. `report` reads all of it,
//! and `scrub` cleans it.

mod activity;
pub mod cells;
mod item;
mod manifest;
mod placeholders;
mod plan;
mod reason;
mod tally;
mod thread_locks;

pub use self::activity::Activity;
pub use self::item::Item;
pub use self::manifest::Manifest;
pub use self::placeholders::Placeholders;
pub use self::plan::{Plan, Target, databases, is_binary, names_one_of};
pub use self::reason::Reason;
pub use self::tally::{DESTINATION, Tally};
pub use self::thread_locks::ThreadLocks;
