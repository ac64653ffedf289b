//! The secrets that a file holds at the moment when a call would change it.

use context_gateway_scanner::{self as scanner, Grade};
use foldhash::HashSet;

use super::Firewall;
use super::site::{Site, Treatment};
use super::vault::Finder;
use crate::config;
use crate::id::Id;
use crate::origin::Origin;

/// A file's text, and the secrets in it.
#[derive(Default)]
pub(crate) struct FileContents {
    pub text: String,
    /// It is UTF-16, which a tool may show with a NUL after each character.
    pub is_utf16: bool,
    pub credentials: Vec<FileCredential>,
    ids: HashSet<Id>,
}

/// A credential in a file.
pub(crate) struct FileCredential {
    pub name: Option<String>,
    /// One for each of its lines.
    pub parts: Vec<(Id, String)>,
    /// The model has had it, as a placeholder or because it wrote it.
    pub was_shown: bool,
}

impl FileContents {
    /// Whether the file holds this value. A weak one such as `summer` counts only where the scanner found it, since it
    /// may also be an ordinary word.
    pub fn has(&self, id: Id, value: &str) -> bool {
        self.ids.contains(&id) || (scanner::is_strong(value.as_bytes()) && self.text.contains(value))
    }
}

impl Firewall {
    /// Reads a file. It needs no memory of the `wanted` values, so it finds them after a restart too.
    pub(crate) fn file_contents(&mut self, path: &str, bytes: &[u8], wanted: &[(Id, &str)]) -> FileContents {
        let (origin, knowledge) = (Origin::of_file(path, &self.workplace), &mut self.knowledge);
        // As the model is shown it.
        let site = Site::of_text(Some(&origin), Treatment { uses_project_rules: true, ..Treatment::default() });
        let is_utf16 = bytes.contains(&0);
        let mut contents =
            FileContents { text: config::decode(bytes).replace('\0', ""), is_utf16, ..FileContents::default() };
        let text = contents.text.as_bytes();
        let views = if is_utf16 { &[bytes, text][..] } else { &[text] };
        for view in views {
            for found in knowledge.find(view, site, Finder::Host) {
                let parts = found.spans.iter().map(|span| &view[span.clone()]);
                let parts: Vec<_> = parts
                    .map(|part| (knowledge.ledger.id(part, found.author), String::from_utf8_lossy(part).into_owned()))
                    .collect();
                contents.ids.extend(parts.iter().map(|(id, _)| *id));
                let is_guarded =
                    found.grade == Grade::Credential && !parts.iter().any(|(id, _)| knowledge.ledger.is_allowed(*id));
                if is_guarded && *view == text {
                    let secrets =
                        parts.iter().filter_map(|(id, _)| knowledge.ledger.vault.get(knowledge.ledger.vault.root(*id)));
                    let was_shown = is_utf16
                        || secrets.into_iter().any(|secret| secret.was_shown() || secret.was_found_by(Finder::Model));
                    contents.credentials.push(FileCredential { name: found.name, parts, was_shown });
                }
            }
        }
        let missing: foldhash::HashMap<Id, &str> =
            wanted.iter().copied().filter(|(id, _)| !contents.ids.contains(id)).collect();
        for token in scanner::bare_tokens(text).take_while(|_| !missing.is_empty()).map(|span| &text[span]) {
            let id = knowledge.ledger.key.id(token);
            if let Some(kind) = missing.get(&id) {
                knowledge.ledger.vault.store(id, || kind.to_string().into(), Grade::Credential, token);
                contents.ids.insert(id);
            }
        }
        contents
    }
}
