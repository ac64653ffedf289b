//! Where the agent works, and what its paths mean. Nothing here touches a disk, so links are not followed.

use std::collections::BTreeMap;

pub use context_gateway_shell::file_name;

use crate::agent::{Agent, Launch, Protection};
use crate::own_tool::OwnTool;

/// The surroundings of a session. Paths are absolute.
#[derive(Clone, Debug, Default)]
pub struct Workplace {
    /// The name of its table.
    pub agent: String,
    /// The working folder.
    pub directory: String,
    /// The nearest folder at or above that which holds `.git`, or else the working folder.
    pub project: String,
    /// The user's home folder.
    pub home: String,
    /// The agent is running, as opposed to its stored session being read.
    pub is_live: bool,
    /// The tools that the user's config gives a role.
    pub tools: BTreeMap<String, OwnTool>,
}

impl Workplace {
    /// The agent's settings, if it runs behind the proxy.
    pub(crate) fn launch(&self) -> Option<&'static Launch> {
        if let Protection::Proxy(launch) = &Agent::named(&self.agent)?.table().protection { Some(launch) } else { None }
    }

    /// What the agent itself shows the model in place of some secrets.
    pub(crate) fn mask(&self) -> Option<&'static str> {
        self.launch()?.mask
    }

    /// Where `path` leads from the working folder.
    pub fn absolute(&self, path: &str) -> String {
        self.absolute_from(&self.directory, path)
    }

    /// Where `path` leads from `folder`.
    pub fn absolute_from(&self, folder: &str, path: &str) -> String {
        let below_home = ["~", "$HOME", "${HOME}"].iter().find_map(|home| path.strip_prefix(home));
        let (base, path) = match below_home.filter(|rest| rest.is_empty() || rest.starts_with('/')) {
            Some(rest) => (self.home.as_str(), rest),
            None if path.starts_with('/') => ("/", path),
            None => (folder, path),
        };
        let mut joined = String::with_capacity(base.len() + path.len() + 2);
        for component in [base, path].into_iter().flat_map(components) {
            match component {
                "" | "." => {}
                ".." if !joined.is_empty() && !joined.ends_with("/..") => {
                    joined.truncate(joined.rfind('/').unwrap_or(0))
                }
                _ => joined.extend(["/", component]),
            }
        }
        match (base.starts_with('/'), joined.is_empty()) {
            (true, true) => joined.push('/'),
            (false, false) => _ = joined.remove(0),
            _ => {}
        }
        joined
    }

    /// The part of an absolute path below the project, if it lies there.
    pub fn in_project<'a>(&self, path: &'a str) -> Option<&'a str> {
        below(&self.project, path)
    }

    /// An absolute path as a user would write it.
    pub fn shown(&self, path: &str) -> String {
        match (self.in_project(path), below(&self.home, path)) {
            (Some(relative), _) => relative.to_owned(),
            (None, Some(relative)) => format!("~/{relative}"),
            (None, None) => path.to_owned(),
        }
    }
}

/// The parts of a path, with an empty one where it has nothing between two slashes.
pub fn components(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    // For pieces this short, a search for a `char` costs more to set up than it saves.
    #[expect(clippy::manual_pattern_char_comparison)]
    path.split(|next| next == '/')
}

/// An absolute path, and then each folder above it.
pub fn ancestors(path: &str) -> impl Iterator<Item = &str> {
    let parent = |path: &&str| path.rfind('/').filter(|_| *path != "/").map(|end| end.max(1));
    std::iter::successors(Some(path), move |path| parent(path).map(|end| &path[..end]))
}

/// The path of `name` in `folder`.
pub fn joined(folder: &str, name: &str) -> String {
    format!("{}/{name}", folder.trim_end_matches('/'))
}

fn below<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    path.strip_prefix(folder.trim_end_matches('/')).filter(|_| !folder.is_empty())?.strip_prefix('/')
}

/// The file's name before its last dot, and in lower case what follows that. A leading dot starts no extension.
pub fn stem_and_extension(path: &str) -> (&str, String) {
    let name = file_name(path).trim_start_matches('.');
    name.rsplit_once('.').map_or((name, String::new()), |(stem, extension)| (stem, extension.to_ascii_lowercase()))
}

/// Whether the file is called `.env`, or that with a suffix.
pub fn is_dotenv(path: &str) -> bool {
    file_name(path)
        .strip_prefix(".env")
        .is_some_and(|rest| matches!(rest, "" | "rc") || rest.starts_with(['.', '-', '_']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_shown_from_the_project_or_the_home() {
        let [directory, project, home] = ["/u/shop/api", "/u/shop", "/u"].map(String::from);
        let workplace = Workplace { directory, project, home, ..Workplace::default() };
        for (path, shown) in [
            ("./a/../.env", "api/.env"),
            ("../../shopping/x", "~/shopping/x"),
            ("~/shop/a", "a"),
            ("/run//x", "/run/x"),
        ] {
            assert_eq!(workplace.shown(&workplace.absolute(path)), shown);
        }
    }
}
