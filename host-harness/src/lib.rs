//! Hosts the Context Gateway component in Wasmtime.
//!
//! - [`Plugin`] compiles the component, refuses one that imports anything, and bounds its memory and time.
//! - [`Session`] is one agent session. It replaces an instance that traps, and never lets unchecked text through.
//! - [`HookChain`] calls the stages in the contract's order, with slots for a host's own handlers.
//! - [`RequestCache`] checks requests that repeat a history, without scanning it twice.
//! - [`Sessions`] binds events to the session and generation that caused them.
//! - [`Home`] reads the user's key, config and grants, and [`files`] answers the plugin's questions about the disk.
//! - [`session_log`] reads the agents' stored sessions, and [`replay`] sends one through the whole pipeline.
//!
//! The library does I/O and recovery only. What is secret, counted or refused is decided in the component.
//!
//! ```
//! use context_gateway::{HookChain, Plugin, Session, ToolResult, types::Settings};
//!
//! let plugin = Plugin::load(Plugin::EMBEDDED, Default::default())?;
//! let settings = Settings { key: context_gateway::new_key()?, config: vec![], environment: vec![] };
//! let mut session = Session::open(&plugin, settings)?;
//!
//! let result = ToolResult::with_text("call-1", "read", concat!("DB_PASSWORD=", "tR4v3l-", "Lamp-88"));
//! let checked = HookChain::default().tool_result(&mut session, "{}", &result);
//! assert!(checked.result.text().starts_with("DB_PASSWORD=<SECRET:"));
//! # anyhow::Ok(())
//! ```

mod bindings;
mod chain;
pub mod files;
mod home;
mod private_file;
mod recovery;
pub mod replay;
mod request_cache;
mod review;
mod runtime;
mod session;
mod sessions;
mod tool_result;

pub use bindings::types;
pub use chain::{CheckedResult, HookChain};
pub use context_gateway_json_edit::{Action, Edit, Step};
pub use context_gateway_session_log as session_log;
pub use home::{Home, KeySource, new_key, project_config};
pub use private_file::private_file;
pub use recovery::{Checked, WITHHELD_RESULT, WITHHELD_TEXT};
pub use request_cache::RequestCache;
pub use review::{CallContext, Permission, Progress, Response, Review};
pub use runtime::{Fault, Plugin, RuntimeOptions};
pub use session::{Session, TextStream};
pub use sessions::{Binding, Sessions, StaleBinding};
pub use tool_result::ToolResult;
