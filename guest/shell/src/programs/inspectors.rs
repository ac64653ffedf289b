//! Commands that change no file, whatever else they are given, beside the text tools.

/// A read-only program.
#[derive(Debug)]
pub struct Inspector {
    /// Its names.
    pub programs: &'static [&'static str],
    /// If there are any, it is read-only with these subcommands alone.
    pub subcommands: &'static [&'static str],
    /// With one of these options it may write after all.
    pub writing_flags: &'static [&'static str],
    /// Changes no file.
    pub example: &'static str,
}

/// Every inspector.
pub const INSPECTORS: &[Inspector] = &[
    Inspector {
        programs: &[
            ":", "[", "[[", "basename", "break", "cd", "cmp", "command", "continue", "date", "df", "diff", "dirname",
            "du", "env", "exit", "false", "file", "for", "hostname", "id", "jobs", "ls", "lsof", "nproc", "pgrep",
            "popd", "printenv", "ps", "pushd", "pwd", "read", "readlink", "realpath", "return", "seq", "set", "sleep",
            "stat", "test", "true", "type", "uname", "unset", "uptime", "wait", "wc", "which", "whoami",
        ],
        subcommands: &[],
        writing_flags: &[],
        example: "ls -la src",
    },
    Inspector {
        programs: &["fd", "find", "tree"],
        subcommands: &[],
        writing_flags: &["-X", "-delete", "-fls", "-fprint", "-fprintf", "-ok", "-x", "--exec", "--exec-batch"],
        example: "find . -name '*.rs'",
    },
    Inspector {
        programs: &["git"],
        subcommands: &[
            "blame",
            "branch",
            "cat-file",
            "check-ignore",
            "describe",
            "diff",
            "grep",
            "log",
            "ls-files",
            "ls-remote",
            "ls-tree",
            "merge-base",
            "reflog",
            "remote",
            "rev-list",
            "rev-parse",
            "shortlog",
            "show",
            "status",
        ],
        writing_flags: &["--output"],
        example: "git -C api --no-pager log -3",
    },
    Inspector {
        programs: &["docker", "podman"],
        subcommands: &["images", "inspect", "logs", "ps"],
        writing_flags: &[],
        example: "docker ps -a",
    },
    Inspector {
        programs: &["kubectl"],
        subcommands: &["describe", "get", "logs"],
        writing_flags: &[],
        example: "kubectl get pods",
    },
];
