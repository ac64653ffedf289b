//! What is hidden, and what is not, because of the call that made it.

use serde_json::json;

use crate::host::{Host, placeholders};
use crate::secrets::{github_token, password, random};

const HEX: &str = "3f9a1c0b7d2e48a6b5c4d3e2f1a09b8c";

#[test]
fn a_bare_value_is_hidden_where_its_command_says_that_it_is_a_secret() {
    for command in [
        "cat config/master.key",
        "cd config && head -n 1 master.key",
        "sudo -u app cat /run/secrets/db 2>errors.log",
        "git show HEAD~1:config/master.key",
        "docker exec api cat /run/secrets/db_password",
        "ssh prod 'cat /etc/app/api_token'",
        "for f in secrets/*; do cat $f; done",
        "echo \"$(cat .vault_pass)\"",
        "op read op://prod/db/password 2>/dev/null",
        "pass show shop/db | head -1",
        "gh auth token",
        "uv run keyring get db app",
        "poetry run python -m keyring get db app",
        "ssh prod sudo cat /etc/app/api_token | head -1",
        "vault kv get -field=value secret/shop",
        "terraform output -raw db_password",
        "kubectl get secret db -o jsonpath='{.data.password}' | base64 -d",
        "aws secretsmanager get-secret-value --secret-id db --query SecretString --output text",
        "grep PASSWORD app.conf | cut -d= -f2",
        "cat app.conf | grep -i api_key | awk '{print $3}' | tr -d '\"'",
        "jq -r .db.password settings.json",
        "curl -s localhost/login | jq -r .access_token",
        "printenv DB_PASSWORD",
        "echo ${API_TOKEN}",
        "kubectl get secret mail -o jsonpath='{.data.relay}' | base64 -d",
        "python -c \"import os; print(os.environ['DB_PASSWORD'])\"",
        "node -e 'console.log(process.env.API_TOKEN.trim())'",
        "psql shop -tAc 'select api_key from feeds'",
        "sed -n 's/^API_TOKEN=//p' deploy.conf",
    ] {
        for value in [HEX, &password(command)] {
            let shown = Host::with(&[]).prints(command, &format!("{value}\n"));
            assert_eq!(placeholders(&shown).concat(), shown.trim_end(), "{command}");
        }
    }
}

#[test]
fn what_is_said_about_a_secret_is_not_one() {
    for (command, output) in [
        ("ls secrets", "db_password\napi_token_v2\n"),
        ("sha256sum secrets/db_password", &format!("{HEX}  secrets/db_password\n")),
        ("cat secrets/db_password | md5sum | cut -c1-32", HEX),
        ("cat secrets/db_password | wc -c", "1024\n"),
        ("cat secrets/api_token", "cat: secrets/api_token: No such file or directory\n\nCommand exited with code 1"),
        ("cat secrets/db_password > /tmp/copy; git rev-parse HEAD", HEX),
        ("cat secrets/db_user", "shop_admin\n"),
        ("op read op://prod/db/password && echo finished", "[ERROR] not signed in\nfinished\n"),
        ("gh auth token | docker login --password-stdin", "Login Succeeded\n"),
        ("curl -H \"Authorization: $(gh auth token)\" localhost | jq -r .sha", HEX),
        ("grep -rl password . | cut -d/ -f2", "settings2.py\n"),
        ("grep -c PASSWORD app.conf", "12345\n"),
        ("grep PASSWORD app.conf | cut -d= -f1", "DB_PASSWORD\nSMTP_PASSWORD\n"),
        ("terraform output -raw bucket_id", HEX),
        ("git log --oneline | grep -i password | cut -d' ' -f1", HEX),
        ("ps aux | grep oauth | awk '{print $2}'", "41234\n"),
        ("sed -n '/function saveToken/,/^}/p' store.ts", "function saveToken(value) {\n  writeS3(value);\n}\n"),
        ("echo \"${API_TOKEN:+set}\"; ./build-id", HEX),
        ("aws secretsmanager get-secret-value --secret-id db --query VersionId", HEX),
        ("python -c \"print(reply['token']['id'])\"", HEX),
        ("sqlite3 app.db 'select md5(api_key) from feeds'", HEX),
        ("jq -r .token.id reply.json", HEX),
        ("git log -1 --format=%H --grep token", HEX),
        ("kubectl get secret db -o jsonpath='{.metadata.uid}'", HEX),
    ] {
        assert_eq!(Host::with(&[]).prints(command, output), output, "{command}");
    }
}

#[test]
fn only_the_token_is_hidden_where_a_line_has_other_words() {
    for (command, layout) in [
        ("echo \"value is $DB_PASSWORD\"", "value is X\n"),
        ("sqlite3 app.db 'SELECT name, api_key, id FROM feeds'", "north|X|7\n"),
        ("vault kv get shop/app", "Key      Value\n---      -----\nrelay    X\nregion   eu-west-1\n"),
        ("sops -d shop.json", "{\"host\":\"db1.internal\",\"relay\":\"X\"}\n"),
    ] {
        let shown = Host::with(&[]).prints(command, &layout.replace('X', &password(command)));
        assert_eq!(shown.replace(&placeholders(&shown)[0], "X"), layout, "{command}");
    }
}

#[test]
fn a_random_value_that_the_model_wrote_first_stays_readable() {
    let script = format!("login(password=\"{}\")\n", password("invented"));
    let mut host = Host::with(&[]);
    host.write("seed.py", &script).unwrap();
    assert_eq!(host.read("seed.py"), script);
}

#[test]
fn a_secret_file_is_hidden_behind_any_gutter_and_in_any_form() {
    let value = password("file");
    let mut host =
        Host::with(&[("secrets/db", &format!("{value}\n")), ("secrets/phrase", "Correct horse, battery 47!\n")]);
    assert!(
        !host
            .prints("python3 -c \"print('got', open('secrets/db').read())\"", &format!("got {value}"))
            .contains(&value)
    );
    assert!(!host.read("secrets/phrase").contains("horse"));

    for output in ["     1\tsunshine\n", "<content>\n1: sunshine\n\n(End of file - total 1 lines)\n</content>"] {
        host.call("Read", json!({ "file_path": "secrets/other" })).unwrap();
        let shown = host.result(output);
        assert_eq!(shown.replace(&placeholders(&shown)[0], "sunshine"), output);
    }
    let diff = format!(
        "diff --git a/a.key b/a.key\nindex 1..2 100644\n--- a/a.key\n+++ b/a.key\n@@ -0,0 +1 @@\n+{}\n",
        &HEX[2..]
    );
    let shown = host.prints("git diff", &diff);
    assert_eq!(shown.replace(&placeholders(&shown).concat(), &HEX[2..]), diff);
    assert!(shown.contains("\n+<SECRET:"));
    let shown = host.prints("grep -rn . config", &format!("config/master.key:1:{HEX}\n"));
    assert!(shown.starts_with("config/master.key:1:<SECRET:"), "{shown}");
}

#[test]
fn a_later_page_of_a_table_is_read_under_its_header() {
    let row = |id: usize| format!("{id},u{id}@corp.test,{}\n", password(&format!("row {id}")));
    let mut host = Host::with(&[]);
    host.call("read", json!({ "path": "users.csv", "limit": 2 })).unwrap();
    host.result(&format!("id,email,password\n{}", row(1)));
    host.call("read", json!({ "path": "users.csv", "offset": 3 })).unwrap();
    assert!(host.result(&row(2)).starts_with("2,u2@corp.test,<SECRET:"));

    host.put("other.csv", &format!("id,email,password\n{}{}", row(3), row(4)));
    assert!(host.prints("tail -1 other.csv", &row(4)).starts_with("4,u4@corp.test,<SECRET:"));
}

#[test]
fn dotenv_files_and_the_agents_logins_are_known_before_they_are_shown() {
    let [near, far, key, added] = ["near", "far", "key", "added"].map(password);
    let store =
        json!({ "one": { "type": "api_key", "key": key }, "two": { "type": "api_key", "key": "MY_PROVIDER_KEY" } })
            .to_string();
    let mut host = Host::with(&[
        (".env", &format!("DB_PASSWORD={near}\nPIN_PASSWORD=tulip42\n")),
        ("apps/web/.env.local", &format!("API_KEY={far}\n")),
        ("/home/ann/.pi/agent/auth.json", &store),
    ]);
    assert_eq!(placeholders(&host.prints("./job", &format!("{near} {far} {key} MY_PROVIDER_KEY tulip42"))).len(), 3);
    assert_eq!(placeholders(&host.prints("cut -d= -f2 .env", "tulip42\n")).len(), 1);

    host.put(".env.production", &format!("API_KEY={added}\n"));
    assert_eq!(placeholders(&host.prints("./job", &added)).len(), 1);
}

#[test]
fn after_a_restart_the_files_that_secrets_came_from_are_read_again() {
    let [read, found] = ["read", "found"].map(password);
    let mut host =
        Host::with(&[("db.ini", &format!("password={read}\n")), ("conf/a.ini", &format!("password={found}\n"))]);
    host.read("db.ini");
    host.prints("grep -rn password conf", &format!("conf/a.ini:1:password={found}\n"));
    host.restart();
    assert_eq!(placeholders(&host.prints("./job", &format!("bob{read}x bob{found}x"))).len(), 2);
    assert!(host.command("list").text.contains("conf/a.ini"));
}

#[test]
fn fixtures_and_defaults_stay_readable_until_a_real_file_has_them() {
    let (token, strong) = (github_token("fixture"), password("fixture"));
    let fixture = format!("login(password=\"hunter22\")\nTOKEN = \"{token}\"\nlogin(password=\"{strong}\")\n");
    let mut host = Host::with(&[
        ("tests/test_login.py", &fixture),
        ("compose.yml", "POSTGRES_PASSWORD: postgres\n"),
        ("prod.ini", "password=hunter22\n"),
    ]);
    let shown = host.read("tests/test_login.py");
    assert!(shown.contains("hunter22") && placeholders(&shown).len() == 2, "{shown}");
    assert_eq!(host.read("compose.yml"), host.file("compose.yml"));
    assert!(host.prints("pytest", "E  login(password=\"hunter22\")").contains("hunter22"));
    assert!(host.prints("grep -rn password .", "./spec/a.rb:3:password = \"letmein99\"\n").contains("letmein99"));

    assert!(!host.read("prod.ini").contains("hunter22"));
    assert!(!host.read("tests/test_login.py").contains("hunter22"));
}

#[test]
fn the_models_own_value_is_an_example_unless_it_was_shown_first() {
    let mut host = Host::with(&[("notes.txt", "ann logs in with Tulip2024\n")]);
    host.read("notes.txt");
    host.write("login.py", "a(password=\"Testpass123\")\nb(password=\"Tulip2024\")\n").unwrap();
    host.write(".env", "ADMIN_PASSWORD=Testpass123\n").unwrap();
    for _ in 0..2 {
        let shown = host.read("login.py");
        assert!(shown.contains("Testpass123") && !shown.contains("Tulip2024"), "{shown}");
        host.restart();
    }
}

#[test]
fn a_restored_value_is_hidden_in_that_calls_result_alone() {
    let mut host = Host::with(&[(".env", "DB_PASSWORD=tulip42\n")]);
    let placeholder = host.placeholder_in(".env");
    let output = "login failed for tulip42";
    assert_eq!(
        host.prints(&format!("curl -u a:{placeholder} localhost"), output),
        output.replace("tulip42", &placeholder)
    );
    assert_eq!(host.prints("./other", output), output);
}

#[test]
fn a_scripts_result_has_the_origin_of_the_commands_in_it() {
    let value = format!("{}\"7q", random("script", 12));
    let output = json!({ "exit_code": 0, "chunk_id": "d54ec6a1", "output": format!("{value}\n") }).to_string();
    let sent = Host::with(&[]).request(&json!({ "input": [
        { "type": "custom_tool_call", "call_id": "c", "name": "exec", "input": "text(await tools.exec_command({cmd: \"cat secrets/db\"}));" },
        { "type": "custom_tool_call_output", "call_id": "c", "output": [{ "type": "input_text", "text": output }] },
    ] }));
    let placeholder = Host::with(&[("secrets/db", &value)]).placeholder_in("secrets/db");
    assert_eq!(sent["input"][1]["output"][0]["text"], output.replace(&value.replace('"', "\\\""), &placeholder));
}

#[test]
fn a_weak_value_stays_hidden_in_a_file_that_it_was_put_into() {
    let mut host = Host::with(&[(".env", "DB_PASSWORD=tulip42\n")]);
    host.choice = Some(context_gateway_guest::restore::Choice::Once);
    let note = format!("Log in with {}.", host.placeholder_in(".env"));
    host.write("NOTES.md", &note).unwrap();
    assert_eq!((host.file("NOTES.md").as_str(), host.read("NOTES.md")), ("Log in with tulip42.", note));
}

#[test]
fn a_summary_in_the_log_is_scanned() {
    let entry = json!({ "type": "compaction", "summary": github_token("summary") });
    assert_eq!(placeholders(&Host::with(&[]).store(&entry).to_string()).len(), 1);
}
