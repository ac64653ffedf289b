//! A value that a real shell and its programs put into a file is the same value, or the call was refused.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::json;

use crate::host::Host;
use crate::moves::SYMBOLS;
use crate::secrets::random;

/// Each sets `PW` in `.env.local`, which holds `PW=OLD`, to the value at `{}`.
const SETTERS: &[&str] = &[
    "echo PW={} > .env.local",
    "echo \"PW='{}'\" >> .env.local",
    "printf 'PW=\"%s\"\\n' '{}' | tee -a .env.local",
    "printf \"PW={}\\n\" > .env.local",
    "{ echo A=1; echo \"PW={}\"; } > .env.local",
    "(echo A=1; echo 'PW={}') | sort > .env.local",
    "if true; then echo 'PW={}'; fi >> .env.local",
    "cat > .env.local <<EOF\nPW={}\nEOF",
    "cat <<'EOF' | grep PW > .env.local\nPW={}\nEOF",
    "V='{}'; echo \"PW=$V\" > .env.local",
    "V='{}'; cat > .env.local <<EOF\nPW=${V}\nEOF",
    "V='{}'; sed -i.bak \"s/OLD/$V/\" .env.local",
    "set_it() { echo \"PW=$1\" > .env.local; }; set_it '{}'",
    "for f in .env.local; do echo \"PW={}\" > \"$f\"; done",
    "L=$(echo 'PW={}'); echo \"$L\" > .env.local",
    "sh -c 'echo \"PW={}\" > .env.local'",
    "sh -c 'echo \"PW=$1\" > .env.local' sh '{}'",
    "eval \"echo PW={} > .env.local\"",
    "sed -i.bak 's/OLD/{}/' .env.local",
    "sed -i.bak -e \"s|^PW=.*|PW={}|\" .env.local",
    "sed 's/OLD/{}/' .env.local > next && mv next .env.local",
    "find . -name .env.local -exec sed -i.bak 's/OLD/{}/' {} +",
    "echo .env.local | xargs sed -i.bak 's#OLD#{}#'",
    "echo '{}' | xargs -I % sed -i.bak 's/OLD/%/' .env.local",
    "perl -i -pe 's/OLD/{}/' .env.local",
    "perl -pi -e 's{OLD}{{}}' .env.local",
    "perl -pi -e 's/(PW=).*/$1{}/' .env.local",
    "awk '{ sub(/OLD/, \"{}\") } 1' .env.local > next && mv next .env.local",
    "awk -v p='{}' '{ sub(/OLD/, p) } 1' .env.local > next && mv next .env.local",
];

/// Each prints the value at `{}`, and must work for every value: they are what a refusal advises.
const PRINTERS: &[&str] = &[
    "V='{}' perl -e 'print $ENV{V}'",
    "V={} sh -c 'printf %s \"$V\"'",
    "export V=\"{}\"; printenv V | tr -d '\\n'",
    "printf %s \"{}\"",
];

fn run(script: &str, folder: &Path) -> String {
    let output = Command::new("/bin/sh")
        .args(["-c", script])
        .current_dir(folder)
        .env_clear()
        .env("PATH", "/usr/bin:/bin")
        .output();
    String::from_utf8_lossy(&output.unwrap().stdout).into_owned()
}

/// For each symbol, a value with it, a session that has read that, and its placeholder.
fn sessions() -> impl Iterator<Item = (String, Host, String)> {
    SYMBOLS.chars().chain(['x']).map(|symbol| {
        let value = format!("7{}{symbol}n{}q", random("head", 7), random("tail", 8));
        let mut host =
            Host::with(&[("app.json", &json!({ "password": value }).to_string()), (".env.local", "PW=OLD\n")]);
        let placeholder = host.placeholder_in("app.json");
        (value, host, placeholder)
    })
}

#[test]
fn a_value_that_a_command_writes_is_unchanged_or_the_call_is_refused() {
    let (folder, mut faults) = (tempfile::tempdir().unwrap(), Vec::new());
    for (value, mut host, placeholder) in sessions() {
        for setter in SETTERS {
            let Ok(command) = host.bash(&setter.replacen("{}", &placeholder, 1)) else {
                let is_harmless = value.chars().all(|next| next.is_alphanumeric() || "-_!".contains(next));
                faults.extend(
                    (is_harmless && !setter.contains("$1{}")).then(|| format!("{setter:?} was refused for {value}")),
                );
                continue;
            };
            fs::write(folder.path().join(".env.local"), "PW=OLD\n").unwrap();
            let loaded = run(&format!("(\n{command}\n) > /dev/null; . ./.env.local; printf %s \"$PW\""), folder.path());
            faults.extend((loaded != value).then(|| format!("{command:?} gave {loaded:?}")));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_variable_or_an_argument_carries_any_value() {
    let folder = tempfile::tempdir().unwrap();
    for (value, mut host, placeholder) in sessions() {
        for printer in PRINTERS {
            let command = host.bash(&printer.replace("{}", &placeholder)).expect(printer);
            assert_eq!(run(&command, folder.path()), value, "{command}");
        }
    }
}

#[test]
fn a_broken_command_line_is_answered_and_no_refusal_shows_the_value() {
    const PIECES: &[&str] = &[
        " ",
        " ",
        "\n",
        "\"",
        "'",
        "`",
        "\\",
        "$",
        "$(",
        "${",
        "$'",
        "(",
        ")",
        "{ ",
        "; }",
        "é",
        "→",
        "|",
        "&&",
        ";",
        ">",
        "<",
        "<<E\n",
        "\nE\n",
        "<<<",
        "=",
        "V=",
        "$V",
        "$1",
        "@",
        ":",
        "/",
        ".",
        "-",
        "#",
        "%s",
        "s/",
        "://",
        "a.test",
        ".env",
        "echo ",
        "printf ",
        "sed -i ",
        "perl -pe ",
        "sh -c ",
        "curl -d ",
        "git commit -F ",
        "xargs -I",
        "cat ",
        "python -c ",
        "for a in b; do ",
        "; done",
        "f() ",
        "ssh ",
        "apply_patch ",
        "openssl rand ",
        "{}",
        "{}",
        "{}",
    ];
    let (value, mut host, placeholder) = sessions().nth(4).unwrap();
    for seed in 0..2000 {
        let picks = random(&seed.to_string(), 3 + seed % 20).into_bytes();
        let pick = |(at, byte): (usize, &u8)| PIECES[(usize::from(*byte) * 7 + seed + at) % PIECES.len()];
        let line = picks.iter().enumerate().map(pick).collect::<String>().replace("{}", &placeholder);
        assert!(!host.bash(&line).is_err_and(|refusal| refusal.contains(&value)), "{line}");
    }
}
