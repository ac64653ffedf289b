//! Scans one text in the light of its origin, and settles each finding's grade with what the session knows.

use std::rc::Rc;

use context_gateway_scanner::{self as scanner, Given, Grade, Scanner, credential_kind};
use memchr::memmem;

use super::knowledge::Knowledge;
use super::ledger::id_span;
use super::site::Site;
use super::vault::{Finder, Secret};
use crate::origin::Origin;
use crate::spelling::Format;

/// A shorter restored value is hidden in a result only where it is a whole word.
const MIN_EMBEDDED_BYTES: usize = 6;
/// A table's header comes first, but for the lines that a tool wraps a file in.
const HEADER_LINES: usize = 5;
const MAX_HEADER_BYTES: usize = 16 << 10;
const MAX_HEADERS: usize = 1024;
/// How much around a value is scanned again to see what it is outside a fixture.
const RESCAN_BYTES: usize = 512;

impl Knowledge {
    /// The secrets in `text`, each recorded in the ledger. A new one is attributed to `finder`, unless the model wrote
    /// it.
    pub(super) fn find(&mut self, text: &[u8], site: Site, finder: Finder) -> Vec<scanner::Finding> {
        self.learn_recalled(text);
        let given = match site.origin {
            Some(origin) => self.given(text, origin, site, finder),
            None if site.may_be_prompt() => self.prose.passwords(text),
            None => Vec::new(),
        };
        let heading = site.origin.filter(|_| site.is_output).and_then(|origin| self.heading(text, origin));
        let origin = scanner::Origin {
            name: site.name.as_bytes(),
            path: site
                .origin
                .filter(|origin| origin.is_verbatim && site.is_output)
                .and_then(|origin| origin.file.as_deref())
                .unwrap_or_default(),
            heading: heading.as_deref().unwrap_or_default(),
            is_illustration: site.is_illustration(),
            is_by_model: site.by_model,
            uses_project_rules: site.treatment.uses_project_rules,
            given: &given,
        };
        let mut found = self.scanner.scan(text, &origin);
        for finding in &mut found {
            self.settle_grade(text, finding, site, finder);
        }
        found
    }

    fn settle_grade(&mut self, text: &[u8], found: &mut scanner::Finding, site: Site, mut finder: Finder) {
        let value = &text[id_span(found)];
        let known = self.ledger.vault.get(self.ledger.id(value, found.author));
        let (grade, is_first) = (known.map(|secret| secret.grade), known.is_none_or(|secret| secret.reason.is_none()));
        let is_fixture =
            known.is_some_and(|secret| secret.grade == Grade::Example && !secret.was_found_by(Finder::Model));
        let was_shown_as_example = is_fixture && known.is_some_and(|secret| secret.was_found_by(Finder::Conversation));

        let is_first_by_model = is_first && site.by_model && found.whole.is_none();
        let is_repeated = is_first_by_model && self.shown.holds(value);
        if is_first_by_model && !is_repeated {
            finder = Finder::Model;
        }
        let is_in_real_file = site.origin.is_some_and(|origin| origin.file.is_some() && !origin.is_illustration);
        if found.grade == Grade::Example {
            let may_be_real = is_repeated || (is_fixture && is_in_real_file);
            if grade == Some(Grade::Credential) || (may_be_real && is_credential_elsewhere(text, found, site)) {
                found.grade = Grade::Credential;
                self.scanner.remember(&found.kind, value);
            } else if grade.is_none() {
                // So that it stays readable where a test's output or a search quotes it.
                self.scanner.remember_example(value);
            }
        }
        let id = self.ledger.record(text, found, site, finder);
        let is_new_credential = found.grade == Grade::Credential && (is_first || is_fixture) && found.whole.is_none();
        let was_sent = is_new_credential
            && self.shown.has_sent()
            && scanner::is_strong(value)
            && (was_shown_as_example || self.shown.was_sent(value));
        if was_sent && self.is_firm(value) {
            self.exposed.push(id);
        }
        if let Some(secret) = self.ledger.vault.get_mut(id).filter(|secret| secret.grade != found.grade) {
            secret.grade = found.grade;
            self.changes += 1;
        }
    }

    /// The spans that are secret because of the call, whatever they look like: the output of `op read`, or an echo of a
    /// weak value that was restored into the call.
    fn given(&self, text: &[u8], origin: &Origin, site: Site, finder: Finder) -> Vec<Given> {
        let mut given = match finder {
            Finder::Host => origin.value_of_file(text),
            _ if site.is_output => origin.values(text),
            _ => Vec::new(),
        };
        let vault = &self.ledger.vault;
        let is_here = |secret: &&Secret| origin.files.iter().any(|file| secret.files.contains(file));
        let placed = self.placed.iter().filter_map(|id| vault.get(*id)).filter(is_here);
        let restored = origin.placeholders.iter().filter_map(|id| vault.get(*id)).chain(placed);
        for (secret, value) in restored.filter_map(|secret| Some((secret, secret.value()?))) {
            let meaning = str::from_utf8(value).ok().and_then(|written| secret.slots.first()?.read(written));
            let forms = [Some(value), meaning.as_deref().map(str::as_bytes).filter(|meaning| *meaning != value)];
            for form in forms.into_iter().flatten().filter(|form| !form.is_empty() && !scanner::is_strong(form)) {
                let spans = memmem::find_iter(text, form).map(|at| at..at + form.len()).filter(|span| {
                    let edges = [span.start.checked_sub(1).map(|at| text[at]), text.get(span.end).copied()];
                    span.len() >= MIN_EMBEDDED_BYTES || !edges.iter().flatten().any(u8::is_ascii_alphanumeric)
                });
                let name = secret.name.clone().unwrap_or_default();
                given.extend(spans.map(|span| Given {
                    span,
                    kind: secret.kind.clone(),
                    name: name.clone(),
                    rule: "restored",
                }));
            }
        }
        if site.is_output && !origin.is_verbatim && origin.files.iter().any(|file| self.ledger.files.contains(file)) {
            given.extend(self.weak_values_cut_from(text, &origin.files));
        }
        given.sort_by_cached_key(|given| given.span.start);
        given.dedup_by(|next, earlier| next.span.start < earlier.span.end);
        given
    }

    /// The lines of `text` that equal a secret of one of these files, as after `cut -d= -f2 .env`. The scanner does not
    /// search for weak values, so it would miss them.
    fn weak_values_cut_from(&self, text: &[u8], files: &[Rc<str>]) -> Vec<Given> {
        let mut start = 0;
        let lines = text.split_inclusive(|&byte| byte == b'\n').map(|line| {
            start += line.len();
            start - line.len()..start - line.len() + line.trim_ascii_end().len()
        });
        let weak = lines.filter_map(|span| {
            let secret = self.ledger.vault.get(self.ledger.key.id(&text[span.clone()]))?;
            let is_theirs = secret.grade == Grade::Credential && secret.files.iter().any(|file| files.contains(file));
            let name = secret.name.clone().unwrap_or_default();
            is_theirs.then(|| Given { span, kind: secret.kind.clone(), name, rule: "cut-from-file" })
        });
        weak.collect()
    }

    /// The header of the table that `text` is a later page of. A first page's header is noted.
    fn heading(&mut self, text: &[u8], origin: &Origin) -> Option<Rc<[u8]>> {
        let file = origin.file.as_ref().filter(|_| origin.format() == Format::Table)?;
        let names_secret = |line: &&[u8]| {
            let mut cells = line.split(|byte| b",;\t|\"".contains(byte));
            line.len() <= MAX_HEADER_BYTES && cells.any(|cell| credential_kind(cell.trim_ascii()).is_some())
        };
        match (
            text.split_inclusive(|&byte| byte == b'\n').take(HEADER_LINES).find(names_secret),
            self.headings.get(file),
        ) {
            (Some(header), None) if self.headings.len() < MAX_HEADERS => {
                self.headings.insert(Rc::clone(file), header.into());
                None
            }
            (Some(header), Some(known)) if header.trim_ascii().ends_with(known.trim_ascii()) => None,
            (_, known) => known.cloned(),
        }
    }

    /// Recovers values after a restart: learns each token of `text` whose hash is the id of a placeholder in the
    /// history.
    pub(super) fn learn_recalled(&mut self, text: &[u8]) {
        // Each new placeholder raises `changes`, which seeds the digest, so every text is then searched again.
        if self.ledger.vault.unresolved() == 0 || !self.searched.insert(scanner::digest(text, self.changes)) {
            return;
        }
        for span in scanner::bare_tokens(text) {
            let token = &text[span];
            let id = self.ledger.key.id(token);
            if let Some(kind) = self.ledger.vault.unresolved_kind(id) {
                self.scanner.remember(&kind, token);
                self.ledger.vault.store(id, || kind, Grade::Credential, token);
            }
        }
    }
}

/// Whether an example would be a credential outside a fixture. A product's public default would not.
fn is_credential_elsewhere(text: &[u8], found: &scanner::Finding, site: Site) -> bool {
    let span = id_span(found);
    let start = span.start.saturating_sub(RESCAN_BYTES);
    let around = &text[start..text.len().min(span.end + RESCAN_BYTES)];
    // Without its file's syntax, the value may not be found at all.
    let path = site.origin.and_then(|origin| origin.file.as_deref()).unwrap_or_default();
    let again =
        Scanner::new().scan(around, &scanner::Origin { name: site.name.as_bytes(), path, ..Default::default() });
    !again.iter().any(|again| again.grade == Grade::Example && id_span(again).start + start == span.start)
}
