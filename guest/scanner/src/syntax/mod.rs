//! Each syntax has a reader: a plain function that knows its punctuation. It asks the lexicon what a word means. To
//! *offer* a value is to ask the judge about it, and to mark it if it is a secret. A reader may look at the lines
//! around its own; see [`Walk`] for how that works on a stream.

mod address;
mod armour;
mod assignment;
mod below;
mod block;
mod bytes;
mod command;
mod dump;
mod escaped;
mod expression;
mod manifest;
mod mark;
mod markup;
mod named;
mod nearby;
mod prose;
mod reader;
mod record;
mod run;
mod shape;
mod site;
mod table;
mod value;
mod walk;

pub(crate) use mark::{Candidate, Cell, Form, Judge, Mark, MarkKind, Secret, Source, Verdict};
pub use reader::LOOK_AHEAD_BYTES;
pub(crate) use reader::{LOOK_BEHIND_BYTES, WalkOptions};
pub(crate) use walk::Walk;
