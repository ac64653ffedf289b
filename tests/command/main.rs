//! The `context-gateway` command, run as a user would run it.

mod after_run;
mod agents;
mod desk;
mod interruptions;
mod page;
mod readers;
mod redact;
mod released;
mod replay;
mod report;
mod report_context;
mod run;
mod scan;
mod scrub;
mod scrub_history;
mod scrub_undo;
mod secret;
mod setup;
mod show;
mod stored;
#[path = "../support/mod.rs"]
mod support;
