//! How a value is written where it stands, so that it can be moved and still mean the same.
//!
//! A place in a text is a [`Slot`]: the layers of escaping that a reader takes off, such as percent-encoding inside a
//! JSON string inside a shell's quotes. A value is moved by taking off the layers of the old slot and putting on those
//! of the new. Each step may give up, and does wherever common readers of a format disagree.

mod code;
mod embedded;
mod format;
mod layer;
mod line;
mod place;
mod shell;
mod substitution;

use context_gateway_shell::programs::interpreters::Language;

pub(crate) use self::format::Format;
pub(crate) use self::layer::Layer;
pub(crate) use self::shell::carrying_layers;
pub(crate) use self::substitution::Substitution;

/// How much of a line is read on either side of a value, so that a huge line with many of them stays linear.
const REACH_BYTES: usize = 4096;

/// The layers of escaping around a value, the innermost first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Slot {
    layers: Vec<Layer>,
    /// The value fills a pair of quotes, and this layer may write it with others in their place.
    requoting: Option<Layer>,
}

/// A value as it must be written in a slot.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Spelt {
    pub text: String,
    /// It takes the place of the quote on either side too.
    pub replaces_quotes: bool,
}

impl Slot {
    /// The slot between two stretches of a text.
    pub fn between(format: Format, before: &str, after: &str) -> Self {
        match format {
            Format::Shell => shell::slot(before, after),
            _ => line::slot(format, before, after),
        }
    }

    /// The slot between two stretches of a program's code.
    pub fn in_code(language: Language, before: &str, after: &str) -> Self {
        match language {
            Language::Shell => shell::slot(before, after),
            _ => code::place(language, before, after).slot(),
        }
    }

    /// The slot of a value that was never seen in a place that is understood.
    pub fn unknown() -> Self {
        Self::of([Layer::unknown("", "")])
    }

    /// The slot within an argument of a tool about which nothing is known.
    pub fn in_argument(before: &str, after: &str) -> Self {
        let (before, after) = line_around(before, after);
        let is_whole = before.is_empty() && after.is_empty();
        Self::of(embedded::layer(before, after).or((!is_whole).then(|| Layer::unknown(before, after))))
    }

    fn of(layers: impl IntoIterator<Item = Layer>) -> Self {
        Self { layers: layers.into_iter().collect(), requoting: None }
    }

    /// The same slot, in a text that is itself written under `outer`.
    pub fn within(self, outer: &[Layer]) -> Self {
        if outer.is_empty() { self } else { Self::of(self.layers.into_iter().chain(outer.iter().copied())) }
    }

    /// Whether bytes that stand here mean the same in `other`.
    pub fn reads_like(&self, other: &Self) -> bool {
        self.layers == other.layers
    }

    /// What a reader makes of `written`, if that can be known.
    pub fn read(&self, written: &str) -> Option<String> {
        self.layers.iter().rev().try_fold(written.to_owned(), |text, layer| layer.decode(&text))
    }

    /// What to write so that a reader gets `value`, if that can be known.
    pub fn spell(&self, value: &str) -> Option<Spelt> {
        let in_place = self.layers.iter().try_fold(value.to_owned(), |text, layer| layer.encode(&text));
        let requoted = || Some(Spelt { text: self.requoting?.encode(value)?, replaces_quotes: true });
        in_place.map(|text| Spelt { text, replaces_quotes: false }).or_else(requoted)
    }
}

/// The end of the line that `before` ends in, and the start of the one that `after` begins in.
pub(crate) fn line_around<'a>(before: &'a str, after: &'a str) -> (&'a str, &'a str) {
    let before = &before[before.ceil_char_boundary(before.len().saturating_sub(REACH_BYTES))..];
    let after = &after[..after.floor_char_boundary(REACH_BYTES)];
    (before.rsplit('\n').next().unwrap_or_default(), after.split(['\r', '\n']).next().unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn slot(path: &str, template: &str) -> Slot {
        let (before, after) = template.split_once("{}").unwrap();
        Slot::between(Format::of_file(path), before, after)
    }

    #[test]
    fn a_value_is_written_as_its_place_needs_or_not_at_all() {
        for (path, template, value, expected) in [
            ("a.sh", "curl -u app:{} host", "a1-b_2+/==", Some("a1-b_2+/==")),
            ("a.sh", "login {}", "a;b'", Some(r"'a;b'\'''")),
            ("a.sh", "login {}", "~a", Some("'~a'")),
            ("a.sh", "PW=\"{}\" run", "a$b\"", Some(r#"a\$b\""#)),
            ("a.sh", "echo \"'{}'\"", "a'b", None),
            ("a.sh", "sh -c 'login {}'", "a;b", Some(r"'\''a;b'\''")),
            ("a.sh", "echo \"$(login \"{}\")\"", "a b", Some("a b")),
            ("a.sh", "echo `login {}`", "a b", None),
            ("a.sh", "sed 's/old/{}/' file", "a/b", Some(r"a\/b")),
            ("a.sh", "psql <<EOF\nPW='{}'\nEOF", "a'b", None),
            ("a.sh", "curl -d 'user=a&password={}' host", "a&b", Some("a%26b")),
            ("a.sh", "curl -d '{\"password\": \"{}\"}' host", "a\"'", Some(r#"a\"'\''"#)),
            ("a.sh", "psql postgres://app:{}@db/x", "a@b", Some("a%40b")),
            (".env", "PW={}\n", "a#b", Some("'a#b'")),
            (".env", "PW=\"{}\"", "a$b", Some("'a$b'")),
            (".env", "PW={}", "a'$b", None),
            (".env", "OPTS=-Dpw={}", "a b", None),
            (".env", "URL=postgres://app:{}@db", "a/b", Some("a%2Fb")),
            ("a.json", r#"{"db": "Server=a;Password={};"}"#, "a;b", Some(r#"\"a;b\""#)),
            ("a.json", r#"{"db": "host=a password={}"}"#, "a b", Some("'a b'")),
            ("a.yml", "pw: {}", "12345678", Some("\"12345678\"")),
            ("a.yml", "pw: '{}'", "a'b", Some("a''b")),
            ("a.yml", "run: |\n  login: {}", "a b", None),
            ("compose.yaml", "  - PW={}", "a$b", Some("a$$b")),
            ("a.toml", "pw = '{}'", "a'b", Some("\"a'b\"")),
            ("a.py", "pw = f\"{}\"", "a{b", None),
            ("a.rb", "pw = \"{}\"", "#{a}", None),
            ("web.config", "<add value=\"{}\"/>", "a&\"", Some("a&amp;&quot;")),
            ("notes.md", "Don't share {}.", "a$b.", Some("a$b.")),
        ] {
            let spelt = slot(path, template).spell(value).map(|spelt| spelt.text);
            assert_eq!(spelt.as_deref(), expected, "{value} in {template}");
        }
    }

    #[test]
    fn a_value_is_read_as_its_place_means_it_or_not_at_all() {
        for (path, template, written, expected) in [
            (".env", "3\tURL=postgres://app:{}@db", "a%40b", Some("a@b")),
            (".env", "PW={}", "a%40b", Some("a%40b")),
            (".env", "PW=\"{}\"", r"a\$b", None),
            ("a.sh", "PW='{}'", r"a'\''b", Some("a'b")),
            ("a.json", r#""url": "https://h/?key={}""#, r"a\/b%2B", Some("a/b+")),
            ("a.ipynb", "password = '{}'", r#"a"\'b"#, Some("a\"'b")),
            ("a.xml", "<pw>{}</pw>", "a&lt;&#x41;", Some("a<A")),
            ("a.xml", "<add value=\"Server=a;Password=&quot;{}&quot;\"/>", "a&quot;&quot;b", Some("a\"b")),
        ] {
            assert_eq!(slot(path, template).read(written).as_deref(), expected, "{written} in {template}");
        }
    }
}
