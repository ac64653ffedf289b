//! Layouts that span lines or set a value apart from its name. `PW` is a password, and `KEY` a line of a private key.

use context_gateway_scanner::{Finding, Scanner, Stream};

use crate::text::{Random, masked, password, private_key_lines};

const HIDDEN: &[&str] = &[
    "id,name,password\n1,ann\0\0,PW",
    "<password value=\"PW\" />",
    "Credentials: admin / PW",
    "value=PW name=DB_PASSWORD\nvalue=PW name=SMTP_PASSWORD",
    "headers['Authorization'] = 'Token ' + 'PW'",
    "       - name: DB_PASSWORD\n-        value: PW\n+        value: PW",
    " variable \"db_password\" {\n-  default = \"PW\"\n+  default = \"PW\"\n }",
    "  ~ env {\n        name  = \"API_TOKEN\"\n      ~ value = \"PW\" -> \"PW\"\n    }",
    "  - env {\n      - name  = \"API_TOKEN\" -> null\n      - value = \"PW\" -> null\n    }",
    "[\n  {\n    \"value\": \"PW\",\n    \"name\": \"DB_PASSWORD\"\n  }\n]",
    "- textbox \"Password\" [ref=e5]: PW\n- button \"Sign in\" [ref=e6]",
    "- textbox \"Password\" [ref=e5]:\n  - /placeholder: Your password\n  - text: PW",
    "<tr><td class=\"e\">DB_PASSWORD </td><td class=\"v\">PW </td></tr>",
    "<li>Password: <code>PW</code></li>",
    "id,password\n1,PW\n\n2,PW",
    "id,note,password\n1,\"a\nb\",PW\n2,c,PW",
    " password\n----------\n PW\n(1 row)",
    "kind: Secret\nstringData:\n  license: |\n    PW\ntype: Opaque",
    "data:\n  license: PW\nkind: Secret",
    "name: DB_PASSWORD PW\nvalue: PW",
    "public string Password { get; init; } = \"PW\";",
    "char password[32] = \"PW\";",
    "if (\"PW\" == password) {",
    "config/secrets:API_TOKEN=PW",
    "auth=https://h.test/cb?password=PW&next=/home",
    "密码：PW请不要提交",
    "パスワードは PW です",
    "Пароль от базы: PW",
    "{\"log\": \"host=db\\npassword=PW\\nport=1\"}",
    "{\"label\": \"API Key\", \"value\": \"PW\"}",
    "{\"Name\": \"/prod/relay\", \"Type\": \"SecureString\", \"Value\": \"PW\"}",
    "{\"password\": {\"old\": \"PW\", \"new\": \"PW\"}}",
    "api_keys:\n  billing: PW\n  header: X-Api-Key",
    "passwords:\n  - PW\n  - PW",
    "Admin password:\n\n```\nPW\n```",
    "smtp_password\n  Extra inputs are not permitted [input_value='PW', input_type=str]",
    "[SQL: UPDATE feeds SET api_key=? WHERE id = ?]\n[parameters: ('PW', 7)]",
    "await page.getByRole('textbox', { name: 'Password' }).fill('PW');",
    "sed -i 's/^DB_PASSWORD=.*/DB_PASSWORD=PW/' .env",
    "    - token: \"PW ... \n             ^",
    "secret_key = \"PW\" \\\n    \"PW\"",
    "│ JWT_SECRET │ PW │\n│            │ PW │\n│ PORT       │ 80 │",
    "#0 /app/db.php(12): mysqli->__construct('localhost', 'app', 'PW', 'shop')",
    "snmp-server user monitor staff v3 auth sha PW priv aes 128 PW",
    "{\"cookies\":[{\"name\":\"theme\",\"value\":\"dark\"},{\"name\":\"remember\",\"value\":\"PW\"}]}",
    "[\n  'x-api-key',\n  'PW',\n  'host',\n]",
    "\"text/plain\": [\n  \"'PW'\"\n]\n\"source\": [\n  \"settings.api_key\"\n]",
    "Use PW as the api key.",
    "before\nKEY\nafter",
    "KEY\n-----END RSA PRIVATE KEY-----",
    "-----BEGIN RSA PRIVATE KEY-----\nKEY\nKEY",
];

const KEPT: &[&str] = &[
    "--- PASS: TestRefresh_Returns403 (0.00s)",
    "// callers read username and password instead",
    "Called when a DBAPI connection is \"detached\" from a pool.",
    "the dialect passes ``None`` to psycopg2,",
    "login -p <SECRET:password:572b3dfbcc93> --tenant 9985acfa38de46ae949ae2d4ce9bf10f",
    "Done. PASS=1377 WARN=0 ERROR=0",
    "'password' => 'Contrase&ntilde;a',",
    "pub const INVALID_PASSWORD: HRESULT = 0xC00E2751_u32;",
    "The call holds `SECRET:github-token:57bf5627fb8`.",
    "let wrap_key = EcdhEsA256KWKey::from_bytes(&kek)?;",
    "key = ec_key(ec.SECP256R1())",
    "verify(|_salt: Option<&[u8]>| Ok(()))",
    "    auth: &mut gcm::Context<gcm::vclmulavx2::Key>,",
    "    salt: Option<&[u8]>,",
    "static KEYS: LazyLock<Vec<u32>> = LazyLock::new(|| shuffled_keys(0..SIZE));",
    "let gcm_key = gcm::vclmulavx2::Key::new(value, cpu);",
    "url.searchParams.set('Authorization', `Bearer ${azureApiKey}`);",
    "digest(self.password.encode('ascii'))",
    "trivially_copy_pass_by_ref = \"deny\"",
    "fn check(&self, id: &str, passphrase: Option<&[u8]>) -> bool;",
    "rp_key = jwk.JWK(kty=\"oct\", k=encoded)",
    "ssl_ciphers 'HIGH:!aNULL:!MD5:!PSK:!aECDH:!EDH-DSS-DES-CBC3-SHA';",
    "# With hash_client_secret=True -> forbidden",
    "authenticate(client, \"ADA@shop.com\")",
    "authenticate(client, \"J@Shop.com\")",
    "help = _('\"oauth_token\" (OAuth1) or access token (OAuth2)'),",
    "       - name: LOG_LEVEL\n-        value: info\n+        value: debug",
    "<tr><td>Password</td><td>Required</td></tr>",
    "PASSWORD_HINT=\"Use at least 12 characters.\"",
    r#"{"password": "Contrase\u00f1a", "reset": "Contrase\u00f1a nueva"}"#,
    "<path d=\"M200-200v-90h640v90H200Zm0-180v-90h420v90H200Z\"/>",
    "PASSWORD_HASHERS = [\n    \"django.contrib.auth.hashers.PBKDF2PasswordHasher\",\n]",
    "log(`Tokens saved to ${getOAuthPath()}`)",
    "password = \"password_field\"",
    "DB_PASSWORD=&lt;SECRET:password:572b3dfbcc93&gt;",
    "GET /login?password=%3CSECRET%3Apassword%3A572b3dfbcc93%3E",
    "DB_PASSWORD=<SECRET:password:572b3d",
    r#"{"password": "\u003cSECRET:password:572b3dfbcc93\u003e"}"#,
];

/// `layout` with a value of its own in each slot.
fn filled(layout: &str) -> String {
    let mut keys = private_key_lines().into_iter().skip(1);
    let text: String = layout
        .split("PW")
        .enumerate()
        .map(|(index, piece)| if index > 0 { password(&index.to_string()) + piece } else { piece.to_owned() })
        .collect();
    text.split('\n').map(|line| if line == "KEY" { keys.next().unwrap() } else { line.to_owned() } + "\n").collect()
}

fn masked_line_by_line(text: &str) -> String {
    let (mut scanner, mut stream, mut out) = (Scanner::new(), Stream::default(), String::new());
    let mut collect = |piece: &[u8], findings: &[Finding]| {
        let mut piece = String::from_utf8(piece.to_vec()).unwrap();
        findings
            .iter()
            .flat_map(|finding| finding.spans.clone())
            .rev()
            .for_each(|span| piece.replace_range(span, "<M>"));
        out += &piece;
    };
    text.split_inclusive('\n').for_each(|line| stream.push(&mut scanner, line.as_bytes(), &mut collect).unwrap());
    stream.finish(&mut scanner, &mut collect);
    out
}

#[test]
fn a_key_may_be_written_as_numbers_unless_they_count_up() {
    let mut random = Random::new(1);
    let key: Vec<_> = (0..32).map(|_| random.below(256)).collect();
    assert_eq!(masked(&format!("secret_key = {key:?};")), "secret_key = <M>;");
    let counting = format!("secret_key = {:?};", (100..132).collect::<Vec<_>>());
    assert_eq!(masked(&counting), counting);
}

#[test]
fn a_product_key_is_random_though_it_has_only_capitals() {
    let mut random = Random::new(1);
    let key = [(); 5].map(|()| random.text("BCDFGHJKMPQRTVWXY", 5)).join("-");
    assert_eq!(masked(&format!("Activation key: {key}")), "Activation key: <M>");
    assert_eq!(masked("key: NORTH-SOUTH-RIGHT-UNDER"), "key: NORTH-SOUTH-RIGHT-UNDER");
}

#[test]
fn brackets_hold_a_password_in_a_note_and_an_argument_in_code() {
    let chosen = format!("Marigold{}!", 40 + 7);
    assert_eq!(masked(&format!("id(admin) pw({chosen})")), "id(admin) pw(<M>)");
    assert_eq!(masked(&format!("Password [{chosen}]")), "Password [<M>]");
    assert_eq!(masked("check_password(Marigold47)"), "check_password(Marigold47)");
}

#[test]
fn a_setting_whose_quote_never_closes_is_judged_without_the_next_line() {
    let text = format!("service:\"{}{}{}\nmore\n", password("a"), password("b"), password("c"));
    assert_eq!(masked_line_by_line(&text), masked(&text));
}

#[test]
fn the_first_line_of_wrapped_data_is_judged_with_the_next_line() {
    let mut random = Random::new(1);
    let [first, second] = [(); 2].map(|()| random.text("ABCDEFGHJKMNPQRSTVWXYZabcdefghjkmnpqrstvwxyz0123456789", 76));
    assert_eq!(masked_line_by_line(&format!("api_token\n{first}\n")), "api_token\n<M>\n");
    let text = format!("api_token\n{first}\n{second}\n");
    assert_eq!(masked_line_by_line(&text), masked(&text));
}

#[test]
fn half_a_letter_in_the_line_above_is_no_part_of_a_name() {
    let text = [b"\xc7\npassword=", password("a").as_bytes()].concat();
    assert_eq!(Scanner::new().scan(&text, &Default::default())[0].name.as_deref(), Some("password"));
}

#[test]
fn each_value_is_hidden_and_nothing_else_whether_the_text_comes_whole_or_line_by_line() {
    for layout in HIDDEN.iter().chain(KEPT) {
        let lines = layout
            .split('\n')
            .map(|line| if line == "KEY" { "<M>\n".to_owned() } else { line.replace("PW", "<M>") + "\n" });
        let (text, expected) = (filled(layout), lines.collect::<String>());
        assert_eq!(masked(&text), expected);
        assert_eq!(masked_line_by_line(&text), expected);
    }
}

#[test]
fn a_random_password_is_hidden_whole_though_it_has_a_blank_and_symbols() {
    for round in 0..200 {
        let [first, second] = ["first", "second"].map(|half| password(&format!("{half} {round}")));
        let text = format!(r#"{{"password":"{first}{second} $HOME;'!"}}"#);
        let found = Scanner::new().scan(text.as_bytes(), &Default::default());
        assert!(matches!(&found[..], [only] if only.spans[0] == (13..text.len() - 2)), "{text}");
    }
}

#[test]
fn a_long_value_hides_no_name_between_it_and_its_parent() {
    let long = Random::new(1).text("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789", 300);
    for layout in ["auth:\n  password: PW\n  key: LONG", r#"{"auth": {"password": "PW", "key": "LONG"}}"#] {
        let text = filled(layout).replace("LONG", &long);
        assert_eq!(masked(&text).trim_end(), layout.replace("PW", "<M>").replace("LONG", "<M>"));
    }
}
