//! What programs print, as far as that tells a secret from its surroundings.

/// A command that prints a secret and little else.
pub(super) struct Printer {
    /// The program, and words that must all be among its arguments. A flag counts with a value attached too.
    pub words: &'static str,
    pub name: &'static str,
}

const fn prints(words: &'static str, name: &'static str) -> Printer {
    Printer { words, name }
}

pub(super) const PRINTERS: &[Printer] = &[
    prints("op read", "secret"),
    prints("op item get --reveal", "secret"),
    prints("op item get --otp", "secret"),
    prints("op signin --raw", "token"),
    prints("pass show", "password"),
    prints("gopass show", "password"),
    prints("bw unlock --raw", "token"),
    prints("rbw get", "password"),
    prints("secret-tool lookup", "secret"),
    prints("keyring get", "password"),
    prints("security find-generic-password -w", "password"),
    prints("security find-internet-password -w", "password"),
    prints("vault kv get -field", "secret"),
    prints("vault read -field", "secret"),
    prints("vault print token", "token"),
    prints("bao kv get -field", "secret"),
    prints("sops --extract", "secret"),
    prints("doppler secrets get --plain", "secret"),
    prints("infisical secrets get --plain", "secret"),
    prints("gh auth token", "token"),
    prints("heroku auth:token", "token"),
    prints("fly auth token", "token"),
    prints("flyctl auth token", "token"),
    prints("oc whoami -t", "token"),
    prints("kubectl create token", "token"),
    prints("gcloud auth print-access-token", "token"),
    prints("gcloud auth print-identity-token", "token"),
    prints("gcloud secrets versions access", "secret"),
    prints("aws secretsmanager get-secret-value SecretString", "secret"),
    prints("aws ssm get-parameter --with-decryption Parameter.Value", "secret"),
    prints("aws ecr get-login-password", "password"),
    prints("aws rds generate-db-auth-token", "token"),
    prints("az keyvault secret show value", "secret"),
    prints("rails secret", "secret"),
];

/// Commands that print the value of what they are asked for, so a credential's name among their arguments makes that
/// a secret.
pub(super) const SELECTORS: &[&str] = &[
    "printenv",
    "jq",
    "yq",
    "awk",
    "sed -n",
    "grep -o",
    "rg -o",
    "xmllint --xpath",
    "crudini --get",
    "git config",
    "npm config get",
    "terraform output",
    "tofu output",
    "pulumi config get",
    "pulumi stack output",
    "heroku config:get",
    "dotenv get",
    "dotenvx get",
    "netlify env:get",
    "aws configure get",
    "aws --query",
    "az --query",
    "kubectl get secret",
    "kubectl get secrets",
    "op item get",
    "bw get",
    "lpass show",
    "pass",
    "redis-cli get",
    "redis-cli GET",
    "consul kv get",
    "etcdctl get",
    "wp config get",
    "node -p",
];

/// The last steps of a path through a document that still lead to the value.
pub(super) const VALUE_STEPS: &str = "value Value text base64d";

/// Programs that print parts of the files that they are given.
pub(super) const READERS: &str = "bat cat cut head less more nl sort strings tac tail uniq";
/// The same, after a first operand that is no file.
pub(super) const PATTERN_READERS: &str = "awk egrep grep jq rg sed yq";
/// Those that pick lines, and print each whole, behind its path if there are several files.
pub(super) const SEARCHERS: &str = "ack ag egrep grep rg";
/// Programs that put a heading before each file that they quote.
pub(super) const QUOTERS: &str = "git head tail";
/// With these flags they print only names or counts.
pub(super) const SUMMARY_FLAGS: &str = "-c -l -L -q --count --files --files-with-matches --quiet";
/// Programs that take a part of each line, or decode it.
pub(super) const EXTRACTORS: &str = "awk base64 cut jq sed tr xargs yq";
/// Programs that pass lines on as they are.
pub(super) const PASSERS: &str = "ack ag bat cat egrep grep head less more nl rg sort strings tac tail tee uniq";
/// Programs that print nothing.
pub(super) const SILENT: &str = ". : [ cd chmod done export fi for mkdir set source test touch true unset }";
/// Programs that run another: elsewhere, or here.
pub(super) const REMOTE_CARRIERS: &str = "docker docker-compose kubectl oc podman ssh vagrant";
pub(super) const LOCAL_CARRIERS: &str = "bundle bunx npx su timeout";
pub(super) const SHELLS: &str = "bash dash sh zsh";
