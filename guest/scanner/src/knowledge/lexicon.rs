//! The one lexicon: what each word means to the scanner.

use std::collections::{HashMap, HashSet};
use std::hash::{Hash, Hasher};
use std::sync::LazyLock;

use foldhash::fast::FixedState;

use super::{Row, rows};
use crate::text::vector::zero_padded;

pub(crate) const NAMES: &str = include_str!("names.txt");
pub(crate) const WORDS: &str = include_str!("words.txt");

const LONGEST_WORD: usize = 32;

macro_rules! roles {
    ($($role:ident = $id:literal,)*) => {
        /// What a word can be. Each is a row of `words.txt`, which says what it is for.
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub(crate) enum Role { $($role,)* }

        const ROLE_IDS: &[&str] = &[$($id,)*];
    };
}

roles! {
    About = "about",
    Neutral = "neutral",
    Strengthening = "strengthening",
    Weakening = "weakening",
    Parameter = "parameter",
    OtherKey = "other-key",
    OtherToken = "other-token",
    Service = "service",
    OtherPass = "other-pass",
    Public = "public",
    Private = "private",
    LabelPrefix = "label-prefix",
    Digest = "digest",
    FunctionWord = "function-word",
    Copula = "copula",
    Setting = "setting",
    StandIn = "stand-in",
    Translation = "translation",
    Technical = "technical",
    Default = "default",
    Published = "published",
    Scheme = "scheme",
    Store = "store",
    Extension = "extension",
    Unit = "unit",
    Naming = "naming",
    Holder = "holder",
    PossibleHolder = "possible-holder",
    Wrapper = "wrapper",
    Setter = "setter",
    Getter = "getter",
    Fallback = "fallback",
    Declaring = "declaring",
    User = "user",
    Printer = "printer",
    LoginCommand = "login-command",
    Inserting = "inserting",
    Entries = "entries",
    KeyPart = "key-part",
    KeyMark = "key-mark",
    HashScheme = "hash-scheme",
    IdPrefix = "id-prefix",
    SecretPrefix = "secret-prefix",
    Hook = "hook",
    Cipher = "cipher",
}

/// How strongly a name suggests that its value is a secret.
///
/// The strongest comes first, so `sense <= Sense::Token` means "at least as strong as `token`". The weaker the name,
/// the longer and more random its value must be to be hidden. The order is a feature of the trained model.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(crate) enum Sense {
    /// `password`: almost any literal is a secret, even a plain word.
    Password,
    /// `client_secret`, `api_key`.
    Secret,
    /// `access_token`, `signing_key`: a plain word is no secret.
    Token,
    /// `widget_key`: a secret or an id, so the value must be random.
    Ambiguous,
    /// `key`: usually no secret, so the value must be long and random.
    Generic,
}

/// A row of `names.txt`.
pub(crate) struct NameRow {
    pub id: &'static str,
    pub kind: &'static str,
    /// Its sense alone (`key`), after an unknown word (`widget_key`), and after a strengthening word (`signing_key`).
    pub senses: [Sense; 3],
    /// After a word of this role it is no credential's name.
    pub unless: Option<Role>,
    /// In a call of this name, how many arguments come before the secret at least.
    pub argument: Option<usize>,
    /// Its value is a list of named values.
    pub has_pairs: bool,
}

/// What the lexicon has on one word.
#[derive(Clone, Copy, Default)]
pub(crate) struct Entry {
    roles: u64,
    name: Option<u8>,
}

struct Lexicon {
    entries: HashMap<WordKey, Entry, FixedState>,
    names: Vec<NameRow>,
    /// The words that may be glued to another, each with its row.
    endings: Vec<(&'static [u8], usize)>,
    /// A bit set over the last two bytes of `endings`, for a quick rejection.
    last_bytes: [u64; 256],
}

static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| {
    let entries = HashMap::with_capacity_and_hasher(WORDS.len() / 8, FixedState::default());
    let mut lexicon = Lexicon { entries, names: Vec::new(), endings: Vec::new(), last_bytes: [0; 256] };
    for row in rows(WORDS) {
        let role = ROLE_IDS.iter().position(|&id| id == row.id).expect("each row of words is a role");
        row.list("words")
            .for_each(|word| lexicon.entries.entry(WordKey::of(word.as_bytes())).or_default().roles |= 1 << role);
    }
    for (index, row) in rows(NAMES).enumerate() {
        for word in row.list("words").chain(row.list("endings")) {
            lexicon.entries.entry(WordKey::of(word.as_bytes())).or_default().name = Some(index as u8);
        }
        lexicon.endings.extend(row.list("endings").map(|ending| (ending.as_bytes(), index)));
        lexicon.names.push(NameRow::read(row));
    }
    for (ending, _) in &lexicon.endings {
        lexicon.last_bytes[usize::from(ending[ending.len() - 1])] |= 1 << (ending[ending.len() - 2] & 63);
    }
    lexicon
});

impl NameRow {
    fn read(row: Row) -> Self {
        let mut senses = row.list("sense").map(|sense| match sense {
            "password" => Sense::Password,
            "secret" => Sense::Secret,
            "token" => Sense::Token,
            "ambiguous" => Sense::Ambiguous,
            _ => Sense::Generic,
        });
        let alone = senses.next().unwrap_or(Sense::Generic);
        let compound = senses.next().unwrap_or(alone);
        let unless = [Role::OtherKey, Role::OtherToken, Role::OtherPass];
        Self {
            id: row.id,
            kind: row.field("kind"),
            senses: [alone, compound, senses.next().unwrap_or(compound)],
            unless: unless.into_iter().find(|&role| ROLE_IDS[role as usize] == row.field("unless")),
            argument: row.field("argument").parse().ok(),
            has_pairs: row.field("holds") == "pairs",
        }
    }
}

/// A case-insensitive hash key for a word: its length, and up to eight bytes from each end. That is exact up to 16
/// bytes, and needs no loop or allocation.
#[derive(Clone, Copy, PartialEq, Eq)]
struct WordKey(usize, u64, u64);

impl WordKey {
    #[inline]
    fn of(word: &[u8]) -> Self {
        fn ends<const N: usize>(word: &[u8]) -> Option<[u64; 2]> {
            Some([word.first_chunk::<N>()?, word.last_chunk::<N>()?].map(|end| u64::from_le_bytes(zero_padded(end))))
        }
        let ends = ends::<8>(word).or_else(|| ends::<4>(word)).or_else(|| ends::<2>(word)).or_else(|| ends::<1>(word));
        let [start, end] = ends.unwrap_or_default().map(|bytes| bytes | (bytes & 0x4040_4040_4040_4040) >> 1);
        Self(word.len(), start, end)
    }
}

impl Hash for WordKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.1 ^ self.2.rotate_left(29));
    }
}

/// Looks up a whole word, whatever its case.
pub(crate) fn entry(word: &[u8]) -> Entry {
    let mut key = WordKey::of(word);
    if (key.1 | key.2) & 0x8080_8080_8080_8080 != 0 && word.len() <= LONGEST_WORD {
        key = WordKey::of(String::from_utf8_lossy(word).to_lowercase().as_bytes());
    }
    LEXICON.entries.get(&key).copied().unwrap_or_default()
}

/// Whether many packages have `word` in their identifiers. The list is made by `make judge`.
pub(crate) fn is_common(word: &[u8]) -> bool {
    static COMMON: LazyLock<HashSet<WordKey, FixedState>> = LazyLock::new(|| {
        let list = include_bytes!("common-words.txt");
        let mut words = HashSet::with_capacity_and_hasher(list.len() / 7, FixedState::default());
        words.extend(list.split(|&byte| byte == b'\n').map(WordKey::of));
        words
    });
    COMMON.contains(&WordKey::of(word))
}

/// Whether `word` has `role`.
pub(crate) fn is(word: &[u8], role: Role) -> bool {
    entry(word).is(role)
}

/// The row of the name that `word` ends in, as `PGPASSWORD` does, and the length of what is glued in front.
pub(crate) fn ending(word: &[u8]) -> Option<(&'static NameRow, usize)> {
    let [before, last] = word.last_chunk()?.map(|byte| byte.to_ascii_lowercase());
    if LEXICON.last_bytes[usize::from(last)] >> (before & 63) & 1 == 0 {
        return None;
    }
    LEXICON.endings.iter().filter(|(ending, _)| ending[ending.len() - 1] == last).find_map(|&(ending, row)| {
        let glued = word.len().checked_sub(ending.len())?;
        word[glued..].eq_ignore_ascii_case(ending).then_some((&LEXICON.names[row], glued))
    })
}

impl Entry {
    pub fn is(self, role: Role) -> bool {
        self.roles >> role as u8 & 1 == 1
    }

    pub fn is_any(self, roles: &[Role]) -> bool {
        roles.iter().any(|&role| self.is(role))
    }

    pub fn is_unknown(self) -> bool {
        self.roles == 0 && self.name.is_none()
    }

    pub fn name(self) -> Option<&'static NameRow> {
        self.name.map(|index| &LEXICON.names[usize::from(index)])
    }

    pub fn is_vendor(self) -> bool {
        self.name().is_some_and(|row| row.id == "vendor-name")
    }

    /// Whether the word is one for a credential, in any language.
    pub fn is_credential(self) -> bool {
        self.is(Role::Translation) || self.name().is_some_and(|row| row.senses[2] <= Sense::Token)
    }
}
