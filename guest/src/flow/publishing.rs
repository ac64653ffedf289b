//! Before a call that commits or pushes: what it would add is checked, and a credential in that is asked about.

use context_gateway_shell::GitAction;

use super::context::Context;
use super::git::{Repository, or_unchecked};
use super::host::Failure;
use super::question::{self, Response};
use super::{grants, store};
use crate::restore::{Choice, Destination, Permit};
use crate::whereabouts::{Effects, Leak, Step, wording};

/// Each takes a few runs of git.
const MAX_STEPS: usize = 16;
const MAX_REFSPECS: usize = 16;

/// For each folder in which a call commits, the commit that it starts from.
pub(super) type Starts = Vec<(String, Option<String>)>;

/// The error is the text for the model.
pub(super) async fn review(context: &Context, effects: &Effects) -> Result<Starts, String> {
    if let Some(name) = &effects.variable_in_message {
        return Err(wording::variable_in_message(name));
    }
    if effects.steps.is_empty() {
        return Ok(Vec::new());
    }
    if effects.pushes() && context.session().take_calls_that_may_commit() {
        return Err(wording::unchecked_push());
    }
    store::refresh(context).await;
    let (mut starts, mut leaks, mut lacks_repository) = (Starts::new(), Vec::new(), false);
    for step in effects.steps.iter().take(MAX_STEPS) {
        let is_commit = matches!(step.action, GitAction::Commit { .. });
        let repository = Repository::around(context, &step.folder).await;
        lacks_repository |= is_commit && matches!(repository, Ok(None));
        if is_commit && let Ok(repository) = &repository {
            starts.push((step.folder.clone(), repository.as_ref().and_then(|it| it.head.clone())));
        }
        if let Some(repository) = or_unchecked(context, repository) {
            leaks.extend(or_unchecked(context, added_by(&repository, step, &effects.command).await));
        }
    }

    // The commands before the commit have not run yet, so their effect cannot be checked. A bad commit can be undone
    // afterwards and a push cannot, so a line that also pushes is refused.
    let is_withdrawn =
        |leak: &Leak| leak.commit.is_none() && leak.file.as_ref().is_some_and(|it| effects.preparation.withdraws(it));
    let withdrawn = leaks.extract_if(.., |leak| is_withdrawn(leak)).count();
    let is_unforeseeable = effects.preparation.may_add_secret || lacks_repository || withdrawn > 0;
    let may_be_mended = effects.rewrites_history && leaks.iter().any(|leak| leak.commit.is_some());
    if may_be_mended || (is_unforeseeable && effects.commits().next().is_some() && effects.pushes()) {
        return Err(wording::unchecked_push());
    }
    settle(context, &leaks, &effects.command).await?;
    for Leak { id, file, .. } in leaks {
        context.session().whereabouts.acknowledge(id, file, true);
    }
    Ok(starts)
}

async fn added_by(repository: &Repository<'_>, step: &Step, command: &str) -> Result<Vec<Leak>, Failure> {
    let (remote, refspecs, all_branches, all_tags, brought_in) = match &step.action {
        GitAction::Commit { additions, takes_index } => {
            return repository.uncommitted(*takes_index, additions, command).await;
        }
        GitAction::Push { remote, refspecs, all_branches, all_tags, brought_in } => {
            (remote, refspecs, *all_branches, *all_tags, brought_in)
        }
    };
    let mut revisions = Vec::new();
    for name in brought_in.iter().take(MAX_REFSPECS) {
        revisions.extend(repository.resolve(&format!("{name}^{{commit}}")).await?);
    }
    let sources = refspecs.iter().filter_map(|refspec| refspec.trim_start_matches('+').split(':').next());
    for source in sources.filter(|source| !source.is_empty()).take(MAX_REFSPECS) {
        // A name that means nothing yet is a variable, or a branch or a tag that the line makes here.
        revisions.extend(repository.resolve(source).await?.or(repository.head.clone()));
    }
    revisions.extend(repository.head.clone().filter(|_| refspecs.is_empty() && !all_tags));
    let everything = [(all_branches, "--branches"), (all_tags, "--tags")].into_iter();
    revisions.extend(everything.filter(|(is_meant, _)| *is_meant).map(|(_, option)| option.to_owned()));
    if revisions.is_empty() {
        return Ok(Vec::new());
    }
    let remote = match remote.clone().filter(|remote| !remote.contains('$')) {
        Some(named) => named,
        None => repository.usual_remote().await?,
    };
    revisions.extend(["--not".to_owned(), format!("--remotes={remote}")]);
    repository.committed(&revisions.iter().map(String::as_str).collect::<Vec<_>>()).await
}

/// Asks about those that no grant covers. No setting answers for the user here.
async fn settle(context: &Context, leaks: &[Leak], command: &str) -> Result<(), String> {
    while !leaks.is_empty() {
        grants::sync(context).await;
        let (open, permits, question) = {
            let session = context.session();
            let permit = |leak: &Leak| {
                let place =
                    leak.file.as_ref().map_or("a message".to_owned(), |it| session.firewall.workplace.shown(it));
                Some((leak.clone(), Permit::new(&session.firewall, leak.id, Destination::Commit(place))?))
            };
            let open = leaks.iter().filter_map(permit).filter(|(_, permit)| !session.grants.covers(permit));
            let (open, permits): (Vec<Leak>, Vec<Permit>) = open.unzip();
            let question = wording::question(&session.firewall, &open, command);
            (open, permits, question)
        };
        if open.is_empty() {
            break;
        }
        match question::ask(context, question, permits).await {
            Response::Later => continue,
            Response::Chose(Choice::No) => {}
            Response::Chose(_) => break,
            Response::Unanswered => {
                let mut session = context.session();
                let notice = wording::unanswered(&session.firewall, &open);
                session.warn(notice);
            }
        }
        return Err(wording::refusal(&context.session().firewall, &open));
    }
    Ok(())
}
