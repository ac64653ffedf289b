//! The known clients. Each list holds flags, variables and `key=value` settings, separated by blanks.

/// What the words that are no flags are.
#[derive(Clone, Copy)]
pub(super) enum Operands {
    /// Each is a URL or a host.
    Addresses,
    /// A method, a URL, and then headers and fields.
    Items,
    /// A URL, settings, or the name of a database, a branch or a folder.
    Names,
    /// Nothing that names a server.
    Free,
}

pub(super) struct Client {
    pub programs: &'static str,
    /// If there are any, the first argument must be one of them.
    pub subcommands: &'static str,
    pub operands: Operands,
    pub default_host: Option<&'static str>,
    pub hosts: &'static str,
    pub credentials: &'static str,
    pub headers: &'static str,
    pub bodies: &'static str,
    /// Their values are read as operands.
    pub databases: &'static str,
    /// They take a value, and change neither where the request goes nor who sees it.
    pub settings: &'static str,
    /// They take none.
    pub switches: &'static str,
    /// Sends `{}` as a credential to `a.test`.
    #[cfg_attr(not(test), expect(dead_code, reason = "the tests run it"))]
    pub example: &'static str,
}

const NONE: Client = Client {
    programs: "",
    subcommands: "",
    operands: Operands::Names,
    default_host: None,
    hosts: "",
    credentials: "",
    headers: "",
    bodies: "",
    databases: "",
    settings: "",
    switches: "",
    example: "",
};

pub(super) const CLIENTS: &[Client] = &[
    Client {
        programs: "curl",
        operands: Operands::Addresses,
        hosts: "--url",
        credentials: "-u --user --oauth2-bearer -b --cookie",
        headers: "-H --header",
        bodies: "-d --data --data-raw --data-binary --data-urlencode --json -F --form",
        settings: "-X --request -o --output -w --write-out -m --max-time --connect-timeout --retry --retry-delay -A \
            --user-agent -D --dump-header -c --cookie-jar -T --upload-file --cacert -r --range",
        switches: "-s --silent -S --show-error -f --fail --fail-with-body -i --include -I --head -v --verbose -L \
            --location -k --insecure -G --get -N --no-buffer -O -4 -6 -g --globoff --compressed --http1.1 --http2 \
            --basic --digest --no-progress-meter --retry-connrefused",
        example: "curl -sSH 'Authorization: Bearer {}' -X POST https://a.test/me",
        ..NONE
    },
    Client {
        programs: "wget",
        operands: Operands::Addresses,
        credentials: "--password --http-password",
        headers: "--header",
        bodies: "--post-data --body-data",
        settings: "-O --output-document --user --http-user --method -T --timeout -t --tries",
        switches: "-q --quiet -S --server-response -nv --spider --auth-no-challenge",
        example: "wget -qO- --header='X-Api-Key: {}' https://a.test/",
        ..NONE
    },
    Client {
        programs: "http https xh xhs",
        operands: Operands::Items,
        credentials: "-a --auth",
        settings: "-A --auth-type --timeout -p --print",
        switches: "-j --json -f --form -h --headers -b --body -v --verbose -I --ignore-stdin --check-status",
        example: "http GET a.test/me 'Authorization:Bearer {}'",
        ..NONE
    },
    Client {
        programs: "psql pg_dump pg_isready",
        default_host: Some("localhost"),
        hosts: "-h --host PGHOST host",
        credentials: "PGPASSWORD password",
        databases: "-d --dbname",
        settings: "-U --username PGUSER user -p --port PGPORT port PGDATABASE dbname PGSSLMODE sslmode \
            PGCONNECT_TIMEOUT -c --command -f --file -v --set -F -P",
        switches: "-t -A -q -x -X -l -w -s --csv --list --no-password --tuples-only --schema-only",
        example: "PGPASSWORD={} psql -h a.test -U app shop -tAc 'select 1'",
        ..NONE
    },
    Client {
        programs: "mysql mariadb mysqldump mysqladmin",
        default_host: Some("localhost"),
        hosts: "-h --host MYSQL_HOST",
        credentials: "-p --password MYSQL_PWD",
        settings: "-u --user -P --port -D --database -e --execute --protocol --ssl-mode",
        switches: "-N -B -s -t --batch --silent --no-data",
        example: "mysql -h a.test -uapp -p{} shop",
        ..NONE
    },
    Client {
        programs: "redis-cli valkey-cli",
        operands: Operands::Free,
        default_host: Some("localhost"),
        hosts: "-h -u",
        credentials: "-a --pass REDISCLI_AUTH",
        settings: "-p -n --user",
        switches: "--tls --raw --no-auth-warning --scan",
        example: "redis-cli -u redis://:{}@a.test:6379 ping",
        ..NONE
    },
    Client {
        programs: "mongosh mongo",
        default_host: Some("localhost"),
        hosts: "--host",
        credentials: "-p --password",
        settings: "-u --username --port --authenticationDatabase --eval",
        switches: "--quiet --tls",
        example: "mongosh mongodb://app:{}@a.test/shop --quiet",
        ..NONE
    },
    Client {
        programs: "git",
        subcommands: "clone fetch ls-remote pull push",
        settings: "--depth -b --branch GIT_TERMINAL_PROMPT",
        switches: "-q --quiet --tags --heads --single-branch --dry-run",
        example: "git ls-remote https://x:{}@a.test/shop.git main",
        ..NONE
    },
    Client {
        programs: "gh",
        subcommands: "api issue pr release repo run search workflow",
        default_host: Some("api.github.com"),
        hosts: "GH_HOST --hostname",
        credentials: "GH_TOKEN GITHUB_TOKEN",
        settings: "-X --method -q --jq --json -L --limit -s --state -f -F",
        switches: "--paginate -i --include",
        example: "GH_TOKEN={} gh api --hostname a.test user",
        ..NONE
    },
];
