//! Turns the scanner's spans into placeholders, and keeps count of the secrets behind them.

use std::collections::{HashMap, HashSet};

use context_gateway_scanner::{self as scanner, Origin};

use super::vault::Vault;
use super::{Id, Key};

/// One distinct secret in a value that was checked.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Finding {
    pub kind: String,
    pub placeholder: String,
    pub occurrences: u32,
    pub is_new: bool,
    pub reaches_provider: bool,
}

/// The distinct secrets of one value, in order of first occurrence.
#[derive(Default)]
pub(super) struct Findings {
    pub list: Vec<Finding>,
    positions: HashMap<Id, usize>,
}

impl Findings {
    /// Prepares for a second pass over the same value, which must still know which secrets were new.
    pub fn restart(&mut self) {
        self.list.iter_mut().for_each(|finding| finding.occurrences = 0);
    }

    pub fn finish(mut self) -> Vec<Finding> {
        self.list.retain(|finding| finding.occurrences > 0);
        self.list
    }
}

pub(super) struct Ledger {
    pub key: Key,
    pub vault: Vault,
    pub allowed: HashSet<Id>,
    pub secrets_found: usize,
}

impl Ledger {
    pub fn id(&self, value: &[u8], origin: Origin) -> Id {
        if origin == Origin::Project { self.key.project_id(value) } else { self.key.id(value) }
    }

    /// Appends `text` to `out` with each span of `found` replaced.
    pub fn write_hidden(
        &mut self,
        text: &[u8],
        found: &[scanner::Finding],
        reaches_provider: bool,
        findings: &mut Findings,
        out: &mut Vec<u8>,
    ) {
        let mut copied = 0;
        for secret in found {
            // The last of the longest lines names a key: first lines are the same in many keys.
            let Some(naming_span) = secret.spans.iter().max_by_key(|span| span.len()) else { continue };
            let naming_id = self.id(&text[naming_span.clone()], secret.origin);
            if self.allowed.contains(&naming_id) {
                continue;
            }
            for span in &secret.spans {
                let value = &text[span.clone()];
                let id = if span == naming_span { naming_id } else { self.id(value, secret.origin) };
                if span != naming_span && self.allowed.contains(&id) {
                    continue;
                }
                let entry = self.vault.store(id, || secret.kind.clone(), value);
                out.extend_from_slice(&text[copied..span.start]);
                id.write_placeholder(&entry.kind, out);
                copied = span.end;
                if span != naming_span {
                    continue;
                }

                let is_first = !std::mem::replace(&mut entry.is_counted, true);
                self.secrets_found += usize::from(is_first);
                let position = *findings.positions.entry(id).or_insert(findings.list.len());
                if position == findings.list.len() {
                    findings.list.push(Finding {
                        kind: entry.kind.to_string(),
                        placeholder: id.placeholder(&entry.kind),
                        occurrences: 0,
                        is_new: is_first && !entry.is_recalled,
                        reaches_provider,
                    });
                }
                findings.list[position].occurrences += 1;
                findings.list[position].reaches_provider |= reaches_provider;
            }
        }
        out.extend_from_slice(&text[copied..]);
    }
}
