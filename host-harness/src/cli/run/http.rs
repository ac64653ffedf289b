//! A small HTTP server on loopback.

use std::convert::Infallible;
use std::net::Ipv4Addr;
use std::time::Duration;

use anyhow::{Result, ensure};
use http_body_util::BodyExt;
use hyper::StatusCode;
use hyper::body::{Body as _, Incoming};
use hyper::header::{CONTENT_TYPE, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::TokioIo;
use reqwest::Body;
use serde_json::json;
use tokio::net::TcpListener;

pub type Request = hyper::Request<Incoming>;
pub type Response = hyper::Response<Body>;

/// Serves on a free port for as long as the runtime lives. Returns its origin.
pub async fn serve<Answer>(handle: impl Fn(Request) -> Answer + Clone + Send + 'static) -> Result<String>
where
    Answer: Future<Output = Response> + Send + 'static,
{
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    let origin = format!("http://{}", listener.local_addr()?);
    tokio::spawn(async move {
        loop {
            let Ok((stream, _)) = listener.accept().await else {
                // Out of descriptors, most likely, until a connection closes.
                tokio::time::sleep(Duration::from_millis(100)).await;
                continue;
            };
            let _ = stream.set_nodelay(true);
            let handle = handle.clone();
            let service = service_fn(move |request| {
                let answer = handle(request);
                async { Ok::<_, Infallible>(answer.await) }
            });
            tokio::spawn(http1::Builder::new().auto_date_header(false).serve_connection(TokioIo::new(stream), service));
        }
    });
    Ok(origin)
}

/// A whole body of at most `limit` bytes.
pub async fn read(mut body: Incoming, limit: usize) -> Result<Vec<u8>> {
    let expected = body.size_hint().lower() as usize;
    let mut bytes = Vec::with_capacity(if expected <= limit { expected } else { 0 });
    let mut length = 0;
    // An oversized body is still drained, or the client would see a broken connection and retry.
    while let Some(frame) = body.frame().await {
        let chunk = frame?.into_data().unwrap_or_default();
        length += chunk.len();
        if length.max(expected) <= limit {
            bytes.extend_from_slice(&chunk);
        }
    }
    ensure!(length <= limit, "it is longer than the limit of {} MiB", limit >> 20);
    Ok(bytes)
}

pub fn response(status: StatusCode, content_type: &'static str, body: impl Into<Body>) -> Response {
    let mut response = Response::new(body.into());
    *response.status_mut() = status;
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(content_type));
    response
}

/// An error in the shape of a provider's own, which agents show to the user.
pub fn error(status: StatusCode, message: &str) -> Response {
    let body = json!({ "error": { "type": "context_gateway_error", "message": format!("Context Gateway {message}") } });
    response(status, "application/json", body.to_string())
}

/// An unguessable token of 128 bits, in hex.
pub fn token() -> Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(|error| anyhow::anyhow!("cannot get random bytes: {error}"))?;
    Ok(format!("{:032x}", u128::from_be_bytes(bytes)))
}
