//! Reads POSIX command lines, and holds all that is known of the programs in them. Nothing is ever run.
//!
//! [`stages`] splits a line into words, [`Invocation`] finds the program among them, and [`Script`] follows a whole
//! line to say which servers it names, which files it writes, and what it commits.
//!
//! ```
//! use context_gateway_shell::{Invocation, stages};
//!
//! let stages = stages("sudo -u app grep 'a b' notes | wc -l > count");
//! let first = Invocation::of(&stages[0]);
//! assert_eq!((first.program.as_str(), first.arguments[0].as_str()), ("grep", "a b"));
//! assert_eq!(stages[1].outputs().next().unwrap().target.raw, "count");
//! ```

mod address;
mod command;
mod enclosure;
mod expansion;
mod git;
mod hosts;
mod invocation;
mod lexer;
mod messages;
mod output;
mod printing;
pub mod programs;
mod script;
mod word;

pub use self::address::Host;
pub use self::command::{Command, Mode, Output};
pub use self::enclosure::Enclosure;
pub use self::git::{Addition, GitAction, GitStep, Reach};
pub use self::hosts::hosts_called;
pub use self::invocation::{InnerScript, Invocation};
pub use self::lexer::{HereDocument, Link, Redirect, Stage, outer_stages, stages};
pub use self::script::{Script, prints_generated};
pub use self::word::{Quoting, Unquoted, Word, assignment, file_name, unquote};
