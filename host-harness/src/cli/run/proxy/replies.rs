//! Passes a reply through the plugin as it arrives.

use anyhow::{Error, Result};
use context_gateway::Exchange;
use futures_util::stream::{self, StreamExt};
use http_body_util::BodyExt;
use hyper::StatusCode;
use hyper::header::CONTENT_LENGTH;
use reqwest::Body;
use tokio::sync::mpsc;

use crate::run::guard::{Guard, SharedGuard};
use crate::run::http::{self, Response};

/// How many pieces may wait for an agent that reads slowly.
const MAX_WAITING: usize = 16;

/// Streams a reviewed reply. If it is cut or withheld, the agent's stream is aborted, so that it never looks complete.
pub async fn relay(reply: Response, route: String, guard: SharedGuard) -> Response {
    let (mut head, body) = reply.into_parts();
    head.headers.remove(CONTENT_LENGTH);
    let (sender, mut receiver) = mpsc::channel(MAX_WAITING);
    tokio::spawn(async move {
        if let Err(error) = pump(body, route, &guard, &sender).await {
            let _ = sender.send(Err(error)).await;
        }
    });
    // Before the first bytes are sent, a failure can still become an HTTP error with a reason.
    let first = match receiver.recv().await {
        Some(Err(error)) => {
            return http::error(StatusCode::BAD_GATEWAY, &format!("could not pass the reply on: {error:#}"));
        }
        first => first,
    };
    let rest = stream::poll_fn(move |context| receiver.poll_recv(context));
    Response::from_parts(head, Body::wrap_stream(stream::iter(first).chain(rest)))
}

async fn pump(mut body: Body, route: String, guard: &SharedGuard, agent: &mpsc::Sender<Result<Vec<u8>>>) -> Result<()> {
    let mut exchange = guard.with(move |guard| guard.session.begin_reply(&route)).await?;
    loop {
        let frame = tokio::select! {
            frame = body.frame() => frame.transpose().map_err(|error| Error::from(error.without_url())),
            () = agent.closed() => Err(Error::msg("the agent has hung up")),
        };
        let frame = match frame {
            Ok(frame) => frame,
            Err(error) => return guard.with(|guard| guard.session.abandon_reply(exchange)).await.and(Err(error)),
        };
        let (is_last, bytes) = (frame.is_none(), frame.and_then(|frame| frame.into_data().ok()).unwrap_or_default());
        let passed;
        (passed, exchange) =
            guard.with(move |guard| (pass(guard, &mut exchange, bytes.into(), is_last), exchange)).await?;
        let passed = passed?;
        if !passed.is_empty() {
            // The `select!` above notices a closed connection.
            let _ = agent.send(Ok(passed)).await;
        }
        if is_last {
            return Ok(());
        }
    }
}

fn pass(guard: &mut Guard, exchange: &mut Exchange, bytes: Vec<u8>, is_last: bool) -> Result<Vec<u8>> {
    guard.session.relay_reply(exchange, bytes, is_last)?.map_err(Error::msg)
}
