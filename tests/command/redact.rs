use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::desk::{Desk, utf16};
use crate::support::*;

#[test]
fn invalid_utf8_passes_through_intact() {
    let desk = Desk::new();
    let text = |secret: &str| [b"erro: n\xE3o existe\n\x00".as_slice(), secret.as_bytes(), b"\r\n\xED\x95"].concat();
    assert_eq!(desk.redact(text(&token("bytes"))).ok().bytes, text(&desk.redact(token("bytes")).out));
    for short in ["", "a", "\u{feff}"] {
        assert_eq!(desk.redact(short).ok().out, short);
    }
}

#[test]
fn utf16_never_passes_unscanned_and_keeps_its_encoding() {
    let desk = Desk::new();
    let text = format!("\u{feff}DB_PASSWORD={}\r\nCITY=Zürich 🙂\r\n{}", password("wide"), token("wide"));
    let expected = desk.redact(&text).ok().out;
    assert_eq!(placeholders(&expected).len(), 2);

    for unit_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        assert_eq!(desk.redact(utf16(&text, unit_bytes)).ok().bytes, utf16(&expected, unit_bytes));
        let without_mark = desk.redact(utf16(&text[3..], unit_bytes)).ok().out.replace('\0', "");
        [password("wide"), token("wide")].iter().for_each(|secret| assert_hidden(&without_mark, secret));
    }
}

#[test]
fn utf8_appended_to_utf16_is_scanned_and_each_part_keeps_its_encoding() {
    let desk = Desk::new();
    let file = |first: &str, second: &str, unit_bytes| {
        let wide = |text: String| utf16(&text, unit_bytes);
        [wide(format!("\u{feff}A={first}\r\n")), format!("Bé={second}\n").into(), wide(format!("上={first}\r\n"))]
            .concat()
    };
    let [first, second] = ["first", "second"].map(|label| desk.redact(token(label)).out);
    for unit_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let redacted = desk.redact(file(&token("first"), &token("second"), unit_bytes)).ok().bytes;
        assert_eq!(redacted, file(&first, &second, unit_bytes));
    }
}

#[test]
fn a_file_is_judged_by_its_name_too_and_a_folder_keeps_its_layout() {
    let (desk, key) = (Desk::new(), random("master", 32).to_lowercase().replace(|c: char| !c.is_ascii_hexdigit(), "7"));
    desk.write("app/config/master.key", &key).write("app/.env", token("dot")).write("app/.git/HEAD", "x");

    let shown = desk.run("redact app/config/master.key").ok().out;
    (0..2).for_each(|_| drop(desk.run("redact --out-dir app/clean app").ok()));

    assert_eq!(placeholders(&shown), [shown.as_str()]);
    assert_eq!(
        (desk.list("app/clean"), desk.read("app/clean/config/master.key")),
        (vec![".env".into(), "config".into()], shown)
    );
    desk.run("redact app").fails_with(&["--out-dir"]);
    desk.shell("\"$0\" redact app/.env >> app/.env").fails_with(&["never overwritten"]);
}

#[test]
fn each_file_gets_fresh_state_and_a_bad_one_stops_no_other() {
    let (desk, secret) = (Desk::new(), password("fresh"));
    desk.write("a.env", format!("password={secret}\n{secret}")).write("logs/b.log", &secret);

    desk.run("redact --out-dir clean a.env missing.txt logs/b.log").fails_with(&["missing.txt"]);

    assert_eq!(desk.list("clean"), ["a.env", "b.log"]);
    assert_eq!((placeholders(&desk.read("clean/a.env")).len(), desk.read("clean/b.log")), (2, secret));
}

#[test]
fn no_output_replaces_an_input_or_another_output() {
    let desk = Desk::new();
    desk.write("a/.env", token("a")).write("b/.env", token("b"));

    desk.run("redact --out-dir clean a/.env b/.env").fails_with(&["a/.env", "b/.env"]);
    desk.run("redact --out-dir a a/.env").fails_with(&["never overwritten"]);

    assert!(!desk.path("clean").exists());
    assert_eq!(desk.read("a/.env"), token("a"));
}

#[test]
fn each_line_comes_out_before_the_next_goes_in() {
    let desk = Desk::new();
    let mut child = desk.command("redact").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (mut input, mut output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());

    for line in ["starting".to_owned(), format!("TOKEN={}", token("slow")), "done".to_owned()] {
        writeln!(input, "{line}").unwrap();
        assert_eq!(output.next().unwrap().unwrap(), desk.redact(line).out);
    }

    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
#[cfg(target_os = "linux")]
fn input_that_does_not_fit_under_a_memory_cap_gets_a_message() {
    let desk = Desk::new();
    desk.redact("so that the component is compiled");
    let entry = r#"{ echo '{"type":"session"}'; printf '{"a":"'; yes | tr -d '\n' | head -c 100000000; echo '"}'; }"#;
    desk.shell(&format!("{entry} > big.jsonl"));
    for command in ["redact", "replay", "show", "report", "scrub"] {
        desk.shell(&format!("ulimit -v 250000; RAYON_NUM_THREADS=1 \"$0\" {command} big.jsonl"))
            .fails_with(&["memory"]);
    }
}

#[test]
fn an_endless_line_is_refused_and_none_of_it_gets_out_also_under_a_memory_cap() {
    // Only Linux enforces such a cap.
    let cap = cfg!(target_os = "linux").then_some("ulimit -v 1500000; export RAYON_NUM_THREADS=2;");
    for cap in [""].into_iter().chain(cap) {
        let script = format!("{cap} {{ echo first; yes | tr -d '\\n'; }} | \"$0\" redact");
        assert_eq!(Desk::new().shell(&script).fails_with(&["128 MiB"]).out, "first\n");
    }
}

#[test]
fn a_named_file_hides_a_value_before_its_label_too() {
    let (desk, secret) = (Desk::new(), password("late"));
    desk.write("a.log", format!("trying {secret}\n{}DB_PASSWORD={secret}\n", "a line between\n".repeat(30_000)));

    desk.run("redact --out-dir clean a.log").ok();

    assert_hidden(&desk.read("clean/a.log"), &secret);
    assert_eq!(desk.run("redact a.log").ok().out, desk.read("clean/a.log"));
}

#[test]
fn compressed_text_is_redacted_and_stays_compressed() {
    let (desk, text) = (Desk::new(), format!("TOKEN={}\n", token("packed")));
    let clean = desk.redact(&text).out;
    desk.write("logs/b.zst", zstd::encode_all(text.as_bytes(), 0).unwrap());
    desk.write("a", &text).shell("gzip < a > logs/a.gz; gzip < a >> logs/a.gz; head -c 30 logs/a.gz > cut.gz").ok();

    desk.run("redact --out-dir clean logs").ok();

    assert_eq!(desk.shell("gzip -d < clean/a.gz").ok().out, clean.repeat(2));
    assert_eq!(zstd::decode_all(&*std::fs::read(desk.path("clean/b.zst")).unwrap()).unwrap(), clean.as_bytes());
    assert_eq!([desk.run("redact logs/b.zst").out, desk.shell("cat logs/b.zst | \"$0\" redact").out], [&*clean; 2]);
    desk.run("redact --out-dir clean cut.gz").fails_with(&["cut.gz"]);
    assert_eq!(desk.list("clean"), ["a.gz", "b.zst"]);
}

#[test]
fn what_cannot_be_checked_is_left_out_and_named() {
    let desk = Desk::new();
    desk.write("all/a.env", token("archived"));
    desk.shell("cd all; tar -cf a.tar a.env; tar -czf a.tgz a.env; cp \"$(type -P sh)\" program").ok();

    let err = desk.run("redact --out-dir clean all").ok().err;

    assert_eq!(desk.list("clean"), ["a.env"]);
    assert!(
        ["a.tar", "a.tgz", "program"].iter().all(|name| err.contains(&format!("all/{name} was left out"))),
        "{err}"
    );
    for command in ["redact all/a.tgz", "redact --out-dir clean all/program", "redact < all/a.tar"] {
        assert_eq!(desk.shell(&format!("\"$0\" {command}")).fails_with(&["not text"]).out, "");
    }
}
