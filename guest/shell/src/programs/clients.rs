//! Network clients, and where each is told its server. A URL, an address or an option such as `--host` needs no row.

use std::sync::LazyLock;

use super::index::Index;

/// Which operands name a server.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Servers {
    /// None does, unless it is a URL.
    None,
    /// Each that is no file.
    All,
    /// The first. The others are sent to it.
    First,
    /// Those of the form `host:path`.
    BeforeColon,
}

/// A program that talks to a server.
#[derive(Debug)]
pub struct Client {
    /// Its names.
    pub programs: &'static [&'static str],
    /// If there are any, the row applies only with one of these among the arguments.
    pub subcommands: &'static [&'static str],
    /// Which operands name a server.
    pub servers: Servers,
    /// Options whose value is a server.
    pub host_flags: &'static [&'static str],
    /// Options whose value is the body of a request.
    pub body_flags: &'static [&'static str],
    /// Those of them whose value is sent as a form without being encoded.
    pub form_flags: &'static [&'static str],
    /// Other options whose value may look like a server and is none: a header, a login, a file, a statement.
    pub data_flags: &'static [&'static str],
    /// A server with no scheme is reached over plain HTTP.
    pub defaults_to_http: bool,
    /// Goes to `a.test` and nowhere else.
    pub example: &'static str,
}

const PLAIN: Client = Client {
    programs: &[],
    subcommands: &[],
    servers: Servers::None,
    host_flags: &[],
    body_flags: &[],
    form_flags: &[],
    data_flags: &[],
    defaults_to_http: false,
    example: "",
};

/// Every client.
pub const CLIENTS: &[Client] = &[
    Client {
        programs: &["curl"],
        servers: Servers::All,
        host_flags: &["-x"],
        body_flags: &[
            "-d",
            "-F",
            "--data",
            "--data-binary",
            "--data-raw",
            "--data-urlencode",
            "--form",
            "--form-string",
            "--json",
        ],
        form_flags: &["-d", "--data", "--data-binary", "--data-raw"],
        data_flags: &[
            "-A",
            "-D",
            "-H",
            "-K",
            "-T",
            "-b",
            "-c",
            "-e",
            "-o",
            "-u",
            "-w",
            "--cookie",
            "--header",
            "--output",
            "--referer",
            "--user",
            "--user-agent",
        ],
        defaults_to_http: true,
        example: "curl -sH 'Origin: https://b.test' -d url=https://b.test -o reply.py a.test/me",
        ..PLAIN
    },
    Client {
        programs: &["wget"],
        servers: Servers::All,
        body_flags: &["--body-data", "--post-data"],
        form_flags: &["--post-data"],
        data_flags: &["-O", "-P", "-o", "--header", "--output-document", "--password", "--referer", "--user"],
        defaults_to_http: true,
        example: "wget -qO setup.sh --user ann@b.test a.test",
        ..PLAIN
    },
    Client {
        programs: &["http", "httpie", "https", "xh", "xhs"],
        servers: Servers::First,
        body_flags: &["--raw"],
        data_flags: &["-A", "-a", "-o", "--auth", "--auth-type", "--output", "--session"],
        defaults_to_http: true,
        example: "http POST a.test/me site=https://b.test",
        ..PLAIN
    },
    Client {
        programs: &[
            "psql",
            "createdb",
            "createuser",
            "dropdb",
            "pg_basebackup",
            "pg_dump",
            "pg_dumpall",
            "pg_isready",
            "pg_restore",
            "pgbench",
            "pgcli",
        ],
        host_flags: &["-h"],
        data_flags: &["-c", "--command"],
        example: "pg_dump -v -h a.test shop",
        ..PLAIN
    },
    Client {
        programs: &[
            "mysql",
            "mariadb",
            "mariadb-admin",
            "mariadb-dump",
            "mycli",
            "mysqladmin",
            "mysqlbinlog",
            "mysqlcheck",
            "mysqldump",
            "mysqlimport",
            "mysqlpump",
            "mysqlsh",
            "mysqlshow",
        ],
        host_flags: &["-h"],
        data_flags: &["-e", "--execute"],
        example: "mysql -ha.test -e \"select 'https://b.test'\"",
        ..PLAIN
    },
    Client {
        programs: &["redis-cli", "keydb-cli", "redis-benchmark", "valkey-cli"],
        host_flags: &["-h"],
        example: "redis-cli -h a.test get user.name",
        ..PLAIN
    },
    Client {
        programs: &["mongosh", "mongo", "mongodump", "mongoexport", "mongoimport", "mongorestore"],
        servers: Servers::All,
        host_flags: &["-h"],
        data_flags: &["-c", "-d", "-f", "-o", "-u", "--eval", "--file", "--username"],
        example: "mongosh a.test/shop seed.js",
        ..PLAIN
    },
    Client {
        programs: &["sqlcmd", "bcp", "isql", "osql", "tsql"],
        host_flags: &["-S"],
        data_flags: &["-Q", "-q"],
        example: "sqlcmd -S tcp:a.test,1433",
        ..PLAIN
    },
    Client {
        programs: &["ldapsearch", "ldapadd", "ldapdelete", "ldapmodify", "ldappasswd", "ldapwhoami"],
        host_flags: &["-h"],
        example: "ldapsearch -x -h a.test",
        ..PLAIN
    },
    Client {
        programs: &["mosquitto_pub", "mosquitto_sub"],
        host_flags: &["-h"],
        body_flags: &["-m"],
        example: "mosquitto_pub -h a.test -t shop.orders",
        ..PLAIN
    },
    Client {
        programs: &["ssh", "mosh", "sftp", "ssh-copy-id"],
        servers: Servers::First,
        host_flags: &["-J"],
        data_flags: &["-D", "-E", "-F", "-L", "-P", "-R", "-b", "-i", "-l", "-o", "-p"],
        example: "ssh -i deploy.key -p 22 ann@a.test",
        ..PLAIN
    },
    Client {
        programs: &["ansible", "ansible-playbook"],
        host_flags: &["-i", "--inventory"],
        example: "ansible all -i a.test, -m ping",
        ..PLAIN
    },
    Client {
        programs: &["scp", "rsync"],
        servers: Servers::BeforeColon,
        host_flags: &["-J"],
        example: "scp app.py a.test:",
        ..PLAIN
    },
    Client {
        programs: &[
            "cqlsh",
            "dig",
            "ftp",
            "grpcurl",
            "host",
            "lftp",
            "nc",
            "ncat",
            "netcat",
            "nslookup",
            "ping",
            "smbclient",
            "telnet",
            "websocat",
            "whois",
        ],
        servers: Servers::First,
        data_flags: &["-H", "-U", "-d", "-e", "-u"],
        example: "nc -w 3 a.test 9000",
        ..PLAIN
    },
    Client {
        programs: &["argocd", "buildah", "crane", "docker", "helm", "nerdctl", "oc", "oras", "podman", "skopeo"],
        subcommands: &["login"],
        servers: Servers::All,
        data_flags: &["-p", "-u", "--password", "--username"],
        example: "docker login -u ann@b.test --password-stdin a.test",
        ..PLAIN
    },
];

static INDEX: LazyLock<Index> = LazyLock::new(|| Index::of(&mut CLIENTS.iter().map(|row| row.programs)));

impl Client {
    /// The row that lists a program.
    pub fn named(program: &str) -> Option<&'static Self> {
        CLIENTS.get(INDEX.position(program)?)
    }
}
