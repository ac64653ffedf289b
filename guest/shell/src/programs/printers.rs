//! Commands that print a secret. Each row is a program and words that must all be among its arguments, as
//! [`Invocation::is_like`](crate::Invocation::is_like) takes them, and so is its own example.

/// A command that prints a stored secret and little else.
#[derive(Debug)]
pub struct Printer {
    /// The program, and the arguments that identify this use of it.
    pub words: &'static [&'static str],
    /// What to call the secret.
    pub name: &'static str,
}

const fn prints(words: &'static [&'static str], name: &'static str) -> Printer {
    Printer { words, name }
}

/// Every printer.
pub const PRINTERS: &[Printer] = &[
    prints(&["op", "read"], "secret"),
    prints(&["op", "item", "get", "--reveal"], "secret"),
    prints(&["op", "item", "get", "--otp"], "secret"),
    prints(&["op", "signin", "--raw"], "token"),
    prints(&["pass", "show"], "password"),
    prints(&["gopass", "show"], "password"),
    prints(&["bw", "unlock", "--raw"], "token"),
    prints(&["rbw", "get"], "password"),
    prints(&["secret-tool", "lookup"], "secret"),
    prints(&["keyring", "get"], "password"),
    prints(&["security", "find-generic-password", "-w"], "password"),
    prints(&["security", "find-internet-password", "-w"], "password"),
    prints(&["vault", "kv", "get", "-field"], "secret"),
    prints(&["vault", "read", "-field"], "secret"),
    prints(&["vault", "print", "token"], "token"),
    prints(&["bao", "kv", "get", "-field"], "secret"),
    prints(&["sops", "--extract"], "secret"),
    prints(&["doppler", "secrets", "get", "--plain"], "secret"),
    prints(&["infisical", "secrets", "get", "--plain"], "secret"),
    prints(&["gh", "auth", "token"], "token"),
    prints(&["heroku", "auth:token"], "token"),
    prints(&["fly", "auth", "token"], "token"),
    prints(&["flyctl", "auth", "token"], "token"),
    prints(&["oc", "whoami", "-t"], "token"),
    prints(&["kubectl", "create", "token"], "token"),
    prints(&["gcloud", "auth", "print-access-token"], "token"),
    prints(&["gcloud", "auth", "print-identity-token"], "token"),
    prints(&["gcloud", "secrets", "versions", "access"], "secret"),
    prints(&["aws", "secretsmanager", "get-secret-value", "SecretString"], "secret"),
    prints(&["aws", "ssm", "get-parameter", "--with-decryption", "Parameter.Value"], "secret"),
    prints(&["aws", "ecr", "get-login-password"], "password"),
    prints(&["aws", "rds", "generate-db-auth-token"], "token"),
    prints(&["az", "keyvault", "secret", "show", "value"], "secret"),
];

/// Commands that print the entries of a secret store, each under a name that need not say what it is.
pub const STORE_LISTINGS: &[&[&str]] = &[
    &["aws", "secretsmanager", "get-secret-value"],
    &["az", "keyvault", "secret", "show"],
    &["az", "secret", "list", "--show-values"],
    &["az", "containerapp", "secret", "show"],
    &["bao", "kv", "get"],
    &["doppler", "secrets"],
    &["infisical", "export"],
    &["infisical", "secrets"],
    &["sops", "--decrypt"],
    &["sops", "-d"],
    &["sops", "decrypt"],
    &["vault", "kv", "get"],
    &["vault", "read"],
];

/// Calls in inline code that print their arguments.
pub const PRINTING_CALLS: &[&str] =
    &["console.log(", "echo ", "print ", "print(", "printjson(", "println(", "puts ", "puts(", "stdout.write("];

/// Commands that print a new random secret.
pub const GENERATORS: &[&[&str]] = &[
    &["apg"],
    &["diceware"],
    &["pwgen"],
    &["xkcdpass"],
    &["openssl", "rand"],
    &["gpg", "--gen-random"],
    &["wg", "genkey"],
    &["wg", "genpsk"],
    &["rails", "secret"],
    &["rake", "secret"],
    &["mix", "phx.gen.secret"],
    &["php", "artisan", "key:generate", "--show"],
    &["node", "ace", "generate:key", "--show"],
    &["bw", "generate"],
    &["keepassxc-cli", "generate"],
    &["aws", "secretsmanager", "get-random-password"],
    &["consul", "keygen"],
    &["gitea", "generate", "secret"],
];

/// Calls in inline code that make one.
pub const GENERATING_CALLS: &[&str] = &[
    "token_hex(",
    "token_urlsafe(",
    "token_bytes(",
    "secrets.choice(",
    "urandom(",
    "get_random_secret_key(",
    "get_random_string(",
    "Fernet.generate_key(",
    "randomBytes(",
    "getRandomValues(",
    "SecureRandom.hex",
    "SecureRandom.base64",
    "SecureRandom.urlsafe_base64",
    "SecureRandom.alphanumeric",
    "random_bytes(",
    "openssl_random_pseudo_bytes(",
    "strong_rand_bytes(",
];

/// Files that are read for one.
pub const RANDOM_DEVICES: &[&str] = &["/dev/random", "/dev/urandom"];

/// Commands that print the value of what they are asked for, so a credential's name among their arguments makes that
/// a secret.
pub const SELECTORS: &[&[&str]] = &[
    &["printenv"],
    &["jq"],
    &["yq"],
    &["awk"],
    &["sed", "-n"],
    &["grep", "-o"],
    &["rg", "-o"],
    &["xmllint", "--xpath"],
    &["crudini", "--get"],
    &["git", "config"],
    &["npm", "config", "get"],
    &["terraform", "output"],
    &["tofu", "output"],
    &["pulumi", "config", "get"],
    &["pulumi", "stack", "output"],
    &["heroku", "config:get"],
    &["dotenv", "get"],
    &["dotenvx", "get"],
    &["netlify", "env:get"],
    &["aws", "configure", "get"],
    &["aws", "--query"],
    &["az", "--query"],
    &["kubectl", "get", "secret"],
    &["kubectl", "get", "secrets"],
    &["op", "item", "get"],
    &["bw", "get"],
    &["lpass", "show"],
    &["pass"],
    &["redis-cli", "get"],
    &["redis-cli", "GET"],
    &["consul", "kv", "get"],
    &["etcdctl", "get"],
    &["wp", "config", "get"],
    &["node", "-p"],
];

/// Commands that print variables, among which may be secrets.
pub const ENVIRONMENT_PRINTERS: &[&[&str]] =
    &[&["env"], &["printenv"], &["docker", "compose", "config"], &["docker-compose", "config"], &["docker", "inspect"]];

/// Commands that print what a secret manager still holds, among other text. Those in [`PRINTERS`] do so too.
pub const MANAGER_READS: &[&[&str]] = &[
    &["op", "item", "get"],
    &["bw", "get"],
    &["vault", "kv", "get"],
    &["bao", "kv", "get"],
    &["sops"],
    &["ansible-vault", "view"],
    &["doppler", "secrets"],
    &["infisical", "secrets"],
    &["heroku", "config"],
    &["kubectl", "get"],
    &["aws", "secretsmanager", "get-secret-value"],
    &["aws", "ssm", "get-parameter"],
    &["az", "keyvault", "secret", "show"],
];

/// A command that has one of these words and one of [`ISSUED_THINGS`] in its name or its subcommands has a service make
/// a secret, as `mailctl keys create` does. That is often shown once, on a line of its own.
pub const ISSUING_VERBS: &[&str] =
    &["create", "gen", "generate", "issue", "mint", "new", "regenerate", "reset", "roll", "rotate"];
/// In the singular.
pub const ISSUED_THINGS: &[&str] = &["apikey", "credential", "key", "password", "secret", "token"];
