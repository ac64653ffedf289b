//! Names, syntaxes, values, gutters and preceding words, crossed at random. A value counts as found only if one span
//! covers all of it as it is written, and nothing else.

use context_gateway_scanner::{Origin, Scanner, is_strong};

use crate::text::{Random, masked};

const CASES: usize = 30_000;

const NAMES: [&str; 14] = [
    "DB_PASSWORD",
    "password",
    "dbPassword",
    "smtp.passwd",
    "PGPASSWORD",
    "client_secret",
    "SECRET_KEY",
    "ADMIN_PASS",
    "passphrase",
    "Kennwort",
    "senha",
    "密码",
    "пароль",
    "root_pwd",
];
const GUTTERS: [&str; 9] =
    ["", "", "     7\t", "+", "-", "config/app:12:", "api-1  | ", "2026-03-14T09:26:53Z ", "\x1b[32m"];
const WORDS_BEFORE: [&str; 8] = ["", "", "", "use ", "export ", "The env has ", "it is ", "next "];

type Escape = fn(&str) -> String;

/// How a value is written there, whether it may hold spaces, and whether words may stand in front.
const SYNTAXES: [(&str, Escape, bool, bool); 16] = [
    ("NAME=VALUE", plain, false, true),
    ("NAME=\"VALUE\"", backslashed, true, true),
    ("NAME='VALUE' ./run", |value| value.replace('\'', r"'\''"), true, true),
    ("{\"id\": 1, \"NAME\": \"VALUE\", \"port\": 5}", backslashed, true, true),
    ("{\"NAME\":\"VALUE\"}", json_in_ascii, true, true),
    ("  NAME: 'VALUE'", |value| value.replace('\'', "''"), true, false),
    ("  NAME: \"VALUE\"  # rotated", backslashed, true, false),
    ("NAME = \"VALUE\"", backslashed, true, true),
    ("connect(host, NAME=\"VALUE\", retries=3)", backslashed, true, true),
    ("<NAME>VALUE</NAME>", entities, true, true),
    ("<add key=\"NAME\" value=\"VALUE\" />", entities, true, true),
    ("postgres://app:VALUE@db.internal:5432/shop", percent, true, true),
    ("GET /login?user=app&NAME=VALUE&next=home", percent, true, true),
    ("Server=db;User Id=app;NAME=VALUE;Encrypt=True", |value| value.replace([';', '"', '\'', '{'], "x"), false, true),
    ("deploy --NAME 'VALUE' --force", |value| value.replace('\'', r"'\''"), true, true),
    ("- name: NAME\n  value: \"VALUE\"", backslashed, true, false),
];

fn plain(value: &str) -> String {
    value.trim_start_matches(['"', '\'', '`']).to_owned()
}

fn backslashed(value: &str) -> String {
    value.replace('\\', r"\\").replace('"', "\\\"")
}

fn json_in_ascii(value: &str) -> String {
    let escape = |character: char| {
        if character.is_ascii() { character.to_string() } else { format!("\\u{:04x}", character as u32) }
    };
    backslashed(value).chars().map(escape).collect()
}

fn entities(value: &str) -> String {
    value.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

fn percent(value: &str) -> String {
    let escape =
        |byte: u8| if byte.is_ascii_alphanumeric() { char::from(byte).to_string() } else { format!("%{byte:02X}") };
    value.bytes().map(escape).collect()
}

fn value(random: &mut Random, may_hold_spaces: bool) -> String {
    const BASE62: &str = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    const WORDS: [&str; 8] = ["canyon", "Drift", "harvest", "Ladder", "marble", "Orbit", "velvet", "Walnut"];
    let length = 12 + random.below(24);
    match random.below(if may_hold_spaces { 9 } else { 7 }) {
        0 => random.text(BASE62, length),
        1 => random.text("0123456789abcdef", 32),
        2 => random.text(&format!("{BASE62}!@#$%&*()-_=+[]{{}}<>:?"), length),
        3 => random.text(&('!'..='~').collect::<String>(), length),
        4 => random.text(&format!("{BASE62}+/"), 43) + "=",
        5 => {
            let letters = random.pick(&["äöüßéèñçøå", "бвгджзилмнпфцшыэюя", "山川風花雪月星雲森海"]);
            random.text(letters, 6) + &random.text("0123456789", 3) + &random.text(&BASE62[10..], 3)
        }
        6 => format!(
            "{}{}{}{}",
            random.pick(&WORDS),
            random.pick(&WORDS),
            10 + random.below(2000),
            random.pick(&["", "!", "#"])
        ),
        7 => (0..6).map(|_| random.text(BASE62, 4)).collect::<Vec<_>>().join(" "),
        _ => format!(
            "{} {} {} {}!",
            random.pick(&WORDS),
            random.pick(&WORDS),
            random.pick(&WORDS),
            10 + random.below(90)
        ),
    }
}

#[test]
fn at_most_one_strong_value_in_a_thousand_is_missed_and_a_second_pass_changes_nothing() {
    let (mut random, mut strong, mut missed) = (Random::new(1), 0, Vec::new());
    for _ in 0..CASES {
        let (syntax, escape, may_hold_spaces, may_follow_words) = random.pick(&SYNTAXES);
        let value = value(&mut random, may_hold_spaces);
        let gutter = random.pick(&GUTTERS);
        let words = if may_follow_words { random.pick(&WORDS_BEFORE) } else { "" };
        let layout = format!(
            "{gutter}{words}{}",
            syntax.replace("NAME", random.pick(&NAMES)).replace('\n', &format!("\n{gutter}"))
        );
        let (before, after) = layout.split_once("VALUE").unwrap();
        let text = format!("{before}{}{after}\n", escape(&value));
        if is_strong(value.as_bytes()) {
            strong += 1;
            let once = masked(&text);
            if once != format!("{before}<M>{after}\n") {
                missed.push(format!("{text:?} became {once:?}"));
            }
            let hidden = once.replace("<M>", "<SECRET:password:0123456789ab>");
            assert_eq!(Scanner::new().scan(hidden.as_bytes(), &Origin::default()), [], "{hidden}");
        }
    }
    assert!(strong * 10 > CASES * 9, "only {strong} values were strong");
    assert!(missed.len() * 1000 <= strong, "{} of {strong} were missed:\n{}", missed.len(), missed.join("\n"));
}
