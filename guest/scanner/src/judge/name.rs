//! What a name says about its value.

use crate::bytes::{Text, Words, words};
use crate::judge::shape::has_lower;

/// From the names that take almost any literal for a secret, to those that take only a long random one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(crate) enum Strength {
    Password,
    Secret,
    Token,
    /// `WIDGET_KEY`: often a secret.
    Weak,
    /// `key`: usually not one.
    Faint,
}

/// A name under which a credential may stand.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Name {
    pub strength: Strength,
    pub kind: &'static str,
    /// Written in capitals, as environment variables are.
    pub is_shouted: bool,
    /// It has more than the one word.
    pub is_qualified: bool,
    pub is_plural: bool,
}

/// Words that make a name be about a credential, and not the credential: `token_url`, `PASSWORD_FILE`.
pub(crate) static ABOUT: Words<512> = Words::new(
    "id ids uid uuid guid name names file files filename filepath path paths dir directory folder url uri urls endpoint
     host hostname domain port address addr arn ref reference type types kind format class mode method scheme algorithm
     alg algo ttl lifetime timeout expiry expires expiration expired age interval duration time date at created updated
     length len size count limit min max index idx version revision rev commit sha checksum hash digest integrity resolved fingerprint thumbprint etag
     prefix suffix pattern regex policy header field param label title text message msg hint prompt description error
     status state enabled required provider source store manager helper command cmd user username login email owner
     account issuer audience scope scopes region project alias location env var variable usage budget cost pair ring
     sock socket vault selector template request response trace span identifier accessor public pub cert crt certificate ca
     json yaml yml toml txt md py js ts tsx jsx rs go rb java php sh html css c h cpp lock log tar gz zip png svg service
     extension plugin kit sdk icon",
);

/// Words after the credential's own that change nothing: `API_KEY_PROD`, `secret_key_base`.
static NEUTRAL: Words<128> = Words::new(
    "value val string str base b hex data raw plain plaintext encoded bytes content pem prod production dev development
     staging stage test qa live local old new current previous next primary secondary backup default admin root ro rw
     ident confirm confirmation v a phrase code override us eu",
);

/// Words in front that make a key or token a credential for certain.
static CREDENTIAL_QUALIFIERS: Words<128> = Words::new(
    "api access secret private priv master encryption encrypt decryption signing sign auth app application account
     client consumer license licence subscription shared preshared admin service server session deploy hmac jwt aes
     crypto cipher unseal recovery root write ingest integration functions webhook developer security role storage
     activation registration",
);

/// Words in front that make a key or token something else.
static OTHER_QUALIFIERS: Words<256> = Words::new(
    "public pub publishable page paging pagination next prev continuation continue cursor sync resume delta marker
     idempotency idempotence idempotent cache partition sort range row foreign object s index lookup trace dedupe dedup
     deduplication unique composite shard hash map group item query field column translation message event metric
     host site gpg pgp kms ssh verify verifying verification cancel cancellation lock fencing change start end eos bos
     pad unk sep cls mask max min num total input output design bucket file blob node react project issue
     skip starting socket instrumentation existing has is use no forward backward document doc task request correlation tag",
);

/// Words in front that make `pass` a password and not a traversal.
static PASS_QUALIFIERS: Words<128> = Words::new(
    "db database mysql pg postgres redis mongo rabbitmq mq smtp mail email imap ftp sftp ssh ldap bind proxy admin root
     user auth key store keystore truststore cert src dest require master wifi vpn sudo become login default api http
     basic sa ssl registry",
);

/// Words in front that make the name a message's, a switch's or a digest's: `InvalidPassword`, `checksum/secret`.
static DISOWNING: Words<64> = Words::new(
    "checksum fingerprint err error wrong missing forgot show hide has is use allow enable disable toggle validate label msg",
);

static HASHES: Words<16> = Words::new("hash digest sha md bcrypt");

impl Name {
    pub const PASSWORD: Self = Self::of(Strength::Password, "password");

    pub const TOKEN: Self = Self::of(Strength::Token, "token");

    pub const fn of(strength: Strength, kind: &'static str) -> Self {
        Self { strength, kind, is_shouted: false, is_qualified: true, is_plural: false }
    }

    /// `previous` is the word in front of the name in prose, as in "API key".
    pub fn classify(name: &[u8], previous: &[u8]) -> Option<Self> {
        let is_shouted = !has_lower(name);
        let (mut found, mut qualifier, mut count) = (None::<Self>, previous, 0);
        let (mut is_public, mut is_followed, mut leading_words) = (false, false, 0);
        for word in words(name.up_to(160)) {
            count += 1;
            if found.is_none() {
                leading_words = count - 1;
            }
            is_public |= word.eq_ignore_ascii_case(b"public") || word.eq_ignore_ascii_case(b"publishable");
            if let Some(credential) = credential_word(word, qualifier, is_shouted) {
                // `password_key` names where a password is kept, but `secret_key` is the secret.
                found = match (found, credential) {
                    (Some(earlier), Some(_)) if earlier.strength == Strength::Secret && !is_followed => {
                        credential.map(|later| Self { strength: later.strength.min(Strength::Secret), ..later })
                    }
                    _ => credential,
                };
                is_followed = false;
            } else if let Some(credential) = found.filter(|_| !NEUTRAL.has(word)) {
                is_followed = true;
                let is_hash = HASHES.has(word);
                found = match credential.strength {
                    Strength::Password if is_hash => Some(Self::of(Strength::Weak, "password-hash")),
                    // Usually a label, but no label is long and random.
                    _ if word.eq_ignore_ascii_case(b"text") => Some(Self { strength: Strength::Weak, ..credential }),
                    _ if is_hash || ABOUT.has(word) => None,
                    _ if credential.kind == "password" || credential.kind == "api-key" || is_shouted => {
                        Some(Self { strength: credential.strength.max(Strength::Weak), ..credential })
                    }
                    _ => None,
                };
            }
            qualifier = word;
        }
        // `FirebaseAuth` is a library.
        if name.ends_with(b"Auth")
            && name[0].is_ascii_uppercase()
            && count > 1
            && !name.contains(&b'-')
            && !name.ends_with(b"BasicAuth")
        {
            return None;
        }
        let found = found.filter(|found| !is_public || found.strength <= Strength::Secret)?;
        let is_disowned = DISOWNING.has(previous) || words(name).take(leading_words).any(|word| DISOWNING.has(word));
        let is_qualified = count > 1 || name.len() > 6 || CREDENTIAL_QUALIFIERS.has(previous);
        Some(Self {
            strength: if is_disowned { Strength::Faint } else { found.strength },
            is_shouted,
            is_qualified: is_qualified && !is_disowned,
            ..found
        })
    }
}

/// Whether any word of `text` names a credential.
pub(crate) fn mentions_credential(text: &[u8]) -> bool {
    static CREDENTIALS: Words<64> = Words::new(
        "password passwords passwd pass pwd pw psk passphrase secret secrets token tokens key keys apikey auth credential
         credentials creds passwort wachtwoord senha parola",
    );
    words(text).any(|word| CREDENTIALS.has(word))
}

/// `None` if `word` is no credential's; `Some(None)` if it is one, but `qualifier` gives it another sense.
fn credential_word(word: &[u8], qualifier: &[u8], is_shouted: bool) -> Option<Option<Name>> {
    use Strength::{Faint, Password, Secret, Token, Weak};
    static WHOLE_PASSWORDS: Words<32> = Words::new(
        "pw rootpw bindpw userpw adminpw dbpw psk pswd passe passwort kennwort wachtwoord senha mnemonic authtok",
    );
    static WHOLE_TOKENS: Words<32> =
        Words::new("auth authorization authorisation authentication credential cred bearer masterauth basicauth oauth");
    static WHOLE_WEAK: Words<32> =
        Words::new("encrypt salt pepper pat jwt totp otp hmac cookie sessionid sessid jsessionid phpsessid");
    static WIRELESS: Words<16> = Words::new("option wifi wpa wep wireless");
    static TRAVERSALS: Words<64> = Words::new(
        "one two first second third last final single multi render compiler optimization low high band to we will
         by com encom sur tres over under sub all",
    );

    let is_plural = matches!(word, [.., before, b's' | b'S'] if before | 0x20 != b's');
    let stem = &word[..word.len() - usize::from(is_plural)];
    let ends = |suffix: &str| stem.ends_ignoring_case(suffix);
    // What is glued in front, as in `PGPASSWORD`, or else the word before.
    let qualifier = |length: usize| if stem.len() == length { qualifier } else { &stem[..stem.len() - length] };
    let (strength, kind) = match &stem.last_chunk()?.map(|byte| byte | 0x20) {
        b"ey" if ends("key") => match qualifier(3) {
            word if word.ends_ignoring_case("api") => (Token, "api-key"),
            [] => (Faint, "secret-key"),
            word if WIRELESS.has(word) => (Secret, "password"),
            word if CREDENTIAL_QUALIFIERS.has(word) => (Token, "secret-key"),
            word if OTHER_QUALIFIERS.has(word) => return Some(None),
            _ => (if is_shouted { Weak } else { Faint }, "secret-key"),
        },
        b"en" if ends("token") => match qualifier(5) {
            word if OTHER_QUALIFIERS.has(word) && !is_token_owner(word) => return Some(None),
            // AWS calls its idempotency keys so.
            word if word.eq_ignore_ascii_case(b"client") => (Weak, "token"),
            _ => (Token, "token"),
        },
        b"et" if ends("secret") => {
            let is_reference =
                qualifier(6).eq_ignore_ascii_case(b"existing") || qualifier(6).ends_ignoring_case("pull");
            (if is_plural || is_reference { Token } else { Secret }, "secret")
        }
        b"ss" if ends("pass") => match qualifier(4) {
            word if PASS_QUALIFIERS.has(word) || is_shouted && stem.len() == 4 && !word.is_empty() => {
                (Password, "password")
            }
            word if stem.len() == 4 && !TRAVERSALS.has(word) || is_shouted && stem.len() > 7 => (Secret, "password"),
            word if stem.len() > 4 && !TRAVERSALS.has(word) => (Token, "password"),
            _ => return None,
        },
        b"rd" | b"wd" | b"se" | b"de" | b"pw" | b"sk" | b"rt" | b"ha" | b"ic" | b"ok"
            if ["password", "passwd", "pwd", "passphrase", "passcode"].into_iter().any(ends)
                || WHOLE_PASSWORDS.has(stem) =>
        {
            (if is_plural { Secret } else { Password }, "password")
        }
        b"th" | b"on" | b"al" | b"ed" | b"er" if WHOLE_TOKENS.has(stem) => (Token, "credential"),
        // What SNMP calls its password.
        b"ty" if ends("community") => (Token, "password"),
        _ if WHOLE_WEAK.has(stem) || matches!(stem, b"SEED" | b"LOGIN") => (Weak, "secret"),
        _ => return None,
    };
    Some(Some(Name { is_plural, ..Name::of(strength, kind) }))
}

/// These make a key an identifier, but a token that belongs to one is a credential.
fn is_token_owner(qualifier: &[u8]) -> bool {
    static OWNERS: Words<64> = Words::new(
        "project group node host site cache verify verification ssh gpg bucket s index event metric blob map socket kms",
    );
    OWNERS.has(qualifier)
}
