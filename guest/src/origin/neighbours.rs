//! The hosts that a secret was read with.

use context_gateway_shell::Host;

use crate::spelling::line_around;
use crate::words::{last_name, of_name};

/// How many lines above and below a secret may name its host.
const REACH_LINES: usize = 8;
const HOST_WORDS: &[&str] =
    &["host", "hostname", "url", "uri", "endpoint", "server", "address", "addr", "base", "domain"];
/// Words that do not say which service a setting belongs to.
const GENERAL_WORDS: &[&str] = &[
    "api", "base", "secret", "access", "auth", "admin", "client", "service", "key", "token", "password", "passwd",
    "pass", "pwd", "bearer", "export", "next", "public", "vite",
];

/// The host of the URL that a secret stands in, or else those in nearby settings of the same service: `DB_HOST` for
/// `DB_PASSWORD`, and `host` for `password`. Any other address in the file is none of this secret's business.
pub(crate) fn hosts_beside(before: &str, after: &str, name: &str) -> Vec<String> {
    let (line_before, line_after) = line_around(before, after);
    let is_border = |next: char| next.is_whitespace() || "\"'`;,".contains(next);
    let word = format!(
        "{}_{}",
        line_before.rsplit(is_border).next().unwrap_or_default(),
        line_after.split(is_border).next().unwrap_or_default()
    );
    if word.contains("://") {
        return host_of(&word).into_iter().collect();
    }
    let (own_service, own_indent) = (service(name), indent(line_before));
    // A setting that names no service belongs with the secret only within its block.
    let is_in_block = |line: &&str| {
        !own_service.is_empty()
            || (!content(line).is_empty() && !content(line).starts_with('[') && indent(line) >= own_indent)
    };
    let above = before.rsplit('\n').skip(1).take(REACH_LINES).take_while(is_in_block);
    let below = after.split('\n').skip(1).take(REACH_LINES).take_while(is_in_block);
    let settings = [line_before, line_after]
        .into_iter()
        .chain(above)
        .chain(below)
        .flat_map(|line| line_around("", line).1.split([';', ',']));
    settings.filter_map(|setting| host_setting(setting, &own_service)).collect()
}

fn host_setting(setting: &str, own_service: &str) -> Option<String> {
    let (lead, value) = content(setting).split_once(['=', ':']).filter(|(lead, _)| !lead.starts_with('#'))?;
    let lead = lead.trim_end_matches(['"', '\'', ' ']);
    let name = last_name(lead);
    let names_host = of_name(name).last().is_some_and(|last| HOST_WORDS.contains(&last.as_str()) || last == "pghost");
    let value = value
        .trim()
        .trim_start_matches(['"', '\''])
        .split(['"', '\'', ' '])
        .next()
        .filter(|value| !value.is_empty())?;
    if names_host && service(name) == own_service { host_of(value) } else { None }
}

fn host_of(address: &str) -> Option<String> {
    Host::of(address.split_once("://").map_or(address, |(_, rest)| rest)).map(|host| host.name)
}

/// The first word of a name that is particular to a service, if any.
fn service(name: &str) -> String {
    if name.starts_with("PG") {
        return "pg".to_owned();
    }
    of_name(name)
        .into_iter()
        .find(|word| !GENERAL_WORDS.contains(&word.as_str()) && !HOST_WORDS.contains(&word.as_str()))
        .unwrap_or_default()
}

/// A line without the number that a tool puts before it.
fn without_number(line: &str) -> &str {
    let rest = line.trim_start().trim_start_matches(|digit: char| digit.is_ascii_digit());
    rest.strip_prefix(['\t', ':', '→']).filter(|_| rest.len() < line.trim_start().len()).unwrap_or(line)
}

fn content(line: &str) -> &str {
    without_number(line).trim()
}

fn indent(line: &str) -> usize {
    without_number(line).len() - without_number(line).trim_start().len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_belongs_to_the_hosts_of_its_own_service() {
        for (template, name, expected) in [
            ("URL=postgres://app:{}@a.test:5432/x\nHOST=b.test", "URL", "a.test"),
            ("DB_HOST=a.test\nSENTRY_URL=https://b.test/1\n\nDB_PASSWORD={}", "DB_PASSWORD", "a.test"),
            ("1\tAPI_KEY={}\n2\tBASE_URL=\"https://a.test/v1\"\n3\t\n4\tURL=b.test", "API_KEY", "a.test"),
            ("cache:\n  host: b.test\ndb:\n  host: a.test\n  password: {}\nhost: b.test", "password", "a.test"),
            ("\"Server=a.test;User=app;Password={};\"", "Password", "a.test"),
            ("# API_URL=https://b.test\nAPI_KEY={}", "API_KEY", ""),
        ] {
            let (before, after) = template.split_once("{}").unwrap();
            assert_eq!(hosts_beside(before, after, name).join(" "), expected, "{template}");
        }
    }
}
