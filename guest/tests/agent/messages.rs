//! Text for people never gets a value, even where everything else would.

use serde_json::json;

use crate::destinations::after_reading;
use crate::host::Host;
use crate::secrets::{github_token, password};

/// A session that restores everywhere unasked, and the placeholders of its token and its password.
fn unattended() -> (Host, String, String) {
    let (mut host, token, secret) = after_reading();
    host.config = r#"{"firewall": {"restore": "always"}}"#.into();
    host.restart();
    (host, token, secret)
}

#[test]
fn a_message_keeps_its_placeholder_and_the_login_beside_it_gets_its_value() {
    let (mut host, token, secret) = unattended();
    for command in [
        "git commit -qam 'Replace {P}'",
        "git add -A && git commit -m \"$(cat <<'EOF'\nFix the login\n\nThe old one ({P}) isn't \"valid\".\nEOF\n)\"",
        "git commit -F - <<EOF\nReplace {P}\nEOF",
        "MSG=\"Replace {P}\"; git -C api commit --message=\"$MSG\"",
        "printf 'Replace %s\\n' {P} > /tmp/x && git commit -F /tmp/x",
        "echo Replace {P} | git tag -a v1 -F -",
        "bash -lc 'cd api && git commit -m \"Replace {P}\"'",
        "ssh prod git commit -m {P}",
        "GH_TOKEN={T} gh pr create --title Fix --body \"Replaces {P}.\"",
        "gh -R ann/shop issue comment 7 --body-file - <<'EOF'\n{P}\nEOF",
        "gh release create v1 --notes {P}",
        "glab mr create -d {P}",
        "gh api repos/a/b/issues -H 'Authorization: token {T}' -f title=A -f body={P}",
        "echo '{\"body\": \"{P}\"}' | gh api repos/a/b/issues --input -",
        "curl -u a:{T} https://api.github.com/repos/a/b/issues/1/comments -d '{\"body\": \"{P}\"}'",
        "curl https://slack.com/api/chat.postMessage -d token={T} -d text={P}",
        "python3 -c \"requests.post('https://api.github.com/repos/a/b/issues', json={'body': '{P}'}, auth=('a', '{T}'))\"",
        "mail -s Login ann@a.test <<< 'Use {P}'",
        "cat > pr-body.md <<'EOF'\nReplaces {P}.\nEOF",
    ] {
        let with = |token: &str| command.replace("{T}", token).replace("{P}", &secret);
        assert_eq!(host.bash(&with(&token)), Ok(with(&github_token("t"))));
    }
}

#[test]
fn so_does_a_draft_and_what_a_tool_posts() {
    let (mut host, token, secret) = unattended();
    for (path, is_draft) in
        [("/tmp/body.md", true), (".git/COMMIT_EDITMSG", true), ("release-notes.md", true), ("bin/release", false)]
    {
        host.write(path, &format!("Use {secret}\n")).unwrap();
        assert_eq!(host.file(path).contains(&secret), is_draft, "{path}");
    }
    let issue = |token: &str| json!({ "token": token, "body": format!("Use {secret}") });
    assert_eq!(host.call("mcp__github__create_issue", issue(&token)), Ok(issue(&github_token("t"))));
}

#[test]
fn a_file_that_holds_a_value_is_not_made_a_message() {
    let (mut host, _, secret) = unattended();
    host.write("/tmp/x.md", &format!("Replaces {secret}.\n")).unwrap();
    let commands = [
        "git commit -F /tmp/x.md",
        "cd /tmp && gh pr create --body-file=x.md",
        "gh pr edit --body \"$(cat /tmp/x.md)\"",
        "gh issue create -b \"$(< /tmp/x.md)\"",
        "gh api repos/a/b/issues -F body=@/tmp/x.md",
        "gh gist create /tmp/x.md",
        "mail ann@a.test < /tmp/x.md",
    ];
    for command in commands {
        let refusal = host.bash(command).expect_err(command);
        assert!(
            refusal.contains("x.md") && refusal.contains(&secret) && !refusal.contains(&password("p")),
            "{refusal}"
        );
    }
    assert!(host.bash("cat /tmp/x.md; git commit -m Fix .env").is_ok());
    assert!(host.bash("echo Fix > /tmp/x.md; git commit -F /tmp/x.md").is_ok());

    host.edit("/tmp/x.md", &secret, &format!("DB_PASSWORD. Try password={} now", password("made up"))).unwrap();
    commands.iter().for_each(|command| assert_eq!(host.bash(command).as_deref(), Ok(*command)));
}
