//! The servers that a command line names. Text that only stands in it names none: a comment, what `echo` shows, a
//! pattern, a message, and the headers and body of a request.

use crate::address::{Host, has_common_ending, has_sure_ending, is_ip_address, is_name_character, may_be_host};
use crate::command::Command;
use crate::programs::clients::{Client, Servers};
use crate::programs::interpreters::Language;
use crate::programs::text_tools::DECLARERS;
use crate::script::Script;
use crate::word::assignment;

/// An option, variable or key whose name ends like this holds a server.
const HOST_KEYS: &[&str] = &[
    "addr", "address", "broker", "brokers", "endpoint", "host", "hostname", "proxy", "registry", "remote", "server",
    "servers", "uri", "url",
];
/// A function whose name holds one of these takes a server as its first argument.
const CONNECTING_CALLS: &[&str] =
    &["client", "connect", "dial", "ftp", "imap", "ldap", "pop3", "redis", "smtp", "socket", "ssh"];
/// Code with one of these talks to a server.
const REQUESTING_CALLS: &[&str] = &[
    "axios.",
    "http.Get(",
    "httpx.",
    "requests.",
    ".goto(",
    ".login(",
    ".post(",
    ".put(",
    "Client(",
    "Connection(",
    "Request(",
    "axios(",
    "connect(",
    "create_engine(",
    "curl_init(",
    "fetch(",
    "request(",
    "urlopen(",
    "Net::HTTP",
];
/// Before an `@`, these are logins on a server rather than mailboxes.
const SYSTEM_USERS: &[&str] = &[
    "azureuser",
    "bitnami",
    "centos",
    "core",
    "debian",
    "deploy",
    "deployer",
    "ec2-user",
    "git",
    "pi",
    "root",
    "ubuntu",
];
/// How much before a name is read to see what it is.
const LOOK_BEHIND_BYTES: usize = 80;

impl Script {
    /// Each server that it names, once.
    pub fn hosts(&self) -> Vec<Host> {
        let mut hosts: Vec<Host> = self.commands.iter().flat_map(Command::hosts).collect();
        // If a server is named twice, keep the unencrypted use.
        hosts.sort_by(|one, other| one.name.cmp(&other.name).then(other.is_unencrypted.cmp(&one.is_unencrypted)));
        hosts.dedup_by(|next, earlier| next.name == earlier.name);
        hosts
    }
}

/// The servers that the text of a program names, if it makes requests. Settings and plain data name none.
pub fn hosts_called(language: Language, code: &str) -> Vec<Host> {
    if language != Language::Shell {
        return if REQUESTING_CALLS.iter().any(|call| code.contains(call)) { in_code(code) } else { Vec::new() };
    }
    let script = Script::of(code);
    let only_sets = |command: &Command| command.invocation.program.is_empty() || command.invocation.is_among(DECLARERS);
    if script.commands.iter().all(only_sets) { Vec::new() } else { script.hosts() }
}

impl Command {
    /// The row of its program, if that is a network client.
    pub fn client(&self) -> Option<&'static Client> {
        let has = |subcommand: &&str| self.invocation.arguments.iter().any(|word| word == subcommand);
        Client::named(&self.invocation.program)
            .filter(|client| client.subcommands.is_empty() || client.subcommands.iter().any(has))
    }

    /// The texts that it sends as the body of a request.
    pub fn bodies(&self) -> Vec<&str> {
        let code = self.code.iter().filter(|(language, _)| *language != Language::Shell);
        let mut bodies: Vec<&str> = code.flat_map(|(_, code)| bodies_in_code(code)).collect();
        if let Some(client) = self.client().filter(|client| !client.body_flags.is_empty()) {
            bodies.extend(self.invocation.values_of(client.body_flags).map(|(_, body)| body));
            bodies.push(&self.input);
            // HTTPie's `name=value`, where `Name:value` is a header.
            let is_field = |item: &&str| {
                item.split([':', '='])
                    .next()
                    .is_some_and(|name| item[name.len()..].trim_start_matches(':').starts_with('='))
            };
            bodies.extend(
                self.invocation
                    .operands(client.data_flags)
                    .into_iter()
                    .filter(|item| client.servers == Servers::First && is_field(item)),
            );
        }
        bodies
    }

    fn hosts(&self) -> Vec<Host> {
        let invocation = &self.invocation;
        let is_document = |word: &&String| {
            assignment(word).is_some_and(|(_, value)| value.trim_start_matches("$()").starts_with(['{', '[']))
        };
        let settings = |words: &[String]| {
            words.iter().filter(|word| !is_document(word)).map(String::as_str).collect::<Vec<_>>().join(" ")
        };
        if self.is_text_tool() && !invocation.is_remote {
            return Vec::new();
        }
        let mut hosts = in_text(&settings(&invocation.lead), false);
        if self.is_text_tool() || self.messenger().is_some_and(|row| !row.takes_fields || !self.messages().is_empty()) {
            return hosts;
        }
        let mut arguments = invocation.arguments.clone();
        // Code is read below, under its own rules.
        invocation.code().into_iter().for_each(|(at, _)| arguments[at].clear());
        match self.client() {
            Some(client) => hosts.extend(self.servers(client, &mut arguments)),
            None => hosts.extend(in_code(&self.input)),
        }
        hosts.extend(in_text(&settings(&arguments), false));
        let is_program = |language: &Language| !matches!(language, Language::Shell | Language::Sql);
        hosts.extend(self.code.iter().filter(|(language, _)| is_program(language)).flat_map(|(_, code)| in_code(code)));
        hosts
    }

    /// The servers in a client's own options and operands. Its data is taken out of `arguments`.
    fn servers(&self, client: &Client, arguments: &mut [String]) -> Vec<Host> {
        let invocation = &self.invocation;
        let data_flags = [client.body_flags, client.data_flags].concat();
        invocation.values_of(&data_flags).for_each(|(at, _)| arguments[at].clear());
        let mut operands = invocation.operands(&[&data_flags, client.host_flags].concat());
        match client.servers {
            Servers::None => operands.clear(),
            Servers::All => {}
            Servers::First => {
                let is_method_or_number =
                    |word: &str| word.chars().all(|next| next.is_ascii_uppercase() || next.is_ascii_digit());
                let first = operands.iter().position(|word| !is_method_or_number(word)).unwrap_or(operands.len());
                let sent = operands.split_off(operands.len().min(first + 1));
                if client.defaults_to_http {
                    arguments
                        .iter_mut()
                        .rev()
                        .take(sent.len())
                        .filter(|word| sent.contains(&word.as_str()))
                        .for_each(String::clear);
                }
            }
            Servers::BeforeColon => {
                operands.retain(|word| word.split('/').next().is_some_and(|start| start.contains(':')))
            }
        }
        let flagged = invocation.values_of(client.host_flags).map(|(_, value)| value);
        let addresses = operands
            .into_iter()
            .chain(flagged)
            .flat_map(str::split_whitespace)
            .filter(|address| !address.contains("://"));
        let hosts =
            addresses.filter_map(|address| Host::of(address.trim_start_matches("tcp:").trim_start_matches("//")));
        hosts
            .filter(|host| may_be_host(&host.name))
            .map(|host| Host { is_unencrypted: client.defaults_to_http, ..host })
            .collect()
    }
}

/// The servers that a program's code names outside its comments.
fn in_code(code: &str) -> Vec<Host> {
    let without_comment = |line: &'_ str| {
        let is_outside_strings =
            |at: &usize| ['"', '\''].iter().all(|quote| line[..*at].matches(*quote).count().is_multiple_of(2));
        let opening = ["#", "//"].iter().filter_map(|sign| match line.trim_start().starts_with(sign) {
            true => Some(0),
            false => line.find(&format!(" {sign} ")).filter(is_outside_strings),
        });
        opening.min().unwrap_or(line.len())
    };
    code.lines().flat_map(|line| in_text(&line[..without_comment(line)], true)).collect()
}

/// The servers in URLs, and the dotted names that their surroundings show to be servers.
fn in_text(text: &str, is_code: bool) -> Vec<Host> {
    let (mut hosts, mut at) = (Vec::new(), 0);
    while let Some(skipped) = text[at..].find(is_name_character) {
        let (before, rest) = text.split_at(at + skipped);
        let (name, after) = rest.split_at(rest.find(|next| !is_name_character(next)).unwrap_or(rest.len()));
        at = before.len() + name.len();
        if after.starts_with("://") {
            let url = rest.split(|next: char| next.is_whitespace() || "\"'`<>".contains(next)).next().unwrap_or(rest);
            hosts.extend(Host::of(url));
            at = before.len() + url.len();
        } else if name.contains('.') {
            let before = &before[before.ceil_char_boundary(before.len().saturating_sub(LOOK_BEHIND_BYTES))..];
            hosts.extend(Host::of(name).filter(|_| is_server(before, name, after, is_code)));
        }
    }
    hosts
}

fn is_server(before: &str, name: &str, after: &str, is_code: bool) -> bool {
    let digits_after =
        |sign: char| after.strip_prefix(sign).map_or(0, |rest| rest.bytes().take_while(u8::is_ascii_digit).count());
    let lead = before.trim_end_matches(['"', '\'', '`', '\\', ' ']);
    let key = last_word(lead.trim_end_matches([':', '=', '>', '"', '\'', ']', ' '])).to_ascii_lowercase();
    if after.starts_with(['@', '(']) || (before.ends_with('/') && !before.ends_with("//")) {
        return false;
    }
    if is_ip_address(name) {
        let is_version = before.ends_with("==") || key.ends_with("version");
        return !is_version && digits_after('/') == 0;
    }
    if let Some(login) = before.strip_suffix('@') {
        let user = last_word(login);
        // As in `app:password@host` and `app/password@host`.
        let has_password = login[..login.len() - user.len()].ends_with(|last: char| last.is_control() || last == '/');
        let has_path = after
            .strip_prefix(':')
            .is_some_and(|path| path.starts_with(|next: char| next.is_alphanumeric() || "/~".contains(next)));
        return may_be_host(name)
            && (has_password || has_path || (!is_code && SYSTEM_USERS.contains(&user) && !key.contains("mail")));
    }
    let is_literal = !is_code || before.ends_with(['"', '\'', '`']);
    let is_keyed = lead.ends_with([':', '=', '>']) || key.starts_with('-');
    let is_host_key = is_keyed && HOST_KEYS.iter().any(|ending| key.ends_with(ending)) && key != "no_proxy";
    let callee = last_word(lead.trim_end_matches('(')).to_ascii_lowercase();
    let is_connected_to =
        is_literal && lead.ends_with('(') && CONNECTING_CALLS.iter().any(|word| callee.contains(word));
    let has_port = (2..=5).contains(&digits_after(':'));
    let is_whole = (before.is_empty() || before.ends_with([' ', '"', '\'']))
        && (after.is_empty() || after.starts_with([' ', '"', '\'']));
    // As in a connection string, and unlike `url = settings.site`.
    let is_setting = is_host_key && !before.ends_with(" = ");
    (is_literal && ((is_host_key && may_be_host(name)) || (is_whole && has_sure_ending(name))))
        || (has_common_ending(name) && (is_setting || is_connected_to || has_port || key == "-h"))
}

/// In each line of code, what follows the name of a request's body, up to its headers.
fn bodies_in_code(code: &str) -> impl Iterator<Item = &str> {
    code.lines().filter_map(|line| {
        let body =
            &line[["body:", "body=", "data:", "data=", "json="].iter().filter_map(|key| line.find(key)).min()?..];
        Some(&body[..["auth=", "headers"].iter().filter_map(|key| body.find(key)).min().unwrap_or(body.len())])
    })
}

fn last_word(text: &str) -> &str {
    &text[text.trim_end_matches(is_name_character).len()..]
}
