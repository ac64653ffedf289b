//! Tells the name of a server from a file's name, an expression, a mailbox and a version.

use std::net::{IpAddr, Ipv4Addr};

/// Endings of host names that hardly any file or expression has.
const COMMON_ENDINGS: &[&str] = &[
    "ai", "app", "at", "au", "biz", "br", "ca", "ch", "cloud", "cn", "co", "com", "corp", "cz", "de", "dev", "dk",
    "edu", "es", "eu", "example", "fi", "fr", "gov", "internal", "intranet", "invalid", "io", "jp", "kr", "lan", "me",
    "mx", "net", "nl", "nz", "org", "ru", "se", "site", "tech", "test", "tv", "uk", "us", "xyz",
];
/// Endings of files that no host name has.
const FILE_ENDINGS: &[&str] = &[
    "bak", "bin", "bson", "cer", "cfg", "cjs", "conf", "crt", "csv", "db", "dump", "env", "gif", "go", "gz", "html",
    "ini", "jar", "java", "jpeg", "jpg", "js", "json", "jsonl", "jsx", "key", "lock", "log", "mjs", "out", "pdf",
    "pem", "php", "png", "proto", "pub", "rb", "sock", "sql", "sqlite", "sqlite3", "svg", "tar", "tgz", "tmp", "toml",
    "ts", "tsx", "txt", "xml", "yaml", "yml", "zip",
];
/// Names by which a container reaches this machine.
const OWN_NAMES: &[&str] = &["docker.internal", "containers.internal", "localhost", "localhost.localdomain"];
/// Schemes whose URLs name no server.
const LOCAL_SCHEMES: &[&str] = &["file", "op", "sqlite", "sqlite3", "unix", "webpack"];

/// A server that a call names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Host {
    /// In lower case, without a port.
    pub name: String,
    /// It is reached over plain HTTP or FTP.
    pub is_unencrypted: bool,
}

impl Host {
    /// The server of an address with or without a scheme, such as `ann@a.test:22`.
    pub fn of(address: &str) -> Option<Self> {
        let (scheme, rest) =
            address.split_once("://").filter(|(scheme, _)| !scheme.contains(['/', '?'])).unwrap_or(("", address));
        let authority = rest.split(['/', '?', '#']).next()?;
        let server = authority.rsplit('@').next()?;
        let name = match server.strip_prefix('[') {
            Some(bracketed) => bracketed.split(']').next()?,
            None if server.parse::<IpAddr>().is_ok() => server,
            None => server.split([':', ',', ';', ')']).next()?,
        };
        // Of `${REGION}.a.test`, only the end is known.
        let after_variable = name
            .rsplit_once('$')
            .map_or(name, |(_, rest)| rest.trim_start_matches(|next: char| next.is_alphanumeric() || next == '_'));
        let known =
            after_variable.rsplit(|next: char| !is_name_character(next) && next != ':').next()?.trim_end_matches('.');
        let is_named =
            if known.len() < name.trim_end_matches('.').len() { has_common_ending(known) } else { !known.is_empty() };
        let name = if known.starts_with('.') { format!("*{known}") } else { known.to_owned() }.to_ascii_lowercase();
        let is_unencrypted = matches!(scheme, "ftp" | "http" | "ws");
        (is_named && !LOCAL_SCHEMES.contains(&scheme)).then_some(Self { name, is_unencrypted })
    }

    /// Whether it is this machine, or has a name with no dot, as a container on it has.
    pub fn is_local(&self) -> bool {
        let is_below =
            |own: &&str| self.name.strip_suffix(own).is_some_and(|start| start.is_empty() || start.ends_with('.'));
        match self.name.parse::<IpAddr>() {
            Ok(address) => address.is_loopback() || address.is_unspecified(),
            Err(_) => !self.name.contains('.') || OWN_NAMES.iter().any(is_below),
        }
    }
}

pub(crate) fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '.' | '-' | '_')
}

pub(crate) fn is_ip_address(name: &str) -> bool {
    name.parse::<Ipv4Addr>().is_ok()
}

/// Whether `name` can be a server's, where one is expected.
pub(crate) fn may_be_host(name: &str) -> bool {
    let is_ending =
        |ending: &str| ending.len() > 1 && ending.chars().all(char::is_alphabetic) && !FILE_ENDINGS.contains(&ending);
    name.parse::<IpAddr>().is_ok()
        || name.rsplit_once('.').is_some_and(|(start, ending)| !start.is_empty() && is_ending(ending))
}

/// Whether `name` is likely a server's, even where it could be something else.
pub(crate) fn has_common_ending(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(start, ending)| !start.is_empty() && COMMON_ENDINGS.contains(&ending))
}

/// Whether `name` is a server's wherever it stands as a whole word.
pub(crate) fn has_sure_ending(name: &str) -> bool {
    has_common_ending(name) && [".com", ".net", ".org"].iter().any(|ending| name.ends_with(ending))
}
