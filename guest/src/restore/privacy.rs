//! Which files, names and servers keep a secret private.

use context_gateway_scanner::vendor;
use context_gateway_shell::programs::interpreters::Language;
use context_gateway_shell::{Host, hosts_called};

use super::change::Spot;
use super::files::{Location, Tracking};
use crate::firewall::Firewall;
use crate::origin::{holds_credentials, is_illustration};
use crate::spelling::{Format, line_around};
use crate::words::is_name_character;
use crate::workplace::{Workplace, components, file_name, is_dotenv};

/// Folders that are deployed or served, though git ignores them.
const BUILD_FOLDERS: &[&str] = &[
    ".next",
    ".nuxt",
    ".output",
    ".svelte-kit",
    "_site",
    "build",
    "dist",
    "htdocs",
    "out",
    "public",
    "public_html",
    "static",
    "www",
    "wwwroot",
];
const TEMPORARY_FOLDERS: &[&str] =
    &["/dev/shm/", "/private/tmp/", "/private/var/folders/", "/run/", "/tmp/", "/var/folders/", "/var/tmp/"];
/// Bundlers put the value of a variable whose name starts like this into the code that browsers and apps get.
const PUBLISHED_PREFIXES: &[&str] = &[
    "EXPO_PUBLIC_",
    "GATSBY_",
    "NEXT_PUBLIC_",
    "NG_APP_",
    "NUXT_PUBLIC_",
    "PUBLIC_",
    "REACT_APP_",
    "STORYBOOK_",
    "VITE_",
    "VUE_APP_",
];

/// Whether nobody else will get the file.
pub(super) fn is_private(Location { path, tracking }: &Location, workplace: &Workplace) -> bool {
    let shown = workplace.shown(path);
    let folders = || components(&shown).rev().skip(1);
    match tracking {
        _ if folders().any(|folder| BUILD_FOLDERS.contains(&folder)) => false,
        Tracking::NotIgnored => false,
        Tracking::Ignored => true,
        Tracking::NoRepository => {
            let is_for_secrets = match workplace.in_project(path) {
                Some(_) => is_dotenv(path),
                None => shown.starts_with("~/.") || TEMPORARY_FOLDERS.iter().any(|folder| path.starts_with(folder)),
            };
            // With no repository to say so, an example's name still says that it is meant to be shared.
            let is_example = is_illustration(file_name(path), workplace) && workplace.in_project(path).is_some();
            (is_for_secrets || holds_credentials(path, workplace)) && !is_example
        }
    }
}

/// The name that a value is given after the text `before`, and all from there on, if bundlers publish that name.
pub(super) fn published_name(before: &str) -> Option<(&str, &str)> {
    let line = line_around(before, "").0;
    let lead = line.trim_end_matches(['"', '\'', ' ']);
    let lead = lead.strip_suffix([':', '=']).map_or(line, str::trim_end);
    let mut names = lead.rsplit([' ', '\t', ';']).next()?.rsplit(|next| !is_name_character(next));
    let name = names.find(|name| is_published(name))?;
    Some((name, &line[line.rfind(name)?..]))
}

/// Whether bundlers publish the variable. A public key is no such variable.
pub(super) fn is_published(name: &str) -> bool {
    PUBLISHED_PREFIXES.iter().any(|prefix| name.starts_with(prefix)) && name != "PUBLIC_KEY"
}

/// The servers that a file calls, if it is a script. A shell's own settings, such as `.zshrc`, are none.
pub(super) fn hosts_of_script(path: &str, text: &str) -> Vec<Host> {
    match Format::of_file(path) {
        Format::Shell if !file_name(path).starts_with('.') => hosts_called(Language::Shell, text),
        Format::Code | Format::Interpolating => hosts_called(Language::Plain, text),
        _ => Vec::new(),
    }
}

/// Whether `host` is neither this machine, nor one that the secret was read with or came from, nor its vendor's API.
pub(super) fn is_foreign(firewall: &Firewall, spot: &Spot, host: &Host) -> bool {
    let vault = firewall.vault();
    let Some((own, root)) = vault.get(spot.id).zip(vault.get(vault.root(spot.id))) else { return false };
    let is_vendors = || {
        let listed = vendor(&root.kind, root.value().unwrap_or_default()).map_or(&[][..], |vendor| vendor.hosts);
        // Git goes to the site whose API the vendor lists.
        let covers = |listed: &&str| match listed.strip_prefix('*') {
            Some(suffix) => host.name.ends_with(suffix),
            None => *listed == host.name || listed.strip_prefix("api.") == Some(&host.name),
        };
        // A vendor's API may publish a body, as in a gist or a comment.
        !host.is_unencrypted && !spot.route.is_in_body && listed.iter().any(covers)
    };
    !(host.is_local() || own.hosts.contains(&host.name) || root.hosts.contains(&host.name) || is_vendors())
}
