//! Reads POSIX command lines, and holds all that is known of the programs in them. Nothing is ever run.
//!
//! ```
//! use context_gateway_shell::{Invocation, stages};
//!
//! let stages = stages("sudo -u app grep 'a b' notes | wc -l > count");
//! let first = Invocation::of(&stages[0]);
//! assert_eq!((first.program.as_str(), first.arguments[0].as_str()), ("grep", "a b"));
//! assert_eq!(stages[1].outputs().next().unwrap().target.raw, "count");
//! ```

mod invocation;
mod lexer;
pub mod programs;
mod word;

pub use self::invocation::{InnerScript, Invocation};
pub use self::lexer::{HereDocument, Link, Redirect, Stage, outer_stages, stages, substitution_end};
pub use self::word::{Quoting, Unquoted, Word, assignment, file_name, is_in, unquote};
