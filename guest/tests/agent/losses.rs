//! No call loses or changes a secret.

use context_gateway_guest::restore::Choice;
use serde_json::json;

use crate::host::{Host, placeholders};
use crate::secrets::{github_token, password, private_key};

/// A user who agrees to anything, so that only a refusal can save the file.
fn careless(files: &[(&str, &str)]) -> Host {
    let mut host = Host::with(files);
    host.choice = Some(Choice::Once);
    host
}

#[test]
fn text_that_only_looks_like_a_placeholder_is_never_saved_over_a_value() {
    let file = format!("<add key=\"Password\" value=\"{}\"/>\n", password("altered"));
    let mut host = careless(&[("web.config", &file)]);
    let (shown, whole) = (host.read("web.config"), host.placeholder_in("web.config"));
    for altered in [
        whole.replace('<', "&lt;").replace('>', "&gt;"),
        whole.replace('<', "%3C").replace('>', "%3E").replace(':', "%3A"),
        format!("{}>", &whole[..whole.len() - 2]),
        "<SECRET:password>".to_owned(),
        "<SECRET:password:0123456789ab>".to_owned(),
        whole[1..].to_owned(),
        "[Context Gateway withheld this text because it could not be checked for secrets.]".to_owned(),
    ] {
        let content = shown.replace(&whole, &altered);
        assert!(host.write("web.config", &content).is_err(), "{altered}");
        assert!(host.edit("web.config", &whole, &altered).is_err(), "{altered}");
        assert!(host.bash(&format!("cat > web.config <<'EOF'\n{content}EOF")).is_err(), "{altered}");
    }
    assert_eq!(host.file("web.config"), file);
    assert!(host.write("README.md", "Secrets are shown as <SECRET:kind:id> or <SECRET:password:…>.").is_ok());
    assert!(host.bash("grep -r '<SECRET:password' .").is_ok());
}

#[test]
fn an_agents_own_mask_is_never_saved_over_a_value() {
    let file = format!("user=shop\npassword={}\n", password("masked"));
    let masked = "user=store\npassword=******\n";
    let mut host = Host::of_agent("copilot-cli", &[("db.properties", &file)]);
    host.read("db.properties");
    assert!(host.write("db.properties", masked).unwrap_err().contains("`******` over a secret"));
    assert!(host.bash(&format!("cat > db.properties <<'EOF'\n{masked}EOF")).is_err());
    assert_eq!(host.file("db.properties"), file);
    assert!(host.edit("db.properties", "user=shop", "# ****** Login ******\nuser=shop").is_ok());
    assert!(host.write("db.properties.sample", masked).is_ok());

    // Any other model has seen a placeholder, so it means the stars.
    let mut host = Host::with(&[("db.properties", &file)]);
    host.read("db.properties");
    assert!(host.write("db.properties", masked).is_ok());
}

#[test]
fn a_placeholder_that_lost_both_brackets_on_the_screen_still_works() {
    let mut host = Host::with(&[(".env", &format!("DB_PASSWORD={}\n", password("bare")))]);
    let whole = host.placeholder_in(".env");
    let bare = whole.trim_matches(['<', '>']);
    host.write(".env.test", &format!("PW=\"{bare}\"\n")).unwrap();
    assert_eq!(host.file(".env.test"), format!("PW=\"{}\"\n", password("bare")));
    assert_eq!(
        host.bash(&format!("psql postgres://a:{bare}@db")),
        Ok(format!("psql postgres://a:{}@db", password("bare")))
    );
    assert!(host.command(&format!("reveal {bare}")).text.ends_with(&password("bare")));
}

#[test]
fn a_cut_view_is_not_written_back() {
    let (key, token) = (private_key("cut").1, github_token("cut"));
    let two = format!("A_TOKEN={}\nB_PASSWORD={}\n", github_token("first"), password("second"));
    let mut host = careless(&[("id.pem", &key), ("a.conf", &format!("token={token}\n")), ("b.conf", &two)]);
    let head = |text: &str, lines: usize| text.split_inclusive('\n').take(lines).collect::<String>();

    let shown = host.prints("head id.pem", &head(&key, 10));
    assert!(host.write("id.pem", &shown).unwrap_err().contains("part of a secret"));
    let shown = host.prints("cut -c1-36 a.conf", &format!("token={}\n", &token[..30]));
    assert!(host.write("a.conf", &shown).unwrap_err().contains("part of a secret"));
    assert!(host.edit("a.conf", &shown[..shown.len() - 1], "token=none").is_err());
    let shown = host.prints("head -1 b.conf", &head(&two, 1));
    assert!(host.write("b.conf", &shown).unwrap_err().contains("B_PASSWORD"));

    // Having seen all of it, the model may take a secret out.
    let shown = host.read("b.conf");
    host.write("b.conf", &head(&shown, 1)).unwrap();
    assert_eq!(host.file("b.conf"), head(&two, 1));
}

#[test]
fn a_secret_that_was_rotated_on_disk_is_not_overwritten_with_the_old_one() {
    let file = |label| format!("API_KEY={}\nPORT=80\n", password(label));
    let mut host = careless(&[(".env", &file("old"))]);
    let stale = host.read(".env");
    host.put(".env", &file("new"));
    for _ in 0..2 {
        assert!(host.write(".env", &stale.replace("80", "81")).is_err());
        assert!(host.edit(".env", &stale, "").is_err());
        host.prints("./show", &password("new"));
    }
    let fresh = host.read(".env");
    host.write(".env", &fresh.replace("PORT=80", "PORT=81")).unwrap();
    assert_eq!(host.file(".env"), file("new").replace("PORT=80", "PORT=81"));
}

#[test]
fn a_value_from_a_utf16_file_goes_back_whole_or_not_at_all() {
    let utf16 = |text: &str| {
        [0xFF, 0xFE].into_iter().chain(text.encode_utf16().flat_map(u16::to_le_bytes)).collect::<Vec<u8>>()
    };
    let text = format!("PASSWORD={}\r\n", password("wide"));
    let mut host = careless(&[]);
    host.disk.insert("app.ini".into(), utf16(&text));
    let view = host.read("app.ini");
    let placeholder = placeholders(&view).remove(0);

    assert!(host.write("app.ini", &view).unwrap_err().contains("UTF-16"));
    host.write(".env", &format!("PASSWORD={placeholder}\r\n")).unwrap();
    host.restart();
    host.write("app.ini", &format!("PASSWORD={placeholder}\r\n")).unwrap();
    assert_eq!([host.file(".env"), host.file("app.ini")], [text.clone(), text]);
}

#[test]
fn a_secret_that_was_taken_out_can_be_moved_or_put_back_with_nobody_there() {
    let token = github_token("moved");
    let original = format!("const apiKey = \"{token}\";\n");
    let mut host = Host::with(&[("config.js", &original)]);
    let quoted = format!("\"{}\"", host.placeholder_in("config.js"));
    host.edit("config.js", &quoted, "process.env.API_KEY").unwrap();
    host.write(".env", &format!("API_KEY={quoted}\n")).unwrap();
    host.edit("config.js", "process.env.API_KEY", &quoted).unwrap();
    assert_eq!([host.file(".env"), host.file("config.js")], [format!("API_KEY=\"{token}\"\n"), original]);
}

#[test]
fn an_edit_is_escaped_for_the_quotes_around_it_that_it_does_not_show() {
    let value = format!("{}\"\\", password("edit"));
    let mut host = careless(&[(".env", &format!("PASSWORD='{value}x'\n")), ("a.json", "{\"password\": \"TODO\"}")]);
    let placeholder = host.placeholder_in(".env");
    host.edit("a.json", "TODO", &placeholder).unwrap();
    assert_eq!(host.file("a.json"), json!({ "password": format!("{value}x") }).to_string().replace(":", ": "));
}

#[test]
fn a_patch_is_reviewed_file_by_file() {
    let value = format!("{}#", password("patch"));
    let mut host = Host::with(&[("app.json", &format!("{{\n\"password\": \"{value}\"\n}}\n"))]);
    let placeholder = host.placeholder_in("app.json");
    let patch = |held: &str, added: &str, to: &str| {
        format!(
            "*** Begin Patch\n*** Update File: app.json\n@@\n {{\n-\"password\": \"{held}\"\n*** Add File: {to}\n+PASSWORD={added}\n*** End Patch\n"
        )
    };
    let restored = patch(&value, &format!("'{value}'"), ".env");
    assert_eq!(
        host.call("apply_patch", json!({ "patchText": patch(&placeholder, &placeholder, ".env") })).unwrap()["patchText"],
        restored
    );
    let in_shell = |patch: &str| format!("apply_patch <<'EOF'\n{patch}EOF");
    assert_eq!(host.bash(&in_shell(&patch(&placeholder, &placeholder, ".env"))), Ok(in_shell(&restored)));

    assert!(host.call("apply_patch", json!({ "command": patch(&placeholder, &placeholder, "NOTES.md") })).is_err());
    let moved =
        format!("*** Update File: app.json\n*** Move to: public/app.json\n@@\n \"password\": \"{placeholder}\"\n+\n");
    assert!(host.call("apply_patch", json!({ "command": moved })).is_err());
    assert!(host.questions[0].0.contains("NOTES.md") && host.questions[1].0.contains("public/app.json"));
}
