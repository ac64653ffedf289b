//! The MCP server for Codex's hooks: tool calls, and elicitation to ask the user.

use std::borrow::Cow;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use http_body_util::BodyExt;
use hyper::StatusCode;
use hyper::header::AUTHORIZATION;
use hyper::http::request::Parts;
use reqwest::Body;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ClientResult, ContentBlock, ElicitRequest,
    ElicitRequestParams, ElicitationAction, Implementation, ProtocolVersion, RequestParamsMeta, ServerCapabilities,
    ServerConfig, ServerRequest,
};
use rmcp::service::{PeerRequestOptions, RequestContext};
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::transport::{StreamableHttpServerConfig, StreamableHttpService};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::Value;
use tokio::sync::watch;

use super::http::{self, Request};

/// The first version with elicitation. From 2026-07-28 on, a server cannot ask in the middle of a call.
const PROTOCOL_VERSION: ProtocolVersion = ProtocolVersion::V_2025_06_18;

/// The server's tools. They are left out of `tools/list`, or the model would be offered them.
pub trait Tools: Send + Sync + 'static {
    /// Runs a tool and returns its text result.
    fn call(&self, name: &str, arguments: Value, caller: &Caller) -> impl Future<Output = Result<String>> + Send;
}

/// The client, for as long as it waits for a call's result.
pub struct Caller(RequestContext<RoleServer>);

/// Closes when the client hangs up on a request. The library does not cancel the call then, as it could be resumed.
#[derive(Clone)]
struct Connection(watch::Sender<()>);

struct Server<T>(T);

/// Starts a server for clients that have `token`, and returns its URL.
pub async fn start(tools: impl Tools, token: &str, max_body_bytes: usize) -> Result<String> {
    let mut sessions = LocalSessionManager::default();
    // The user may leave Codex idle for any length of time.
    sessions.session_config.keep_alive = None;
    let config = StreamableHttpServerConfig::default().with_max_request_body_bytes(max_body_bytes);
    let server = Arc::new(Server(tools));
    let service = StreamableHttpService::new(move || Ok(Arc::clone(&server)), Arc::new(sessions), config);
    let authorization = format!("Bearer {token}");
    http::serve(move |mut request: Request| {
        let is_authorized = request.headers().get(AUTHORIZATION).is_some_and(|given| *given == *authorization);
        let service = service.clone();
        async move {
            if !is_authorized {
                return http::error(StatusCode::FORBIDDEN, "serves only the agent that it started.");
            }
            let (connection, open) = watch::channel(());
            request.extensions_mut().insert(Connection(connection));
            let keep_open = move |frame| {
                let _dropped_with_the_body = &open;
                frame
            };
            service.handle(request).await.map(|body| Body::wrap(body.map_frame(keep_open)))
        }
    })
    .await
}

impl<T: Tools> ServerHandler for Server<T> {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("context-gateway", env!("CARGO_PKG_VERSION")))
            .with_protocol_version(PROTOCOL_VERSION)
    }

    fn supported_protocol_versions(&self) -> Cow<'static, [ProtocolVersion]> {
        vec![PROTOCOL_VERSION].into()
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        match self.0.call(&request.name, request.arguments.unwrap_or_default().into(), &Caller(context)).await {
            Ok(text) => Ok(CallToolResult::success(vec![ContentBlock::text(text)]).into()),
            Err(error) => Err(ErrorData::internal_error(format!("{error:#}"), None)),
        }
    }
}

impl Caller {
    /// Shows the user a form, and gives what they filled in, if they sent it in time.
    pub async fn elicit(&self, form: Value, patience: Duration) -> Option<Value> {
        let mut form: ElicitRequestParams = serde_json::from_value(form).ok()?;
        let mut options = PeerRequestOptions::no_options();
        options.meta = form.meta_mut().take();
        let request = ServerRequest::ElicitRequest(ElicitRequest::new(form));
        let mut question = self.0.peer.send_cancellable_request(request, options).await.ok()?;
        let answer = tokio::select! {
            answer = tokio::time::timeout(patience, &mut question.rx) => answer.ok(),
            () = self.0.ct.cancelled() => None,
            () = self.hung_up() => None,
        };
        match answer {
            Some(Ok(Ok(ClientResult::ElicitResult(result)))) if result.action == ElicitationAction::Accept => {
                result.content
            }
            Some(_) => None,
            None => {
                let _ = question.cancel(None).await;
                None
            }
        }
    }

    async fn hung_up(&self) {
        match self.0.extensions.get::<Parts>().and_then(|request| request.extensions.get()) {
            Some(Connection(connection)) => connection.closed().await,
            None => std::future::pending().await,
        }
    }
}
