//! Passes requests through the firewall to their provider, and replies back as they arrive.

mod coding;
mod keystrokes;
mod upstream;

use std::ffi::OsString;
use std::sync::Arc;

use anyhow::{Context, Result};
use hyper::StatusCode;
use hyper::body::Incoming;
use hyper::header::{self, HeaderMap, HeaderName};
use reqwest::Client;

use self::coding::Coding;
pub use self::upstream::{Upstream, Workspace};
use super::guard::{Guard, SharedGuard};
use super::http::{self, Request, Response};

/// These describe one connection, not the message (RFC 9110, section 7.6.1).
const HOP_BY_HOP: [&str; 8] = [
    "connection",
    "keep-alive",
    "proxy-authenticate",
    "proxy-authorization",
    "proxy-connection",
    "te",
    "transfer-encoding",
    "upgrade",
];

struct Proxy {
    guard: SharedGuard,
    client: Client,
    /// Each upstream with the path that leads to it, which cannot be guessed.
    routes: Vec<(String, Upstream)>,
    max_body_bytes: usize,
}

/// Starts a proxy for these upstreams, and returns the base URL that stands for each.
pub async fn start(guard: SharedGuard, upstreams: Vec<Upstream>, max_body_bytes: usize) -> Result<Vec<String>> {
    let token = http::token()?;
    let paths: Vec<_> = upstreams.iter().enumerate().map(|(at, to)| format!("/{token}/{at}{}", to.hint())).collect();
    let routes = paths.iter().cloned().zip(upstreams).collect();
    let proxy = Arc::new(Proxy { guard, client: upstream::client()?, routes, max_body_bytes });
    let origin = http::serve(move |request| Arc::clone(&proxy).forward(request)).await?;
    Ok(paths.iter().map(|path| format!("{origin}{path}")).collect())
}

/// The variables that keep an agent from sending to this proxy through another, which would see everything raw.
pub fn direct_to_loopback() -> Vec<(&'static str, OsString)> {
    let value = |name: &str| std::env::var_os(name).filter(|value| !value.is_empty());
    let add_loopback = |name, other| {
        let mut hosts = value(name).or_else(|| value(other)).unwrap_or_default();
        if hosts != "*" {
            hosts.push(if hosts.is_empty() { "127.0.0.1" } else { ",127.0.0.1" });
        }
        (name, hosts)
    };
    vec![add_loopback("NO_PROXY", "no_proxy"), add_loopback("no_proxy", "NO_PROXY")]
}

impl Proxy {
    async fn forward(self: Arc<Self>, request: Request) -> Response {
        let (mut head, body) = request.into_parts();
        let target = head.uri.path_and_query().map_or("", |target| target.as_str());
        let Some(url) =
            self.routes.iter().find_map(|(path, to)| to.address(&mut head.headers, target.strip_prefix(path)?))
        else {
            return http::error(StatusCode::NOT_FOUND, "has no such route.");
        };
        // A WebSocket would carry only what is new in each turn. On this status Codex turns to HTTP at once.
        if head.headers.contains_key(header::UPGRADE) {
            return http::error(StatusCode::UPGRADE_REQUIRED, "checks requests over HTTP only.");
        }
        let body = match self.check(&mut head.headers, body).await {
            Ok(body) => body,
            // Agents do not retry on this status, and show its body.
            Err(cause) => {
                let message = format!("did not send this request, because it could not be checked: {cause:#}.");
                return http::error(StatusCode::BAD_REQUEST, &message);
            }
        };
        remove_hop_by_hop(&mut head.headers);
        for name in [header::HOST, header::CONTENT_LENGTH, header::EXPECT] {
            head.headers.remove(name);
        }
        match self.client.request(head.method, url).headers(head.headers).body(body).send().await {
            // The agent would follow it itself, with the unchecked body.
            Ok(reply) if reply.status().is_redirection() && reply.headers().contains_key(header::LOCATION) => {
                let message = "does not follow the provider's redirect to another site. Set its base URL to that site.";
                http::error(StatusCode::BAD_REQUEST, message)
            }
            Ok(reply) => {
                let mut reply = Response::from(reply);
                remove_hop_by_hop(reply.headers_mut());
                *reply.version_mut() = head.version;
                // ChatGPT's stream of events may come with no type.
                let kind = reply.headers().get(header::CONTENT_TYPE);
                if kind.is_some_and(|kind| !kind.as_bytes().starts_with(b"text/event-stream")) {
                    return reply;
                }
                reply.headers_mut().remove(header::CONTENT_LENGTH);
                reply.map(|events| keystrokes::watch(events, self.guard.clone()))
            }
            Err(cause) => {
                let cause = anyhow::Error::from(cause.without_url());
                http::error(StatusCode::BAD_GATEWAY, &format!("could not reach the provider: {cause:#}."))
            }
        }
    }

    /// The body as it may be sent.
    async fn check(&self, headers: &mut HeaderMap, body: Incoming) -> Result<Vec<u8>> {
        let limit = self.max_body_bytes;
        let body = http::read(body, limit).await?;
        if body.is_empty() {
            return Ok(body);
        }
        let coding = Coding::of(headers)?;
        let check = move |guard: &mut Guard| {
            let payload = String::from_utf8(coding.decode(body, limit)?).ok().context("it is not UTF-8")?;
            coding.encode(guard.check_request(&payload)?.into_bytes())
        };
        self.guard.with(check).await?
    }
}

fn remove_hop_by_hop(headers: &mut HeaderMap) {
    let listed = headers.get_all(header::CONNECTION).iter().flat_map(|names| names.to_str().unwrap_or("").split(','));
    let names: Vec<HeaderName> = listed.chain(HOP_BY_HOP).filter_map(|name| name.trim().parse().ok()).collect();
    for name in names {
        headers.remove(name);
    }
}
