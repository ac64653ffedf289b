//! Programs that start another: `sudo`, `uv run`, `docker exec`, `find -exec`.

use std::sync::LazyLock;

use super::index::Index;
use crate::word::{assignment, file_name};

/// Words of the shell itself that stand before a command.
pub const KEYWORDS: &[&str] = &["!", "{", "do", "elif", "else", "if", "then", "until", "while"];

/// A program that starts another.
#[derive(Debug)]
pub struct Launcher {
    /// Its names.
    pub programs: &'static [&'static str],
    /// If there are any, it starts a program only after one of these words.
    subcommands: &'static [&'static str],
    /// Words that may stand before the subcommand, as `compose` does in `docker compose exec`.
    groups: &'static [&'static str],
    options: Options,
    /// How many operands of its own come before the program: a duration, a container, a host.
    operands: usize,
    /// If there are any, the program follows the first of these words, whatever stands before it.
    markers: &'static [&'static str],
    /// With one of these arguments it starts nothing, as in `command -v`.
    query_arguments: &'static [&'static str],
    /// The program runs on another machine or in a container.
    pub is_remote: bool,
    /// It joins the words with blanks, and a shell reads them again.
    pub joins_words: bool,
    /// Starts `target a`.
    pub example: &'static str,
}

/// Which options take the next word as their value. A row lists whichever sort is rarer.
#[derive(Debug)]
enum Options {
    Valued(&'static [&'static str]),
    AllValuedBut(&'static [&'static str]),
}

use Options::{AllValuedBut, Valued};

const PLAIN: Launcher = Launcher {
    programs: &[],
    subcommands: &[],
    groups: &[],
    options: Valued(&[]),
    operands: 0,
    markers: &[],
    query_arguments: &[],
    is_remote: false,
    joins_words: false,
    example: "",
};

/// Every launcher.
pub const LAUNCHERS: &[Launcher] = &[
    Launcher {
        programs: &[
            "builtin",
            "c8",
            "caffeinate",
            "cross-env",
            "exec",
            "nohup",
            "nyc",
            "setsid",
            "stdbuf",
            "time",
            "unbuffer",
        ],
        example: "time -p target a",
        ..PLAIN
    },
    Launcher { programs: &["command"], query_arguments: &["-v", "-V"], example: "command target a", ..PLAIN },
    Launcher {
        programs: &["sudo", "doas"],
        options: Valued(&["-u", "--user", "-g", "--group", "-p", "-D"]),
        example: "sudo -E -u app target a",
        ..PLAIN
    },
    Launcher {
        programs: &["env"],
        options: Valued(&["-u", "--unset", "-C", "--chdir"]),
        example: "env -u A B=1 target a",
        ..PLAIN
    },
    Launcher {
        programs: &["nice", "ionice", "xvfb-run"],
        options: Valued(&["-n", "-c", "-s"]),
        example: "nice -n 5 target a",
        ..PLAIN
    },
    Launcher {
        programs: &["timeout", "gtimeout", "flock", "gosu"],
        options: Valued(&["-k", "-s", "-w", "--signal"]),
        operands: 1,
        example: "timeout -k 1 60s target a",
        ..PLAIN
    },
    Launcher {
        programs: &["xargs"],
        options: Valued(&["-I", "-L", "-P", "-a", "-d", "-n"]),
        example: "xargs -0 -n 1 target a",
        ..PLAIN
    },
    Launcher {
        programs: &["sshpass"],
        options: Valued(&["-p", "-f", "-d", "-P"]),
        example: "sshpass -p word target a",
        ..PLAIN
    },
    Launcher {
        programs: &["npx", "bunx", "pnpx", "uvx"],
        options: Valued(&["-p", "--package", "--from", "--with", "--python"]),
        example: "npx -y -p tools target a",
        ..PLAIN
    },
    Launcher {
        programs: &["npm", "pnpm", "yarn", "bun"],
        subcommands: &["exec", "dlx", "x"],
        options: Valued(&["-C", "-F", "--cwd", "--dir", "--filter", "--package", "--prefix", "--workspace"]),
        example: "pnpm --filter api exec target a",
        ..PLAIN
    },
    Launcher {
        programs: &[
            "asdf",
            "bundle",
            "composer",
            "conda",
            "coverage",
            "dotenvx",
            "hatch",
            "mamba",
            "micromamba",
            "pdm",
            "pipenv",
            "pipx",
            "pixi",
            "poetry",
            "pyenv",
            "railway",
            "rbenv",
            "rye",
            "uv",
        ],
        subcommands: &["run", "exec"],
        groups: &["tool"],
        options: Valued(&[
            "-C",
            "-e",
            "-f",
            "-n",
            "-p",
            "--directory",
            "--env-file",
            "--extra",
            "--from",
            "--group",
            "--name",
            "--package",
            "--project",
            "--python",
            "--with",
        ]),
        example: "uv run --with httpx target a",
        ..PLAIN
    },
    Launcher {
        programs: &["dotenv"],
        groups: &["run"],
        options: Valued(&["-e", "-f", "-c", "-v"]),
        query_arguments: &["get", "list", "set", "unset"],
        example: "dotenv -e .env.test -- target a",
        ..PLAIN
    },
    Launcher { programs: &["direnv"], subcommands: &["exec"], operands: 1, example: "direnv exec . target a", ..PLAIN },
    Launcher { programs: &["python", "python3"], subcommands: &["-m"], example: "python3 -u -m target a", ..PLAIN },
    Launcher {
        programs: &["aws-vault", "chamber", "doppler", "infisical", "mise", "op"],
        markers: &["--"],
        example: "op run --env-file .env -- target a",
        ..PLAIN
    },
    Launcher {
        programs: &["find"],
        markers: &["-exec", "-execdir"],
        example: "find . -name x -exec target a",
        ..PLAIN
    },
    Launcher {
        programs: &["docker", "docker-compose", "nerdctl", "podman", "podman-compose"],
        subcommands: &["exec", "run"],
        groups: &["compose", "container"],
        options: AllValuedBut(&[
            "-P",
            "-T",
            "-d",
            "-i",
            "-q",
            "-t",
            "--build",
            "--detach",
            "--init",
            "--interactive",
            "--no-TTY",
            "--no-deps",
            "--privileged",
            "--quiet",
            "--read-only",
            "--remove-orphans",
            "--rm",
            "--service-ports",
            "--tty",
        ]),
        operands: 1,
        is_remote: true,
        example: "docker compose -f dev.yml exec -it -e A=1 db target a",
        ..PLAIN
    },
    Launcher {
        programs: &["kubectl", "oc"],
        markers: &["--"],
        is_remote: true,
        example: "kubectl -n shop exec api -- target a",
        ..PLAIN
    },
    Launcher {
        programs: &["heroku"],
        subcommands: &["run"],
        options: Valued(&["-a", "--app"]),
        is_remote: true,
        example: "heroku run -a shop target a",
        ..PLAIN
    },
    Launcher {
        programs: &["ssh"],
        options: Valued(&[
            "-B", "-D", "-E", "-F", "-I", "-J", "-L", "-O", "-R", "-S", "-W", "-b", "-c", "-e", "-i", "-l", "-m", "-o",
            "-p", "-w",
        ]),
        operands: 1,
        is_remote: true,
        joins_words: true,
        example: "ssh -p 2222 prod 'target a'",
        ..PLAIN
    },
    Launcher {
        programs: &["vagrant"],
        markers: &["-c", "--command"],
        is_remote: true,
        joins_words: true,
        example: "vagrant ssh -c 'target a'",
        ..PLAIN
    },
    Launcher {
        programs: &["eval", "watch"],
        options: Valued(&["-n"]),
        joins_words: true,
        example: "watch -n 5 target a",
        ..PLAIN
    },
];

static INDEX: LazyLock<Index> = LazyLock::new(|| Index::of(&mut LAUNCHERS.iter().map(|row| row.programs)));

impl Launcher {
    /// The launcher that `words` begin with, and the index of the first word of what it starts.
    pub fn of(words: &[impl AsRef<str>]) -> Option<(&'static Self, usize)> {
        let program = file_name(words.first()?.as_ref());
        let launcher = &LAUNCHERS[INDEX.position(program)?];
        Some((launcher, launcher.start(words).filter(|start| *start < words.len())?))
    }

    fn start(&self, words: &[impl AsRef<str>]) -> Option<usize> {
        if !self.markers.is_empty() {
            return words.iter().position(|word| self.markers.contains(&word.as_ref())).map(|at| at + 1);
        }
        let (mut at, mut operands, mut awaits_subcommand) = (1, self.operands, !self.subcommands.is_empty());
        loop {
            match words.get(at)?.as_ref() {
                word if self.query_arguments.contains(&word) => return None,
                word if awaits_subcommand && self.subcommands.contains(&word) => awaits_subcommand = false,
                word if self.groups.contains(&word) => {}
                word if word.starts_with('-') => at += usize::from(self.options.takes_next(word)),
                _ if awaits_subcommand => return None,
                _ if operands > 0 => operands -= 1,
                _ => return Some(at),
            }
            at += 1;
        }
    }
}

impl Options {
    fn takes_next(&self, option: &str) -> bool {
        let is_valued = |name: &str| match self {
            Valued(valued) => valued.contains(&name),
            AllValuedBut(switches) => !switches.contains(&name),
        };
        if option.starts_with("--") {
            return option != "--" && !option.contains('=') && is_valued(option);
        }
        // In a bundle such as `-itp`, the first letter that takes a value takes the rest of the word, if there is any.
        let valued = option.char_indices().skip(1).find(|(_, letter)| is_valued(&format!("-{letter}")));
        valued.is_some_and(|(at, letter)| at + letter.len_utf8() == option.len())
    }
}

/// The index of the program that `words` end up running, past keywords, assignments and launchers, and whether it
/// runs elsewhere. A launcher that joins its words counts as that program.
pub(crate) fn program_index(words: &[String]) -> (usize, bool) {
    let (mut at, mut is_remote) = (0, false);
    while let Some(word) = words.get(at) {
        if KEYWORDS.contains(&word.as_str()) || assignment(word).is_some() {
            at += 1;
            continue;
        }
        let Some((launcher, start)) = Launcher::of(&words[at..]) else { break };
        if launcher.joins_words {
            break;
        }
        is_remote |= launcher.is_remote;
        at += start;
    }
    (at, is_remote)
}
