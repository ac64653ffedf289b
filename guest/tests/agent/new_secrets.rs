//! Secrets that no file has held: what a generator prints, and what the user types.

use serde_json::json;

use crate::host::{Host, placeholders};
use crate::secrets::{password, random};

fn hex(label: &str, length: usize) -> String {
    random(label, length).bytes().filter_map(|byte| char::from_digit(u32::from(byte) % 16, 16)).collect()
}

fn say(host: &mut Host, text: &str) -> String {
    let stored = host.store(&json!({ "role": "user", "content": [{ "type": "text", "text": text }] }));
    stored["content"][0]["text"].as_str().unwrap().to_owned()
}

/// Sends the session so far, and gives the warnings that the user has had since the last time.
fn send(host: &mut Host) -> Vec<String> {
    host.request(&json!({ "messages": host.log }));
    warnings(host)
}

fn warnings(host: &mut Host) -> Vec<String> {
    host.take_notices().into_iter().filter(|notice| notice.is_warning).map(|notice| notice.text).collect()
}

#[test]
fn a_key_that_a_service_issues_is_hidden_though_nothing_labels_it() {
    let (id, uuid) = (format!("key_{}", random("id", 12)), "0b0e7a52-6f0c-4c5e-9d0a-3f1c2b7e8a91");
    let announced = format!("Created \"shop\" (id {id}).\n\nCopy it now, it will not be shown again:\n\n    {{}}\n");
    for (command, output) in [
        ("mailctl keys create shop", announced.as_str()),
        ("psql -c 'select * from store_token'", " id | key\n----+----\n 0b0e7a52-6f0c-4c5e-9d0a-3f1c2b7e8a91 | {}\n"),
        ("payctl create-key quiet", "{}\n"),
        ("./scripts/rotate_api_token.sh staging 2>&1 | tail -3", "Done.\n{}\n"),
        ("npm run -s admin -- token:new", "{}"),
        ("for u in ann; do TOKEN=$(./login $u); echo \"$u got $TOKEN\"; done | sort", "bob got {}\n"),
    ] {
        let key = random(command, 36);
        let shown = Host::with(&[]).prints(command, &output.replace("{}", &key));
        assert_eq!(shown, output.replace("{}", placeholders(&shown).first().expect(command)));
    }
    for (command, output) in [
        ("aws kms create-key --query KeyMetadata.Arn", &*format!("arn:aws:kms:eu-west-1:123456789012:key/{uuid}")),
        ("git checkout -qb create-api-key && git rev-parse HEAD", &hex("commit", 40)),
        ("pytest -q tests/test_create_token.py", "tests/test_create_token.py::test_expiry2\n1 passed in 0.02s"),
    ] {
        assert_eq!(Host::with(&[]).prints(command, output), output);
    }
}

#[test]
fn a_known_value_keeps_its_placeholder_beside_punctuation_and_in_a_line_of_pgpass() {
    let value = password("punctuation");
    let mut host = Host::with(&[(".env", &format!("DB_PASSWORD={value}"))]);
    let placeholder = host.placeholder_in(".env");
    for (command, output) in
        [("git log", "Rotate DB password (now {})\n"), ("cat ~/.pgpass", "127.0.0.1:5544:*:shop:{}\n")]
    {
        assert_eq!(host.prints(command, &output.replace("{}", &value)), output.replace("{}", &placeholder));
    }
}

#[test]
fn what_a_generator_prints_is_hidden_and_nothing_beside_it() {
    let mut faults = Vec::new();
    for (command, output) in [
        ("openssl rand -hex 32", "{}\n"),
        ("openssl rand -base64 24 | tr -d '/+=' | cut -c1-24", "{}"),
        (
            "echo 'New key:'; openssl rand -hex 16; date -Iseconds; pwd",
            "New key:\n{}\n2026-01-02T10:11:12+00:00\n/home/ann/Shop2/api\n",
        ),
        ("echo \"JWT=$(openssl rand -hex 32)\"", "JWT={}\n"),
        ("K=$(openssl rand -hex 32) && echo \"K=$K\" >> .env && echo \"Wrote $K to .env\"", "Wrote {} to .env\n"),
        ("openssl rand -hex 32 | tee key", "{}\n"),
        ("head -c 32 /dev/urandom | base64", "{}\n"),
        ("LC_ALL=C tr -dc A-Za-z0-9 </dev/urandom | head -c 24; echo", "{}\n"),
        ("uv run python -c 'import secrets; print(secrets.token_urlsafe(32))'", "{}\n"),
        ("python3 - <<'PY'\nimport os\nprint({'new': os.urandom(16).hex()})\nPY", "{'new': '{}'}\n"),
        ("node -p \"JSON.stringify({k: crypto.randomBytes(32).toString('hex')})\"", "{\"k\":\"{}\"}\n"),
        ("docker compose exec web bin/rails secret", "{}\n"),
        ("php artisan key:generate --show", "base64:{}\n"),
        ("pwgen -s 24 1", "Wall time: 0.0100 seconds\nOutput:\n{}\n"),
    ] {
        let mut host = Host::with(&[]);
        for seed in (0..8).map(|seed| format!("{command}{seed}")) {
            for value in [hex(&seed, 32), random(&seed, 16), format!("/{}+{}=", random(&seed, 20), hex(&seed, 21))] {
                let shown = host.prints(command, &output.replace("{}", &value));
                if shown != output.replace("{}", &placeholders(&shown).concat()) {
                    faults.push(format!("{command}: {shown:?}"));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_generator_that_prints_elsewhere_or_makes_no_secret_hides_nothing() {
    for (command, output) in [
        ("openssl rand -hex 32 > key && git rev-parse HEAD", hex("commit", 40)),
        ("echo \"K=$(openssl rand -hex 32)\" >> .env; docker compose up -d", hex("container", 64)),
        ("openssl rand -hex 4", hex("suffix", 8)),
        ("openssl rand -hex 32", "sh: 1: openssl: not found".to_owned()),
        ("grep -rn 'randomBytes(' src", "src/Auth2Service.js:12:randomBytes(32)".to_owned()),
    ] {
        assert_eq!(Host::with(&[]).prints(command, &output), output, "{command}");
    }
}

#[test]
fn a_generated_value_goes_into_a_file_as_it_was_printed() {
    let (mut host, value) = (Host::with(&[]), hex("key", 64));
    let shown = host.prints("openssl rand -hex 32", &value);
    host.write(".env", &format!("KEY={shown}\n")).unwrap();
    assert_eq!((host.file(".env"), host.prints("./show", &value)), (format!("KEY={value}\n"), shown));
}

#[test]
fn a_password_in_the_users_own_words_is_hidden_and_can_be_used() {
    let mut faults = Vec::new();
    for sentence in [
        "Log in with qa@shop.test / {} and look around.",
        "try qa@shop.test / {}.",
        "The test account is `qa@shop.test` / `{}`",
        "sign in as qa@shop.test with {}, then open the cart",
        "sign in with qa@shop.test:{}",
        "log in (qa@shop.test/{})",
        "Credentials:\nqa@shop.test\n{}\nThanks",
        "You can log in as admin / {}",
        "the staging login is admin:{}",
        "Log into the dashboard as admin using \"{}\".",
        "Use {} as the password.",
        "{} is the admin password for staging",
        "the password is {}",
        "The SMTP password changed, it's now {}. Update it.",
        "Bitte einloggen mit qa@shop.test und Passwort {}",
    ] {
        for value in [password(sentence), format!("{}#4x!", random(sentence, 9))] {
            let mut host = Host::with(&[]);
            let shown = say(&mut host, &sentence.replace("{}", &value));
            let placeholder = placeholders(&shown).concat();
            let used = host.bash(&format!("login '{placeholder}'"));
            if shown != sentence.replace("{}", &placeholder) || used != Ok(format!("login '{value}'")) {
                faults.push(format!("{shown}: {used:?}"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    assert!(!say(&mut Host::with(&[]), "log in with qa@shop.test / tulip42").contains("tulip42"));
}

#[test]
fn other_words_beside_a_login_stay() {
    let mut host = Host::with(&[]);
    for sentence in [
        "Log in with qa@shop.test and check the 2FA page.",
        "Sign in as qa@shop.test with OAuth2, or with ann2@shop.test / bob3@shop.test",
        "The login / signup2 pages and login/Form2Fields.tsx are broken",
        "log in with qa@shop.test / $QA_PASSWORD",
        "Clone git@github.com:Ann2/ShopApi3 and log in to root@db.test:5432",
        &format!("The login broke with {}", hex("commit", 40)),
        &format!("ann@shop.test {}", random("order", 20)),
        "Add sign-in using Web3Auth, or log in as qa@shop.test with useOAuth2Session",
        "Password for 'https://x@shop.test':\n2026-01-02T10:11:12.132+02:00 login failed",
        "Use useAuth2Session for the token refresh",
    ] {
        assert_eq!(say(&mut host, sentence), sentence);
    }
}

#[test]
fn the_user_is_told_at_once_when_a_value_that_was_sent_turns_out_to_be_a_secret() {
    let ways: [fn(&mut Host, &str); 3] = [
        |host, line| host.write(".env", line).unwrap(),
        |host, line| drop(host.prints("./settings", line)),
        |host, line| {
            host.put(".env", line);
            host.prints("./setup", "done");
        },
    ];
    for turn_out in ways {
        let (mut host, value) = (Host::with(&[]), password("late"));
        assert_eq!(host.prints("./make-key", &value), value);
        assert!(send(&mut host).is_empty());
        turn_out(&mut host, &format!("API_KEY={value}\n"));
        let [told] = warnings(&mut host).try_into().unwrap();
        assert!(told.contains("rotate API_KEY") && !told.contains(&value), "{told}");
        assert!(send(&mut host).is_empty());
    }
}

#[test]
fn a_value_that_was_hidden_in_time_or_that_the_model_made_up_is_no_cause_for_that() {
    let (mut host, value) = (Host::with(&[]), password("early"));
    host.write(".env", &format!("OWN_SECRET={}\n", password("own"))).unwrap();
    host.prints("./run", &password("own"));
    send(&mut host);
    host.prints("./make-key", &value);
    host.prints("./settings", &format!("API_KEY={value}"));
    host.read(".env");
    assert_eq!(send(&mut host), [""; 0]);
}
