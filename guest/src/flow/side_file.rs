//! A file that the agent has written beside its session log, such as the whole of a long result. No hook sees it on its
//! way to disk, so it is redacted afterwards.

use super::context::Context;
use super::host::Failure;
use super::task::Conclusion;
use super::{learn, store};
use crate::firewall::{Destination, Finding};
use crate::json::MAX_DOCUMENT_BYTES;
use crate::remarks::FILE_LEFT_RAW;
use crate::workplace::{ancestors, file_name, joined};

pub(super) async fn redact(context: &Context, path: &str) -> Conclusion {
    let findings = rewrite(context, path).await.unwrap_or_else(|reason| {
        context.session().note_problem(format!("{FILE_LEFT_RAW} {path} ({reason})"));
        Vec::new()
    });
    context.session().announce(&findings);
    Conclusion { findings, ..Conclusion::default() }
}

/// Changes nothing but the secrets. After a failure the file is as it was.
async fn rewrite(context: &Context, path: &str) -> Result<Vec<Finding>, Failure> {
    let host = &context.host;
    let folder = host.locate(ancestors(path).nth(1).unwrap_or(path)).await;
    let (folder, located) = folder.zip(host.locate(path).await).ok_or("it leads nowhere")?;
    // What a link leads to is not the agent's own, and may be the only place that holds a value.
    if located != joined(&folder, file_name(path)) {
        return Ok(Vec::new());
    }
    learn::from_files(context).await;
    // With one byte more, a file that was not read to its end is refused.
    let Some(text) = host.read_file(path, MAX_DOCUMENT_BYTES + 1).await? else { return Ok(Vec::new()) };
    let redacted = context.session().firewall.redact_text(text, None, Destination::SessionLog);
    let redacted = redacted.map_err(|_| format!("it is longer than {} MiB", MAX_DOCUMENT_BYTES >> 20))?;
    if !redacted.findings.is_empty() {
        store::keep_found(context, redacted.findings.iter()).await;
        host.replace(path, redacted.text).await?;
    }
    Ok(redacted.findings)
}
