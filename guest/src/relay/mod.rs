//! For a host that is a proxy, and sees only requests and replies.
//!
//! The agent and the model each get their own version of a conversation. The agent is given calls with the real values
//! in them, a call that fails in place of one that is refused, and a call of its own question tool when the user has to
//! be asked. It repeats those in every later request. So each gets an id of ours, under which the `journal` keeps what
//! the model wrote, and `history` turns a request back into the conversation that the model had.

mod dialog;
mod history;
mod journal;

pub(crate) use self::dialog::{UNANSWERED, answer_in, question_call, refusal_call};
pub(crate) use self::history::History;
pub(crate) use self::journal::{Entry, ID_BYTES, Journal, StandIn, key_in, keys_in, marked_id, note_key};
