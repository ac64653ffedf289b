//! Converts a secret to and from the form that the store saves.

use context_gateway_scanner::{self as scanner, Grade};
use serde::{Deserialize, Serialize};

use super::Firewall;
use super::vault::{Finder, Reason, Secret};
use crate::id::Id;
use crate::spelling::Slot;

const RULE: &str = "store";

/// Part of the store's format, so its members keep their names and meanings.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct StoredSecret {
    pub id: Id,
    pub kind: String,
    pub name: Option<String>,
    pub source: Option<String>,
    hosts: Vec<String>,
    /// It was found on firm evidence, so it is hidden wherever it stands.
    is_firm: bool,
    /// The secret itself, and each other line or form of it that has a placeholder.
    forms: Vec<Form>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Form {
    id: Id,
    value: String,
    /// The escapes of the place where it stood have been undone. Otherwise they were not understood.
    is_unescaped: bool,
}

impl Form {
    fn of(id: Id, secret: &Secret) -> Option<Self> {
        let written = str::from_utf8(secret.value()?).ok()?;
        let meaning = secret.slots.first().and_then(|slot| slot.read(written));
        Some(Self { id, is_unescaped: meaning.is_some(), value: meaning.unwrap_or_else(|| written.to_owned()) })
    }
}

impl Firewall {
    /// `None` if its value is not known, or is no text.
    pub(crate) fn export(&self, id: Id) -> Option<StoredSecret> {
        let (secret, about) = self.vault().get(id).zip(self.describe(id))?;
        let is_form = |(_, other): &(Id, &Secret)| {
            other.reason.as_ref().is_some_and(|reason| reason.whole == Some(id) && !reason.is_cut)
        };
        let others = self.vault().iter().filter(is_form).filter_map(|(id, other)| Form::of(id, other));
        Some(StoredSecret {
            id,
            kind: secret.kind.to_string(),
            name: about.name,
            source: about.source,
            hosts: secret.hosts.clone(),
            is_firm: self.knowledge.is_firm(secret.value()?),
            forms: [Form::of(id, secret)?].into_iter().chain(others).collect(),
        })
    }

    /// A value that the user hands over under a name.
    pub(crate) fn added_by_user(&self, name: &str, value: &str) -> StoredSecret {
        let found = self.knowledge.scanner.inspect(value.as_bytes(), &scanner::Origin::default());
        let by_format = found.iter().find(|found| found.is_certain).map(|found| &*found.kind);
        let id = self.knowledge.ledger.key.id(value.as_bytes());
        StoredSecret {
            id,
            kind: by_format.or(scanner::credential_kind(name.as_bytes())).unwrap_or("secret").to_owned(),
            name: Some(name.to_owned()),
            source: Some("the user".to_owned()),
            hosts: Vec::new(),
            is_firm: true,
            forms: vec![Form { id, value: value.to_owned(), is_unescaped: true }],
        }
    }

    /// Learns a stored secret. What the session knows of it already stays.
    pub(crate) fn import(&mut self, stored: &StoredSecret) {
        let knowledge = &mut self.knowledge;
        for Form { id, value, is_unescaped } in &stored.forms {
            if stored.is_firm {
                for line in value.lines().filter(|line| !line.starts_with("-----")) {
                    knowledge.scanner.remember(&stored.kind, line.as_bytes());
                }
            }
            if knowledge.ledger.vault.get(*id).is_some_and(|secret| secret.reason.is_some()) {
                continue;
            }
            let kind = || stored.kind.clone().into();
            let secret = knowledge.ledger.vault.store(*id, kind, Grade::Credential, value.as_bytes());
            let whole = Some(stored.id).filter(|whole| whole != id);
            secret.reason = Some(Reason { finder: Finder::Host, rule: RULE, is_certain: false, whole, is_cut: false });
            secret.slots = vec![if *is_unescaped { Slot::default() } else { Slot::unknown() }];
            secret.name.clone_from(&stored.name);
            secret.source = stored.source.as_deref().map(Into::into);
            secret.hosts.clone_from(&stored.hosts);
        }
    }
}
