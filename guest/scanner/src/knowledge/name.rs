//! What a name says about its value.

use std::cell::Cell;

use super::lexicon::{self, Entry, NameRow, Role, Sense};
use crate::text::looks::is_all_caps;
use crate::text::{LONGEST_NAME, Text, digest, words};

const RECENT_NAMES: usize = 2048;

/// A name under which a credential may stand.
#[derive(Clone, Copy)]
pub(crate) struct Name {
    pub sense: Sense,
    pub kind: &'static str,
    /// The id of the row that makes it one.
    pub rule: &'static str,
    /// Written in capitals, as environment variables are.
    pub is_all_caps: bool,
    /// It may head a list, whether of secrets or of their names.
    pub is_plural: bool,
    /// See [`NameRow::argument`].
    pub argument: Option<usize>,
    pub has_pairs: bool,
}

/// The word of a name that means a credential, such as `key` in `stripe_key_prod`. Its qualifier is the word in front.
struct Head {
    row: &'static NameRow,
    qualifier: Entry,
    is_compound: bool,
    is_plural: bool,
    is_api: bool,
}

impl Name {
    /// For a value that has no written name, such as the password in a URL.
    pub const fn of(sense: Sense, kind: &'static str, rule: &'static str) -> Self {
        Self { sense, kind, rule, is_all_caps: false, is_plural: false, argument: None, has_pairs: false }
    }

    /// `previous` is the word in front of the name in prose, as in "API key". It counts only for a name of one word.
    #[inline]
    pub fn classify(name: &[u8], previous: &[u8]) -> Option<Self> {
        thread_local! {
            /// A direct-mapped cache, since a text uses the same names over and over.
            static RECENT: Vec<Cell<(u64, Option<Name>)>> = vec![Cell::new((0, None)); RECENT_NAMES];
        }
        let name = name.rest(name.len().saturating_sub(LONGEST_NAME));
        let hash = digest(name, if previous.is_empty() { 0 } else { digest(previous, 0) });
        RECENT.with(|recent| {
            let slot = &recent[(hash >> 40) as usize % RECENT_NAMES];
            if slot.get().0 != hash {
                slot.set((hash, Self::read(name, previous)));
            }
            slot.get().1
        })
    }

    #[inline(never)]
    fn read(name: &[u8], previous: &[u8]) -> Option<Self> {
        let is_all_caps = is_all_caps(name);
        let (mut found, mut before) = (None::<Self>, (previous, None));
        let (mut is_public, mut is_label, mut is_past_name) = (false, false, false);
        // `passWord` and `SecureString` are one word each, but `sessionId` is about a session.
        let is_about = || words(name).any(|word| lexicon::is(word, Role::About));
        let whole = Some(name).filter(|name| lexicon::entry(name).name().is_some() && !is_about());
        let mut follows_position_word = false;
        for (index, word) in whole.into_iter().chain(words(name).filter(|_| whole.is_none())).enumerate() {
            let entry = lexicon::entry(word);
            match Head::of(word, entry, before, index > 0) {
                // A vendor's name or the like adds nothing to the credential that it follows.
                Some(head)
                    if head.row.senses[2] >= Sense::Ambiguous
                        && found.is_some_and(|found| found.sense <= head.row.senses[2]) => {}
                Some(head) => (found, is_past_name) = (head.name(is_all_caps, follows_position_word, found), false),
                None if is_past_name => {}
                None => {
                    is_past_name = entry.is(Role::FunctionWord) && !entry.is(Role::About);
                    found = found.and_then(|name| if is_past_name { Some(name) } else { name.followed_by(entry) });
                }
            }
            is_public |= entry.is(Role::Public) && found.is_none() && word.len() > "pub".len();
            is_label |= index == 0 && entry.is(Role::LabelPrefix);
            follows_position_word |= entry.is(Role::OtherToken) && !entry.is(Role::Service);
            before = (word, Some(entry));
        }
        let found = found.filter(|found| !is_public || found.sense <= Sense::Secret)?;
        Some(if is_label { found.no_stronger_than(Sense::Ambiguous) } else { found })
    }

    /// Whether a user's name may stand under it, in front of the password.
    pub fn is_of_login(self) -> bool {
        matches!(self.kind, "password" | "credential")
    }

    /// The same name, with its sense weakened to `sense` if it was stronger.
    pub fn no_stronger_than(self, sense: Sense) -> Self {
        Self { sense: self.sense.max(sense), ..self }
    }

    fn followed_by(self, word: Entry) -> Option<Self> {
        match self.sense {
            Sense::Generic if self.kind == "secret-key" && word.is(Role::Neutral) && word.is(Role::Strengthening) => {
                Some(Self { sense: Sense::Token, ..self })
            }
            _ if word.is(Role::Neutral) => Some(self),
            Sense::Password if word.is(Role::Digest) => {
                Some(Self { kind: "password-hash", ..self.no_stronger_than(Sense::Ambiguous) })
            }
            _ if word.is_any(&[Role::About, Role::Digest, Role::Public])
                || word.is(Role::Extension) && !self.is_all_caps =>
            {
                None
            }
            Sense::Password => Some(self.no_stronger_than(Sense::Token)),
            Sense::Secret | Sense::Token if self.is_all_caps || self.kind != "credential" => {
                Some(self.no_stronger_than(Sense::Ambiguous))
            }
            Sense::Ambiguous if self.is_all_caps => Some(self),
            _ => None,
        }
    }
}

impl Head {
    fn of(word: &[u8], entry: Entry, (before, looked_up): (&[u8], Option<Entry>), is_later: bool) -> Option<Self> {
        let exact = |word: &[u8], entry: Entry| entry.name().map(|row| (row, 0)).or_else(|| lexicon::ending(word));
        let singular = &word[..word.len() - 1];
        let ((row, glued), is_plural) = match exact(word, entry) {
            Some(found) => (found, false),
            None if word[singular.len()] | 0x20 == b's' => (exact(singular, lexicon::entry(singular))?, true),
            None => return None,
        };
        let (qualifier, entry) = if glued > 0 { (&word[..glued], None) } else { (before, looked_up) };
        // An API's key is a credential, and its connection is not.
        let is_api = qualifier.rest(qualifier.len().saturating_sub(3)).eq_ignore_ascii_case(b"api")
            && row.senses[2] < Sense::Generic;
        let qualifier = entry.unwrap_or_else(|| lexicon::entry(qualifier));
        Some(Self { row, qualifier, is_compound: is_later || glued > 0, is_plural, is_api })
    }

    /// `follows_position_word` says that a word in front speaks of a place in a list, as `NEXT` does.
    fn name(&self, is_all_caps: bool, follows_position_word: bool, earlier: Option<Name>) -> Option<Name> {
        let row = self.row;
        // `WIKI_TOKEN` is a credential for a wiki, while a field called `wiki_token` is the id of one.
        let is_for_service =
            is_all_caps && !follows_position_word && row.kind == "token" && self.qualifier.is(Role::Service);
        if self.qualifier.is(Role::Public) && row.senses[0] > Sense::Password
            || row.unless.is_some_and(|role| self.qualifier.is(role)) && !is_for_service
        {
            return None;
        }
        let is_strengthened = self.is_api || self.qualifier.is(Role::Strengthening);
        let sense = row.senses[if is_strengthened { 2 } else { usize::from(self.is_compound || is_all_caps) }];
        let sense = match earlier {
            _ if row.unless == Some(Role::OtherToken) && self.qualifier.is(Role::Weakening) => Sense::Generic,
            _ if is_for_service => Sense::Ambiguous,
            _ if self.is_plural && row.id != "password" => sense.max(Sense::Ambiguous),
            _ if self.is_api => sense.min(Sense::Secret),
            // `secret_key` is a secret, though `password_key` names where one is kept.
            Some(earlier) if earlier.sense == Sense::Secret && is_strengthened => sense.min(Sense::Secret),
            _ => sense,
        };
        let kind = if self.is_api && row.kind == "secret-key" { "api-key" } else { row.kind };
        Some(Name {
            sense,
            kind,
            rule: row.id,
            is_all_caps,
            is_plural: self.is_plural,
            argument: row.argument,
            has_pairs: row.has_pairs,
        })
    }
}

/// The kind of credential that stands under `name`, if that is clearly a credential's name.
pub fn credential_kind(name: &[u8]) -> Option<&'static str> {
    let name = Name::classify(name, b"")?;
    (name.sense <= Sense::Token && !name.is_plural
        || name.sense == Sense::Ambiguous && name.is_all_caps && name.kind == "secret-key")
        .then_some(name.kind)
}
