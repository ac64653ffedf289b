//! Programs that take code, or a pattern, in an argument or on standard input.

use std::sync::LazyLock;

use super::index::Index;

/// What reads a piece of code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Language {
    Shell,
    /// Python, JavaScript and others in whose plain strings only the quote and the backslash are special.
    Plain,
    /// Ruby, PHP and others that expand variables between double quotes.
    Interpolating,
    Perl,
    Sed,
    Awk,
    Sql,
    /// A regular expression.
    Pattern,
}

/// A program that runs code.
#[derive(Debug)]
pub struct Interpreter {
    /// Its names, without a version.
    pub programs: &'static [&'static str],
    /// What it reads.
    pub language: Language,
    /// The options and subcommands that code follows.
    pub code_flags: &'static [&'static str],
    /// Without one of those, the first operand is code. Otherwise it is a script's file, or the code is the input.
    pub takes_code_operand: bool,
    /// Runs `CODE`.
    pub example: &'static str,
}

const fn with_flags(
    programs: &'static [&'static str],
    language: Language,
    code_flags: &'static [&'static str],
    example: &'static str,
) -> Interpreter {
    Interpreter { programs, language, code_flags, takes_code_operand: false, example }
}

const fn with_operand(
    programs: &'static [&'static str],
    language: Language,
    code_flags: &'static [&'static str],
    example: &'static str,
) -> Interpreter {
    Interpreter { programs, language, code_flags, takes_code_operand: true, example }
}

/// POSIX shells.
pub const SHELLS: &[&str] = &["ash", "bash", "dash", "ksh", "sh", "zsh"];

/// Every interpreter.
pub const INTERPRETERS: &[Interpreter] = &[
    with_flags(SHELLS, Language::Shell, &["-c"], "bash -lc CODE"),
    with_flags(&["su", "runuser"], Language::Shell, &["-c", "--command"], "su - app -c CODE"),
    with_flags(
        &["python", "django-admin", "ipython", "manage.py", "py", "pypy"],
        Language::Plain,
        &["-c", "--command"],
        "python3.12 manage.py shell -c CODE",
    ),
    with_flags(
        &["node", "bun", "deno", "ts-node", "tsx"],
        Language::Plain,
        &["-e", "-p", "--eval", "--print", "eval"],
        "node -e CODE",
    ),
    with_flags(&["mongosh", "mongo"], Language::Plain, &["--eval"], "mongosh shop --eval CODE"),
    with_flags(&["lua", "osascript", "Rscript"], Language::Plain, &["-e"], "lua -e CODE"),
    with_flags(&["ruby", "rails", "elixir"], Language::Interpolating, &["-e", "runner"], "bin/rails runner CODE"),
    with_flags(&["php"], Language::Interpolating, &["-r", "--execute"], "php artisan tinker --execute=CODE"),
    with_flags(&["perl"], Language::Perl, &["-e", "-E"], "perl -i -pe CODE notes"),
    with_flags(&["psql"], Language::Sql, &["-c", "--command"], "psql shop -tAc CODE"),
    with_flags(&["mysql", "mariadb"], Language::Sql, &["-e", "--execute"], "mysql shop -e CODE"),
    with_flags(&["sqlcmd"], Language::Sql, &["-Q", "-q"], "sqlcmd -Q CODE"),
    with_operand(&["sqlite", "duckdb"], Language::Sql, &["-c", "-cmd"], "sqlite3 shop.db CODE"),
    with_operand(&["sed", "gsed"], Language::Sed, &["-e", "--expression"], "sed -i '' CODE notes"),
    with_operand(&["awk", "gawk", "mawk"], Language::Awk, &[], "awk -v name=value CODE notes"),
    with_operand(&["jq", "yq"], Language::Plain, &[], "jq -r --arg name value CODE"),
    with_operand(&["ack", "ag", "egrep", "grep", "rg"], Language::Pattern, &["-e", "--regexp"], "grep -rn -A 2 CODE ."),
];

/// Options that code follows, in a program that has no row.
pub const CODE_FLAGS: &[&str] = &["-c", "--command", "--eval", "--execute"];

/// Options of the programs with a code operand, with how many words each takes.
pub(crate) const OPTIONS_BEFORE_CODE: &[(&str, usize)] = &[
    ("--arg", 2),
    ("--argjson", 2),
    ("--exclude", 1),
    ("--exclude-dir", 1),
    ("--glob", 1),
    ("--include", 1),
    ("-g", 1),
];

static INDEX: LazyLock<Index> = LazyLock::new(|| Index::of(&mut INTERPRETERS.iter().map(|row| row.programs)));

impl Interpreter {
    /// The row of a program, such as `python3.12`.
    pub fn named(program: &str) -> Option<&'static Self> {
        let name = program.trim_end_matches(|last: char| last == '.' || last.is_ascii_digit());
        INTERPRETERS.get(INDEX.position(name)?)
    }
}
