//! Commands that talk to a server: where each goes, and which of its arguments are its credentials.
//!
//! Only what a row lists is understood. Any other flag or variable might send the request elsewhere or record it.

mod table;

use context_gateway_scanner::credential_kind;
use context_gateway_shell::{Stage, unquote};

use self::table::{CLIENTS, Client, Operands};
use crate::id::MASK;
use crate::words::{is_in, last_name};

/// A command of a known client, every word of which is understood.
#[derive(Debug, Default)]
pub(crate) struct Request {
    /// In lower case. Never empty.
    pub hosts: Vec<String>,
    /// Some of it goes over plain HTTP.
    pub is_unencrypted: bool,
    /// What each masked stretch is to the request, in order.
    pub uses: Vec<Use>,
}

/// What a value is to a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Use {
    Credential,
    /// In the body under a credential's name, as in a login.
    Login,
    /// In the URL's path, as with a webhook.
    Path,
    Other,
}

impl Request {
    /// Reads a stage whose placeholders are masked.
    pub fn of(stage: &Stage) -> Option<Self> {
        let program = stage.program();
        let client = CLIENTS.iter().find(|client| is_in(client.programs, program))?;
        let mut request = Self::default();
        let literal = |raw: &str| Some(unquote(raw)).filter(|word| !word.expands).map(|word| word.text);
        for word in stage.split().0.iter().filter(|word| !matches!(word.raw, "env" | "time" | "command")) {
            let (name, text) = (context_gateway_shell::assignment(word.raw)?.0, literal(word.raw)?);
            request.take(client, name, &text[name.len() + 1..])?;
        }
        let words: Vec<String> = stage.arguments().iter().map(|word| literal(word.raw)).collect::<Option<_>>()?;
        let mut words = words.iter().map(String::as_str);
        if !client.subcommands.is_empty() && !is_in(client.subcommands, words.next()?) {
            return None;
        }
        while let Some(word) = words.next() {
            match word.strip_prefix('-') {
                Some(long) if long.starts_with('-') => match word.split_once('=') {
                    Some((flag, value)) => request.take(client, flag, value)?,
                    None if is_in(client.switches, word) => {}
                    None => request.take(client, word, words.next()?)?,
                },
                Some(_) if is_in(client.switches, word) => {}
                Some(letters) => {
                    // As in `-sSu name` and `-pSECRET`.
                    let takes_value = |(_, letter): &(usize, char)| !is_in(client.switches, &format!("-{letter}"));
                    if let Some((at, letter)) = letters.char_indices().find(takes_value) {
                        let attached = Some(&letters[at + letter.len_utf8()..]).filter(|value| !value.is_empty());
                        request.take(client, &format!("-{letter}"), attached.or_else(|| words.next())?)?;
                    }
                }
                None => request.take_operand(client, word)?,
            }
        }
        if request.hosts.is_empty() {
            request.hosts.push(client.default_host?.to_owned());
        }
        Some(request)
    }

    /// Takes the value of a flag or a variable.
    fn take(&mut self, client: &Client, name: &str, value: &str) -> Option<()> {
        if is_in(client.hosts, name) {
            self.take_address(client, value)?;
        } else if is_in(client.credentials, name) {
            self.note(value, |_| Use::Credential);
        } else if is_in(client.headers, name) {
            let is_login = value.split_once(':').is_some_and(|(header, _)| is_credential_header(header));
            self.note(value, |_| if is_login { Use::Credential } else { Use::Other });
        } else if is_in(client.bodies, name) {
            self.note(value, |before| if follows_credential_name(before) { Use::Login } else { Use::Other });
        } else if is_in(client.databases, name) {
            self.take_operand(client, value)?;
        } else if is_in(client.settings, name) {
            self.note(value, |_| Use::Other);
        } else {
            return None;
        }
        Some(())
    }

    fn take_operand(&mut self, client: &Client, word: &str) -> Option<()> {
        match client.operands {
            Operands::Addresses => return self.take_address(client, word),
            Operands::Items if self.hosts.is_empty() && !word.chars().all(char::is_uppercase) => {
                return self.take_address(client, word);
            }
            Operands::Items => {
                let is_header = word.split_once(':').is_some_and(|(header, _)| is_credential_header(header));
                let in_body = |before: &str| if follows_credential_name(before) { Use::Login } else { Use::Other };
                self.note(word, |before| if is_header { Use::Credential } else { in_body(before) });
            }
            Operands::Names if word.contains("://") => return self.take_address(client, word),
            Operands::Names if word.contains('=') => {
                for setting in word.split_ascii_whitespace() {
                    let (key, value) = setting.split_once('=')?;
                    self.take(client, key, value)?;
                }
            }
            // As `host:port/database`, which names a server of its own.
            Operands::Names if client.default_host == Some("localhost") && word.contains([':', '/', '@']) => {
                return None;
            }
            Operands::Names | Operands::Free => self.note(word, |_| Use::Other),
        }
        Some(())
    }

    fn take_address(&mut self, client: &Client, address: &str) -> Option<()> {
        let takes_urls = matches!(client.operands, Operands::Addresses | Operands::Items);
        let url = Url::parse(address)?;
        let query = url.rest.split_once('?').map_or("", |(_, query)| query).to_ascii_lowercase();
        if ["host", "service", "socket", "proxy"].iter().any(|redirection| query.contains(redirection)) {
            return None;
        }
        self.note(url.login, |_| Use::Credential);
        self.note(url.rest, |before| match before.contains('?') {
            true if follows_credential_name(before) || before.ends_with("key=") => Use::Credential,
            true => Use::Other,
            false => Use::Path,
        });
        self.is_unencrypted |= matches!(url.scheme, "http" | "ftp") || (url.scheme.is_empty() && takes_urls);
        self.hosts.push(url.host);
        Some(())
    }

    fn note(&mut self, text: &str, use_after: impl Fn(&str) -> Use) {
        let starts = text.match_indices(MASK).filter(|(at, _)| !text[..*at].ends_with(MASK));
        self.uses.extend(starts.map(|(at, _)| use_after(&text[..at])));
    }
}

/// An address as clients take it, with or without a scheme.
pub(crate) struct Url<'a> {
    scheme: &'a str,
    login: &'a str,
    pub host: String,
    rest: &'a str,
}

impl<'a> Url<'a> {
    /// Gives nothing for an address that two parsers might read differently.
    pub fn parse(address: &'a str) -> Option<Self> {
        let has_scheme = |(scheme, _): &(&str, &str)| {
            scheme.chars().all(|letter| letter.is_ascii_alphanumeric() || "+:".contains(letter))
        };
        let (scheme, address) = address.split_once("://").filter(has_scheme).unwrap_or(("", address));
        let (authority, rest) = address.split_at(address.find(['/', '?', '#']).unwrap_or(address.len()));
        let (login, server) = authority.split_once('@').unwrap_or(("", authority));
        let (host, port) = match server.strip_prefix('[') {
            Some(bracketed) => bracketed.split_once(']')?,
            None => server.split_at(server.find(':').unwrap_or(server.len())),
        };
        let is_plain = host.chars().all(|next| next.is_ascii_alphanumeric() || "-._:".contains(next))
            && port.chars().all(|next| next.is_ascii_digit() || next == ':')
            && !login.contains(['\\', '{', ' ']);
        // HTTPie takes `:3000` for a port of this machine.
        let host = if host.is_empty() { "localhost".to_owned() } else { host.to_ascii_lowercase() };
        is_plain.then_some(Self { scheme, login, host, rest })
    }
}

/// Whether `host` is this machine.
pub(crate) fn is_loopback(host: &str) -> bool {
    let is_local = |address: std::net::IpAddr| address.is_loopback() || address.is_unspecified();
    host == "localhost" || host.ends_with(".localhost") || host.parse().is_ok_and(is_local)
}

fn is_credential_header(name: &str) -> bool {
    ["authorization", "cookie"].iter().any(|header| name.trim().eq_ignore_ascii_case(header))
        || credential_kind(name.trim().as_bytes()).is_some()
}

fn follows_credential_name(before: &str) -> bool {
    let lead = before.trim_end_matches(['"', '\'', ' ']).strip_suffix([':', '=']).unwrap_or_default();
    let lead = lead.trim_end_matches(['"', '\'', ' ']);
    credential_kind(last_name(lead).as_bytes()).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn request(line: &str) -> Option<Request> {
        Request::of(&context_gateway_shell::stages(&line.replace("{}", "\x1a\x1a"))[0])
    }

    #[test]
    fn each_rows_example_sends_a_credential_to_its_host() {
        for client in CLIENTS {
            let request = request(client.example).expect(client.example);
            assert_eq!(
                (request.hosts, request.uses),
                (vec!["a.test".to_owned()], vec![Use::Credential]),
                "{}",
                client.example
            );
        }
    }

    #[test]
    fn what_could_go_elsewhere_is_not_understood() {
        for line in [
            "curl -x a.test -u a:{} localhost",
            "curl --resolve localhost:80:10.0.0.1 -u a:{} localhost",
            "https_proxy=a.test curl -u a:{} localhost",
            "curl -u a:{} $URL",
            "curl -u a:{} http://localhost\\\\@a.test",
            "curl -u a:{} 'http://{localhost,a.test}/'",
            "curl http://{}.localhost/",
            "curl --trace-ascii log -u a:{} localhost",
            "psql 'postgres://a:{}@localhost/db?host=a.test'",
            "mongosh a.test/db -p {}",
            "git remote add origin https://{}@a.test/b",
        ] {
            assert!(request(line).is_none(), "{line}");
        }
    }

    #[test]
    fn only_a_credentials_position_counts_as_one() {
        let line = "curl -H 'X-Note: {}' -d 'text={}&password={}' 'localhost@a.test/{}?q={}&api_key={}'";
        let request = request(line).unwrap();
        assert_eq!(request.hosts, ["a.test"]);
        assert_eq!(request.uses, [Use::Other, Use::Other, Use::Login, Use::Path, Use::Other, Use::Credential]);
    }
}
