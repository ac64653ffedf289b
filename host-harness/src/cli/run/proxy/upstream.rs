//! The providers that requests go on to, and the client that takes them there.

use std::{env, fs};

use anyhow::{Context, Result, ensure};
use hyper::HeaderMap;
use reqwest::redirect::{Attempt, Policy};
use reqwest::{Certificate, Client, Url};
use serde::Deserialize;

const OPENAI_API: &str = "https://api.openai.com/v1";
const CHATGPT: &str = "https://chatgpt.com";
const CHATGPT_PATH: &str = "/backend-api/codex";
const VERSION: &str = "/v1";
const ACCOUNT_HEADER: &str = "chatgpt-account-id";
const REGION_HEADER: &str = "x-openai-account-routing-override";
/// Codex trusts these roots beside the system's. `SSL_CERT_FILE` and `SSL_CERT_DIR` are read by the verifier.
const EXTRA_ROOTS: &str = "CODEX_CA_CERTIFICATE";
const MAX_REDIRECTS: usize = 10;

#[derive(Clone)]
pub enum Upstream {
    /// A base URL from the agent's config.
    At(Url),
    /// OpenAI, at the address that goes with the login. Each rejects the other's credentials.
    OpenAi(Option<Workspace>),
    /// Nowhere: each request is refused with this reason.
    Closed(&'static str),
}

/// A ChatGPT workspace's data region. Codex routes to it only when it is not redirected, so the proxy must.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Workspace {
    chatgpt_account_id: String,
    backend_origin: String,
    account_routing_override: String,
}

impl Upstream {
    pub fn at(base_url: &str) -> Result<Self> {
        let url = Url::parse(base_url)?;
        ensure!(matches!(url.scheme(), "http" | "https"), "it is neither http nor https");
        Ok(Self::At(url))
    }

    /// The suffix of the proxy's base URL for this upstream. Codex recognises Azure and ChatGPT by their base URLs, so
    /// it repeats the host and the path's end.
    pub fn base_url_suffix(&self) -> String {
        match self {
            Self::OpenAi(_) => CHATGPT_PATH.to_owned(),
            Self::At(url) => {
                let end =
                    [CHATGPT_PATH, VERSION].into_iter().find(|end| url.path().trim_end_matches('/').ends_with(end));
                format!("/{}{}", url.domain().unwrap_or("ip"), end.unwrap_or_default())
            }
            Self::Closed(_) => "/closed".to_owned(),
        }
    }

    /// The host, for messages. The URL's login and path may be secret.
    pub fn host(&self) -> Option<&str> {
        if let Self::At(url) = self { url.host_str() } else { None }
    }

    /// The provider's URL for `rest`, the part of the request's target after the base URL. `None` if it would leave the
    /// base.
    pub fn address(&self, headers: &mut HeaderMap, rest: &str) -> Option<Url> {
        let base = match (self, headers.get(ACCOUNT_HEADER)) {
            (Self::At(url), _) => url.as_str().trim_end_matches('/').to_owned(),
            (Self::OpenAi(Some(workspace)), Some(account)) if *account == workspace.chatgpt_account_id => {
                if workspace.account_routing_override != "NO_CONSTRAINT" {
                    headers.insert(REGION_HEADER, workspace.account_routing_override.parse().ok()?);
                }
                format!("{}{CHATGPT_PATH}", workspace.backend_origin.trim_end_matches('/'))
            }
            (Self::OpenAi(_), Some(_)) => format!("{CHATGPT}{CHATGPT_PATH}"),
            (Self::OpenAi(_), None) => OPENAI_API.to_owned(),
            (Self::Closed(_), _) => return None,
        };
        // Anthropic's SDK adds the version to a base URL, and Vercel's expects to find it there.
        let rest =
            rest.strip_prefix(VERSION).filter(|it| it.starts_with('/') && base.ends_with(VERSION)).unwrap_or(rest);
        let url = Url::parse(&format!("{base}{rest}")).ok()?;
        url.as_str().strip_prefix(&base)?.starts_with('/').then_some(url).filter(|_| rest.starts_with('/'))
    }
}

/// The client honours the user's proxy variables and certificates, and leaves time-outs and retries to the agent.
pub fn client() -> Result<Client> {
    // `ring` lacks post-quantum key exchange, but the alternative, `aws-lc-rs`, needs a long C build.
    #[allow(deprecated)]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let within_site = |attempt: Attempt| {
        let is_same_site = attempt.previous().iter().all(|url| url.origin() == attempt.url().origin());
        if is_same_site && attempt.previous().len() <= MAX_REDIRECTS { attempt.follow() } else { attempt.stop() }
    };
    let client = Client::builder().redirect(Policy::custom(within_site)).referer(false).tls_certs_merge(extra_roots()?);
    client.build().context("cannot set up TLS")
}

fn extra_roots() -> Result<Vec<Certificate>> {
    let Some(path) = env::var_os(EXTRA_ROOTS).filter(|path| !path.is_empty()) else { return Ok(Vec::new()) };
    let read = || anyhow::Ok(Certificate::from_pem_bundle(&fs::read(&path)?)?);
    read().with_context(|| format!("cannot read {}, which {EXTRA_ROOTS} names", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_openai_login_goes_to_its_own_address() {
        let openai = Upstream::OpenAi(Some(Workspace {
            chatgpt_account_id: "team".into(),
            backend_origin: "https://us.test".into(),
            account_routing_override: "us".into(),
        }));
        for (account, url, region) in [
            (None, "https://api.openai.com/v1/responses", None),
            (Some("own"), "https://chatgpt.com/backend-api/codex/responses", None),
            (Some("team"), "https://us.test/backend-api/codex/responses", Some("us")),
        ] {
            let mut headers =
                HeaderMap::from_iter(account.map(|id| (ACCOUNT_HEADER.parse().unwrap(), id.parse().unwrap())));
            assert_eq!(openai.address(&mut headers, "/responses").unwrap().as_str(), url);
            assert_eq!(headers.get(REGION_HEADER).map(|value| value.to_str().unwrap()), region);
        }
    }

    #[test]
    fn no_target_leads_outside_the_base_url() {
        let url = |base, rest| Upstream::at(base).unwrap().address(&mut HeaderMap::new(), rest).map(String::from);
        assert_eq!(url("http://a.test/v1/", "/models?v=1").unwrap(), "http://a.test/v1/models?v=1");
        for rest in ["/../admin", "/%2e%2e/v10", "0/models"] {
            assert_eq!(url("http://a.test/v1", rest), None, "{rest}");
        }
        for rest in [".b.test/", "@b.test/", ":81/"] {
            assert_eq!(url("http://a.test", rest), None, "{rest}");
        }
    }
}
