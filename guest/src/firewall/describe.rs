//! What is known of a secret, in a form that people may see.
#![allow(missing_docs)] // The types mirror `wit/secrets.wit`, which documents them.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use context_gateway_scanner::{self as scanner, Grade};

use super::Firewall;
use super::ledger::id_span;
use super::text::origin_of;
use super::triage;
use super::vault::Finder;
use crate::id::Id;
use crate::json::{self, InputError, Node};
use crate::words::spliced;

const ACRONYMS: [&str; 9] = ["api", "aws", "id", "jwt", "npm", "pgp", "rsa", "ssh", "url"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Description {
    pub placeholder: String,
    pub title: String,
    pub name: Option<String>,
    pub source: Option<String>,
    pub rule: &'static str,
    pub grade: Grade,
    pub is_certain: bool,
    pub rotate: Option<&'static str>,
    pub expires: Option<u64>,
    pub uses: u32,
}

#[derive(Debug)]
pub struct Sighting {
    pub line: usize,
    pub name: Option<String>,
    pub verdict: Judgement,
}

#[derive(Debug)]
pub enum Judgement {
    Hidden(Description),
    Kept(&'static str),
}

impl Description {
    fn of(id: Id, kind: &str, value: &[u8], grade: Grade) -> Self {
        let vendor = scanner::vendor(kind, value);
        Self {
            placeholder: id.placeholder(kind),
            title: vendor.as_ref().map_or_else(|| title_of(kind), |vendor| vendor.title.to_owned()),
            name: None,
            source: None,
            rule: "history",
            grade,
            is_certain: false,
            rotate: vendor.and_then(|vendor| vendor.revoke),
            expires: expiry_of_web_token(value),
            uses: 0,
        }
    }

    /// What a user knows it by.
    pub fn label(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.title)
    }
}

impl Firewall {
    /// What is known of the secret behind `id`, or of the one that it is a form of.
    pub fn describe(&self, id: Id) -> Option<Description> {
        let (own, root) = (self.vault().get(id)?, self.vault().get(self.vault().root(id))?);
        let plain = Description::of(id, &root.kind, root.value().unwrap_or_default(), root.grade);
        Some(Description {
            placeholder: id.placeholder(&own.kind),
            name: root
                .name
                .as_ref()
                .or(own.name.as_ref())
                .filter(|name| !name.is_empty())
                .map(|name| self.printable(name)),
            source: root.source.as_ref().or(own.source.as_ref()).map(|source| self.printable(source)),
            rule: root.reason.as_ref().map_or(plain.rule, |reason| reason.rule),
            is_certain: root.reason.as_ref().is_some_and(|reason| reason.is_certain),
            uses: root.uses,
            ..plain
        })
    }

    /// The secrets in plain text, and if `explains` the candidates that were kept. Nothing is learned.
    pub fn find_secrets(&self, text: &[u8], source: Option<&str>, explains: bool) -> Result<Vec<Sighting>, InputError> {
        json::check_size(text.len())?;
        let (triages, path) = (!self.workplace.is_live, source.unwrap_or_default());
        let source = source.map(origin_of);
        let source = source.as_ref();
        let given = source.map(|source| source.value_of_file(text)).unwrap_or_default();
        let is_illustration = source.is_some_and(|source| source.is_illustration);
        let start_of_fixture = if is_illustration { Some(0) } else { triage::start_of_fixture(path, text) };
        let origin = scanner::Origin {
            uses_project_rules: triages,
            path: source.and_then(|source| source.file.as_deref()).unwrap_or_default(),
            is_illustration: is_illustration || triages && triage::is_documentation(path),
            given: &given,
            ..Default::default()
        };
        let printable = |name: Option<String>| name.map(|name| self.printable(&name));
        let hidden = self.knowledge.scanner.inspect(text, &origin).into_iter().filter_map(|found| {
            let value = found.whole.as_deref().unwrap_or(&text[id_span(&found)]);
            let id = Some(self.knowledge.ledger.id(value, found.author))
                .filter(|id| !self.knowledge.ledger.is_allowed(*id))?;
            let mut description = Description {
                name: printable(found.name.clone()),
                source: source.map(|source| self.printable(&source.label)),
                rule: found.rule,
                is_certain: found.is_certain,
                ..Description::of(id, &found.kind, value, found.grade)
            };
            let start = found.spans.first()?.start;
            if triages && triage::is_allowed_by_comment(text, start) {
                return explains.then_some((start, description.name, Judgement::Kept("allow-comment")));
            }
            let is_users =
                self.vault().get(self.vault().root(id)).is_some_and(|secret| secret.was_found_by(Finder::Host));
            let is_in_fixture = start_of_fixture.is_some_and(|fixture| fixture <= start);
            if triages && is_in_fixture && !is_users && triage::is_made_for_tests(&found, &description.title) {
                description.grade = Grade::Example;
            }
            Some((start, description.name.clone(), Judgement::Hidden(description)))
        });
        let kept = if explains { self.knowledge.scanner.explain(text, &origin) } else { Vec::new() };
        let kept = kept.into_iter().map(|kept| (kept.span.start, printable(kept.name), Judgement::Kept(kept.reason)));
        let mut judged: Vec<_> = hidden.chain(kept).collect();
        judged.sort_by_cached_key(|(start, ..)| *start);

        let (mut line, mut counted) = (1, 0);
        let sightings = judged.into_iter().map(|(start, name, verdict)| {
            line += memchr::memchr_iter(b'\n', &text[counted..start]).count();
            counted = start;
            Sighting { line, name, verdict }
        });
        Ok(sightings.collect())
    }

    /// Makes untrusted text safe to show on one line: secrets become placeholders, and control characters are escaped.
    pub(crate) fn printable(&self, text: &str) -> String {
        let found = self.knowledge.scanner.inspect(text.as_bytes(), &scanner::Origin::default());
        let placeholders = found.iter().flat_map(|found| {
            found.spans.iter().map(|span| {
                (
                    span.clone(),
                    self.knowledge.ledger.id(text[span.clone()].as_bytes(), found.author).placeholder(&found.kind),
                )
            })
        });
        escape_controls(&spliced(text, placeholders))
    }
}

/// `text` with each control character, and each that reorders text, written as an escape.
pub(crate) fn escape_controls(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        let reorders_text =
            matches!(character, '\u{200E}'..='\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}');
        if character.is_control() || reorders_text {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

fn title_of(kind: &str) -> String {
    let word = |word: &str| if ACRONYMS.contains(&word) { word.to_ascii_uppercase() } else { word.to_owned() };
    let mut title = kind.split('-').map(word).collect::<Vec<_>>().join(" ");
    title.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
    title
}

fn expiry_of_web_token(value: &[u8]) -> Option<u64> {
    let claims = URL_SAFE_NO_PAD.decode(value.strip_prefix(b"eyJ")?.split(|&byte| byte == b'.').nth(1)?).ok()?;
    let expiry = |claims: Node| claims.get("exp").as_number().map(|seconds| seconds as u64);
    json::read(str::from_utf8(&claims).ok()?, expiry).ok()?
}
