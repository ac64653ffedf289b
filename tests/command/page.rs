use std::process::Command;

use serde_json::json;

use crate::desk::Desk;
use crate::support::*;

/// The page's document after Chromium has loaded it and run whatever it would run.
fn document(desk: &Desk, page: &str) -> String {
    let mut chromium = Command::new(std::env::var_os("CHROMIUM").unwrap_or_else(|| "chromium".into()));
    chromium.args(["--headless", "--disable-gpu", "--no-first-run", "--disable-background-networking"]);
    chromium.args(["--disable-component-update", "--disable-sync", "--disable-quic", "--dump-dom"]);
    chromium.args(rustix::process::geteuid().is_root().then_some("--no-sandbox"));
    chromium.arg(format!("--user-data-dir={}", desk.path("profile").display()));
    let output = chromium.arg(format!("file://{}", desk.path(page).display())).output().unwrap();
    String::from_utf8(output.stdout).unwrap()
}

#[test]
#[ignore = "needs Chromium; `make test` includes it when that is installed"]
fn markup_from_a_session_is_inert_in_a_real_browser() {
    let markup = r#""><img src=x onerror="document.title='ran'">"#;
    let input = json!({ "path": markup, "command": format!("{markup}; npx tsc | tail") });
    let turn = |tool| [call_message(markup, tool, input.clone()), result_message(markup, tool, &token("page"))];
    let session = session_text(
        [user_message(markup)].into_iter().chain(["read", "read", "bash", markup].into_iter().flat_map(turn)),
    );
    let session = session.replacen('{', &format!("{{\"cwd\":{},", json!(format!("/{markup}"))), 1);
    let desk = Desk::new();
    desk.write(&format!("all/{markup}.jsonl"), session).write("all/<script>.jsonl", "broken");
    desk.run("report all --html page.html").fails_with(&["not a session"]);
    let page = desk.read("page.html");
    // The policy is a second line of defence, and must not be what passes this test.
    let unguarded = page.replace("Content-Security-Policy", "none");
    desk.write("unguarded.html", &unguarded).write("control.html", format!("{unguarded}{markup}"));

    let shown = document(&desk, "unguarded.html");

    assert!(document(&desk, "control.html").contains("<title>ran</title>"));
    assert!(shown.contains("<title>Context Gateway report</title>") && shown.contains("<polyline"), "{shown}");
    assert!(shown.contains("&gt;&lt;img src=x onerror=") && shown.contains("&lt;script&gt;.jsonl"));
    assert!(page.contains("default-src 'none'") && !page.contains("<script") && !page.contains("url("));
    assert_eq!(page.matches("href=").count(), page.matches("<a href=\"https://").count());
}
