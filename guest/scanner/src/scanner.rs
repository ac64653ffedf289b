//! The scanner and what it reports.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;
use std::rc::Rc;

use crate::decode::Escaping;
use crate::detect::{Detector, Evidence, Hit, Source};
use crate::inline;
use crate::judge::name::{Name, Strength};
use crate::known::{Known, Priority};
use crate::resolve::{Found, into_findings};
use crate::rules::{RuleError, Rules};

/// Whose rule made a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Author {
    /// The scanner's own knowledge.
    BuiltIn,
    /// A rule from the user's config.
    User,
    /// A rule from a repository, which is not trusted.
    Project,
}

/// One secret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// What sort of secret it is, such as `github-token` or `password`: at most 40 bytes of `a-z`, `0-9` and `-`.
    pub kind: Cow<'static, str>,
    /// The bytes to hide: one span, or one for each line of a secret that has several. No span holds a line break.
    pub spans: Vec<Range<usize>>,
    /// Whose rule found it.
    pub author: Author,
    /// The id of the row or mechanism that decided.
    pub rule: &'static str,
    /// The name that it stood under.
    pub name: Option<String>,
    /// Whether it is only an example.
    pub grade: Grade,
    /// It has a vendor's format, or is a private key.
    pub is_certain: bool,
    /// The known value of which the spans are only a piece or another form.
    pub whole: Option<Rc<[u8]>>,
}

/// Whether a finding opens anything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grade {
    /// It may be in use.
    Credential,
    /// A public default, or a value made up to illustrate.
    Example,
}

/// What is known of a text from outside it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Origin<'a> {
    /// The key under which the text as a whole is stored.
    pub name: &'a [u8],
    /// The file that it is, or is a part of.
    pub path: &'a str,
    /// The first lines of the same table, when the text is a later page.
    pub heading: &'a [u8],
    /// A made-up value is an example here.
    pub is_illustration: bool,
    /// Stretches that the caller knows to be secret.
    pub given: &'a [Given],
}

/// A stretch that the caller knows to be secret.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Given {
    /// Where it is.
    pub span: Range<usize>,
    /// As in a [`Finding`].
    pub kind: Cow<'static, str>,
    /// As in a [`Finding`].
    pub name: String,
    /// As in a [`Finding`].
    pub rule: &'static str,
}

/// A candidate that was left as it is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Kept {
    /// Where it is.
    pub span: Range<usize>,
    /// The name that it stood under.
    pub name: Option<String>,
    /// Why it is no secret.
    pub reason: &'static str,
}

/// Who issued a token.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Vendor {
    /// What the token is called.
    pub title: &'static str,
    /// Where to revoke it.
    pub revoke: Option<&'static str>,
    /// The hosts of the vendor's API, exact or `*.suffix`.
    pub hosts: &'static [&'static str],
}

/// The vendor of a finding of this kind. None is on record yet.
pub fn vendor(_kind: &str, _value: &[u8]) -> Option<Vendor> {
    None
}

/// The kind of credential that stands under `name`.
pub fn credential_kind(name: &[u8]) -> Option<&'static str> {
    Name::classify(name, b"").filter(|name| name.strength <= Strength::Weak).map(|name| name.kind)
}

/// Whether `value` stands where a secret could, without being one.
pub fn is_stand_in(value: &[u8]) -> bool {
    crate::judge::is_stand_in(value) || [&b""[..], b"null", b"none"].iter().any(|word| value.eq_ignore_ascii_case(word))
}

/// Finds secrets, and remembers them so that it finds them again where nothing gives them away.
#[derive(Clone, Default)]
pub struct Scanner {
    pub(crate) examples: BTreeSet<Vec<u8>>,
    given: Vec<Given>,
    pub(crate) known: Known,
    pub(crate) rules: Rules,
}

impl Scanner {
    /// A scanner that knows no value and has no rules but its own. It allocates nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Finds the secrets in `text`, in order. No spans overlap or touch a placeholder, and none cuts a character.
    ///
    /// A strong value is known from the place where it is found, for the rest of `text` and in later calls.
    pub fn scan(&mut self, text: &[u8], origin: &Origin) -> Vec<Finding> {
        self.given = origin.given.to_vec();
        let mut findings = into_findings(self.find(text, 0, |plain| inline::field(origin.name, plain)));
        for finding in &mut findings {
            if let Some(given) = origin.given.iter().find(|given| given.span == finding.spans[0]) {
                (finding.name, finding.rule) = (Some(given.name.clone()), given.rule);
            }
            if self.examples.contains(&text[finding.spans[0].clone()]) {
                finding.grade = Grade::Example;
            }
        }
        findings
    }

    /// Like [`scan`](Self::scan), but nothing is remembered.
    pub fn inspect(&self, text: &[u8], origin: &Origin) -> Vec<Finding> {
        self.clone().scan(text, origin)
    }

    /// The candidates that were kept. None is recorded yet.
    pub fn explain(&self, _text: &[u8], _origin: &Origin) -> Vec<Kept> {
        Vec::new()
    }

    /// From now on `value` is an example, unless it is known already.
    pub fn remember_example(&mut self, value: &[u8]) {
        if !self.known.contains(value) {
            self.examples.insert(value.to_vec());
        }
    }

    /// Whether there is no room for more values.
    pub fn is_full(&self) -> bool {
        self.known.len() >= crate::MAX_KNOWN_VALUES / 8 * Priority::Contextual as usize
    }

    /// Learns the secrets in an environment variable, and returns where they lie in `value`.
    pub fn learn_variable(&mut self, name: &[u8], value: &[u8]) -> Vec<Finding> {
        let findings = into_findings(self.find(value, 0, |plain| inline::variable(name, plain)));
        for finding in findings.iter().filter(|finding| finding.author != Author::Project) {
            for span in &finding.spans {
                self.known.learn(&finding.kind, finding.author, &value[span.clone()], Priority::Given);
            }
        }
        findings
    }

    /// Makes `value` known if it is strong and there is room. Returns whether it is new.
    ///
    /// A value is strong if it has 8 characters or more and is not a word, a path or a name made of words.
    pub fn remember(&mut self, kind: &str, value: &[u8]) -> bool {
        self.known.learn(&Cow::Owned(kind.to_owned()), Author::BuiltIn, value, Priority::Given)
    }

    /// A number that grows whenever a value becomes known. Text that was clean before may not be clean after.
    pub fn known_revision(&self) -> u64 {
        self.known.len() as u64
    }

    /// Adds a rule that is matched against each line. If `pattern` has a capture group, the first is the secret.
    ///
    /// Matches of an [`Author::Project`] rule never displace other findings and never become known values.
    pub fn add_rule(&mut self, kind: &str, pattern: &str, author: Author) -> Result<(), RuleError> {
        self.rules.add(kind, pattern, author)
    }

    /// Turns [`Author::Project`] rules on or off. They start off.
    pub fn set_project_rules_active(&mut self, active: bool) {
        self.rules.project_active = active;
    }

    /// Scans a complete text that lies under `depth` encodings. `whole` may name a secret that only the caller can see.
    pub(crate) fn find(
        &mut self,
        text: &[u8],
        depth: usize,
        whole: impl FnOnce(&[u8]) -> Option<(Range<usize>, &'static str)>,
    ) -> Vec<Found> {
        let plain = Escaping::Terminal.decode(text);
        let mut detector = Detector::default();
        detector.feed(&plain, 0);
        detector.finish(&plain);
        let mut hits = detector.take_hits(plain.len());
        hits.extend(whole(&plain).map(|(span, kind)| Hit::secret(span, kind, Source::Context)));
        let given = std::mem::take(&mut self.given).into_iter().filter(|given| given.span.end <= plain.len());
        hits.extend(
            given.map(|given| Hit { span: given.span, evidence: Evidence::Secret(given.kind, Source::Context) }),
        );
        let mut found = self.resolve(&plain, hits, depth);
        if !found.is_empty() && plain.len() != text.len() {
            Escaping::Terminal.restore(text, found.iter_mut().map(|found| &mut found.span));
        }
        found
    }
}
