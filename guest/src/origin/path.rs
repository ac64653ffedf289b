//! What a file's path says about its content.

use context_gateway_scanner::credential_kind;

use crate::words::of_name;
use crate::workplace::{Workplace, components, file_name, stem_and_extension};

/// A file with one of these extensions holds a secret, whatever it is called.
const SECRET_EXTENSIONS: &[&str] = &["key", "secret", "token", "pass", "passwd", "password", "pwd", "pw", "apikey"];
/// With these it does if its name or its folder says so.
const PLAIN_EXTENSIONS: &[&str] = &["txt", "dat", "value", "b64", "local", "prod", "production", "staging", "dev"];
const SECRET_FOLDERS: &[&str] = &["secrets", ".secrets", "secret", "credentials", ".credentials"];
const SECRET_NAMES: &[&str] = &["vault_pass", "vault-pass", "vaultpass", "vault_password", "erlang.cookie"];
/// Their lines have fields, of which the scanner knows the secret one.
const RECORD_FILES: &[&str] = &[".htpasswd", ".pgpass", "htpasswd", "pgpass"];
const PUBLIC_NAMES: &[&str] = &[
    "readme",
    "license",
    "changelog",
    "gitkeep",
    "keep",
    "gitignore",
    "gitattributes",
    "makefile",
    "dockerfile",
    "namespace",
    "known_hosts",
    "passwd",
];
/// Files beside a secret are often named for what else a login needs.
const PUBLIC_ENDINGS: &[&str] =
    &["user", "username", "name", "host", "hostname", "port", "database", "region", "id", "email", "url", "uri"];

const STORES: &[&str] = &["auth.json", "mcp-auth.json", "oauth.json", ".credentials.json", "oauth_creds.json"];

const LOGIN_FILES: &[&str] = &[
    ".dev.vars",
    ".git-credentials",
    ".my.cnf",
    ".netrc",
    ".npmrc",
    ".pgpass",
    ".pypirc",
    "credentials",
    "kubeconfig",
];
const SETTINGS_EXTENSIONS: &[&str] = &["conf", "env", "ini", "json", "properties", "toml", "yaml", "yml"];

const ILLUSTRATION_FOLDERS: &[&str] = &[
    "test",
    "tests",
    "__tests__",
    "spec",
    "specs",
    "e2e",
    "cypress",
    "fixture",
    "fixtures",
    "__fixtures__",
    "testdata",
    "test_data",
    "test-data",
    "__mocks__",
    "mocks",
    "example",
    "examples",
    "sample",
    "samples",
];
const MANUAL_EXTENSIONS: &[&str] = &["adoc", "md", "mdx", "rst"];
const ILLUSTRATION_WORDS: &[&str] = &[
    "test", "tests", "spec", "conftest", "fixture", "fixtures", "example", "examples", "sample", "template", "tmpl",
    "dist", "stories",
];

/// What the secret is called, if the file holds one and nothing else.
pub(super) fn secret_name<'a>(path: &'a str, workplace: &Workplace) -> Option<&'a str> {
    let name = file_name(path);
    let (stem, extension) = stem_and_extension(path);
    let is_named = || {
        // A mounted secret may be a folder of files, one for each of its keys.
        let mut folders = components(workplace.in_project(path).unwrap_or(path)).rev().skip(1).take(2);
        folders.any(|folder| SECRET_FOLDERS.contains(&folder)) || credential_kind(stem.as_bytes()).is_some()
    };
    let is_public = || {
        let words = of_name(stem);
        let is_companion =
            extension.is_empty() && words.last().is_some_and(|last| PUBLIC_ENDINGS.contains(&last.as_str()));
        is_companion
            || PUBLIC_NAMES.contains(&stem.to_ascii_lowercase().as_str())
            || words.iter().any(|word| word.starts_with("pub"))
    };
    let is_plain = extension.is_empty() || PLAIN_EXTENSIONS.contains(&extension.as_str());
    let is_listed =
        SECRET_EXTENSIONS.contains(&extension.as_str()) || SECRET_NAMES.contains(&name.trim_start_matches('.'));
    // A wallet keeps its key as a list of numbers.
    let is_wallet = extension == "json" && (stem.ends_with("keypair") || path.ends_with("solana/id.json"));
    ((is_listed || is_wallet || (is_plain && is_named())) && !is_public() && !RECORD_FILES.contains(&name))
        .then_some(name)
}

/// Whether it is a file whose purpose is to hold secrets.
pub(crate) fn holds_credentials(path: &str, workplace: &Workplace) -> bool {
    let (stem, extension) = stem_and_extension(path);
    LOGIN_FILES.contains(&file_name(path))
        || ["env", "pem", "tfvars"].contains(&extension.as_str())
        || (SECRET_FOLDERS.contains(&stem) && SETTINGS_EXTENSIONS.contains(&extension.as_str()))
        || is_credential_store(path)
        || secret_name(path, workplace).is_some()
}

/// Whether it is a file in which an agent keeps its logins.
pub(crate) fn is_credential_store(path: &str) -> bool {
    STORES.contains(&file_name(path))
}

/// Whether it is a test, a fixture, an example or a page of a manual. The folders above the project say nothing.
pub(crate) fn is_illustration(path: &str, workplace: &Workplace) -> bool {
    let name = file_name(path);
    let relative = workplace.in_project(path).or(Some(path).filter(|path| !path.starts_with('/'))).unwrap_or(name);
    let words = of_name(name);
    // `.env.test` and `application-test.yml` hold the logins of a real test environment.
    let is_settings = name.starts_with(".env")
        || words
            .last()
            .is_some_and(|last| ["env", "yml", "yaml", "properties", "ini", "conf", "toml"].contains(&last.as_str()));
    let marks_it =
        |word: &String| ILLUSTRATION_WORDS.contains(&word.as_str()) && !(is_settings && word.starts_with("test"));
    let folders = || components(relative).rev().skip(1);
    let is_manual = MANUAL_EXTENSIONS.contains(&stem_and_extension(name).1.as_str())
        && (name.starts_with("README") || folders().any(|folder| matches!(folder, "doc" | "docs")));
    is_manual || words.iter().any(marks_it) || folders().any(|folder| ILLUSTRATION_FOLDERS.contains(&folder))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn which(paths: &str, holds: impl Fn(&str, &Workplace) -> bool) -> Vec<&str> {
        let project = "/tests/secrets".to_owned();
        let workplace = Workplace { directory: project.clone(), project, ..Workplace::default() };
        paths.split(' ').filter(|path| holds(&workplace.absolute(path), &workplace)).collect()
    }

    #[test]
    fn a_secret_file_is_known_by_its_name_its_extension_or_its_folder() {
        let secret = "config/master.key secrets/db .vault_pass ~/.vault-token /run/secrets/db/password api_token.txt";
        let other =
            "notes secrets/README.md secrets/db_user secrets/a.py token.rs public.key /etc/passwd secrets/.gitkeep";
        let is_secret = |path: &str, workplace: &Workplace| secret_name(path, workplace).is_some();
        assert_eq!(which(secret, is_secret).join(" "), secret);
        assert_eq!(which(other, is_secret), [""; 0]);
    }

    #[test]
    fn an_illustration_is_known_below_the_project_only() {
        let illustrations =
            "tests/a.py a_test.go login.spec.ts LoginTest.java .env.example db/fixtures/users.yml docs/a.md";
        assert_eq!(which(illustrations, is_illustration).join(" "), illustrations);
        assert_eq!(
            which("a.py NOTES.md docs/.env .env .env.test application-test.yml latest.py /tests/b.py", is_illustration),
            [""; 0]
        );
    }
}
