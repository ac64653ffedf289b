//! Keeps the lasting grants in step with `grants.json`, which other sessions write too.

use super::context::Context;
use super::host::Failure;

const MAX_FILE_BYTES: usize = 16 << 20;

/// Takes in the grants that are on disk, and saves those that the user has added or revoked here.
pub(super) async fn sync(context: &Context) {
    let path = context.session().setup.files.grants.clone();
    if let Err(reason) = read_and_save(context, &path).await {
        context.session().note_problem(format!("{path} cannot be used ({reason}), so no grant outlasts this session."));
    }
}

async fn read_and_save(context: &Context, path: &str) -> Result<(), Failure> {
    let on_disk = context.host.read_file(path, MAX_FILE_BYTES).await?;
    let Some((text, changes)) = context.session().grants.sync(&on_disk.unwrap_or_default()) else { return Ok(()) };
    context.host.replace(path, text.into()).await.inspect_err(|_| context.session().grants.keep_unsaved(changes))
}
