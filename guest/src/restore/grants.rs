//! What the user has said need not be asked again. A grant holds a secret's id, never its value.

use serde::{Deserialize, Serialize};

use super::destination::Destination;
use super::uses::Use;
use crate::config;
use crate::firewall::Firewall;
use crate::id::Id;

const FORMAT_VERSION: u32 = 1;

/// One secret and one destination, in one project.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Permit {
    pub project: String,
    pub secret: Id,
    /// What the user knew the secret by.
    pub name: String,
    #[serde(rename = "to")]
    pub destination: Destination,
}

impl PartialEq for Permit {
    fn eq(&self, other: &Self) -> bool {
        (self.secret, &self.destination, &self.project) == (other.secret, &other.destination, &other.project)
    }
}

impl Permit {
    /// What a use needs, if it needs anything.
    pub(super) fn of(firewall: &Firewall, it: &Use) -> Option<Self> {
        Self::new(firewall, it.spot.id, it.destination.clone()?)
    }

    /// `None` for a secret that the session has not met.
    pub fn new(firewall: &Firewall, id: Id, destination: Destination) -> Option<Self> {
        let name = firewall.describe(id)?.label().to_owned();
        Some(Self { project: firewall.workplace.project.clone(), secret: firewall.vault().root(id), name, destination })
    }
}

/// The text of `grants.json`. An entry for a sort of destination that this version does not have is kept as it is, and
/// grants nothing here.
#[derive(Deserialize)]
struct File {
    version: u32,
    grants: Vec<Box<serde_json::value::RawValue>>,
}

/// What has yet to reach the file, which other sessions write too.
#[derive(Default)]
pub(crate) struct Changes {
    added: Vec<Permit>,
    revoked: Vec<Permit>,
}

/// The grants of this session, and the lasting ones of every project.
#[derive(Default)]
pub(crate) struct Grants {
    for_session: Vec<Permit>,
    lasting: Vec<Permit>,
    unsaved: Changes,
    /// The file is there and cannot be read, so it is left alone.
    pub(crate) is_broken: bool,
}

impl Grants {
    /// Takes the file as it is on disk, and if that must change, returns the text to save there and what it changes.
    pub fn sync(&mut self, on_disk: &[u8]) -> Option<(String, Changes)> {
        let text = config::decode(on_disk);
        let empty = || File { version: FORMAT_VERSION, grants: Vec::new() };
        let file = if text.trim().is_empty() { Some(empty()) } else { serde_json::from_str(&text).ok() };
        self.is_broken = file.is_none();
        let File { version, grants } = file.unwrap_or_else(empty);
        let read = |entry: &str| serde_json::from_str::<Permit>(entry).ok();
        let is_settled_here =
            |permit: &Permit| self.unsaved.revoked.contains(permit) || self.unsaved.added.contains(permit);
        let kept = grants
            .iter()
            .map(|entry| entry.get().to_owned())
            .filter(|entry| !read(entry).is_some_and(|permit| is_settled_here(&permit)));
        let entries: Vec<String> =
            kept.chain(self.unsaved.added.iter().filter_map(|permit| serde_json::to_string(permit).ok())).collect();
        self.lasting = entries.iter().filter_map(|entry| read(entry)).collect();
        if self.is_broken || !self.has_unsaved() {
            return None;
        }
        let lines: String = entries.iter().map(|entry| format!("\n    {entry}")).collect::<Vec<_>>().join(",");
        let text = format!("{{\n  \"version\": {version},\n  \"grants\": [{lines}\n  ]\n}}\n");
        Some((text, std::mem::take(&mut self.unsaved)))
    }

    pub fn has_unsaved(&self) -> bool {
        !self.unsaved.added.is_empty() || !self.unsaved.revoked.is_empty()
    }

    /// Takes back changes that could not be saved, so that they hold for this session at least.
    pub fn keep_unsaved(&mut self, changes: Changes) {
        self.unsaved.added.extend(changes.added);
        self.unsaved.revoked.extend(changes.revoked);
    }

    pub fn covers(&self, permit: &Permit) -> bool {
        self.for_session.contains(permit) || self.lasting.contains(permit)
    }

    pub fn add(&mut self, permit: Permit, is_lasting: bool) {
        if is_lasting && !self.lasting.contains(&permit) {
            self.for_session.retain(|other| *other != permit);
            self.unsaved.revoked.retain(|other| *other != permit);
            self.unsaved.added.push(permit.clone());
            self.lasting.push(permit);
        } else if !self.covers(&permit) {
            self.for_session.push(permit);
        }
    }

    /// Those in force in a project, and whether each lasts.
    pub(crate) fn of_project(&self, project: &str) -> Vec<(Permit, bool)> {
        let all = self
            .lasting
            .iter()
            .map(|permit| (permit, true))
            .chain(self.for_session.iter().map(|permit| (permit, false)));
        all.filter(|(permit, _)| permit.project == project).map(|(permit, lasts)| (permit.clone(), lasts)).collect()
    }

    pub(crate) fn revoke(&mut self, permit: &Permit) {
        if self.lasting.contains(permit) {
            self.unsaved.revoked.push(permit.clone());
        }
        for list in [&mut self.for_session, &mut self.lasting, &mut self.unsaved.added] {
            list.retain(|other| other != permit);
        }
    }
}
