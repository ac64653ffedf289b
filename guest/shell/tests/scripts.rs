//! What a whole command line commits, pushes and changes.

use context_gateway_shell::{Addition, GitAction, GitStep, Script};

/// Each step as `folder: action`, with `?` for a folder that cannot be told.
fn steps(line: &str) -> String {
    let shown = |folder: &Option<String>| folder.clone().unwrap_or("?".into());
    let addition = |it: &Addition| format!(" [{}: {:?} {}]", shown(&it.folder), it.reach, it.pathspecs.join(" "));
    let step = |GitStep { folder, action }| match action {
        GitAction::Commit { additions, .. } => {
            format!("{}: commit{}", shown(&folder), String::from_iter(additions.iter().map(addition)))
        }
        GitAction::Push { remote, refspecs, all_branches, all_tags, .. } => {
            let everything = [all_branches.then(|| "branches".into()), all_tags.then(|| "tags".into())];
            let words: Vec<String> =
                remote.into_iter().chain(refspecs).chain(everything.into_iter().flatten()).collect();
            format!("{}: push({})", shown(&folder), words.join(" "))
        }
    };
    Script::of(line).git_steps().into_iter().map(step).collect::<Vec<_>>().join(", ")
}

#[test]
fn commits_and_pushes_are_found_with_their_folders_and_files() {
    for (line, expected) in [
        ("git commit -m 'add -a; git push'", ": commit"),
        ("git commit -qam Save", ": commit [: Tracked :/]"),
        ("git commit -m Save -- a.py b.py", ": commit [: Tracked a.py b.py]"),
        ("git commit -m \"$(cat <<'EOF'\nA 5\" disk (it's old)\nEOF\n)\" && git push", ": commit, : push()"),
        ("cp .env .env.bak && git add -A && git commit -qm Save", ": commit [: Unignored :/]"),
        ("git add -f .env; git add -u src; git commit --amend --no-edit", ": commit [: All .env] [: Tracked src]"),
        ("git add a && git commit -m A && git commit --allow-empty -m B", ": commit [: Unignored a], : commit"),
        ("git add $(git ls-files -m) && git commit -F -", ": commit [: Unignored :/]"),
        ("cd api && git add . && git -C .. -c user.name=A commit -m A", "api/..: commit [api: Unignored .]"),
        ("(cd web; git commit -m A); git push -u origin HEAD:main", "web: commit, : push(origin HEAD:main)"),
        ("R=~/shop; git -C \"$R\" push --tags -o ci.skip", "~/shop: push(tags)"),
        ("cd \"$DIR\" && git push --mirror backup", "?: push(backup branches tags)"),
        ("bash -c 'cd api && timeout 60 git push --force-with-lease'", "api: push()"),
        ("for d in api web; do git -C \"$d\" push; done", "api: push(), web: push()"),
        ("if make test; then git commit -m A; fi", ": commit"),
        ("git add -A; git status; git commit --dry-run; git push --delete origin old; echo git push", ""),
        ("ssh prod 'git push'; docker exec api git commit -m A; git log --grep commit", ""),
    ] {
        assert_eq!(steps(line), expected, "{line}");
    }
}

#[test]
fn only_a_line_that_could_change_a_file_is_said_to() {
    for line in [
        "",
        "ls -la && git status --short | head",
        "cd api; grep -rn TODO . 2>/dev/null | wc -l",
        "for f in *.md; do echo \"$f: $(wc -l < $f)\"; done",
        "sed -n 1,20p a.py; find . -name '*.py' -o -name '*.md' | xargs cat > /dev/null",
        "bash -lc 'git diff HEAD~1 2>&1'",
    ] {
        assert!(!Script::of(line).may_change_files(), "{line}");
    }
    for line in [
        "cp .env .env.bak",
        "ls 2> errors.log",
        "> .env",
        "{ ls; pwd; } >> notes",
        "cat .env | tee copy",
        "sed -i.bak s/a/b/ .env",
        "sort -o .env .env",
        "awk '{ print > \"copy\" }' .env",
        "find . -name .env -exec rm {} +",
        "echo \"$(./setup.sh)\"",
        "sh -c 'rm .env'",
        "git checkout .",
        "python3 -c 'print(1)'",
    ] {
        assert!(Script::of(line).may_change_files(), "{line}");
    }
}

#[test]
fn endless_nesting_and_doubling_come_to_an_end() {
    for piece in [
        "$(",
        "\"$(",
        "( ",
        "{ ",
        "sh -c ",
        "eval ",
        "sudo ",
        "A=x$A$A;",
        "echo a | tee a a |",
        "${",
        "`",
        "for a in b c d; do ",
        "f() { f $@ $@; f; }; f a; ",
    ] {
        let line = format!("git push; {}", piece.repeat(2000));
        assert_eq!(steps(&line), ": push()", "{piece}");
    }
}
