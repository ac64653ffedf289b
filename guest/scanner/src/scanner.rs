//! The scanner and what it reports.

use std::borrow::Cow;
use std::ops::Range;

use crate::decode::Escaping;
use crate::detect::{Detector, Hit, Source};
use crate::inline;
use crate::known::{Known, Priority};
use crate::resolve::{Found, into_findings};
use crate::rules::{RuleError, Rules};

/// Whose rule made a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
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
    pub origin: Origin,
}

/// Finds secrets, and remembers them so that it finds them again where nothing gives them away.
#[derive(Default)]
pub struct Scanner {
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
    pub fn scan(&mut self, text: &[u8]) -> Vec<Finding> {
        self.scan_field(b"", text)
    }

    /// Like [`scan`](Self::scan), for a decoded string that is stored under the key `name`. The value as a whole is a
    /// finding where the name makes it a credential.
    pub fn scan_field(&mut self, name: &[u8], value: &[u8]) -> Vec<Finding> {
        into_findings(self.find(value, 0, |plain| inline::field(name, plain)))
    }

    /// Learns the secrets in an environment variable, and returns where they lie in `value`.
    pub fn learn_variable(&mut self, name: &[u8], value: &[u8]) -> Vec<Finding> {
        let findings = into_findings(self.find(value, 0, |plain| inline::variable(name, plain)));
        for finding in findings.iter().filter(|finding| finding.origin != Origin::Project) {
            for span in &finding.spans {
                self.known.learn(&finding.kind, finding.origin, &value[span.clone()], Priority::Given);
            }
        }
        findings
    }

    /// Makes `value` known if it is strong and there is room. Returns whether it is new.
    ///
    /// A value is strong if it has 8 characters or more and is not a word, a path or a name made of words.
    pub fn remember(&mut self, kind: &str, value: &[u8]) -> bool {
        self.known.learn(&Cow::Owned(kind.to_owned()), Origin::BuiltIn, value, Priority::Given)
    }

    /// A number that grows whenever a value becomes known. Text that was clean before may not be clean after.
    pub fn known_revision(&self) -> u64 {
        self.known.len() as u64
    }

    /// Adds a rule that is matched against each line. If `pattern` has a capture group, the first is the secret.
    ///
    /// Matches of an [`Origin::Project`] rule never displace other findings and never become known values.
    pub fn add_rule(&mut self, kind: &str, pattern: &str, origin: Origin) -> Result<(), RuleError> {
        self.rules.add(kind, pattern, origin)
    }

    /// Turns [`Origin::Project`] rules on or off. They start off.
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
        let mut found = self.resolve(&plain, hits, depth);
        if !found.is_empty() && plain.len() != text.len() {
            Escaping::Terminal.restore(text, found.iter_mut().map(|found| &mut found.span));
        }
        found
    }
}
