//! A minimal MCP server over streamable HTTP, for Codex's hooks: tool calls, and elicitation to ask the user.

use std::collections::HashMap;
use std::convert::Infallible;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::Result;
use hyper::header::AUTHORIZATION;
use hyper::{Method, StatusCode};
use reqwest::Body;
use serde_json::{Value, json};
use tokio::sync::{mpsc, oneshot};

use super::http::{self, Request, Response};

/// The first version with elicitation.
const PROTOCOL_VERSION: &str = "2025-06-18";
const METHOD_NOT_FOUND: i32 = -32601;
const INTERNAL_ERROR: i32 = -32603;

/// The server's tools. They are left out of `tools/list`, or the model would be offered them.
pub trait Tools: Send + Sync + 'static {
    /// Runs a tool and returns its text result.
    fn call(&self, name: &str, arguments: Value, caller: &Caller) -> impl Future<Output = Result<String>> + Send;
}

/// The client, for as long as it waits for a call's result.
pub struct Caller {
    messages: mpsc::UnboundedSender<Value>,
    questions: Arc<Questions>,
}

#[derive(Default)]
struct Questions {
    asked: AtomicU64,
    open: Mutex<HashMap<u64, oneshot::Sender<Value>>>,
}

struct Server<T> {
    tools: T,
    authorization: String,
    questions: Arc<Questions>,
    max_body_bytes: usize,
}

/// Starts a server for clients that have `token`, and returns its URL.
pub async fn start(tools: impl Tools, token: &str, max_body_bytes: usize) -> Result<String> {
    let authorization = format!("Bearer {token}");
    let server = Arc::new(Server { tools, authorization, questions: Arc::default(), max_body_bytes });
    http::serve(move |request| Arc::clone(&server).answer(request)).await
}

impl<T: Tools> Server<T> {
    async fn answer(self: Arc<Self>, request: Request) -> Response {
        if request.headers().get(AUTHORIZATION).is_none_or(|given| *given != *self.authorization) {
            return http::error(StatusCode::FORBIDDEN, "serves only the agent that it started.");
        }
        if request.method() != Method::POST {
            return http::error(StatusCode::METHOD_NOT_ALLOWED, "has no stream to offer.");
        }
        let body = http::read(request.into_body(), self.max_body_bytes).await.unwrap_or_default();
        let Ok(mut message @ Value::Object(_)) = serde_json::from_slice(&body) else {
            return http::error(StatusCode::BAD_REQUEST, "could not read the message.");
        };
        let (id, params) = (message["id"].take(), message["params"].take());
        let outcome = match message["method"].as_str().filter(|_| !id.is_null()) {
            Some("initialize") => Ok(json!({
                "protocolVersion": PROTOCOL_VERSION,
                "capabilities": { "tools": {} },
                "serverInfo": { "name": "context-gateway", "version": env!("CARGO_PKG_VERSION") },
            })),
            Some("ping") => Ok(json!({})),
            Some("tools/list") => Ok(json!({ "tools": [] })),
            Some("tools/call") => return self.call(id, params),
            Some(_) => Err((METHOD_NOT_FOUND, "no such method".to_owned())),
            None => {
                if let Some(waiting) = id.as_u64().and_then(|id| self.questions.close(id)) {
                    let _ = waiting.send(message["result"].take());
                }
                return http::response(StatusCode::ACCEPTED, "text/plain", "");
            }
        };
        http::response(StatusCode::OK, "application/json", reply(id, outcome).to_string())
    }

    /// Answers with an event stream: the call's questions, then its result.
    fn call(self: Arc<Self>, id: Value, params: Value) -> Response {
        let (messages, mut sent) = mpsc::unbounded_channel();
        tokio::spawn(async move {
            let caller = Caller { messages, questions: Arc::clone(&self.questions) };
            let name = params["name"].as_str().unwrap_or_default();
            let outcome = match self.tools.call(name, params["arguments"].clone(), &caller).await {
                Ok(text) => Ok(json!({ "content": [{ "type": "text", "text": text }] })),
                Err(error) => Err((INTERNAL_ERROR, format!("{error:#}"))),
            };
            caller.send(reply(id, outcome));
        });
        let event = |message: Value| Ok::<_, Infallible>(format!("data: {message}\n\n"));
        let events = futures_util::stream::poll_fn(move |context| sent.poll_recv(context).map(|next| next.map(event)));
        http::response(StatusCode::OK, "text/event-stream", Body::wrap_stream(events))
    }
}

impl Caller {
    /// Shows the user a form, and gives what they filled in, if they sent it in time.
    pub async fn elicit(&self, form: Value, patience: Duration) -> Option<Value> {
        let id = self.questions.asked.fetch_add(1, Ordering::Relaxed);
        let (waiting, answer) = oneshot::channel();
        self.questions.open.lock().unwrap_or_else(PoisonError::into_inner).insert(id, waiting);
        self.send(json!({ "jsonrpc": "2.0", "id": id, "method": "elicitation/create", "params": form }));

        let result = tokio::select! {
            answer = tokio::time::timeout(patience, answer) => answer.ok().and_then(Result::ok),
            () = self.messages.closed() => None,
        };
        if self.questions.close(id).is_some() {
            self.send(json!({ "jsonrpc": "2.0", "method": "notifications/cancelled", "params": { "requestId": id } }));
        }
        result.filter(|result| result["action"] == "accept").map(|mut result| result["content"].take())
    }

    /// Drops the message if the client has hung up.
    fn send(&self, message: Value) {
        let _ = self.messages.send(message);
    }
}

impl Questions {
    fn close(&self, id: u64) -> Option<oneshot::Sender<Value>> {
        self.open.lock().unwrap_or_else(PoisonError::into_inner).remove(&id)
    }
}

fn reply(id: Value, outcome: Result<Value, (i32, String)>) -> Value {
    match outcome {
        Ok(result) => json!({ "jsonrpc": "2.0", "id": id, "result": result }),
        Err((code, message)) => json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code, "message": message } }),
    }
}
