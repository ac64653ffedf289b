//! A live session with a host whose disk and user are made up. The same rules are tried in the real agents too.

mod commands;
mod destinations;
mod grants;
mod host;
mod losses;
mod machine;
mod messages;
mod moves;
mod new_secrets;
mod origins;
mod questions;
mod relay;
mod requests;
#[path = "../../../tests/support/secrets.rs"]
mod secrets;
mod shells;
mod store_format;
mod stored;
mod tasks;
