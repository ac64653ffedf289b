//! One way of escaping, in both directions.

use context_gateway_shell::unquote;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

const RESERVED_IN_URLS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');
const ENTITIES: [(char, &str); 5] = [('&', "amp"), ('<', "lt"), ('>', "gt"), ('"', "quot"), ('\'', "apos")];
/// Plain scalars that YAML 1.1 or 1.2 does not read as text.
const YAML_CONSTANTS: [&str; 9] = ["true", "false", "null", "yes", "no", "on", "off", "y", "n"];

/// One way of escaping. An `…Alone` layer holds a whole unquoted value, so it may add quotes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Layer {
    /// Syntax that is not understood, between these characters.
    Unknown([Option<char>; 2]),
    /// No escapes, and these characters cannot be written.
    Without(&'static str),
    /// This character is written twice.
    Doubled(char),
    /// A string in these quotes, with JSON's escapes.
    Backslash(char),
    /// A string that brings its own double quotes.
    StringAlone,
    /// A backslash goes before these characters, and before any other it is literal.
    Escaped(&'static str),
    /// A backslash goes before these characters and this delimiter, as in `s/old/new/`.
    Delimited(&'static str, char),
    /// It follows a number, which a digit would lengthen, as in Perl's `$1`.
    NoLeadingDigit,
    ShellBare,
    ShellSingle,
    DotenvAlone,
    DotenvSingle,
    YamlAlone,
    YamlPlain,
    Entities,
    Percent,
    /// A URL's query or a form, where readers disagree over `+`.
    Query,
    /// A value in a connection string, which is quoted between these characters.
    ConnectionAlone([char; 2]),
    LibpqAlone,
}

impl Layer {
    pub const SHELL_DOUBLE: Self = Self::Escaped("\\\"$`");
    pub const HERE_DOCUMENT: Self = Self::Escaped("\\$`");
    pub const LIBPQ_QUOTED: Self = Self::Escaped("\\'");
    /// Node, Python, Compose and shells each read these in their own way.
    pub const DOTENV_DOUBLE: Self = Self::Without("\"\\$`");
    pub const DOTENV_BARE: Self = Self::Without("\"'\\$`# ");

    /// Unknown syntax between two stretches of a line.
    pub fn unknown(before: &str, after: &str) -> Self {
        Self::Unknown([before.chars().next_back(), after.chars().next()])
    }

    pub(super) fn encode(self, value: &str) -> Option<String> {
        if value.contains(char::is_control) && !matches!(self, Self::Backslash('"') | Self::StringAlone) {
            return None;
        }
        let plain_if = |fits: bool| fits.then(|| value.to_owned());
        let quoted = |layer: Self, [open, close]: [char; 2]| Some(format!("{open}{}{close}", layer.encode(value)?));
        match self {
            // Such as the `/` of `s/old/new/`, or the `:` between the fields of a line.
            Self::Unknown(edges) => plain_if(
                needs_no_escaping_in_files(value)
                    && !edges.into_iter().flatten().any(|edge| ",/:@!".contains(edge) && value.contains(edge)),
            ),
            Self::Without(special) => plain_if(!value.contains(|character| special.contains(character))),
            Self::Doubled(special) => Some(value.replace(special, &String::from_iter([special; 2]))),
            Self::Backslash(quote) => {
                let json = serde_json::to_string(value).ok()?;
                let inside = &json[1..json.len() - 1];
                Some(if quote == '"' { inside.to_owned() } else { inside.replace(quote, &format!("\\{quote}")) })
            }
            Self::StringAlone => quoted(Self::Backslash('"'), ['"'; 2]),
            Self::Escaped(special) => Some(backslashed(value, |next| special.contains(next))),
            Self::Delimited(special, delimiter) => {
                Some(backslashed(value, |next| next == delimiter || special.contains(next)))
            }
            Self::NoLeadingDigit => plain_if(!value.starts_with(|first: char| first.is_ascii_digit())),
            Self::ShellBare => plain_if(needs_no_escaping(value)).or_else(|| quoted(Self::ShellSingle, ['\''; 2])),
            Self::ShellSingle => Some(value.replace('\'', r"'\''")),
            Self::DotenvAlone => plain_if(needs_no_escaping_in_files(value))
                .or_else(|| quoted(Self::DotenvSingle, ['\''; 2]))
                .or_else(|| quoted(Self::DOTENV_DOUBLE, ['"'; 2])),
            // Python's reader expands `${…}` and takes escapes even between single quotes.
            Self::DotenvSingle => {
                plain_if(!["'", r"\\", "${"].iter().any(|it| value.contains(it)) && !value.ends_with('\\'))
            }
            Self::YamlAlone => {
                let is_text = value.starts_with(char::is_alphabetic)
                    && !YAML_CONSTANTS.iter().any(|constant| value.eq_ignore_ascii_case(constant));
                let may_be_number = !value.contains(|letter: char| {
                    letter.is_alphabetic() && !"abcdefoxtz".contains(letter.to_ascii_lowercase())
                });
                let is_token = value.starts_with(|first: char| first.is_ascii_digit()) && !may_be_number;
                plain_if((is_text || is_token) && needs_no_escaping(value) && !value.contains([',', ':']))
                    .or_else(|| Self::StringAlone.encode(value))
            }
            Self::YamlPlain => plain_if(!value.contains([' ', ',', '[', ']', '{', '}']) && !value.ends_with(':')),
            Self::Entities => Some(
                ENTITIES
                    .iter()
                    .fold(value.to_owned(), |text, (special, name)| text.replace(*special, &format!("&{name};"))),
            ),
            Self::Percent | Self::Query => Some(utf8_percent_encode(value, RESERVED_IN_URLS).to_string()),
            Self::ConnectionAlone(quotes) => {
                // Not every reader takes a doubled quote.
                let others = (quotes[0] == '"').then_some(['\''; 2]);
                let unused = [quotes].into_iter().chain(others).find(|[_, close]| !value.contains(*close));
                plain_if(!value.contains([';', '"', '\'', '{', '}', ' ', '=']))
                    .or_else(|| quoted(Self::Without(""), unused?))
            }
            Self::LibpqAlone => {
                plain_if(!value.contains([' ', '\\', '\''])).or_else(|| quoted(Self::LIBPQ_QUOTED, ['\''; 2]))
            }
        }
    }

    pub(super) fn decode(self, written: &str) -> Option<String> {
        let literal_unless = |is_unclear: bool| (!is_unclear).then(|| written.to_owned());
        match self {
            Self::Unknown(_) | Self::LibpqAlone | Self::DotenvAlone | Self::Delimited(..) => {
                literal_unless(written.contains('\\'))
            }
            Self::Without(special) => literal_unless(
                ["\\", "%%", "$$"].iter().any(|escape| special.contains(&escape[..1]) && written.contains(escape)),
            ),
            Self::DotenvSingle => literal_unless(written.contains('\'') || written.contains(r"\\")),
            Self::YamlAlone | Self::YamlPlain | Self::ConnectionAlone(_) | Self::StringAlone | Self::NoLeadingDigit => {
                literal_unless(false)
            }
            Self::Doubled(special) => Some(written.replace(&String::from_iter([special; 2]), &special.to_string())),
            Self::Backslash(quote) => {
                let json = if quote == '"' { written.to_owned() } else { with_json_quotes(written) };
                serde_json::from_str(&format!("\"{json}\"")).ok()
            }
            Self::Escaped(special) => {
                let mut characters = written.chars().peekable();
                let mut value = String::new();
                while let Some(character) = characters.next() {
                    match character {
                        '\\' => value.push(characters.next_if(|next| special.contains(*next)).unwrap_or('\\')),
                        _ if special.contains(character) => return None,
                        _ => value.push(character),
                    }
                }
                Some(value)
            }
            Self::ShellBare => Some(unquote(written)).filter(|word| !word.expands).map(|word| word.text),
            Self::ShellSingle => Self::ShellBare.decode(&format!("'{written}'")),
            Self::Entities => without_entities(written),
            Self::Query if written.contains('+') => None,
            Self::Percent | Self::Query => percent_decode_str(written).decode_utf8().ok().map(String::from),
        }
    }
}

fn backslashed(value: &str, is_special: impl Fn(char) -> bool) -> String {
    value.chars().flat_map(|next| is_special(next).then_some('\\').into_iter().chain([next])).collect()
}

/// Whether a value is literal in every syntax, between most delimiters.
fn needs_no_escaping(value: &str) -> bool {
    !value.starts_with(['~', '=', '@', '%'])
        && value.chars().all(|character| character.is_alphanumeric() || "-_.,/:=+@%~".contains(character))
}

/// The same, where no interactive shell reads it. There a `!` has a meaning only at the start, or as a delimiter.
fn needs_no_escaping_in_files(value: &str) -> bool {
    !value.starts_with('!') && needs_no_escaping(&value.replace('!', "_"))
}

/// The inside of a single-quoted string, as the inside of a double-quoted one.
fn with_json_quotes(written: &str) -> String {
    let mend = |between: &str| between.replace("\\'", "'").replace("\\\"", "\"").replace('"', "\\\"");
    written.split(r"\\").map(mend).collect::<Vec<_>>().join(r"\\")
}

fn without_entities(written: &str) -> Option<String> {
    let mut pieces = written.split('&');
    let mut value = pieces.next()?.to_owned();
    for piece in pieces {
        let (entity, rest) = piece.split_once(';')?;
        value.push(match entity.strip_prefix('#').map(|number| (number, number.strip_prefix(['x', 'X']))) {
            Some((_, Some(hex))) => char::from_u32(u32::from_str_radix(hex, 16).ok()?)?,
            Some((decimal, None)) => char::from_u32(decimal.parse().ok()?)?,
            None => ENTITIES.iter().find(|(_, name)| *name == entity)?.0,
        });
        value.push_str(rest);
    }
    Some(value)
}
