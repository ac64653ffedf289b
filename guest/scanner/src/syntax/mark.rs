//! What the readers produce: candidates for the judge, and marks for the driver.

use std::borrow::Cow;
use std::ops::Range;

use crate::knowledge::name::Name;
use crate::text::escape::Escaping;

/// How sure the syntax is that the value is a literal, and that it belongs to the name.
///
/// The surest comes first, so `form.max(Form::Adjacent)` means "no surer than `Adjacent`". The order is a feature of
/// the trained model.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(crate) enum Form {
    /// It cannot be code: `NAME=value`, a URL, an element's text.
    Data,
    /// A string literal, which may also be a label or a message.
    Quoted,
    /// Unquoted and alone after its name, in a config file or in a program.
    Bare,
    /// Next to the name in a sentence, a list or code: `the password is x`.
    Adjacent,
    /// Several words or lines from the name.
    Distant,
}

/// A value that may be a secret.
pub(crate) struct Candidate<'a> {
    pub name: Name,
    /// The name as it is written.
    pub label: &'a [u8],
    pub form: Form,
    pub value: &'a [u8],
    /// The text that leads up to the value, and a little of what follows it.
    pub before: &'a [u8],
    pub after: &'a [u8],
}

/// What the judge makes of a candidate.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Verdict {
    Harmless,
    /// Likely a secret. It is hidden where it stands, and nowhere else.
    Guess,
    /// A secret, to be hidden wherever it turns up.
    Firm,
}

pub(crate) type Judge = fn(&Candidate) -> Verdict;

/// How a secret was found. Where two sources agree on a span, the earlier one names its kind.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Source {
    Rule,
    /// A vendor's format, or a private key's.
    Format,
    /// It is a known value.
    Known,
    /// A shape that is no one vendor's, such as a password hash or `acme_live_…`.
    Shape,
    /// The name that it stands under, or the call that printed it.
    Context,
    /// The same, on evidence too weak for the value to become known.
    Guess,
}

#[derive(Clone)]
pub(crate) struct Secret {
    pub kind: Cow<'static, str>,
    pub rule: &'static str,
    pub name: Option<String>,
    pub source: Source,
    /// It is a further line of the secret before it.
    pub continues: bool,
}

impl Secret {
    pub fn new(kind: &'static str, rule: &'static str, source: Source) -> Self {
        Self { kind: Cow::Borrowed(kind), rule, name: None, source, continues: false }
    }

    pub fn named(self, name: &[u8]) -> Self {
        Self { name: (!name.is_empty()).then(|| String::from_utf8_lossy(name).into_owned()), ..self }
    }
}

/// One byte of a dump: where it stands as a number, and where as a character.
pub(crate) struct Cell {
    pub byte: u8,
    pub number: Range<usize>,
    pub character: Option<usize>,
}

/// What a stretch of the text is. Places within it count from its start.
pub(crate) enum MarkKind {
    Secret(Secret),
    Kept {
        name: String,
        reason: &'static str,
    },
    /// Escaped text, to be decoded and scanned.
    Escaped(Escaping),
    /// Base64 of text, in these lines.
    Base64(Vec<Range<usize>>),
    /// Text as hex digits.
    Hex,
    Dump(Vec<Cell>),
}

/// A stretch of the text that a reader has recognised.
pub(crate) struct Mark {
    pub span: Range<usize>,
    pub kind: MarkKind,
}

impl Mark {
    pub fn is_secret(&self) -> bool {
        matches!(self.kind, MarkKind::Secret(_))
    }
}
