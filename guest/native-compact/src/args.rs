//! Reads `args` against a tool's flags, checks it and fills in the defaults.

use serde_json::Value;

use crate::Mode;
use crate::flags::{Added, Flag, Limit, Takes};
use crate::refusal::{Objection, Refusal};

/// The greatest integer that the tools, which run on JavaScript, read exactly.
const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

struct Given<'a> {
    flag: &'static Flag,
    value: Option<&'a str>,
}

/// The `args` to run the tool with: the call's own flags in their order, then the defaults.
pub(crate) fn resolve(flags: &'static [Flag], args: &[Value], mode: Mode) -> Result<Vec<Value>, Objection> {
    let given = parse(flags, args)?;
    let has = |name: &str| given.iter().any(|item| item.flag.name == name);
    let limit_of = |flag: &Flag, limit: Limit| match flag.narrowed_by {
        Some((other, compact)) if has(other) => Limit { compact, ..limit },
        _ => limit,
    };

    for Given { flag, .. } in &given {
        if let Some(other) = flag.excludes.filter(|other| has(other)) {
            return Err((Refusal::ConflictingFlags, format!("Give either {} or {other}, not both.", flag.name)));
        }
    }

    let mut resolved = Vec::new();
    for &Given { flag, value } in &given {
        if let (Takes::Count(limit), Some(count)) = (flag.takes, value.and_then(integer)) {
            mode.check(flag.name, count, limit_of(flag, limit))?;
        }
        match value {
            // On its own, such a value would be read as a flag.
            Some(value) if value.starts_with("--") => resolved.push(format!("{}={value}", flag.name).into()),
            _ => resolved.extend([flag.name].into_iter().chain(value).map(Value::from)),
        }
    }

    for flag in flags.iter().filter(|flag| mode == Mode::Compact && !has(flag.name)) {
        let is_added = match flag.added {
            Added::Never => false,
            Added::ByDefault => !flag.excludes.is_some_and(has),
            Added::With(other) => has(other),
        };
        if is_added {
            resolved.push(flag.name.into());
            if let Takes::Count(limit) = flag.takes {
                resolved.push(limit_of(flag, limit).compact.to_string().into());
            }
        }
    }
    Ok(resolved)
}

pub(crate) fn not_a_list_of_strings() -> Objection {
    (Refusal::InvalidFlagValue, "Give args as an array of strings, with each flag and each value as an item.".into())
}

fn parse<'a>(flags: &'static [Flag], args: &'a [Value]) -> Result<Vec<Given<'a>>, Objection> {
    let words: Vec<&str> = args.iter().map(Value::as_str).collect::<Option<_>>().ok_or_else(not_a_list_of_strings)?;
    let mut words = words.into_iter().enumerate().peekable();
    let mut given: Vec<Given> = Vec::new();
    while let Some((index, word)) = words.next() {
        let (name, mut value) = word.split_once('=').map_or((word, None), |(name, value)| (name, Some(value)));
        let flag = flags.iter().find(|flag| flag.name == name).ok_or_else(|| unknown_flag(flags, index))?;
        if given.iter().any(|item| item.flag.name == flag.name) {
            return Err((Refusal::DuplicateFlag, format!("Give {} only once.", flag.name)));
        }
        if !matches!(flag.takes, Takes::Nothing) {
            value = value.or_else(|| words.next_if(|(_, next)| !next.starts_with("--")).map(|(_, next)| next));
            if value.is_none_or(str::is_empty) {
                return Err((Refusal::MissingFlagValue, expected_value(flag)));
            }
        }
        if value.is_some_and(|value| !accepts(flag.takes, value)) {
            return Err((Refusal::InvalidFlagValue, expected_value(flag)));
        }
        given.push(Given { flag, value });
    }
    Ok(given)
}

fn accepts(takes: Takes, value: &str) -> bool {
    match takes {
        Takes::Nothing => false,
        Takes::Text => true,
        Takes::OneOf(choices) => choices.contains(&value),
        Takes::Decimal => is_decimal(value),
        Takes::Cursor => integer(value).is_some(),
        Takes::Count(_) => integer(value).is_some_and(|count| count > 0),
    }
}

fn integer(value: &str) -> Option<u64> {
    value.parse().ok().filter(|&number| number <= MAX_SAFE_INTEGER)
}

/// JSON's numbers and the shorthand `.5`. `str::parse::<f64>` would add its large tables to the component.
fn is_decimal(value: &str) -> bool {
    let zero = if value.starts_with('.') { "0" } else { "" };
    [zero, value].concat().parse::<serde_json::Number>().is_ok()
}

fn unknown_flag(flags: &[Flag], index: usize) -> Objection {
    let names: Vec<&str> = flags.iter().map(|flag| flag.name).collect();
    let advice = format!(
        "args[{index}] is not a flag of this tool. Give each flag and each value as an item, and use only: {}.",
        names.join(", ")
    );
    (Refusal::UnknownFlag, advice)
}

fn expected_value(flag: &Flag) -> String {
    let expected = match flag.takes {
        Takes::Nothing => "no value".into(),
        Takes::Text => "a value".into(),
        Takes::OneOf(choices) => format!("one of: {}", choices.join(", ")),
        Takes::Decimal => "a number".into(),
        Takes::Cursor => format!("an integer from 0 to {MAX_SAFE_INTEGER}"),
        Takes::Count(_) => "a positive integer".into(),
    };
    format!("Give {} {expected}.", flag.name)
}
