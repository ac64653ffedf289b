//! The Context Gateway component: all policy, and no I/O.
//!
//! The stages are plain Rust and are tested natively. [`flow`] runs them in order, and the private `component`
//! module exports that under the contract in `wit/`, whose doc comments say what each call promises.

pub mod about;
mod api;
mod cache;
#[cfg(target_arch = "wasm32")]
mod component;
pub mod config;
pub mod dialogue;
pub mod firewall;
pub mod flow;
pub mod id;
pub mod json;
pub mod mutation;
pub mod normalize;
pub mod observe;
mod origin;
mod outbox;
pub mod own_tool;
pub mod recovery;
mod relay;
mod remarks;
pub mod restore;
pub mod sanitize;
mod session;
mod sources;
mod spelling;
mod store;
pub mod tool;
mod user_files;
mod whereabouts;
mod words;
pub mod workplace;

use context_gateway_agents as agent;
pub use session::{ConfigFile, Session, Status};
