//! Passes requests through the firewall to their provider, and replies back as they arrive.

mod coding;
mod keystrokes;
mod replies;
mod upstream;

use std::ffi::OsString;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, bail};
use context_gateway::Relayed;
use hyper::StatusCode;
use hyper::body::Incoming;
use hyper::header::{self, HeaderMap, HeaderName, HeaderValue};
use reqwest::Client;

use self::coding::Coding;
pub use self::upstream::{Upstream, Workspace};
use super::guard::{Guard, SharedGuard};
use super::http::{self, Request, Response};

const JSON: &str = "application/json";
const EVENTS: &str = "text/event-stream";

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

/// Carries the password of [`CallReview::InHooks`].
pub const PASSWORD_HEADER: &str = "openai-project";

/// Where the agent's calls are reviewed.
pub enum CallReview {
    InReplies,
    /// For Codex. Any user can read the proxy's address on its command line, so each request must also carry this
    /// password, at the start of the [`PASSWORD_HEADER`].
    InHooks {
        password: String,
    },
}

struct Proxy {
    guard: SharedGuard,
    client: Client,
    /// Each upstream, after the unguessable path prefix that leads to it.
    routes: Vec<(String, Upstream)>,
    hook_path: String,
    review: CallReview,
    max_body_bytes: usize,
    was_used: AtomicBool,
}

/// A proxy that is running.
pub struct Started {
    /// The proxy's base URL for each upstream, in the same order.
    pub base_urls: Vec<String>,
    /// Where an agent's result hook posts, if its table defines one.
    pub hook_url: String,
    proxy: Arc<Proxy>,
}

impl Started {
    /// Whether a request has come.
    pub fn was_used(&self) -> bool {
        self.proxy.was_used.load(Ordering::Relaxed)
    }
}

/// Starts a proxy for these upstreams.
pub async fn start(
    guard: SharedGuard,
    upstreams: Vec<Upstream>,
    review: CallReview,
    max_body_bytes: usize,
) -> Result<Started> {
    let token = http::token()?;
    let routes = upstreams
        .into_iter()
        .enumerate()
        .map(|(at, to)| (format!("/{token}/{at}{}", to.base_url_suffix()), to))
        .collect();
    let (client, hook_path, was_used) = (upstream::client()?, format!("/{token}/hook"), AtomicBool::new(false));
    let proxy = Arc::new(Proxy { guard, client, routes, hook_path, review, max_body_bytes, was_used });
    let serving = Arc::clone(&proxy);
    let origin = http::serve(move |request| Arc::clone(&serving).answer(request)).await?;
    let base_urls = proxy.routes.iter().map(|(path, _)| format!("{origin}{path}")).collect();
    Ok(Started { base_urls, hook_url: format!("{origin}{}", proxy.hook_path), proxy })
}

/// Adds loopback to `NO_PROXY`. Otherwise the user's HTTP proxy would get the agent's raw requests.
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
    async fn answer(self: Arc<Self>, mut request: Request) -> Response {
        if !self.admits(request.headers_mut()) {
            return http::error(StatusCode::FORBIDDEN, "serves only the agent that it started.");
        }
        let answered =
            if request.uri().path() == self.hook_path { self.hook(request).await } else { self.forward(request).await };
        // Agents do not retry on this status, and show its body.
        answered.unwrap_or_else(|cause| {
            let message = format!("did not send this request, because it could not be checked: {cause:#}.");
            http::error(StatusCode::BAD_REQUEST, &message)
        })
    }

    /// Checks the password and strips it, which leaves the header's original value.
    fn admits(&self, headers: &mut HeaderMap) -> bool {
        let CallReview::InHooks { password } = &self.review else { return true };
        let given = headers.remove(PASSWORD_HEADER);
        let Some(rest) = given.as_ref().and_then(|it| it.as_bytes().strip_prefix(password.as_bytes())) else {
            return false;
        };
        headers.extend(
            HeaderValue::from_bytes(rest)
                .ok()
                .filter(|it| !it.is_empty())
                .map(|it| (HeaderName::from_static(PASSWORD_HEADER), it)),
        );
        true
    }

    async fn hook(&self, request: Request) -> Result<Response> {
        let input = String::from_utf8(http::read(request.into_body(), self.max_body_bytes).await?)?;
        let answer = self.guard.with(|guard| guard.session.answer_hook(input)).await??;
        Ok(http::response(StatusCode::OK, JSON, answer))
    }

    async fn forward(&self, request: Request) -> Result<Response> {
        let (mut head, body) = request.into_parts();
        let target = head.uri.path_and_query().map_or("", |target| target.as_str());
        let route = self.routes.iter().find_map(|(path, to)| Some((to, target.strip_prefix(path)?)));
        if let Some((Upstream::Closed(reason), _)) = route {
            bail!("{reason}");
        }
        let Some(url) = route.and_then(|(to, rest)| to.address(&mut head.headers, rest)) else {
            return Ok(http::error(StatusCode::NOT_FOUND, "has no such route."));
        };
        self.was_used.store(true, Ordering::Relaxed);
        // A WebSocket carries only deltas, not the history. On 426 Codex falls back to HTTP at once.
        if head.headers.contains_key(header::UPGRADE) {
            return Ok(http::error(StatusCode::UPGRADE_REQUIRED, "checks requests over HTTP only."));
        }
        let route = matches!(self.review, CallReview::InReplies).then(|| url.path().to_owned());
        let body = match self.check(route.clone(), &head.headers, body).await? {
            Relayed::Pass(body) => body,
            Relayed::Answer(reply) if reply.starts_with(b"{") => {
                return Ok(http::response(StatusCode::OK, JSON, reply));
            }
            Relayed::Answer(reply) => return Ok(http::response(StatusCode::OK, EVENTS, reply)),
            Relayed::Refuse(reason) => bail!("{reason}"),
        };
        remove_hop_by_hop(&mut head.headers);
        for name in [header::HOST, header::CONTENT_LENGTH, header::EXPECT] {
            head.headers.remove(name);
        }
        if route.is_some() {
            head.headers.insert(header::ACCEPT_ENCODING, HeaderValue::from_static("identity"));
        }
        Ok(match self.client.request(head.method, url).headers(head.headers).body(body).send().await {
            // The agent would follow the redirect itself, with the unredacted body.
            Ok(reply) if reply.status().is_redirection() && reply.headers().contains_key(header::LOCATION) => {
                let message = "does not follow the provider's redirect to another site. Set its base URL to that site.";
                http::error(StatusCode::BAD_REQUEST, message)
            }
            Ok(reply) => {
                let mut reply = Response::from(reply);
                remove_hop_by_hop(reply.headers_mut());
                *reply.version_mut() = head.version;
                self.pass_back(route, reply).await
            }
            Err(cause) => {
                let cause = anyhow::Error::from(cause.without_url());
                http::error(StatusCode::BAD_GATEWAY, &format!("could not reach the provider: {cause:#}."))
            }
        })
    }

    async fn check(&self, route: Option<String>, headers: &HeaderMap, body: Incoming) -> Result<Relayed<Vec<u8>>> {
        let limit = self.max_body_bytes;
        let body = http::read(body, limit).await?;
        if body.is_empty() {
            return Ok(Relayed::Pass(body));
        }
        let coding = Coding::of(headers)?;
        let check = move |guard: &mut Guard| {
            let body = coding.decode(body, limit)?;
            let payload = simdutf8::basic::from_utf8(&body).ok().context("it is not UTF-8")?;
            Ok(match guard.check_request(route.as_deref(), payload)? {
                Relayed::Pass(checked) => Relayed::Pass(coding.encode(checked.json.into_bytes())?),
                Relayed::Answer(reply) => Relayed::Answer(reply),
                Relayed::Refuse(reason) => Relayed::Refuse(reason),
            })
        };
        self.guard.with(check).await?
    }

    async fn pass_back(&self, route: Option<String>, mut reply: Response) -> Response {
        // ChatGPT's stream of events may come with no type.
        let is_stream =
            reply.headers().get(header::CONTENT_TYPE).is_none_or(|it| it.as_bytes().starts_with(EVENTS.as_bytes()));
        match route {
            Some(_) if !reply.status().is_success() => reply,
            Some(_) if !matches!(Coding::of(reply.headers()), Ok(Coding::Identity)) => {
                http::error(StatusCode::BAD_GATEWAY, "cannot check a reply that the provider has compressed unasked.")
            }
            Some(route) => replies::relay(reply, route, self.guard.clone()).await,
            None if is_stream => {
                reply.headers_mut().remove(header::CONTENT_LENGTH);
                reply.map(|events| keystrokes::watch(events, self.guard.clone()))
            }
            None => reply,
        }
    }
}

fn remove_hop_by_hop(headers: &mut HeaderMap) {
    let listed = headers.get_all(header::CONNECTION).iter().flat_map(|names| names.to_str().unwrap_or("").split(','));
    let names: Vec<HeaderName> = listed.chain(HOP_BY_HOP).filter_map(|name| name.trim().parse().ok()).collect();
    for name in names {
        headers.remove(name);
    }
}
