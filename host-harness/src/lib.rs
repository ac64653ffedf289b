//! Hosts the Context Gateway component in Wasmtime.
//!
//! - [`Plugin`] compiles the component, refuses one that imports anything, and bounds its memory and time.
//! - [`Session`] is one agent session. It does the I/O of the plugin's tasks, and replaces an instance that traps.
//! - [`HookChain`] reports an agent's events, with slots for its own handlers, and never lets unchecked text through.
//! - [`RequestCache`] checks requests that repeat a history, without scanning it twice.
//! - [`Sessions`] binds events to the session and generation that caused them.
//! - [`machine`] answers the plugin's needs for files, git, randomness and the clock.
//! - [`pipe`] runs the component for a JavaScript host in another process.
//! - [`session_log`] reads the agents' stored sessions, and [`replay`] sends one through the whole pipeline.
//!
//! The library does I/O and recovery only. What is secret, counted or refused, and in which order, is decided in the component.
//!
//! ```
//! use context_gateway::types::{Past, Workplace};
//! use context_gateway::{HookChain, Plugin, Session, ToolResult};
//!
//! # let folder = tempfile::tempdir()?;
//! # let directory = folder.path();
//! let plugin = Plugin::load(Plugin::EMBEDDED, Default::default())?;
//! let workplace = Workplace::here("my-agent", directory)?;
//! # let workplace = Workplace { home: directory.display().to_string(), environment: vec![], ..workplace };
//! let mut session = Session::open(&plugin, workplace, Past::default())?;
//!
//! let result = ToolResult::with_text("call-1", "read", concat!("DB_PASSWORD=", "tR4v3l-", "Lamp-88"));
//! let checked = HookChain::default().tool_result(&mut session, &result);
//! assert!(checked.result.text().starts_with("DB_PASSWORD=<SECRET:"));
//! # anyhow::Ok(())
//! ```

mod bindings;
mod chain;
pub mod machine;
pub mod pipe;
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
pub use private_file::private_file;
pub use recovery::Checked;
pub use request_cache::RequestCache;
pub use review::{CallContext, Permission, Progress, Review};
pub use runtime::{Fault, Plugin, RuntimeOptions};
pub use session::{Exchange, Machine, Relayed, Session, TextStream};
pub use sessions::{Binding, Sessions, StaleBinding};
pub use tool_result::ToolResult;
