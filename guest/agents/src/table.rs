//! The columns of an agent's table.

use crate::layout::{CallShape, Path, Row};
use crate::{Frame, Launch, Tool};

/// What is particular to one agent.
pub struct Table {
    /// Its name in the plugin's contract and in JSON output.
    pub id: &'static str,
    /// Its name for people.
    pub title: &'static str,
    /// The names under which it runs, without an extension. The first is the usual one.
    pub programs: &'static [&'static str],
    /// How it comes under protection.
    pub protection: Protection,
    /// `None` if no version is known to be too old.
    pub oldest: Option<Oldest>,
    /// Its own tools, and those of its common extensions.
    pub tools: &'static [Tool],
    /// What it puts around a command's output, if that shares a line with it.
    pub frame: Option<Frame>,
    /// Its scripts get results unredacted, so a nested call may hold a secret that the model has never seen.
    pub scripts_see_secrets: bool,
    /// Its own folder.
    pub folder: Folder,
    /// The files in that folder that hold its logins, or settings that may. The first may change while it runs.
    pub credential_files: &'static [&'static str],
    /// A project's JSON files whose `env` it adds to its own variables, which a plugin then inherits.
    pub project_settings: &'static [&'static str],
    /// The files in that folder that hold sessions, or repeat them.
    pub storage: Storage,
    /// What the entries of a session look like.
    pub log: Log,
    /// What no plugin can cover in it, for `doctor`.
    pub uncovered: &'static [&'static str],
}

/// How an agent comes under protection.
pub enum Protection {
    /// It loads the plugin from this package.
    Plugin(Package),
    /// `context-gateway run` checks its requests, and answers its hooks.
    Hooks,
    /// `context-gateway run` checks its requests, and the calls in the replies.
    Proxy(&'static Launch),
}

/// The plugin, packed for one agent.
pub struct Package {
    /// The file that gives the package's name.
    pub manifest: &'static str,
    /// The names that our own copies have there.
    pub names: &'static [&'static str],
    /// Without any one of these files, the agent does not run the plugin.
    pub essentials: &'static [&'static str],
}

/// The oldest version of an agent in which protection was seen to work.
#[derive(Clone, Copy)]
pub struct Oldest {
    /// A semantic version.
    pub version: &'static str,
    /// The command that updates the agent.
    pub update: &'static str,
}

/// Where an agent keeps its logins and sessions.
pub struct Folder {
    /// A variable that moves the folder, and the folder's path below that variable's value.
    pub variable: (&'static str, &'static str),
    /// Its path below the user's home, when that variable is not set.
    pub below_home: &'static str,
}

/// Patterns are globs, relative to the agent's folder.
pub struct Storage {
    /// The folders that are searched for sessions.
    pub session_folders: &'static [&'static str],
    /// Sessions at the places that only this agent uses, so that a match gives its folder away.
    pub sessions: &'static [&'static str],
    /// Files that repeat what sessions hold, and that the agent does not need unchanged.
    pub side_files: &'static [&'static str],
    /// Databases, each with the tables that repeat what sessions hold. None stands for all tables.
    pub databases: &'static [(&'static str, Option<&'static [&'static str]>)],
    /// The copies that its undo restores from.
    pub undo: &'static [&'static str],
    /// Each session has a folder `ID`, in which `ID.json` says where it ran and in which process.
    pub has_manifests: bool,
}

/// Where things lie in the entries of a session, beyond what the providers' APIs have too.
pub struct Log {
    /// What its members mean.
    pub rows: &'static [Row],
    /// Its own ways of writing a call.
    pub calls: &'static [CallShape],
    /// Entries that record a command without a call: a member and its text, and the member with the command.
    pub commands: &'static [(&'static str, &'static str, &'static str)],
    /// The keys under which an entry repeats what it already holds.
    pub copied_keys: &'static [&'static str],
    /// How to read them. `None` for an agent whose sessions take code of their own.
    pub entries: Option<Entries>,
}

/// A log in which each entry says something once.
pub struct Entries {
    /// One of the first entries, or the document around them, has all the members of one of these lists.
    pub headers: &'static [&'static [Path]],
    /// Where that has the session's id.
    pub id: Path,
    /// Where it has the working folder.
    pub directory: Path,
    /// Where an entry says when it was written.
    pub time: Path,
    /// The member that gives an entry's kind.
    pub kind: &'static str,
    /// The kinds that the model sees: who speaks in each, and where its parts lie, singly or in lists.
    pub kinds: &'static [(&'static str, Speaker, &'static [Path])],
    /// The kinds that only repeat those.
    pub copies: &'static [&'static str],
    /// A part that is a call.
    pub call: CallShape,
    /// A part that is a result.
    pub result: ResultShape,
}

/// Who an entry comes from. Results count as the user's, as in the providers' APIs.
#[allow(missing_docs)]
pub enum Speaker {
    System,
    User,
    Model,
}

/// One way of writing a result.
pub struct ResultShape {
    /// Where it names its call.
    pub call_id: Path,
    /// Where its output may lie.
    pub outputs: &'static [Path],
    /// A member that is there, and is not `false`, if the tool failed.
    pub error: Path,
}
