//! The secrets that only a text's origin gives away.

use std::borrow::Cow;
use std::ops::Range;
use std::rc::Rc;

use context_gateway_scanner::{Given, credential_kind, is_likely_secret, is_stand_in, is_strong, placeholder};

use super::{Origin, entries, generated};
use crate::words::{last_name, span_in};
use crate::workplace::{file_name, stem_and_extension};

/// A longer text is no bare secret, whatever its file is called.
const MAX_BARE_BYTES: usize = 256 << 10;
/// Shorter lines are counts, answers and punctuation.
const MIN_VALUE_BYTES: usize = 4;
const COMMIT_DIGITS: usize = 40;
const CONSTANTS: [&str; 5] = ["true", "false", "null", "undefined", "None"];
const STORE_FIELDS: [&str; 3] = ["key", "access", "refresh"];

/// Marks output whose lines are secrets with no name beside them, such as that of `cat master.key` or `gh auth token`.
#[derive(Clone, Debug)]
pub(super) struct BareValues {
    name: String,
    rule: &'static str,
    /// Nothing but the secret is printed, so it need not look like one.
    is_alone: bool,
    /// The command line or the file's path. A word that occurs in it is an echo or part of an error, and no secret.
    call: Rc<str>,
    /// The path that a search puts before each line.
    gutter: String,
}

impl BareValues {
    pub fn of_file(name: &str, path: &str) -> Self {
        Self { name: name.to_owned(), rule: "secret-file", is_alone: true, call: path.into(), gutter: String::new() }
    }

    pub fn of_printer(name: &str) -> Self {
        Self { name: name.to_owned(), rule: "secret-command", is_alone: true, call: "".into(), gutter: String::new() }
    }

    pub fn of_selection(name: &str) -> Self {
        Self { rule: "selected-by-name", ..Self::of_printer(name) }
    }

    pub fn among_others(self) -> Self {
        Self { is_alone: false, ..self }
    }

    pub fn behind(self, path: &str) -> Self {
        Self { gutter: format!("{path}:"), ..self }
    }

    /// The same, as a part of a command line.
    pub fn beside(self, line: &str) -> Self {
        Self { call: format!("{} {line}", self.call).into(), ..self }
    }

    fn values(&self, text: &str) -> Vec<Range<usize>> {
        let lines: Vec<Range<usize>> =
            contents(text, &self.gutter).filter(|line| self.may_be_value(&text[line.clone()])).collect();
        let is_only_line = self.is_alone && lines.len() == 1 && !text.contains(placeholder::OPENING);
        let is_value = |line: &Range<usize>| match &text[line.clone()] {
            spaced if spaced.contains(char::is_whitespace) => is_only_line && self.rule != "selected-by-name",
            token => is_only_line || self.is_token(token),
        };
        let echoed = text.lines().filter_map(|line| self.among_own_words(line));
        let whole = lines.iter().filter(|line| is_value(line)).cloned();
        whole.chain(echoed.map(|word| span_in(text.as_bytes(), word))).collect()
    }

    /// Whether a word among other output is a secret, and not code or the commit that the same line asked git for.
    fn is_token(&self, word: &str) -> bool {
        let is_in_secret_file = self.is_alone && self.rule == "secret-file";
        let is_commit = word.len() == COMMIT_DIGITS
            && word.bytes().all(|byte| byte.is_ascii_hexdigit())
            && !self.is_alone
            && self.call.contains("git ");
        is_strong(word.as_bytes()) && (is_in_secret_file || (is_likely_secret(word.as_bytes()) && !is_commit))
    }

    /// The one token among the words of `line` that variables fill in, as after `echo "$user has $TOKEN"`.
    fn among_own_words<'a>(&self, line: &'a str) -> Option<&'a str> {
        let others: Vec<&str> = line.split_whitespace().filter(|word| !self.call.contains(word)).collect();
        let is_echoed =
            others.len() <= self.call.matches('$').count().max(1) && others.len() < line.split_whitespace().count();
        let mut tokens = others.into_iter().filter(|word| is_echoed && self.may_be_value(word) && self.is_token(word));
        tokens.next().filter(|_| self.rule != "secret-file" && tokens.next().is_none())
    }

    fn may_be_value(&self, line: &str) -> bool {
        let is_spaced = line.contains(char::is_whitespace);
        let is_message = is_spaced
            && (line.starts_with(|first: char| !first.is_lowercase() && !first.is_ascii_digit())
                || line.contains([':', '=', '/', '\t']));
        let name = line.split(['=', ':']).next().unwrap_or_default();
        let is_variable =
            name.len() > MIN_VALUE_BYTES && name.chars().all(|next| next.is_ascii_uppercase() || next == '_');
        let is_assignment = name.len() < line.trim_end_matches('=').len()
            && (credential_kind(name.as_bytes()).is_some() || line[name.len()..].starts_with("://") || is_variable);
        let is_frame =
            (line.starts_with('<') && line.ends_with('>')) || line.starts_with("-----") || line.ends_with(':');
        let is_no_value =
            is_stand_in(line.as_bytes()) || CONSTANTS.contains(&line) || line.contains(placeholder::OPENING);
        let repeats_call = self.call.contains(line) || line.contains(self.name.as_str());
        line.len() >= MIN_VALUE_BYTES && !(is_message || is_assignment || is_frame || is_no_value || repeats_call)
    }

    fn kind(&self) -> &'static str {
        let (stem, extension) = stem_and_extension(&self.name);
        [stem, &extension].iter().find_map(|word| credential_kind(word.as_bytes())).unwrap_or("secret")
    }
}

impl Origin {
    /// The stretches of `text` that are secret because of where it came from.
    pub fn values(&self, text: &[u8]) -> Vec<Given> {
        let Some(text) =
            (self.needs_whole_text() && text.len() <= MAX_BARE_BYTES).then(|| str::from_utf8(text).ok()).flatten()
        else {
            return Vec::new();
        };
        let given =
            |span, kind, name: &str, rule| Given { span, kind: Cow::Borrowed(kind), name: name.to_owned(), rule };
        let mut found: Vec<Given> = match &self.bare {
            None if !self.is_store => Vec::new(),
            Some(bare) => {
                bare.values(text).into_iter().map(|span| given(span, bare.kind(), &bare.name, bare.rule)).collect()
            }
            None => store_fields(text).map(|(name, span)| given(span, "token", name, "credential-store")).collect(),
        };
        if self.lists_secrets {
            found.extend(entries::values(text).map(|(name, span)| given(span, "secret", name, "secret-command")));
        }
        for (name, span) in self.columns.iter().flat_map(|columns| columns.values(text)) {
            found.push(given(span, credential_kind(name.as_bytes()).unwrap_or("secret"), name, "selected-by-name"));
        }
        let made = self.generator.iter().flat_map(|line| generated::values(text, line));
        found.extend(made.map(|span| given(span, "secret", "", "generated")));
        found
    }

    /// The secret in the bytes of a secret file, where no error or notice can be mixed in.
    pub fn value_of_file(&self, text: &[u8]) -> Vec<Given> {
        let only_line = str::from_utf8(text).ok().filter(|text| text.trim().lines().count() == 1);
        match (&self.bare, only_line, self.values(text)) {
            (Some(bare), Some(line), found)
                if found.is_empty() && line.trim().contains(' ') && !line.contains(['=', ':', '#']) =>
            {
                let start = line.len() - line.trim_start().len();
                let name = file_name(&bare.name).to_owned();
                vec![Given { span: start..line.trim_end().len(), kind: bare.kind().into(), name, rule: bare.rule }]
            }
            (.., found) => found,
        }
    }
}

/// Each line without its path, its number or sign, its blanks and a pair of quotes.
fn contents<'a>(text: &'a str, path: &'a str) -> impl Iterator<Item = Range<usize>> + 'a {
    let gutters: &[&str] = if path.is_empty() { &["\t", ": ", "→", "| "] } else { &[":"] };
    (1_usize..).zip(text.split_inclusive('\n')).scan(0, move |start, (number, line)| {
        let end = *start + line.trim_end().len();
        *start += line.len();
        let line = line.strip_prefix(['+', '-']).filter(|_| text.starts_with("diff ")).unwrap_or(line);
        let line = line.trim().trim_start_matches('\u{feff}');
        let line = line.strip_prefix(path).unwrap_or(line);
        let after_number = line.trim_start_matches(|digit: char| digit.is_ascii_digit());
        let after_gutter = gutters.iter().find_map(|gutter| after_number.strip_prefix(gutter));
        // Without a path, `grep -n` is told from a value only by the number being right.
        let after_gutter = after_gutter.or_else(|| line.strip_prefix(&format!("{number}:")));
        let content = after_gutter.filter(|_| after_number.len() < line.len()).unwrap_or(line).trim_start();
        let quotes = usize::from(content.len() > 1 && content.starts_with('"') && content.ends_with('"'));
        Some(end - content.len() + quotes..end - quotes)
    })
}

/// The values of `"key": "…"` and the like. A command or a variable's name may stand there in place of a key.
fn store_fields(text: &str) -> impl Iterator<Item = (&str, Range<usize>)> {
    text.match_indices("\":").filter_map(|(at, _)| {
        let name = last_name(&text[..at]);
        let rest = text[at + 2..].trim_start().strip_prefix('"').filter(|_| STORE_FIELDS.contains(&name))?;
        let value = rest.split('"').next()?;
        let start = text.len() - rest.len();
        let is_secret = !value.starts_with(['!', '$', '<']) && is_strong(value.as_bytes());
        is_secret.then_some((name, start..start + value.len()))
    })
}
