//! The public entry point for complete texts.

use std::borrow::Cow;

use super::clean::{CleanStretches, CleanTexts, Digest};
use super::found::into_findings;
use super::known::{Known, Priority};
use super::resolve::{Config, Depth, Pass, walk};
use super::rules::RuleError;
use crate::finding::{Author, Finding, Given, Grade, Kept, Origin};
use crate::knowledge::files::Dialect;
use crate::knowledge::name::Name;
use crate::syntax::{Mark, MarkKind, Secret, Source};
use crate::text::escape::Escaping;
use crate::text::{Text, sort_by_place};

/// Finds secrets, and remembers them so that it finds them again where nothing gives them away.
#[derive(Default)]
pub struct Scanner {
    known: Known,
    config: Config,
    clean: CleanTexts,
    clean_stretches: CleanStretches,
}

impl Scanner {
    /// A scanner that knows no value and has no rules but its own. It allocates nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Finds the secrets in `text`, in order. No spans overlap or touch a placeholder, and none cuts a character.
    ///
    /// A strong value that is no guess is known from the place where it is found, for the rest of `text` and in later calls.
    pub fn scan(&mut self, text: &[u8], origin: &Origin) -> Vec<Finding> {
        let name = credential_name(origin);
        // Any other name cannot change the result, so one cache entry serves the text under all of them.
        let origin = &Origin { name: if name.is_some() { origin.name } else { b"" }, ..*origin };
        let digest = origin.given.is_empty().then(|| Digest::of(text, origin));
        if digest.is_some_and(|digest| self.clean.is_still_clean(digest, text, &self.known)) {
            return Vec::new();
        }
        let mut pass = self.pass(origin);
        let findings = findings(&mut pass, text, origin, name);
        let is_encoded = pass.has_decoded;
        if let Some(digest) = digest.filter(|_| findings.is_empty()) {
            self.clean.add(digest, &self.known, is_encoded);
        }
        findings
    }

    /// Finds what [`scan`](Self::scan) would, but remembers nothing.
    pub fn inspect(&self, text: &[u8], origin: &Origin) -> Vec<Finding> {
        findings(&mut self.scratch_pass(&mut Known::default(), origin), text, origin, credential_name(origin))
    }

    /// The candidates under a credential's name that [`scan`](Self::scan) would leave as they are, in order.
    pub fn explain(&self, text: &[u8], origin: &Origin) -> Vec<Kept> {
        let mut scratch = Known::default();
        let mut pass = Pass { kept: Some(Vec::new()), ..self.scratch_pass(&mut scratch, origin) };
        let hidden: Vec<_> = findings(&mut pass, text, origin, credential_name(origin))
            .into_iter()
            .flat_map(|finding| finding.spans)
            .collect();
        let mut kept = pass.kept.unwrap_or_default();
        kept.retain(|kept| {
            hidden
                .get(hidden.partition_point(|span| span.end <= kept.span.start))
                .is_none_or(|span| span.start >= kept.span.end)
        });
        sort_by_place(&mut kept, |kept| (&kept.span, 0));
        kept.dedup_by(|next, kept| next.span.start < kept.span.end);
        kept
    }

    /// Learns the secrets in an environment variable, and returns where they lie in `value`.
    pub fn learn_variable(&mut self, name: &[u8], value: &[u8]) -> Vec<Finding> {
        let origin = Origin { name, ..Origin::default() };
        // Whatever its case, it is judged as `NAME=value` is.
        let name = credential_name(&origin).map(|name| Name { is_all_caps: true, ..name });
        let findings = findings(&mut self.pass(&origin), value, &origin, name);
        for finding in
            findings.iter().filter(|finding| finding.author != Author::Project && finding.grade == Grade::Credential)
        {
            for span in finding.spans.iter().filter(|_| finding.whole.is_none()) {
                self.known.learn(&finding.kind, finding.author, &value[span.clone()], Priority::Given);
            }
        }
        findings
    }

    /// Makes `value` known if it is strong and there is room. Returns whether it is new. It is no example from now on.
    ///
    /// A value is strong if it has 8 characters or more and is not a word, a path or a name made of words.
    pub fn remember(&mut self, kind: &str, value: &[u8]) -> bool {
        self.config.examples.remove(value);
        self.known.learn(&Cow::Owned(kind.to_owned()), Author::BuiltIn, value, Priority::Given)
    }

    /// From now on exactly this value is graded an example and never learned, unless it is known already.
    pub fn remember_example(&mut self, value: &[u8]) {
        if !self.known.contains(value) {
            self.config.examples.insert(value.into());
        }
    }

    /// Whether some strong value was not learned for want of room.
    pub fn is_full(&self) -> bool {
        self.known.is_full
    }

    /// A number that grows whenever a value becomes known. Text that was clean before may not be clean after.
    pub fn known_revision(&self) -> u64 {
        self.known.len() as u64
    }

    /// Adds a rule that is matched against each line. If `pattern` has a capture group, the first is the secret.
    ///
    /// Matches of an [`Author::Project`] rule never displace other findings and never become known values.
    pub fn add_rule(&mut self, kind: &str, pattern: &str, author: Author) -> Result<(), RuleError> {
        self.clean = CleanTexts::default();
        let Config { user_rules, project_rules, .. } = &mut self.config;
        if author == Author::Project { project_rules } else { user_rules }.add(kind, pattern)
    }

    pub(super) fn pass(&mut self, origin: &Origin) -> Pass<'_> {
        Pass { clean: Some(&mut self.clean_stretches), ..Pass::new(&self.config, &mut self.known, origin) }
    }

    fn scratch_pass<'a>(&'a self, scratch: &'a mut Known, origin: &Origin) -> Pass<'a> {
        Pass { also_known: Some(&self.known), ..Pass::new(&self.config, scratch, origin) }
    }
}

/// What the key under which a text is stored says of it, if it is a credential's name.
pub(super) fn credential_name(origin: &Origin) -> Option<Name> {
    if origin.name.is_empty() { None } else { Name::classify(origin.name, b"") }
}

/// Runs one scan. With a `name`, from [`credential_name`], the text as a whole is a candidate too.
pub(super) fn findings(pass: &mut Pass, text: &[u8], origin: &Origin, name: Option<Name>) -> Vec<Finding> {
    let walk = walk(pass.judge, Dialect::of(origin.path), Depth::default(), pass.kept.is_some());
    into_findings(pass.find(text, walk, Depth::default(), |walk, plain| {
        if !origin.heading.is_empty() {
            walk.continue_table(&Escaping::Terminal.decode(origin.heading));
        }
        if let Some(name) = name {
            walk.offer_whole(plain, name, origin.name);
        }
        given_marks(text, plain.len() != text.len(), origin.given)
    }))
}

/// The marks for `given`, one for each line, in the text without its colour codes.
fn given_marks(text: &[u8], is_coloured: bool, given: &[Given]) -> Vec<Mark> {
    let mut reached = (0, 0);
    let mut in_plain = |at: usize| {
        let (raw, plain) = if at >= reached.0 { reached } else { (0, 0) };
        reached = (at, plain + if is_coloured { Escaping::Terminal.decode(&text[raw..at]).len() } else { at - raw });
        reached.1
    };
    let mut marks = Vec::new();
    for given in given.iter().filter(|given| text.get(given.span.clone()).is_some()) {
        let mut start = given.span.start;
        for line in text[given.span.clone()].split(|byte| b"\r\n\0".has(*byte)) {
            let secret = Secret {
                kind: given.kind.clone(),
                continues: start > given.span.start,
                ..Secret::new("", given.rule, Source::Context)
            };
            marks.push(Mark {
                span: in_plain(start)..in_plain(start + line.len()),
                kind: MarkKind::Secret(secret.named(given.name.as_bytes())),
            });
            start += line.len() + 1;
        }
    }
    marks
}
