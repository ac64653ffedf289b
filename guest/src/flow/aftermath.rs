//! After a call that could have changed files: has a secret gone where git would take it, or gone altogether?

use context_gateway_shell::{Addition, Reach};

use super::context::Context;
use super::git::{Repository, or_unchecked};
use super::host::Failure;
use super::{learn, store};
use crate::session::{RunningCall, Session};
use crate::whereabouts::{Leak, wording};

/// Tells the user what the call has done, and gives the same for the model.
pub(super) async fn check(context: &Context, call: &RunningCall) -> Option<String> {
    if !call.effects.may_change_files {
        return None;
    }
    context.session().sources.want_holders();
    learn::from_files(context).await;
    let notes: Vec<String> = [departures(context).await, leaks(context, call).await].into_iter().flatten().collect();
    store::release_placed(context).await;
    notes.iter().for_each(|note| context.session().warn(note.clone()));
    (!notes.is_empty()).then(|| notes.join("\n\n"))
}

async fn departures(context: &Context) -> Option<String> {
    let mut departed = {
        let Session { firewall, sources, whereabouts, .. } = &mut *context.session();
        whereabouts.calls_to_check -= 1;
        let mut departed = firewall.take_departed();
        // An agent replaces its own tokens as it runs.
        departed.retain(|holding| !sources.is_agents_own(&holding.file));
        departed
    };
    if departed.is_empty() {
        return None;
    }
    let is_stored = store::keep(context, departed.iter().map(|holding| holding.id).collect()).await;

    // To take a secret out of a file that git tracks is what everybody wants, and is worth no word.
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
        leaks.extend(or_unchecked(context, in_new_commits(context, folder, start.as_deref()).await));
    }
    if call.effects.may_move_secret && !context.session().whereabouts.has_git_failed {
        leaks.extend(or_unchecked(context, in_working_tree(context, call).await));
    }
    let Session { whereabouts, firewall, .. } = &mut *context.session();
    leaks.retain(|leak| whereabouts.acknowledge(leak.id, leak.file.clone(), leak.commit.is_some()));
    (!leaks.is_empty()).then(|| wording::leaked(firewall, &leaks))
}

async fn in_new_commits(context: &Context, folder: &str, start: Option<&str>) -> Result<Vec<Leak>, Failure> {
    let Some(repository) = Repository::around(context, folder).await? else { return Ok(Vec::new()) };
    let Some(head) = repository.head.as_deref().filter(|head| Some(*head) != start) else { return Ok(Vec::new()) };
    // With the first parent alone, what the same line merged or pulled is left out.
    repository
        .committed(&["--first-parent", "--no-merges", head, "--not"].into_iter().chain(start).collect::<Vec<_>>())
        .await
}

async fn in_working_tree(context: &Context, call: &RunningCall) -> Result<Vec<Leak>, Failure> {
    let Some(repository) = Repository::around(context, &call.effects.folder).await? else { return Ok(Vec::new()) };
    let everything = Addition { folder: None, pathspecs: Vec::new(), reach: Reach::Unignored };
    repository.uncommitted(&[everything], &call.effects.command).await
}
