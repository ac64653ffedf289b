//! What `report` and `scrub` share: which sessions they work on, and the placeholders that stand in them.

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::sync::LazyLock;

use anyhow::Result;
use context_gateway::session_log::AgentHome;
use context_gateway::types::Secret;
use memchr::memmem::Finder;

use crate::gateway::Gateway;
use crate::output;

/// The note that `scrub` adds to a session whose agent has no plugin to restore placeholders.
pub const REMINDER: &str = "\n\n[Note from context-gateway: the secrets in this conversation were later replaced by SECRET \
    placeholders. The files on disk still hold the real values. Read a file again before you write it, and never write \
    a placeholder over a value.]";

const OPENING: &str = "<SECRET:";
const MAX_PLACEHOLDER_BYTES: usize = 64;
const ID_DIGITS: usize = 12;

/// Says where no session was found.
pub fn nothing_found(paths: &[PathBuf]) -> String {
    let list = |paths: &[PathBuf]| paths.iter().map(|path| path.display().to_string()).collect::<Vec<_>>().join(", ");
    let first_place = |home: &AgentHome| home.session_places().into_iter().next().unwrap_or(home.folder.clone());
    let usual: Vec<_> = AgentHome::configured().iter().map(first_place).collect();
    match paths {
        [] => format!("no agent has sessions in {}; name a session or a folder", list(&usual)),
        named => format!("no session in {}", list(named)),
    }
}

/// Every placeholder in `text`.
pub fn placeholders(text: &[u8]) -> impl Iterator<Item = &str> {
    static SEARCH: LazyLock<Finder> = LazyLock::new(|| Finder::new(OPENING));
    SEARCH.find_iter(text).filter_map(|start| {
        let window = &text[start..text.len().min(start + MAX_PLACEHOLDER_BYTES)];
        let placeholder = str::from_utf8(&window[..=memchr::memchr(b'>', window)?]).ok()?;
        let id = id(placeholder);
        (id.len() == ID_DIGITS && id.bytes().all(|digit| digit.is_ascii_hexdigit())).then_some(placeholder)
    })
}

/// A placeholder's id. It alone identifies the value, since two sessions may give that different kinds.
pub fn id(placeholder: &str) -> &str {
    placeholder.rsplit(':').next().unwrap_or_default().trim_end_matches('>')
}

/// Whether the value carries an expiry that has passed, as a JSON Web Token can.
pub fn is_expired(secret: &Secret) -> bool {
    secret.expires.is_some_and(|seconds| seconds < jiff::Timestamp::now().as_second().unsigned_abs())
}

/// The ids of secrets that `scrub` hid after they had been sent. Without it, their placeholders would pass for
/// secrets that were kept from the provider.
pub struct ScrubbedIds {
    path: PathBuf,
    ids: BTreeSet<String>,
}

impl ScrubbedIds {
    pub fn read(gateway: &Gateway) -> Self {
        let path = gateway.user_file("scrubbed");
        Self { ids: fs::read_to_string(&path).unwrap_or_default().lines().map(str::to_owned).collect(), path }
    }

    pub fn contains(&self, id: &str) -> bool {
        self.ids.contains(id)
    }

    pub fn add<'a>(&mut self, ids: impl Iterator<Item = &'a str>) -> Result<()> {
        let before = self.ids.len();
        self.ids.extend(ids.map(str::to_owned));
        if self.ids.len() == before {
            return Ok(());
        }
        output::write_file(&self.path, |out: &mut dyn Write| {
            Ok(self.ids.iter().try_for_each(|id| writeln!(out, "{id}"))?)
        })
    }
}
