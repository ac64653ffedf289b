//! The Context Gateway component: all policy, and no I/O.
//!
//! The stages are plain Rust and are tested natively. [`Session`] ties them together, and the private `component`
//! module exports it under the contract in `wit/`, whose doc comments say what each call promises.

pub mod about;
mod agent;
mod api;
#[cfg(target_arch = "wasm32")]
mod component;
pub mod config;
pub mod dialogue;
pub mod firewall;
pub mod id;
pub mod json;
pub mod mutation;
pub mod normalize;
pub mod observe;
mod origin;
pub mod recovery;
pub mod restore;
pub mod sanitize;
mod session;
mod spelling;
pub mod tool;
mod words;
pub mod workplace;

pub use session::{AllowError, Session, Settings, Status};
