//! `/context-gateway`, and the files that it reads and changes.

use super::context::Context;
use super::{grants, learn, open, secret_command};
use crate::config::{self, Layer, Source};
use crate::dialogue::{Reply, describe_problem};
use crate::firewall::escape_controls;

pub(super) async fn run(context: &Context, arguments: &str, host_problems: &[String]) -> Reply {
    learn::from_files(context).await;
    grants::sync(context).await;
    let words: Vec<&str> = arguments.split_whitespace().collect();
    let outcome = match words[..] {
        ["allow", wanted] => allow(context, wanted).await,
        ["secret", ref rest @ ..] => secret_command::run(context, rest).await,
        _ => context.session().answer_command(&words, host_problems),
    };
    if context.session().grants.has_unsaved() {
        grants::sync(context).await;
    }
    outcome.unwrap_or_else(|problem| Reply { is_error: true, ..format!("Context Gateway: {problem}").into() })
}

/// Stops hiding a value, and adds it to the user's config as that is on disk now.
async fn allow(context: &Context, wanted: &str) -> Result<Reply, String> {
    let id = context.session().secret_named(wanted)?;
    let path = context.session().setup.files.config.clone();
    let empty = || Layer { source: Source::User, name: path.clone(), contents: Vec::new() };
    let text = open::read_layer(&context.host, Source::User, &path)
        .await
        .and_then(|layer| config::with_allowed(&layer.unwrap_or_else(empty), id))
        .map_err(|problem| format!("mend the config first: {}", describe_problem(&problem)))?;

    context.session().firewall.allow(id);
    let saved = context.host.replace(&path, text.into()).await;
    saved.map_err(|reason| {
        escape_controls(&format!("that holds for this session only: {path} cannot be written ({reason})"))
    })?;
    let named = context.session().firewall.describe(id).map_or_else(|| id.to_string(), |secret| secret.placeholder);
    let text = format!(
        "Context Gateway no longer hides {named}. The model sees the value the next time it is read. Saved in {}",
        escape_controls(&path)
    );
    Ok(text.into())
}
