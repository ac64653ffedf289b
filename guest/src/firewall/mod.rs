//! Hides secrets. The scanner says where they are; this module says what is scanned, in the light of which origin,
//! and what takes their place.

mod calls;
mod clean_records;
mod describe;
#[cfg(feature = "faults")]
mod faults;
mod holdings;
mod judge;
mod learn;
mod ledger;
mod place;
mod shown;
mod sources;
mod stale;
mod stream;
mod vault;
mod walk;

use std::hash::{BuildHasher, Hash};
use std::rc::Rc;

use context_gateway_json_edit::{Edit, Step, mend_surrogates};
pub use context_gateway_scanner::Grade;
use context_gateway_scanner::{Scanner, is_strong};
use foldhash::{HashMap, HashSet};

use self::calls::Calls;
use self::clean_records::CleanRecords;
pub(crate) use self::describe::inert;
pub use self::describe::{Description, Judgement, Sighting};
pub(crate) use self::holdings::{Held, Holdings};
pub use self::ledger::Finding;
use self::ledger::{Findings, Ledger};
use self::shown::Shown;
use self::sources::Sources;
pub use self::sources::{Entry, WantedFile};
use self::stale::{Passage, Prefixes};
pub use self::stream::TextStream;
pub use self::vault::MAX_PLACEHOLDERS;
pub(crate) use self::vault::{Finder, Secret, Vault};
use self::walk::{Position, Purpose, Walk};
use crate::api::Place;
use crate::config::FirewallConfig;
use crate::id::{Id, Key};
use crate::json::{self, InputError};
use crate::origin::Origin;
use crate::tool::{Part, ToolResult};
use crate::workplace::Workplace;

/// Passes are repeated until one finds nothing new, which is nearly always the second. The bound keeps time linear.
const MAX_PASSES: usize = 8;

/// Where checked text is bound, which decides the settings that apply to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Destination {
    SessionLog,
    Provider,
    Display,
    Audit,
}

/// The answer for a structured value.
#[derive(Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Redaction {
    pub edits: Vec<Edit>,
    pub findings: Vec<Finding>,
}

/// The answer for plain text.
#[derive(Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct RedactedText {
    pub text: Vec<u8>,
    pub findings: Vec<Finding>,
}

/// What is known of one text from outside it.
#[derive(Clone, Copy, Default)]
struct Site<'a> {
    /// What it is called, which can mark it as a credential.
    name: &'a str,
    origin: Option<&'a Origin>,
    /// It is what the origin printed, and not a fact about that.
    is_output: bool,
    by_model: bool,
    reaches_provider: bool,
}

impl<'a> Site<'a> {
    fn of(origin: &'a Origin) -> Self {
        Self::of_text(Some(origin))
    }

    fn of_text(origin: Option<&'a Origin>) -> Self {
        Self { origin, is_output: true, reaches_provider: true, ..Self::default() }
    }

    fn is_illustration(self) -> bool {
        self.origin.is_some_and(|origin| origin.is_illustration)
    }
}

/// What one session knows to be secret.
pub struct Firewall {
    /// Where the agent works.
    pub workplace: Workplace,
    scanner: Scanner,
    ledger: Ledger,
    calls: Calls,
    clean_records: CleanRecords,
    /// How many strings held JSON with escapes of its own.
    twice_escaped_texts: u64,
    /// How much of the ledger's news was of values that the scanner does not search for.
    unsought_news: usize,
    sources: Sources,
    shown: Shown,
    prefixes: Prefixes,
    /// The header of each table that has been read.
    headings: HashMap<Rc<str>, Rc<[u8]>>,
    /// Weak values that were put into a new file, where no name may give them away.
    placed: HashSet<Id>,
    /// The file that plain text comes from.
    named_source: Option<Rc<Origin>>,
    /// The new secrets of a live session that the user has yet to hear of.
    unannounced: Vec<Finding>,
    enabled: bool,
    session_hygiene: bool,
    shows_examples: bool,
    /// Text is read and left as it is.
    only_learns: bool,
    /// Changes of outcome that the scanner does not know of.
    own_revision: u64,
}

impl Firewall {
    /// `scanner` already holds the configured rules.
    pub fn new(key: Key, mut scanner: Scanner, config: &FirewallConfig) -> Self {
        scanner.remember("gateway-key", key.digits.as_bytes());
        let allowed = config.allow.iter().copied().collect();
        Self {
            workplace: Workplace::default(),
            scanner,
            ledger: Ledger {
                key,
                vault: Vault::new(),
                allowed,
                secrets_found: 0,
                homes: HashSet::default(),
                news: 0,
                keeps_context: true,
            },
            calls: Calls::new(),
            clean_records: CleanRecords::default(),
            twice_escaped_texts: 0,
            unsought_news: 0,
            sources: Sources::default(),
            shown: Shown::new(),
            prefixes: Prefixes::default(),
            headings: HashMap::default(),
            placed: HashSet::default(),
            named_source: None,
            unannounced: Vec::new(),
            enabled: config.enabled,
            session_hygiene: config.session_hygiene,
            shows_examples: false,
            only_learns: false,
            own_revision: 0,
        }
    }

    /// Stops hiding the value behind `id`.
    pub fn allow(&mut self, id: Id) {
        self.own_revision += u64::from(self.ledger.allowed.insert(id));
    }

    /// How many values are allowed.
    pub fn allowed_count(&self) -> usize {
        self.ledger.allowed.len()
    }

    /// How many distinct secrets have been found.
    pub fn secrets_found(&self) -> usize {
        self.ledger.secrets_found
    }

    /// Changes whenever text that was checked before could now come out differently.
    pub fn revision(&self) -> u64 {
        self.own_revision + self.scanner.known_revision()
    }

    /// Whether a secret could not be learned for want of room.
    pub fn is_full(&self) -> bool {
        self.scanner.is_full()
    }

    /// Names the file that plain text comes from, until it is called again.
    pub fn name_source(&mut self, path: Option<&str>) {
        self.named_source = path.map(|path| Rc::new(Origin::of_file(&self.workplace.absolute(path), &self.workplace)));
    }

    /// Hides the secrets in a result that is bound for the session log.
    pub fn redact_result(&mut self, result: &ToolResult) -> Result<Redaction, InputError> {
        let origin = self.calls.answer(&result.call_id);
        let at = |place, reaches_provider| Position::new(place, origin.as_deref(), reaches_provider);
        self.sources.may_be_stale = self.workplace.is_live;
        let (redaction, _) = self.walk(Destination::SessionLog, Purpose::LiveLog, |walk| {
            for (index, part) in (0..).zip(&result.content) {
                let path = vec!["content".into(), Step::Index(index)];
                match part {
                    Part::Text(text) => walk.text_part(path, text, at(Place::Free, true))?,
                    Part::Other(part) => walk.json(path, part, at(Place::Part, true))?,
                    Part::Image(_) => {}
                }
            }
            if let Some(details) = &result.details {
                walk.json(vec!["details".into()], details, at(Place::Free, false))?;
            }
            if let Some(structured) = &result.structured_content {
                let mut position = at(Place::Structured, false);
                position.site.is_output = true;
                walk.json(vec!["structuredContent".into()], structured, position)?;
            }
            Ok(())
        })?;
        Ok(redaction)
    }

    /// Hides the secrets in a finished message of a live session.
    pub fn redact_message(&mut self, message: &str) -> Result<Redaction, InputError> {
        Ok(self.walk_root(message, Place::Message, Destination::SessionLog, Purpose::LiveLog)?.0)
    }

    /// Hides the secrets in a session entry or a stored message.
    pub fn redact_record(&mut self, record: &str, destination: Destination) -> Result<Redaction, InputError> {
        let is_being_stored = self.workplace.is_live && destination == Destination::SessionLog;
        let purpose = if is_being_stored { Purpose::LiveLog } else { Purpose::Record };
        let check = |firewall: &mut Self| Ok(firewall.walk_root(record, Place::Record, destination, purpose)?.0);
        let may_come_again = !self.workplace.is_live && self.aim_at(destination);
        if may_come_again { self.unless_clean(record, destination, check) } else { check(self) }
    }

    /// Hides the secrets in a provider request.
    pub fn redact_request(&mut self, payload: &str) -> Result<Redaction, InputError> {
        let (mut redaction, passages) =
            self.walk_root(payload, Place::Payload, Destination::Provider, Purpose::Request)?;
        let verdicts = self.prefixes.judge(&passages);
        if !verdicts.is_empty() {
            let edits = stale::without_stale(&mend_surrogates(payload), redaction.edits, &verdicts);
            redaction.edits = edits.expect("the paths came from this text");
        }
        Ok(redaction)
    }

    /// Hides the secrets in plain text.
    pub fn redact_text(&mut self, text: Vec<u8>, destination: Destination) -> Result<RedactedText, InputError> {
        if !self.aim_at(destination) {
            return Ok(RedactedText { text, findings: Vec::new() });
        }
        let origin = self.named_source.clone();
        let redacted = self.redact_file(text, origin.as_deref())?;
        self.announce(&redacted.findings);
        Ok(redacted)
    }

    pub(crate) fn vault(&self) -> &Vault {
        &self.ledger.vault
    }

    /// Notes that a value goes into a call.
    pub(crate) fn count_use(&mut self, id: Id) {
        if let Some(secret) = self.ledger.vault.get_mut(id) {
            secret.uses += 1;
        }
    }

    /// Notes that a value goes into a file.
    pub(crate) fn note_placed(&mut self, id: Id, file: Rc<str>) {
        let Some(secret) = self.ledger.vault.get_mut(id).filter(|secret| !secret.homes.contains(&file)) else { return };
        secret.homes.push(Rc::clone(&file));
        self.ledger.homes.insert(file);
        if !secret.value().is_some_and(is_strong) {
            self.placed.insert(id);
        }
    }

    pub(crate) fn is_allowed(&self, id: Id) -> bool {
        self.ledger.is_allowed(id)
    }

    /// An id for text that is no secret, but may hold one.
    pub(crate) fn fingerprint(&self, text: &str) -> Id {
        self.ledger.key.id(text.as_bytes())
    }

    pub(crate) fn take_unannounced(&mut self) -> Vec<Finding> {
        std::mem::take(&mut self.unannounced)
    }

    fn redact_file(&mut self, text: Vec<u8>, origin: Option<&Origin>) -> Result<RedactedText, InputError> {
        json::check_size(text.len())?;
        let (hidden, findings) =
            self.settle(|firewall, findings| Ok(firewall.hide(&text, Site::of_text(origin), findings)))?;
        Ok(RedactedText { text: hidden.unwrap_or(text), findings })
    }

    /// Sets up for `destination`, and returns whether text bound there is redacted at all.
    fn aim_at(&mut self, destination: Destination) -> bool {
        let is_for_agent = matches!(destination, Destination::SessionLog | Destination::Provider);
        self.scanner.set_project_rules_active(destination == Destination::Provider);
        self.shows_examples = self.workplace.is_live && is_for_agent;
        self.ledger.keeps_context = self.workplace.is_live || (is_for_agent && !self.workplace.is_known());
        match destination {
            Destination::SessionLog => self.enabled && self.session_hygiene,
            Destination::Provider | Destination::Display => self.enabled,
            Destination::Audit => true,
        }
    }

    fn walk_root(
        &mut self,
        json: &str,
        place: Place,
        destination: Destination,
        purpose: Purpose,
    ) -> Result<(Redaction, Vec<Passage>), InputError> {
        self.walk(destination, purpose, |walk| walk.json(Vec::new(), json, Position::new(place, None, true)))
    }

    fn walk(
        &mut self,
        destination: Destination,
        purpose: Purpose,
        visit: impl Fn(&mut Walk) -> Result<(), InputError>,
    ) -> Result<(Redaction, Vec<Passage>), InputError> {
        if !self.aim_at(destination) {
            return Ok(Default::default());
        }
        let ((edits, passages), findings) = self.settle(|firewall, findings| {
            let mut walk = Walk::new(firewall, findings, purpose);
            visit(&mut walk)?;
            Ok((walk.edits, walk.passages.unwrap_or_default()))
        })?;
        if purpose != Purpose::Record {
            self.announce(&findings);
        }
        Ok((Redaction { edits, findings }, passages))
    }

    fn announce(&mut self, findings: &[Finding]) {
        if self.workplace.is_live && self.unannounced.len() < MAX_PLACEHOLDERS {
            self.unannounced.extend(findings.iter().filter(|finding| finding.is_new).cloned());
        }
    }

    /// Runs `pass`, and again if it learned a value, which may also stand bare before the place that gave it away.
    fn settle<T>(
        &mut self,
        mut pass: impl FnMut(&mut Self, &mut Findings) -> Result<T, InputError>,
    ) -> Result<(T, Vec<Finding>), InputError> {
        let mut findings = Findings::default();
        let mut passes = 0;
        loop {
            let before = self.revision();
            let outcome = pass(self, &mut findings)?;
            passes += 1;
            if self.revision() == before || passes == MAX_PASSES {
                return Ok((outcome, findings.finish()));
            }
            findings.restart();
        }
    }

    /// `text` with its secrets hidden. `None` if nothing changes.
    fn hide(&mut self, text: &[u8], site: Site, findings: &mut Findings) -> Option<Vec<u8>> {
        #[cfg(feature = "faults")]
        if !self.only_learns {
            faults::provoke(text);
        }
        findings.latest.clear();
        let sections = site.origin.filter(|_| site.is_output).map(|origin| origin.sections(text, &self.workplace));
        let Some(sections) = sections.filter(|sections| !sections.is_empty()) else {
            return self.hide_section(text, site, findings);
        };
        let mut hidden = Vec::with_capacity(text.len());
        for (span, origin) in sections {
            let section = self.hide_section(&text[span.clone()], Site { origin: Some(&origin), ..site }, findings);
            hidden.extend_from_slice(section.as_deref().unwrap_or(&text[span]));
        }
        (hidden != text).then_some(hidden)
    }

    fn hide_section(&mut self, text: &[u8], site: Site, findings: &mut Findings) -> Option<Vec<u8>> {
        let mut hidden = self.hide_once(text, site, findings)?;
        // A placeholder can set free what a secret was glued to. Unless that goes now, the next check changes the text.
        for _ in 1..MAX_PASSES {
            let Some(further) = self.hide_once(&hidden, site, findings) else { break };
            hidden = further;
        }
        Some(hidden)
    }

    fn hide_once(&mut self, text: &[u8], site: Site, findings: &mut Findings) -> Option<Vec<u8>> {
        let mut found = self.find(text, site, Finder::Conversation);
        found.retain(|finding| !(self.shows_examples && finding.grade == Grade::Example));
        if found.is_empty() || self.only_learns {
            return None;
        }
        let mut hidden = Vec::with_capacity(text.len());
        self.ledger.write_hidden(text, &found, site, findings, &mut hidden);
        (hidden != text).then_some(hidden)
    }
}

/// Tells texts apart. It is no defence against someone who chooses them.
fn digest(value: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}
