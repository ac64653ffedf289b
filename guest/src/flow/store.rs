//! Keeps the session and the store on disk in step. Other sessions and `context-gateway secret` write there too.

use context_gateway_shell::programs::printers::{MANAGER_READS, PRINTERS};
use context_gateway_shell::{Command, Script};
use foldhash::HashSet;

use super::context::Context;
use super::host::Failure;
use super::task::Answer;
use crate::firewall::{Finder, Finding, Firewall};
use crate::id::Id;
use crate::session::Session;
use crate::store::{DAY_SECONDS, Entry, NONCE_BYTES, read_file_name};
use crate::workplace::joined;

const MAX_FILE_BYTES: usize = 4 << 20;
/// How many entries a session opens, beyond those that the user added and those whose placeholders it has met.
const MAX_OPENED: usize = 512;
/// A dump of a database holds thousands of values, all of which the database still has.
const MAX_KEPT_AT_ONCE: usize = 64;

fn is_in_use(session: &Session) -> bool {
    session.store.is_on() && session.firewall.workplace.is_live && session.settings.config.firewall.enabled
}

/// Learns what has been stored since the last look, in a live session.
pub(super) async fn refresh(context: &Context) {
    refresh_for(context, &[]).await;
}

/// The same, and makes sure of these secrets however full the store is.
pub(super) async fn refresh_for(context: &Context, wanted: &[Id]) {
    if is_in_use(&context.session()) {
        load(context, MAX_OPENED, wanted).await;
    }
}

/// Opens the files that are new, up to `room` beyond those that matter most, and deletes what has expired.
pub(super) async fn load(context: &Context, room: usize, wanted: &[Id]) {
    let folder = context.session().store.folder.clone();
    let names: HashSet<String> = match context.host.read(&folder, MAX_FILE_BYTES).await {
        Answer::Names(names) => names.into_iter().collect(),
        Answer::Nothing => HashSet::default(),
        _ => return context.session().note_problem(format!("{folder} cannot be read, so no stored secret is known.")),
    };
    let unread: Vec<String> = {
        let Session { store, firewall, .. } = &mut *context.session();
        store.entries.retain(|name, _| names.contains(name));
        let mut room = room.saturating_sub(store.entries.len());
        let mut is_wanted = |name: &String| {
            let Some((id, is_added)) = read_file_name(name) else { return false };
            let has_room = room > 0;
            room = room.saturating_sub(1);
            has_room || is_added || wanted.contains(&id) || firewall.vault().unresolved_kind(id).is_some()
        };
        let unread =
            names.into_iter().filter(|name| !store.entries.contains_key(name) && !store.damaged.contains(name));
        unread.filter(|name| is_wanted(name)).collect()
    };
    let now = if unread.is_empty() { None } else { context.host.now().await.ok() };
    for name in unread {
        open(context, name, now).await;
    }
}

async fn open(context: &Context, name: String, now: Option<u64>) {
    let path = joined(&context.session().store.folder, &name);
    let Some(contents) = context.host.read_file(&path, MAX_FILE_BYTES).await.transpose() else { return };
    let entry = contents.ok().and_then(|contents| context.session().store.decode(&contents));
    let has_expired = |entry: &Entry| {
        let store = &context.session().store;
        store.is_on() && now.is_some_and(|now| now > store.expiry(entry))
    };
    if entry.as_ref().is_some_and(has_expired) && context.host.remove(&path).await.is_ok() {
        return;
    }
    let session = &mut *context.session();
    let Some(entry) = entry else {
        session.store.damaged.insert(name);
        let folder = &session.store.folder;
        return session.note_problem(format!(
            "a file in {folder} is damaged, or was sealed under another key, so its secret is not known. It is left \
             as it is. `context-gateway secret list` names it."
        ));
    };
    session.firewall.import(&entry.secret);
    session.store.considered.insert(entry.secret.id);
    session.store.entries.insert(name, entry);
}

/// Keeps those of the secrets just hidden that cannot be had again.
pub(super) async fn keep_found(context: &Context, findings: impl Iterator<Item = &Finding>) {
    let unique = {
        let session = &mut *context.session();
        if !is_in_use(session) {
            return;
        }
        let ids = findings.filter_map(|finding| Id::named_by(&finding.placeholder));
        let ids = ids.filter(|id| is_irreplaceable(&session.firewall, *id) && session.store.considered.insert(*id));
        ids.collect()
    };
    keep(context, at_most_a_batch(context, unique)).await;
}

/// As many as are stored at once. The user is told if there are more.
pub(super) fn at_most_a_batch<T>(context: &Context, mut secrets: Vec<T>) -> Vec<T> {
    if secrets.len() > MAX_KEPT_AT_ONCE {
        secrets.truncate(MAX_KEPT_AT_ONCE);
        context.session().note_problem(format!(
            "there were more than {MAX_KEPT_AT_ONCE} secrets to store at once. The rest are known only until the agent exits."
        ));
    }
    secrets
}

/// Whether it came from the user or a command, and neither a file nor a secret manager is known to hold it.
fn is_irreplaceable(firewall: &Firewall, id: Id) -> bool {
    let is_read_from_manager = |line: &str| {
        let rows = || PRINTERS.iter().map(|row| &row.words).chain(MANAGER_READS);
        let reads = |command: &Command| rows().any(|words| command.invocation.is_like(words));
        let commands = Script::of(line).commands;
        commands.iter().any(reads) && commands.iter().all(|command| reads(command) || !command.may_change_files())
    };
    firewall.credential(id).is_some_and(|secret| {
        secret.was_found_by(Finder::Conversation)
            && secret.files.is_empty()
            && !secret.source.as_deref().is_some_and(is_read_from_manager)
    })
}

/// Stores these secrets, and any that could not be stored before. Returns whether all are on disk.
pub(super) async fn keep(context: &Context, ids: Vec<Id>) -> bool {
    if !is_in_use(&context.session()) {
        return false;
    }
    let mut waiting = std::mem::take(&mut context.session().store.unsaved);
    waiting.extend(ids);
    while let Some(&id) = waiting.last() {
        let secret = {
            let session = context.session();
            (!session.store.holds(id)).then(|| session.firewall.export(id)).flatten()
        };
        if let Some(secret) = secret
            && let Err(reason) = save(context, Entry::new(secret, false), None).await
        {
            let session = &mut *context.session();
            session.store.unsaved.append(&mut waiting);
            let folder = &session.store.folder;
            session.note_problem(format!(
                "{folder} cannot be written ({reason}). Until it can, a value that no file holds is lost when the agent exits."
            ));
            return false;
        }
        waiting.pop();
    }
    true
}

/// Saves an entry as used now: in a new file, or in place of the one with this name.
pub(super) async fn save(context: &Context, mut entry: Entry, name: Option<String>) -> Result<(), Failure> {
    entry.used_at = context.host.now().await?;
    entry.keep_days = entry.keep_days.max(context.session().store.keep_days);
    let nonce = context.host.random(NONCE_BYTES).await?.try_into().expect("the host gave that many bytes");
    let name = name.unwrap_or_else(|| entry.new_file_name(&nonce));
    let (path, contents) = {
        let store = &context.session().store;
        (joined(&store.folder, &name), store.encode(&entry, nonce).ok_or("the key is a temporary one")?)
    };
    context.host.replace(&path, contents).await?;
    context.session().store.entries.insert(name, entry);
    Ok(())
}

/// Resets the expiry of the stored secrets that go into a call.
pub(super) async fn note_use(context: &Context, ids: &[Id]) {
    let used =
        entries(context, |session, entry| ids.iter().any(|id| session.firewall.vault().root(*id) == entry.secret.id));
    let now = if used.is_empty() { 0 } else { context.host.now().await.unwrap_or_default() };
    // To the hour is exact enough, and saves a write for most calls.
    for (name, entry) in used.into_iter().filter(|(_, entry)| now > entry.used_at + DAY_SECONDS / 24) {
        // If this fails, the entry stands as it was.
        let _ = save(context, entry, Some(name)).await;
    }
}

/// Deletes the stored values that a `.env` file of the project now holds, since every session learns them from there.
pub(super) async fn release_placed(context: &Context) {
    let is_placed = |Session { firewall, sources, .. }: &Session, entry: &Entry| {
        !entry.is_added
            && firewall.secrets_on_disk().any(|it| it.id == entry.secret.id && sources.is_read_at_start(&it.file))
    };
    for (name, _) in entries(context, is_placed) {
        // If this fails, the entry expires in time.
        let _ = remove(context, &name).await;
    }
}

pub(super) async fn remove(context: &Context, name: &str) -> Result<(), Failure> {
    let path = joined(&context.session().store.folder, name);
    context.host.remove(&path).await?;
    context.session().store.entries.remove(name);
    Ok(())
}

/// Copies of the entries that pass a test, with the names of their files.
pub(super) fn entries(context: &Context, test: impl Fn(&Session, &Entry) -> bool) -> Vec<(String, Entry)> {
    let session = context.session();
    let passing = session.store.entries.iter().filter(|(_, entry)| test(&session, entry));
    passing.map(|(name, entry)| (name.clone(), entry.clone())).collect()
}
