//! What runs beside an agent for as long as it lives.

use std::os::unix::fs::PermissionsExt;

use anyhow::Result;
use tempfile::TempDir;
use tokio::runtime::{self, Runtime};

use super::guard::{Guard, SharedGuard};
use super::proxy::{self, CallReview, Upstream};

pub struct Services {
    pub runtime: Runtime,
    pub guard: SharedGuard,
    pub proxy: proxy::Started,
    pub max_body_bytes: usize,
    /// For the run's own files. It is private, because a copy of the agent's settings holds the user's keys.
    pub folder: TempDir,
}

impl Services {
    /// Starts a proxy for these upstreams.
    pub fn start(guard: Guard, upstreams: Vec<Upstream>, review: CallReview) -> Result<Self> {
        let runtime = runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        let (max_body_bytes, guard) = (guard.plugin().description().limits.document_bytes as usize, guard.share());
        let proxy = runtime.block_on(proxy::start(guard.clone(), upstreams, review, max_body_bytes))?;
        let private = PermissionsExt::from_mode(0o700);
        let folder = tempfile::Builder::new().prefix("context-gateway-").permissions(private).tempdir()?;
        Ok(Self { runtime, guard, proxy, max_body_bytes, folder })
    }
}
