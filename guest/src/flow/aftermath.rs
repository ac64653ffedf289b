//! After a call that could have changed files: has a secret gone where git would take it, or gone altogether?

use context_gateway_shell::{Addition, Reach};

use super::context::Context;
use super::git::{Repository, or_unchecked};
use super::host::Failure;
use super::{learn, store};
use crate::firewall::{Secret, SecretOnDisk};
use crate::session::{RunningCall, Session};
use crate::whereabouts::{Leak, wording};

/// Tells the user what the call has done, and gives the same for the model.
pub(super) async fn check(context: &Context, call: &RunningCall) -> Option<String> {
    if !call.effects.may_change_files {
        return None;
    }
    context.session().sources.want_holders(&call.effects.command);
    learn::from_files(context).await;
    let notes: Vec<String> = [departures(context).await, leaks(context, call).await].into_iter().flatten().collect();
    store::release_placed(context).await;
    notes.iter().for_each(|note| context.session().warn(note.clone()));
    (!notes.is_empty()).then(|| notes.join("\n\n"))
}

/// Stores the secrets that have gone from their last file. Gives them, and whether all are on disk.
pub(super) async fn keep_departed(context: &Context) -> (Vec<SecretOnDisk>, bool) {
    let departed = {
        let Session { firewall, sources, .. } = &mut *context.session();
        let mut departed = firewall.take_departed();
        // An agent replaces its own tokens as it runs.
        departed.retain(|holding| !sources.is_agent_file(&holding.file));
        departed.sort_by_key(|holding| !firewall.vault().get(holding.id).is_some_and(Secret::was_shown));
        departed
    };
    if departed.is_empty() {
        return (departed, true);
    }
    let departed = store::at_most_a_batch(context, departed);
    let is_stored = store::keep(context, departed.iter().map(|holding| holding.id).collect()).await;
    (departed, is_stored)
}

async fn departures(context: &Context) -> Option<String> {
    context.session().whereabouts.calls_to_check -= 1;
    let (mut departed, is_stored) = keep_departed(context).await;

    // Removing a secret from a tracked file is the right thing to do, and gets no warning.
    let files: foldhash::HashSet<_> = departed.iter().map(|holding| holding.file.clone()).collect();
    for file in files {
        if context.host.is_tracked(&file).await {
            departed.retain(|holding| holding.file != file);
        }
    }
    let session = context.session();
    let keep_days = is_stored.then_some(session.store.keep_days);
    (!departed.is_empty()).then(|| wording::departed(&session.firewall, &departed, keep_days))
}

async fn leaks(context: &Context, call: &RunningCall) -> Option<String> {
    let mut leaks = Vec::new();
    for (folder, start) in &call.starts {
        leaks.extend(or_unchecked(context, in_new_commits(context, call, folder, start.as_deref()).await));
    }
    if call.effects.may_move_secret && !context.session().whereabouts.has_git_failed {
        leaks.extend(or_unchecked(context, in_working_tree(context, call).await));
    }
    let Session { whereabouts, firewall, .. } = &mut *context.session();
    leaks.retain(|leak| whereabouts.acknowledge(leak.id, leak.file.clone(), leak.commit.is_some()));
    (!leaks.is_empty()).then(|| wording::leaked(firewall, &leaks, call.effects.pushes()))
}

async fn in_new_commits(
    context: &Context,
    call: &RunningCall,
    folder: &str,
    start: Option<&str>,
) -> Result<Vec<Leak>, Failure> {
    let Some(repository) = Repository::around(context, folder).await? else { return Ok(Vec::new()) };
    let Some(head) = repository.head.as_deref().filter(|head| Some(*head) != start) else { return Ok(Vec::new()) };
    // What the line pulled is not its own. A remote has that, but after a push it has the line's own commits too.
    let latest = format!("--max-count={}", call.effects.commits().count());
    let own = if call.effects.pushes() { [head, &latest, "--not"] } else { [head, "--not", "--remotes"] };
    repository.committed(&["--first-parent"].into_iter().chain(own).chain(start).collect::<Vec<_>>()).await
}

async fn in_working_tree(context: &Context, call: &RunningCall) -> Result<Vec<Leak>, Failure> {
    let Some(repository) = Repository::around(context, &call.effects.folder).await? else { return Ok(Vec::new()) };
    let everything = Addition { folder: None, pathspecs: vec![":/".to_owned()], reach: Reach::Unignored };
    repository.uncommitted(true, &[everything], &call.effects.command).await
}
