//! A tool call before it runs: Native Compact, what it would commit or push, and where its placeholders would go.

use context_gateway_json_edit::{self as json_edit, Edit};

use super::context::Context;
use super::question::{self, Response};
use super::task::{Answer, Decision, Need};
use super::{aftermath, grants, learn, publishing, store};
use crate::config::RestorePolicy;
use crate::id::{Id, references};
use crate::json::MAX_DOCUMENT_BYTES;
use crate::own_tool::Translation;
use crate::restore::{self, Choice, Destination, Files, Location, Review, TargetFile, Tracking};
use crate::session::{RunningCall, Session};
use crate::tool::{Caller, ToolCall};
use crate::whereabouts::Effects;
use crate::workplace::joined;

/// The text that tells the model why its call did not run.
type Refusal = String;

pub(super) async fn review(context: &Context, call: ToolCall) -> Decision {
    let translation =
        Translation::of(&context.session().firewall.workplace.tools, &call.tool_name, || call.input.clone());
    let Some(translation) = translation else { return review_usual(context, call).await };
    let usual = ToolCall { tool_name: translation.tool.to_owned(), input: translation.input.clone(), ..call };
    let mut decision = review_usual(context, usual).await;
    if let Decision::Proceed(edits) = &mut decision {
        edits.iter_mut().for_each(|edit| translation.translate_back(edit));
    }
    decision
}

async fn review_usual(context: &Context, call: ToolCall) -> Decision {
    let is_reviewed = context.session().firewall.workplace.is_live && call.caller == Caller::Model;
    let origin = context.session().begin_call(&call);
    learn::from_files(context).await;
    if !context.session().is_changing_files() {
        // No call is changing files, so the user or a background job removed these. Store them, and tell the model
        // nothing.
        aftermath::keep_departed(context).await;
    }
    let mut running = RunningCall { origin, ..RunningCall::new(call) };
    let decided = if is_reviewed { decide(context, &mut running).await } else { Ok(Vec::new()) };

    let mut session = context.session();
    match decided {
        Ok(edits) => {
            session.keep_call(running);
            Decision::Proceed(edits)
        }
        Err(refusal) => {
            session.end_call(&running.call.id);
            Decision::Refuse(refusal)
        }
    }
}

async fn decide(context: &Context, running: &mut RunningCall) -> Result<Vec<Edit>, Refusal> {
    if context.session().settings.config.firewall.enabled {
        running.effects = Effects::of(&running.call, &context.session().firewall);
        running.starts = publishing::review(context, &running.effects).await?;
    }
    let call = &running.call;
    let mut edits = context.session().compact_call(call)?;
    if edits.is_empty() {
        return put_values_back(context, call).await;
    }
    let input = json_edit::apply(&call.input, &edits).expect("Native Compact only sets members of an object");
    edits.extend(put_values_back(context, &ToolCall { input, ..call.clone() }).await?);
    Ok(edits)
}

async fn put_values_back(context: &Context, call: &ToolCall) -> Result<Vec<Edit>, Refusal> {
    let paths = restore::files_to_read(&context.session().firewall.workplace, call)?;
    let Some(paths) = paths else { return Ok(Vec::new()) };
    let named: Vec<Id> = references(&call.input).map(|found| found.id).collect();
    store::refresh_for(context, &named).await;
    let mut files = Files::default();
    for path in paths {
        let (contents, location) = read_target(context, call, &path).await;
        files.locations.extend(location.map(|location| (path.clone(), location)));
        files.contents.insert(path, contents);
    }
    let mut review = Review::of(&mut context.session().firewall, call, &files)?;

    let destinations: Vec<_> = review.permits(&context.session().firewall).collect();

    let choice = loop {
        apply_grants(context, &mut review).await;
        let Some(question) = review.question(&context.session().firewall)? else { break Choice::Once };
        let permits = review.permits(&context.session().firewall).collect();
        match question::ask(context, question, permits).await {
            Response::Later => {}
            Response::Chose(choice) => break choice,
            Response::Unanswered => {
                let mut session = context.session();
                let (refusal, notice) = review.unanswered(&session.firewall);
                session.warn(notice);
                return Err(refusal);
            }
        }
    };
    let edits = review.conclude(&mut context.session().firewall, call, choice)?;
    for permit in destinations {
        let Session { whereabouts, firewall, .. } = &mut *context.session();
        if let Destination::File(file) = &permit.destination {
            whereabouts.acknowledge(
                permit.secret,
                Some(firewall.workplace.absolute_from(&permit.project, file)),
                false,
            );
        }
    }
    store::note_use(context, &named).await;
    Ok(edits)
}

/// Settles the uses that the config or a grant covers. Another session may just have added one.
async fn apply_grants(context: &Context, review: &mut Review) {
    let grants_all = context.session().settings.config.firewall.restore == RestorePolicy::Always;
    if !grants_all && review.permits(&context.session().firewall).next().is_some() {
        grants::sync(context).await;
    }
    let session = context.session();
    review.settle(&session.firewall, |permit| grants_all || session.grants.covers(permit));
}

/// What the file that a call names `path` holds, and where a write to it would land.
async fn read_target(context: &Context, call: &ToolCall, path: &str) -> (TargetFile, Option<Location>) {
    let host = &context.host;
    let absolute = match host.request(Need::Resolve(path.to_owned())).await {
        Answer::Path(absolute) => absolute,
        Answer::Nothing => {
            let workplace = &context.session().firewall.workplace;
            let folder = call.directory.as_deref().unwrap_or(&workplace.directory);
            // A `..` stays for the host to resolve, since it may follow a link.
            if path.starts_with(['/', '~', '$']) { workplace.absolute_from(folder, path) } else { joined(folder, path) }
        }
        _ => return (TargetFile::Unreadable, None),
    };
    let contents = match host.read_file(&absolute, MAX_DOCUMENT_BYTES + 1).await {
        Ok(None) => TargetFile::Contents(Vec::new()),
        Ok(Some(bytes)) if bytes.len() <= MAX_DOCUMENT_BYTES => TargetFile::Contents(bytes),
        _ => TargetFile::Unreadable,
    };
    let Some(path) = host.locate(&absolute).await else { return (contents, None) };
    let tracking = match host.is_ignored(&path).await {
        None => Tracking::NoRepository,
        Some(true) => Tracking::Ignored,
        Some(false) => Tracking::NotIgnored,
    };
    (contents, Some(Location { path, tracking }))
}
