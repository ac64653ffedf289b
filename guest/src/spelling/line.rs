//! The slot of a value in a format that can be read one line at a time.

use super::{Format, Layer, REACH_BYTES, Slot, embedded, line_around};
use crate::words::find_unescaped;

/// One side of a string: the quote that opened it, if any, and its text up to the value.
struct Opening<'a> {
    quote: Option<char>,
    /// What stands before the quote.
    lead: &'a str,
    inside: &'a str,
}

impl Opening<'_> {
    /// As in `r"…"`, `f"…"`, `@"…"` and `"""…"""`.
    fn has_prefix(&self) -> bool {
        self.lead.ends_with(|last: char| last.is_alphanumeric() || "@$#\"'".contains(last))
    }
}

pub(super) fn slot(format: Format, all_before: &str, all_after: &str) -> Slot {
    let (before, after) = line_around(all_before, all_after);
    let is_yaml = matches!(format, Format::Yaml | Format::Compose);
    if is_yaml && is_in_block_scalar(all_before, before) {
        return Slot::of([embedded::layer(before, after).unwrap_or(Layer::unknown(before, after))]);
    }
    let opening = opening(format, before, after);
    let rest = opening.quote.map_or(after, |quote| &after[..find_unescaped(after, quote).unwrap_or(after.len())]);
    let fills_it = opening.inside.is_empty()
        && (rest.trim_end().is_empty() || (opening.quote.is_none() && ends_bare_value(format, rest)));
    let outer = outer_layer(format, &opening, after, fills_it);
    let plain = |text: &str| outer.and_then(|layer| layer.decode(text)).unwrap_or_else(|| text.to_owned());
    let inner = embedded::layer(&plain(opening.inside), &plain(rest));
    // As in `"ALTER USER app PASSWORD '…'"`, whose inner quotes are another language's.
    let is_quoted_again = format == Format::Code && opening.quote.is_some() && opening.inside.ends_with(['"', '\'']);
    let inner = inner.or(is_quoted_again.then_some(Layer::Without("\"'\\")));
    // Where only the inner syntax is understood, it decides alone.
    let outer = outer.filter(|layer| inner.is_none() || !matches!(layer, Layer::Unknown(_)));
    let expansion = (format == Format::Compose).then_some(Layer::Doubled('$'));
    let requoting = match format {
        Format::Dotenv => Some(Layer::DotenvAlone),
        Format::Toml | Format::Code => Some(Layer::StringAlone),
        _ => None,
    };
    let is_understood = !opening.has_prefix() && !matches!(outer, Some(Layer::Unknown(_)));
    let can_requote = fills_it && rest.is_empty() && opening.quote.is_some() && is_understood;
    Slot { requoting: requoting.filter(|_| can_requote), ..Slot::of([inner, expansion, outer].into_iter().flatten()) }
}

fn outer_layer(format: Format, opening: &Opening, after: &str, fills_it: bool) -> Option<Layer> {
    use Format::*;
    let unknown = Layer::unknown(opening.inside, after);
    let has_prefix = opening.has_prefix();
    Some(match (format, opening.quote) {
        (Markup, _) if opening.inside.contains("<![CDATA[") => Layer::Without(">"),
        (Markup, _) => Layer::Entities,
        (Prose, _) => return None,
        (Code, Some('`')) => Layer::Without("`\"'\\$"),
        (Code, Some(_)) if has_prefix => Layer::Without("\"'\\{}"),
        (Toml | Interpolating, Some(_)) if has_prefix => unknown,
        // Such a string is JSON5, or a notebook's cell that a tool shows as code.
        (Json | Code, Some('\'')) => Layer::Backslash('\''),
        (Json, _) | (Yaml | Compose | Toml | Code | Other, Some('"')) => Layer::Backslash('"'),
        (Dotenv, Some('"')) => Layer::DOTENV_DOUBLE,
        (Dotenv, Some('\'')) => Layer::DotenvSingle,
        // A line of a value that has several.
        (Dotenv | Yaml | Compose, None) if opening.lead.is_empty() => unknown,
        (Dotenv, None) if fills_it => Layer::DotenvAlone,
        (Dotenv, None) => Layer::DOTENV_BARE,
        (Yaml | Compose, Some('\'')) => Layer::Doubled('\''),
        (Yaml | Compose, None) if fills_it => Layer::YamlAlone,
        (Yaml | Compose, None) if !opening.inside.is_empty() && !opening.inside.ends_with(' ') => Layer::YamlPlain,
        (Toml, Some('\'')) => Layer::Without("'"),
        (Interpolating, Some('"')) => Layer::Without("\"\\$#%@"),
        (Interpolating | Sql, Some('\'')) => Layer::Without("'\\"),
        (Table, Some('"')) => Layer::Doubled('"'),
        (Table, None) => Layer::Without("\",;\t|"),
        (Ini, _) => Layer::Without("\"'#;%$ "),
        (Properties, _) => Layer::Escaped("\\ "),
        (Other, None) if opening.lead.is_empty() && fills_it => return None,
        _ => unknown,
    })
}

fn opening<'a>(format: Format, before: &'a str, after: &str) -> Opening<'a> {
    let bare_from = |start: usize| Opening { quote: None, lead: &before[..start], inside: &before[start..] };
    let quoted_at =
        |at: usize| Opening { quote: before[at..].chars().next(), lead: &before[..at], inside: &before[at + 1..] };
    let value_start = match format {
        Format::Dotenv | Format::Ini | Format::Properties => before.find('=').map(|at| at + 1),
        Format::Yaml | Format::Compose => yaml_value_start(before),
        Format::Markup => return bare_from(before.rfind(['"', '>']).map_or(0, |at| at + 1)),
        Format::Prose => return bare_from(0),
        _ => None,
    };
    let value_start = value_start.map(|start| before.len() - before[start..].trim_start().len());
    match (value_start, open_quote(before)) {
        // In these formats a quote counts only at the start of a value.
        (Some(start), Some(at)) if at <= start || before[start..].starts_with(['[', '{']) => quoted_at(at),
        (Some(start), _) => bare_from(start),
        (None, Some(at))
            if format != Format::Other || embedded::layer(before, after).is_none() || at + 1 < before.len() =>
        {
            quoted_at(at)
        }
        (None, _) => bare_from(0),
    }
}

/// After the last key, which also passes over a gutter and into a flow mapping, or else after a list's dash.
fn yaml_value_start(before: &str) -> Option<usize> {
    let outside_quotes = &before[..open_quote(before).unwrap_or(before.len())];
    outside_quotes.rfind(": ").max(outside_quotes.find("- ")).map(|at| at + 2)
}

fn ends_bare_value(format: Format, rest: &str) -> bool {
    let ends_flow_entry =
        matches!(format, Format::Yaml | Format::Compose) && (rest.starts_with(", ") || rest.trim() == "}");
    ends_flow_entry || (rest.starts_with([' ', '\t']) && rest.trim_start().starts_with('#'))
}

/// Where the quote stands that is open at the end of `line`. One in the middle of a word opens nothing.
fn open_quote(line: &str) -> Option<usize> {
    let mut at = 0;
    loop {
        at += line[at..].find(['"', '\'', '`'])?;
        let quote = line[at..].chars().next()?;
        let word = line[..at].chars().rev().take_while(|last| last.is_alphanumeric()).take(3).count();
        let is_apostrophe = quote == '\'' && word > 0 && (word > 2 || !line[..at].ends_with(['r', 'f', 'b', 'u']));
        match find_unescaped(&line[at + 1..], quote) {
            _ if is_apostrophe => at += 1,
            Some(length) => at += length + 2,
            None => return Some(at),
        }
    }
}

/// Whether `line`, with which `text` ends, lies under a `key: |` or `key: >`.
fn is_in_block_scalar(text: &str, line: &str) -> bool {
    let indent_of = |line: &str| line.len() - line.trim_start().len();
    let earlier = &text[text.ceil_char_boundary(text.len().saturating_sub(REACH_BYTES))..];
    let mut indent = indent_of(line);
    earlier.rsplit('\n').skip(1).filter(|earlier| !earlier.trim().is_empty()).any(|earlier| {
        let encloses = indent_of(earlier) < indent;
        indent = indent.min(indent_of(earlier));
        let header = earlier.trim_end().trim_end_matches(['-', '+']);
        encloses && (header.ends_with(" |") || header.ends_with(" >"))
    })
}
