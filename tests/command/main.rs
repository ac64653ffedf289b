//! The `context-gateway` command, run as a user would run it.

mod agents;
mod desk;
mod interruptions;
mod page;
mod redact;
mod replay;
mod report;
mod setup;
mod show;
#[path = "../support/mod.rs"]
mod support;
