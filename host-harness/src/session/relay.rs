//! What passes between an agent and its provider, for a host that is a proxy.

use super::Session;
use crate::bindings::edits;
use crate::bindings::gateway::{ReplyPiece, Request, Traffic};
use crate::types::{Conclusion, Decision, Finding};
use crate::{Edit, Fault};

/// What a proxy is to do.
#[derive(Clone, Debug, PartialEq)]
pub enum Relayed<T> {
    /// Go on with this.
    Pass(T),
    /// Send nothing to the provider, and give the agent this reply.
    Answer(Vec<u8>),
    /// Give the agent this error.
    Refuse(String),
}

/// The edits for a request, and the secrets that they hide.
type Changes = (Vec<Edit>, Vec<Finding>);

/// One reply on its way to the agent.
pub struct Exchange {
    number: u32,
    route: String,
    /// The instance that buffers the reply. If that is lost, so is the reply.
    instance: u64,
    held_bytes: usize,
}

impl Session {
    /// Starts on the reply to a request for this path.
    pub fn begin_reply(&mut self, route: &str) -> Exchange {
        self.exchanges = self.exchanges.wrapping_add(1);
        Exchange { number: self.exchanges, route: route.to_owned(), instance: self.lost_instances, held_bytes: 0 }
    }

    /// Takes the next bytes of a reply. Returns the bytes to pass to the agent now, or the reason for withholding the
    /// rest.
    pub fn relay_reply(
        &mut self,
        exchange: &mut Exchange,
        bytes: Vec<u8>,
        is_last: bool,
    ) -> Result<Result<Vec<u8>, String>, Fault> {
        if exchange.instance != self.lost_instances {
            return Err(Fault::Trapped);
        }
        exchange.held_bytes += bytes.len();
        let piece = ReplyPiece { exchange: exchange.number, route: exchange.route.clone(), bytes, is_last };
        match self.relay(exchange.held_bytes, &Traffic::Reply(piece))?.decision {
            Decision::Deliver(bytes) => {
                exchange.held_bytes = exchange.held_bytes.saturating_sub(bytes.len());
                Ok(Ok(bytes))
            }
            Decision::Refuse(reason) => Ok(Err(reason)),
            _ => Err(Fault::Trapped),
        }
    }

    /// Forgets a reply that will have no last piece.
    pub fn abandon_reply(&mut self, exchange: Exchange) -> Result<(), Fault> {
        self.relay(0, &Traffic::Broken(exchange.number)).map(drop)
    }

    /// Answers a post from the agent's result hook, which only Copilot CLI has.
    pub fn answer_hook(&mut self, json: String) -> Result<Vec<u8>, Fault> {
        self.check_size(json.len())?;
        let decision = self.relay(json.len(), &Traffic::Hook(json))?.decision;
        if let Decision::Deliver(answer) = decision { Ok(answer) } else { Err(Fault::Trapped) }
    }

    pub(crate) fn relay_request(&mut self, route: &str, payload: String) -> Result<Relayed<Changes>, Fault> {
        self.check_size(payload.len())?;
        let Conclusion { decision, findings, .. } =
            self.relay(payload.len(), &Traffic::Request(Request { route: route.to_owned(), payload }))?;
        Ok(match decision {
            Decision::Deliver(reply) => Relayed::Answer(reply),
            Decision::Refuse(reason) => Relayed::Refuse(reason),
            decision => Relayed::Pass((edits(decision.into_edits()?), findings)),
        })
    }

    fn relay(&mut self, bytes: usize, traffic: &Traffic) -> Result<Conclusion, Fault> {
        self.run(bytes, |api, store, session| api.call_relay(store, session, traffic))
    }
}
