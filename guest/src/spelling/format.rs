//! Which syntax a file has, by its name.

use crate::workplace::{file_name, is_dotenv, stem_and_extension};

/// What will read a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Dotenv,
    Shell,
    Json,
    Yaml,
    /// YAML in which Docker Compose expands `$`.
    Compose,
    Toml,
    Markup,
    /// A language in whose strings only the quote and the backslash are special.
    Code,
    /// A language that also expands variables in its strings.
    Interpolating,
    Ini,
    Properties,
    Table,
    Sql,
    /// Read by people.
    Prose,
    /// What a command printed, or a file of no known kind. Its syntax can only be guessed from the line.
    Other,
}

/// Extensions, and the names of files that have none.
const FORMATS: &[(Format, &[&str])] = &[
    (Format::Dotenv, &["env"]),
    (
        Format::Shell,
        &["sh", "bash", "zsh", "ksh", "envrc", "bashrc", "zshrc", "zshenv", "zprofile", "profile", "bash_profile"],
    ),
    (Format::Json, &["json", "jsonc", "jsonl", "ipynb", "tfstate", "har"]),
    (Format::Yaml, &["yaml", "yml"]),
    (Format::Toml, &["toml"]),
    (Format::Markup, &["xml", "html", "htm", "config", "plist", "csproj", "props", "xaml", "svg", "pubxml"]),
    (
        Format::Code,
        &[
            "py", "js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx", "json5", "go", "rs", "java", "cs", "c", "h",
            "cc", "cpp", "swift", "lua",
        ],
    ),
    (
        Format::Interpolating,
        &["rb", "php", "kt", "kts", "groovy", "gradle", "tf", "tfvars", "hcl", "pl", "ex", "exs", "dart"],
    ),
    (Format::Ini, &["ini", "cfg", "cnf", "npmrc", "pypirc", "credentials"]),
    (Format::Properties, &["properties"]),
    (Format::Table, &["csv", "tsv", "psv", "tab"]),
    (Format::Sql, &["sql"]),
    (Format::Prose, &["md", "markdown", "mdx", "rst", "adoc", "txt", "log"]),
];

impl Format {
    pub fn of_file(path: &str) -> Self {
        let (stem, extension) = stem_and_extension(path);
        if is_dotenv(path) && file_name(path) != ".envrc" {
            return Self::Dotenv;
        }
        let listed = |name: &str| FORMATS.iter().find(|(_, names)| names.contains(&name)).map(|(format, _)| *format);
        // As in `config.yml.example`.
        let before_suffix = || listed(&stem.rsplit_once('.')?.1.to_ascii_lowercase());
        match listed(if extension.is_empty() { stem } else { &extension }).or_else(before_suffix) {
            Some(Self::Yaml) if stem.contains("compose") => Self::Compose,
            format => format.unwrap_or(Self::Other),
        }
    }
}
