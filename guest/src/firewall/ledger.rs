//! Records each occurrence of a secret in the vault, and turns the scanner's spans into placeholders.

use std::ops::Range;
use std::rc::Rc;

use context_gateway_scanner::{self as scanner, Author};
use foldhash::{HashMap, HashSet};

use super::folders::Folders;
use super::site::Site;
use super::vault::{Finder, Reason, Secret, Vault};
use crate::id::{Id, Key};
use crate::origin::hosts_beside;
use crate::spelling::{Format, Slot};

/// The scanner's rule for a value that it was told, or had found before.
pub(super) const KNOWN_VALUE: &str = "known-value";
/// How much on either side of a value is read to see how it is written, and with what.
const CONTEXT_BYTES: usize = 4096;
/// How many files and ways of writing are noted for one secret.
const MAX_PLACES: usize = 32;

/// One distinct secret in a value that was checked.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Finding {
    pub kind: String,
    pub placeholder: String,
    pub occurrences: u32,
    pub is_new: bool,
    pub reaches_provider: bool,
}

/// The distinct secrets of one value, in order of first occurrence.
#[derive(Default)]
pub(super) struct Findings {
    list: Vec<Finding>,
    positions: HashMap<Id, usize>,
    /// The secrets hidden in the current string. The flag is set if one was found only as a known value, with no name
    /// or format.
    pub latest: Vec<(Id, bool)>,
}

impl Findings {
    /// Prepares for a second pass over the same value, which must still know which secrets were new.
    pub fn restart(&mut self) {
        self.list.iter_mut().for_each(|finding| finding.occurrences = 0);
    }

    pub fn finish(mut self) -> Vec<Finding> {
        self.list.retain(|finding| finding.occurrences > 0);
        self.list
    }
}

pub(super) struct Ledger {
    pub key: Key,
    pub vault: Vault,
    pub allowed: HashSet<Id>,
    pub secrets_found: usize,
    /// The files that hold a secret, or have held one.
    pub files: HashSet<Rc<str>>,
    pub folders: Folders,
    /// Whether to record how each value is escaped and which hosts stand near it. Only a live session restores values.
    keeps_context: bool,
}

/// The span whose hash identifies a finding. For a key of several lines it is the last of the longest, since many keys
/// have the same first line.
pub(super) fn id_span(found: &scanner::Finding) -> Range<usize> {
    found.spans.iter().max_by_key(|span| span.len()).cloned().unwrap_or_default()
}

impl Ledger {
    pub fn new(key: Key, allowed: HashSet<Id>, keeps_context: bool) -> Self {
        let (files, folders) = Default::default();
        Self { key, vault: Vault::new(), allowed, secrets_found: 0, files, folders, keeps_context }
    }

    pub fn id(&self, value: &[u8], author: Author) -> Id {
        if author == Author::Project { self.key.project_id(value) } else { self.key.id(value) }
    }

    pub fn is_allowed(&self, id: Id) -> bool {
        !self.allowed.is_empty() && (self.allowed.contains(&id) || self.allowed.contains(&self.vault.root(id)))
    }

    /// Notes a finding, and returns the id that names it.
    pub fn record(&mut self, text: &[u8], found: &scanner::Finding, site: Site, finder: Finder) -> Id {
        let main_span = id_span(found);
        let main_id = self.id(&text[main_span.clone()], found.author);
        let whole_id = found.whole.as_ref().map(|whole| self.vault.root(self.key.id(whole)));
        for span in &found.spans {
            let value = &text[span.clone()];
            let id = if *span == main_span { main_id } else { self.id(value, found.author) };
            let secret = self.vault.store(id, || found.kind.clone(), found.grade, value);
            let is_first = secret.reason.is_none();
            if is_first {
                let is_cut = found.whole.as_ref().is_some_and(|whole| memchr::memmem::find(whole, value).is_some());
                let whole = whole_id.or(Some(main_id)).filter(|whole| *whole != id);
                let is_certain = found.is_certain;
                secret.reason =
                    Some(Reason { finder, rule: found.rule, is_certain, whole, is_cut: is_cut && whole.is_some() });
            }
            // People know a secret by its variable, whatever a command's output called it first.
            let is_variable = |name: &String| !name.bytes().any(|byte| byte.is_ascii_lowercase());
            let has_better_name = |known: &String| !is_variable(known) && found.name.as_ref().is_some_and(is_variable);
            if secret.name.as_ref().is_none_or(has_better_name) {
                // A key such as `content` or `text` names nothing.
                let is_telling =
                    |name: &&str| name.contains('_') || scanner::credential_kind(name.as_bytes()).is_some();
                let own_name = Some(site.name).filter(|name| value == text && !site.is_output && is_telling(name));
                secret.name = found.name.clone().or(own_name.map(str::to_owned));
            }
            if let Some(origin) = site.origin {
                // A file says more than the command that happened to print it first.
                if secret.source.is_none() || (origin.file.is_some() && secret.files.is_empty()) {
                    secret.source = Some(origin.label.clone());
                }
                secret.hosts.extend(origin.hosts.iter().filter(|_| is_first).cloned());
            }
            let is_first_file = secret.files.is_empty();
            let new_file =
                site.origin.and_then(|origin| origin.file.as_ref()).filter(|file| !secret.files.contains(file));
            let new_file = new_file.filter(|_| secret.files.len() < MAX_PLACES);
            secret.files.extend(new_file.cloned());
            self.files.extend(new_file.cloned());
            let is_on_disk = finder == Finder::Host && site.origin.is_some_and(|origin| origin.file.is_some());
            if self.keeps_context && (secret.slots.is_empty() || new_file.is_some() || is_on_disk) {
                note_surroundings(secret, text, span, site, is_first_file);
            }
        }
        main_id
    }

    /// Appends `text` to `out`, with a placeholder for each span of `found`. They must have been recorded.
    pub fn write_hidden(
        &mut self,
        text: &[u8],
        found: &[scanner::Finding],
        site: Site,
        findings: &mut Findings,
        out: &mut Vec<u8>,
    ) {
        let mut copied = 0;
        for secret in found {
            let main_span = id_span(secret);
            let main_id = self.id(&text[main_span.clone()], secret.author);
            if self.is_allowed(main_id) || self.folders.cover(text, &main_span) {
                continue;
            }
            for span in &secret.spans {
                let id = if *span == main_span { main_id } else { self.id(&text[span.clone()], secret.author) };
                if !self.allowed.contains(&id) {
                    out.extend_from_slice(&text[copied..span.start]);
                    id.write_placeholder(self.vault.get(id).map_or(&secret.kind, |known| &known.kind), out);
                    copied = span.end;
                }
            }
            self.count(main_id, secret, site, findings);
        }
        out.extend_from_slice(&text[copied..]);
    }

    /// A secret's pieces and encoded forms count as that secret.
    fn count(&mut self, id: Id, found: &scanner::Finding, site: Site, findings: &mut Findings) {
        let root = self.vault.root(id);
        let Some(secret) = self.vault.get_mut(root) else { return };
        let is_first = !std::mem::replace(&mut secret.is_counted, true);
        self.secrets_found += usize::from(is_first);
        findings.latest.push((root, found.rule == KNOWN_VALUE && found.name.is_none()));
        let position = *findings.positions.entry(root).or_insert(findings.list.len());
        if position == findings.list.len() {
            findings.list.push(Finding {
                kind: secret.kind.to_string(),
                placeholder: root.placeholder(&secret.kind),
                occurrences: 0,
                is_new: is_first && !secret.is_recalled,
                reaches_provider: false,
            });
        }
        findings.list[position].occurrences += 1;
        findings.list[position].reaches_provider |= site.reaches_provider;
    }
}

fn note_surroundings(secret: &mut Secret, text: &[u8], span: &Range<usize>, site: Site, is_first_file: bool) {
    // UTF-16 that was read as UTF-8 has a NUL after each character.
    let plain = |bytes: &[u8]| String::from_utf8_lossy(bytes).replace('\0', "");
    let before = plain(&text[span.start.saturating_sub(CONTEXT_BYTES)..span.start]);
    let after = plain(&text[span.end..text.len().min(span.end + CONTEXT_BYTES)]);
    let format = site.origin.filter(|_| site.is_output).map_or(Format::Other, |origin| origin.format());
    let slot = Slot::between(format, &before, &after);
    // A file's syntax is known, and that of other text only guessed.
    if format != Format::Other && is_first_file {
        secret.slots.clear();
    }
    if secret.slots.len() < MAX_PLACES && !secret.slots.contains(&slot) {
        secret.slots.push(slot);
    }
    if !site.by_model {
        for host in hosts_beside(&before, &after, secret.name.as_deref().unwrap_or_default()) {
            if secret.hosts.len() < MAX_PLACES && !secret.hosts.contains(&host) {
                secret.hosts.push(host);
            }
        }
    }
}
