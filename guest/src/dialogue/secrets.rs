//! The commands about single secrets: `list`, `reveal`, `allow` and `grants`.

use super::{Reply, count, table};
use crate::firewall::{Description, Grade, Secret, escape_controls};
use crate::id::Id;
use crate::session::Session;

const MAX_LISTED: usize = 50;
const MAX_SOURCE_CHARACTERS: usize = 48;

impl Session {
    /// The secrets that have been hidden, those met last first.
    pub(super) fn hidden(&self) -> impl Iterator<Item = Id> {
        let is_listed = |(id, secret): &(Id, &Secret)| {
            secret.was_shown() && secret.whole().is_none() && !self.firewall.is_allowed(*id)
        };
        self.firewall.vault().iter().filter(is_listed).map(|(id, _)| id)
    }

    pub(super) fn list(&self) -> String {
        let row = |secret: Description| {
            vec![secret.label().to_owned(), short_source(&secret), secret.placeholder, secret.uses.to_string()]
        };
        let mut rows = vec![["Name", "Source", "Placeholder", "Uses"].map(String::from).to_vec()];
        rows.extend(self.hidden().take(MAX_LISTED).filter_map(|id| self.firewall.describe(id)).map(row));
        match self.hidden().count() {
            0 => "Context Gateway has hidden nothing in this session.".to_owned(),
            all if all > MAX_LISTED => format!("{}\nand {} more", table(&rows, 3), all - MAX_LISTED),
            _ => table(&rows, 3),
        }
    }

    pub(super) fn reveal(&self, wanted: &str) -> Result<Reply, String> {
        let id = self.secret_named(wanted)?;
        let (Some(secret), Some(about)) = (self.firewall.vault().get(id), self.firewall.describe(id)) else {
            return Err("this session has not met that placeholder".to_owned());
        };
        let value =
            secret.value().ok_or("its value is not known in this session. Have the agent read its file again")?;
        let written = String::from_utf8_lossy(value).replace('\0', "");
        let meaning = secret.slots.first().and_then(|slot| slot.read(&written)).unwrap_or(written);
        Ok(Reply { is_secret: true, ..format!("{}: {}", about.label(), escape_controls(&meaning)).into() })
    }

    pub(super) fn grants(&self) -> String {
        let grants = self.grants.of_project(&self.firewall.workplace.project);
        let rows: Vec<Vec<String>> = (1..)
            .zip(&grants)
            .map(|(number, (permit, lasts))| {
                let span = if *lasts { "always" } else { "this session" };
                vec![
                    format!("{number}."),
                    escape_controls(&permit.name),
                    escape_controls(&format!("to {}", permit.destination)),
                    span.to_owned(),
                ]
            })
            .collect();
        if rows.is_empty() {
            return "No secret is granted to any destination in this project.".to_owned();
        }
        format!("{}\nTo take one back: /context-gateway grants revoke NUMBER, or all", table(&rows, usize::MAX))
    }

    pub(super) fn revoke(&mut self, which: &str) -> Result<Reply, String> {
        let grants = self.grants.of_project(&self.firewall.workplace.project);
        let revoked = match which.trim_end_matches('.').parse::<usize>() {
            Ok(number) => grants.get(number.wrapping_sub(1)..number),
            Err(_) => (which == "all").then_some(&grants[..]),
        };
        let revoked = revoked.ok_or("there is no such grant. /context-gateway grants lists them")?;
        revoked.iter().for_each(|(permit, _)| self.grants.revoke(permit));
        Ok(format!("Context Gateway revoked {}.", count(revoked.len(), "grant")).into())
    }

    /// The argument is never quoted, because it may be the secret itself.
    pub(crate) fn secret_named(&self, wanted: &str) -> Result<Id, String> {
        let has_name = |(_, secret): &(Id, &Secret)| {
            secret.grade == Grade::Credential
                && secret.whole().is_none()
                && secret.name.as_ref().is_some_and(|name| name.eq_ignore_ascii_case(wanted))
        };
        let named: Vec<Id> = self.firewall.vault().iter().filter(has_name).map(|(id, _)| id).take(MAX_LISTED).collect();
        match (Id::named_by(wanted), named.as_slice()) {
            (Some(id), _) | (None, &[id]) => Ok(id),
            (None, []) => {
                Err("give a placeholder, <SECRET:kind:id>, its id, or a name from /context-gateway list".to_owned())
            }
            (None, several) => {
                let line = |secret: Description| format!("\n  {}  {}", secret.placeholder, short_source(&secret));
                let lines: String = several.iter().filter_map(|id| self.firewall.describe(*id)).map(line).collect();
                Err(format!("several secrets have that name, so give one's placeholder:{lines}"))
            }
        }
    }
}

pub(crate) fn short_source(secret: &Description) -> String {
    let source = secret.source.as_deref().unwrap_or("the conversation");
    match source.char_indices().nth(MAX_SOURCE_CHARACTERS) {
        Some((end, _)) => format!("{}…", &source[..end]),
        None => source.to_owned(),
    }
}
