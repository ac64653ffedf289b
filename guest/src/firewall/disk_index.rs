//! Which files on disk hold which credentials, and which credentials a text would give away.

use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use context_gateway_scanner::{self as scanner, Grade};
use foldhash::{HashMap, HashSet};
use memchr::memmem;

use super::Firewall;
use super::ledger::id_span;
use super::site::{Site, Treatment};
use super::vault::{Finder, Secret};
use crate::id::Id;
use crate::origin::Origin;
use crate::workplace::{file_name, is_dotenv};

const MAX_NAMES: usize = 4096;
/// A text is searched for at most this many secrets. The user is asked in any case.
const MAX_PUBLISHED: usize = 256;

/// A credential as a file holds it.
#[derive(Clone, Debug)]
pub(crate) struct SecretOnDisk {
    pub id: Id,
    /// Its lines, in order. Most have one.
    pub lines: Vec<Id>,
    pub file: Rc<str>,
}

#[derive(Default)]
pub(super) struct DiskIndex {
    /// As each file was last read from the disk. A result may be out of date.
    by_file: HashMap<Rc<str>, Vec<SecretOnDisk>>,
    /// The credentials that have been removed from a file since `take_departed` was last called.
    departed: Vec<SecretOnDisk>,
    /// The names of the files and variables that hold a credential. A command that mentions one may move a secret.
    names: HashSet<String>,
}

impl DiskIndex {
    pub fn add_name(&mut self, sign: &str) {
        if self.names.len() < MAX_NAMES && !self.names.contains(sign) {
            self.names.insert(sign.to_owned());
        }
    }
}

impl Secret {
    fn is_in(&self, text: &[u8]) -> bool {
        let Some(written) = self.value() else { return false };
        let meaning = || self.slots.first()?.read(str::from_utf8(written).ok()?);
        memmem::find(text, written).is_some() || meaning().is_some_and(|it| memmem::find(text, it.as_bytes()).is_some())
    }
}

/// Whether it is only a piece of a known value, such as the host in a line of `.pgpass`.
fn is_fragment(text: &[u8], found: &scanner::Finding) -> bool {
    let piece = &text[id_span(found)];
    found.whole.as_ref().is_some_and(|whole| {
        found.spans.len() == 1 && whole.len() > piece.len() && memmem::find(whole, piece).is_some()
    })
}

impl Firewall {
    /// Notes what a file holds now: `found`, and whatever it held before that still stands in its text.
    pub(super) fn note_contents(&mut self, file: Rc<str>, text: &[u8], found: &[scanner::Finding]) {
        let ledger = &self.knowledge.ledger;
        let holding = |found: &scanner::Finding| SecretOnDisk {
            id: ledger.vault.root(ledger.id(&text[id_span(found)], found.author)),
            lines: found.spans.iter().map(|span| ledger.id(&text[span.clone()], found.author)).collect(),
            file: Rc::clone(&file),
        };
        let whole_ones = found.iter().filter(|found| !is_fragment(text, found));
        let mut now: Vec<SecretOnDisk> =
            whole_ones.map(holding).filter(|it| self.credential(it.id).is_some()).collect();
        let mut ids = HashSet::default();
        now.retain(|it| ids.insert(it.id));
        for before in self.disk_index.by_file.remove(&file).unwrap_or_default() {
            match ledger.vault.get(before.id) {
                _ if ids.contains(&before.id) => {}
                Some(secret) if secret.is_in(text) => now.push(before),
                _ => self.disk_index.departed.push(before),
            }
        }
        if now.is_empty() {
            return;
        }
        self.disk_index.add_name(file_name(&file));
        let names = now.iter().filter_map(|it| ledger.vault.get(it.id)?.name.as_deref());
        // A plain word such as `password` stands in many commands that have nothing to do with the variable.
        names
            .filter(|name| !name.bytes().any(|byte| byte.is_ascii_lowercase()))
            .for_each(|name| self.disk_index.add_name(name));
        self.disk_index.by_file.insert(file, now);
    }

    /// Whether the file held a credential when it was last read.
    pub(crate) fn is_holder(&self, file: &str) -> bool {
        self.disk_index.by_file.contains_key(file)
    }

    pub(crate) fn secrets_on_disk(&self) -> impl Iterator<Item = &SecretOnDisk> {
        self.disk_index.by_file.values().flatten()
    }

    /// Whether `word` is the name of a file or a variable that holds a credential.
    pub(crate) fn is_name_of_secret(&self, word: &str) -> bool {
        self.disk_index.names.contains(word)
    }

    /// The credentials that have left the last file known to hold them, since this was last called.
    pub(crate) fn take_departed(&mut self) -> Vec<SecretOnDisk> {
        let mut departed = std::mem::take(&mut self.disk_index.departed);
        if !departed.is_empty() {
            let mut accounted_for: HashSet<Id> = self.secrets_on_disk().map(|it| it.id).collect();
            departed.retain(|it| accounted_for.insert(it.id));
        }
        departed
    }

    /// The credentials that `text` would publish as a part of `file`: those that are known, and outside tests and
    /// examples also any in a vendor's format or in a `.env` file. One that stands in `removed` is only being moved.
    pub(crate) fn published_by(&mut self, file: &str, text: &[u8], removed: &[u8]) -> Vec<Id> {
        let origin = Origin::of_file(file, &self.workplace);
        let given = origin.value_of_file(text);
        let is_illustration = origin.is_illustration;
        let context = scanner::Origin { path: file, is_illustration, given: &given, ..Default::default() };
        let mut ids = Vec::new();
        let findings = self.knowledge.scanner.inspect(text, &context);
        for found in findings.into_iter().filter(|found| !is_fragment(text, found)) {
            let value = &text[id_span(&found)];
            let known = self.known_credential(text, &found).or_else(|| self.known_credential_in_base64(text, &found));
            let (is_known, id) = (known.is_some(), known.unwrap_or_else(|| self.id_of(text, &found)));
            let is_unambiguous = found.is_certain || is_dotenv(file) || !given.is_empty();
            let is_evident = is_unambiguous && found.grade == Grade::Credential && !is_illustration;
            let is_new = || !ids.contains(&id) && !self.is_allowed(id) && memmem::find(removed, value).is_none();
            // A fixture's token is known once the model has read the fixture, and is no more real for that.
            let is_fixture = || is_illustration && self.is_only_in_illustrations(id);
            if (is_evident || (is_known && !is_fixture())) && is_new() {
                if self.vault().get(id).is_none() {
                    let site = Site::of_text(Some(&origin), Treatment::default());
                    self.knowledge.ledger.record(text, &found, site, Finder::Host);
                }
                ids.push(id);
            }
            if ids.len() == MAX_PUBLISHED {
                break;
            }
        }
        ids
    }

    fn id_of(&self, text: &[u8], found: &scanner::Finding) -> Id {
        let value = found.whole.as_deref().unwrap_or(&text[id_span(found)]);
        self.vault().root(self.knowledge.ledger.id(value, found.author))
    }

    fn known_credential(&self, text: &[u8], found: &scanner::Finding) -> Option<Id> {
        Some(self.id_of(text, found)).filter(|id| self.credential(*id).is_some() && self.is_real(*id))
    }

    /// Base64 with a secret among other text is one finding, which does not say what is inside.
    fn known_credential_in_base64(&self, text: &[u8], found: &scanner::Finding) -> Option<Id> {
        let encoded: Vec<u8> = found.spans.iter().flat_map(|span| &text[span.clone()]).copied().collect();
        let decoded = STANDARD_NO_PAD.decode(encoded.split(|&byte| byte == b'=').next()?).ok()?;
        let inside = self.knowledge.scanner.inspect(&decoded, &scanner::Origin::default());
        inside.iter().find_map(|found| self.known_credential(&decoded, found))
    }

    fn is_only_in_illustrations(&self, id: Id) -> bool {
        let Some(secret) = self.vault().get(id) else { return false };
        let is_illustration = |file: &Rc<str>| crate::origin::is_illustration(file, &self.workplace);
        secret.was_found_by(Finder::Conversation)
            && !secret.files.is_empty()
            && secret.files.iter().all(is_illustration)
    }

    /// The secret behind `id`, unless it is an example, is allowed, or was made up by the model.
    pub(crate) fn credential(&self, id: Id) -> Option<&Secret> {
        let secret = self.vault().get(id).filter(|_| !self.is_allowed(id))?;
        (secret.grade == Grade::Credential && !secret.was_found_by(Finder::Model)).then_some(secret)
    }
}
