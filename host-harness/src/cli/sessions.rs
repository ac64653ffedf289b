//! What `report` and `scrub` share: which sessions they work on, and the placeholders that stand in them.

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::sync::LazyLock;

use anyhow::{Result, bail};
use context_gateway::session_log::{AgentHome, Search, SessionFile};
use context_gateway::types::Secret;
use memchr::memmem::Finder;
use rayon::prelude::*;

use crate::gateway::Gateway;
use crate::output;

const OPENING: &str = "<SECRET:";
const MAX_PLACEHOLDER_BYTES: usize = 64;
const ID_DIGITS: usize = 12;

/// The sessions at `paths`, or every agent's if there are none.
pub fn search(gateway: &Gateway, paths: &[PathBuf]) -> Result<Search> {
    let max_line_bytes = gateway.plugin.description().limits.document_bytes;
    let search =
        if paths.is_empty() { Search::everywhere(max_line_bytes)? } else { Search::below(paths, max_line_bytes) };
    if search.sessions.is_empty() && search.unreadable.is_empty() {
        bail!("{}", nothing_found(paths));
    }
    Ok(search)
}

fn nothing_found(paths: &[PathBuf]) -> String {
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

/// Every placeholder in these sessions, for `recall`: the value behind one may stand bare in any other. Finding them
/// needs no scan. A file that cannot be read is reported when it is scanned.
pub fn placeholders_in(files: &[SessionFile]) -> String {
    let in_file = |file: &SessionFile| {
        let mut found = BTreeSet::new();
        for line in file.lines().into_iter().flatten().map_while(Result::ok) {
            found.extend(placeholders(&line.bytes).map(str::to_owned));
        }
        found
    };
    files.par_iter().flat_map_iter(in_file).collect::<BTreeSet<_>>().into_iter().collect()
}

/// The id alone identifies a value, which two sessions may have met under different kinds.
pub fn id(placeholder: &str) -> &str {
    placeholder.rsplit(':').next().unwrap_or_default().trim_end_matches('>')
}

/// Whether the value itself says that it no longer works.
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
