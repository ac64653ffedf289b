//! What the scanner is told, and what it reports.

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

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
    /// The known value in full, if the spans hold only a piece of it or an encoded form.
    pub whole: Option<Rc<[u8]>>,
}

/// Whether a finding could be a working credential.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grade {
    /// It may be in use.
    Credential,
    /// A public default, or a value made up to illustrate.
    Example,
}

/// What the caller knows about a text.
#[derive(Clone, Copy, Debug, Default)]
pub struct Origin<'a> {
    /// The JSON key or variable that holds the whole text, such as `api_key`.
    pub name: &'a [u8],
    /// The path of the file that the text comes from.
    pub path: &'a str,
    /// The first lines of the same table, when the text is a later page.
    pub heading: &'a [u8],
    /// The text is a test, a fixture or a sample, where a value that a person could have made up is an example.
    pub is_illustration: bool,
    /// The model wrote it, so a new value with no vendor's format is an example, however random.
    pub is_by_model: bool,
    /// [`Author::Project`] rules apply to it.
    pub uses_project_rules: bool,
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

/// A value under a credential's name that was judged harmless, and so left visible.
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
