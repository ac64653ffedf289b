//! A reply: its text goes on at once, and its calls once they are reviewed.

use super::batch::{Batch, Progress};
use super::{Relay, ReplyPiece};
use crate::api::{Api, Fault, Reply};
use crate::flow::context::Context;
use crate::flow::task::Decision;

pub(super) async fn pass(context: &Context, relay: &Relay, piece: ReplyPiece) -> Decision {
    let Some(api) = Api::of_route(&piece.route) else { return Decision::Deliver(piece.bytes) };
    let mut reply = relay.replies.borrow_mut().remove(&piece.exchange).unwrap_or_else(|| Reply::new(api));
    let passed = advance(context, relay, &mut reply, &piece).await;
    if passed.is_ok() && !piece.is_last {
        relay.replies.borrow_mut().insert(piece.exchange, reply);
    }
    passed.map_or_else(|fault| refuse(context, fault), Decision::Deliver)
}

async fn advance(context: &Context, relay: &Relay, reply: &mut Reply, piece: &ReplyPiece) -> Result<Vec<u8>, Fault> {
    let mut passed = reply.push(&piece.bytes, piece.is_last)?;
    if !piece.is_last && !reply.has_ended() {
        return Ok(passed);
    }
    let calls = reply.calls()?;
    let mut replacements = vec![None; calls.len()];
    if !calls.is_empty() {
        match Batch::new(calls, reply.style()).advance(context, relay).await {
            Progress::Asks(question) => replacements[0] = Some(question),
            Progress::Done(calls) => replacements = calls.into_iter().map(Some).collect(),
        }
    }
    passed.extend(reply.release(replacements));
    Ok(passed)
}

fn refuse(context: &Context, fault: Fault) -> Decision {
    let cause = match fault {
        Fault::Truncated => "it ended before its calls were whole",
        Fault::InvalidJson => "one of them is cut short or is not valid JSON",
        Fault::TooLarge => "it is too large to check",
        Fault::PlaceholderInBuiltIn => {
            "it has a placeholder in a call of one of the API's built-in tools, where none can be restored"
        }
        Fault::PlaceholderInSnapshot => "it has a placeholder in a call outside the stream's deltas",
    };
    let reason = format!("Context Gateway withheld the calls of a reply, because {cause}.");
    context.session().warn(reason.clone());
    Decision::Refuse(reason)
}
