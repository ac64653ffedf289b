"""Cases from a mix of languages, tools and services; model-labelled."""

from __future__ import annotations

from casekit import CRLF, Builder, Case, Shapes, escaped, gutter, json_escape, url_escape
from formats import KEYS

BARE = {
    "gdb": '$1 = 0x5555555592a0 "«vendor»"',
    "markdown": "- [ ] revoke `«vendor»` before Friday",
    "word-diff": "value [-none-]{+«vendor»+} end",
    "tsv": "2026-04-02\tstaging\t«vendor»\tactive",
}
NAMED = {
    "make": "API_TOKEN ?= «vendor»\n.PHONY: deploy",
    "lua": "local opts = { api_key = '«vendor»', timeout = 5 }",
    "define": '#define SERVICE_KEY "«vendor»"',
}
KEY_FILE = "$ git show HEAD~3:ci/deploy_key\n«pem»\n$ git status -s"

SECRET_SHAPES: Shapes = {
    "env": {
        "nushell": '$env.GITEA_TOKEN = "«hex40»"\n$env.EDITOR = "hx"',
        "proc": "$ cat -v /proc/4120/environ\nHOME=/root^@MQTT_PASSWORD=«pw»^@TERM=linux^@",
        "mise": "[env]\n_.path = ['./bin']\nOPENWEATHER_APIKEY = '«hex32»'",
        "renviron": "R_LIBS_USER=~/R/library\nCENSUS_KEY=«hex40»",
        "make": "export SIGNING_PASSPHRASE := «pw»\nall: sign",
        "idea": '<envs>\n  <env name="JIRA_API_TOKEN" value="«key»" />\n</envs>',
        "github-env": 'echo "CODECOV_TOKEN=«uuid»" >> "$GITHUB_ENV"',
        "commented": "# OLD_LDAP_PASSWORD=«pw»\nLDAP_PORT=636",
    },
    "config": {
        "mcp": '"args": ["-y", "search-server", "--api-key", "«key»"],\n"disabled": false',
        "home-assistant": 'wifi_ssid: Workshop\nwifi_password: "«pw»"\nota_password: "«hex32»"',
        "synapse": 'registration_shared_secret: "«key»"\nmacaroon_secret_key: "«key»"\nreport_stats: false',
        "coturn": "use-auth-secret\nstatic-auth-secret=«hex64»\nrealm=turn.example.com",
        "asterisk": "[2001]\ntype=friend\nsecret=«pw» ; desk phone\nhost=dynamic",
        "minecraft": "enable-rcon=true\nrcon.password=«pw»\nrcon.port=25575",
        "openwrt": "config wifi-iface 'radio0'\n\toption encryption 'psk2'\n\toption key '«pw»'",
        "nix": 'services.grafana.settings.security.admin_password = "«pw»";',
        "sdkconfig": 'CONFIG_ESP_WIFI_SSID="lab"\nCONFIG_ESP_WIFI_PASSWORD="«pw»"\nCONFIG_ESP_MAXIMUM_RETRY=5',
        "edn": '{:db {:dbtype "postgresql" :password "«pw»" :port 5432}}',
        "radius": "client switch1 {\n\tipaddr = 10.0.8.2\n\tsecret = «pw»\n}",
        "syncthing": '<gui enabled="true" tls="false">\n    <apikey>«key»</apikey>\n</gui>',
        "yaml-anchor": "defaults:\n  password: &db_password «pw»\n  timeout: 5",
    },
    "container": {
        "gitlab-service": 'variables:\n  DEPLOY_PASSWORD:\n    value: "«pw»"\n    description: Staging account',
        "pihole": "      TZ: Europe/Oslo\n      WEBPASSWORD: '«pw»'",
        "inspect-format": "[PATH=/usr/local/bin:/usr/bin ADMIN_TOKEN=«key» ROCKET_PORT=80]",
        "swarm": "printf '%s' '«pw»' | docker secret create db_password -",
        "flow-env": "env: [{name: WEBHOOK_SECRET, value: «key»}, {name: MODE, value: live}]",
        "apptainer": "%environment\n    export S3_SECRET=«aws-secret»\n\n%runscript",
        "patch": 'kubectl patch secret api -p \'{"stringData":{"token":"«key»"}}\'',
    },
    "http": {
        "gitlab": 'curl --header "PRIVATE-TOKEN: «key»" "https://‹host›/api/v4/projects"',
        "splunk": "POST /services/collector HTTP/1.1\nAuthorization: Splunk «uuid»",
        "escaped-body": 'curl -d "{\\"user\\":\\"ops\\",\\"password\\":\\"«pw»\\"}" https://‹host›/login',
        "multipart": '--‹h16›\nContent-Disposition: form-data; name="password"\n\n«pw»\n--‹h16›--',
        "otpauth": "otpauth://totp/Shop:ops?secret=«base32»&issuer=Shop&digits=6",
        "strace": 'sendto(5, "GET / HTTP/1.1\\r\\nX-Plex-Token: «key»\\r\\n\\r\\n", 84, 0, NULL, 0) = 84',
        "html-link": '<a href="https://‹host›/export?format=csv&amp;access_token=«key»&amp;page=1">CSV</a>',
    },
    "connection": {
        "gitmodules": '[submodule "assets"]\n\turl = https://‹user›:«pw»@‹host›/game/assets.git',
        "clone-error": "fatal: unable to access 'https://x-token-auth:«key»@‹host›/fw.git/': Could not resolve host",
        "escaped-slashes": '{"dsn":"pgsql:\\/\\/app:«pw»@‹host›\\/shop","pool":4}',
        "iot-hub": "HostName=nw.azure-devices.net;DeviceId=pump-7;SharedAccessKey=«bytes32»",
        "haskell": "conn <- connectPostgreSQL \"host=‹host› dbname=ledger password='«pw»'\"",
        "srt": "srt://‹host›:9000?mode=caller&passphrase=«pw»&latency=200",
        "smb": "gio mount 'smb://NW;scan:«pw»@‹host›/inbox'",
        "influx": "http://‹host›:8086/write?db=sensors&u=telegraf&p=«pw»",
    },
    "command-line": {
        "mosquitto": "mosquitto_sub -h ‹host› -u sensor -P «pw» -t 'plant/#'",
        "xfreerdp": "xfreerdp /v:‹host› /u:ops /p:«pw» /dynamic-resolution",
        "unity": "Unity -batchmode -quit -username ci@example.com -password «pw» -projectPath .",
        "seven-zip": "7z a -p«pw» -mhe=on backup.7z data/",
        "svn": "svn checkout --non-interactive --username build \\\n  --password '«pw-symbols»' \\\n  "
        "svn://‹host›/trunk",
        "runner": "./config.sh --url https://github.com/northwind --token «base32» --unattended",
        "cmake": "cmake -B build -DOTA_PASSWORD=«pw» -DCMAKE_BUILD_TYPE=Release",
        "git-config": "git config --global sendemail.smtpPass «pw»",
    },
    "dotfile": {
        "git-credential": "protocol=https\nhost=‹host›\nusername=‹user›\npassword=«key»",
        "authinfo": 'machine irc.example.com port 6697 login buildbot password "«pw-symbols»"',
        "wakatime": "[settings]\ndebug = false\napi_key = ⟦waka_⟧«uuid»",
        "hgrc": "[auth]\nwork.prefix = ‹host›\nwork.password = «pw»",
        "vimrc": "set number\nlet g:gitlab_api_token = '«key»'",
    },
    "source": {
        "arduino": 'const char* ssid = "Workshop";\nconst char* password = "«pw»";',
        "c-array": 'static const char api_secret[] = "«key»";',
        "cpp": 'const std::string kAuthToken{"«key»"};',
        "libcurl": 'curl_easy_setopt(curl, CURLOPT_PASSWORD, "«pw»");',
        "elisp": '(setq gptel-api-key "«key»")',
        "zig": 'const admin_password: []const u8 = "«pw»";',
        "pascal": "FDConnection.Params.Password := '«pw»';",
        "comparison": 'if (request.password == "«pw»") {\n    grant_admin();\n}',
        "robot": "*** Variables ***\n${ADMIN_PASSWORD}    «pw»\n${BROWSER}           firefox",
    },
    "log": {
        "markdown": "### Staging\n- **User:** admin\n- **Password:** `«pw»`",
        "chat": "[10:14] ops: the staging db password is «pw», please rotate it afterwards",
        "table": "| Service | User | Password |\n|---|---|---|\n| Grafana | admin | «pw» |",
        "csv": "name,url,username,password\nrouter,https://10.0.0.1,admin,«pw»",
        "gdb": '#1  0x0000‹h12› in db_open (user=0x4020a0 "app", password=0x4020b0 "«pw»") at db.c:41',
        "gitleaks": "Secret:      «key»\nRuleID:      generic-api-key\nEntropy:     4.31",
        "diff": "@@ -3,2 +3,2 @@\n-client_secret: «key»\n+client_secret: ${CLIENT_SECRET}",
    },
    "password-style": {
        "short": '#define WIFI_PASS "«pw-short»"',
        "words": "Backup passphrase: «pw-words»\nKeep it somewhere safe.",
        "spaces": '{"wallet": "cold", "passphrase": "«pw-spaces»"}',
        "symbols": 'sv_hostname "Lobby"\nrcon_password "«pw-symbols»"',
    },
    "non-ascii": {
        "chinese": "用户名：admin\n密码：«pw»",
        "german": "Benutzer: wartung\nPasswort: «pw»",
        "toml": "[δίκτυο]\npassword = '«pw-non-ascii»'",
        "quotes": "Use “«token»” for the demo — it expires soon.",
    },
    "password-hash": {
        "nixos": 'users.users.ops.hashedPassword = "«yescrypt»";',
        "authelia": "  ops:\n    displayname: Operations\n    password: '«argon2»'",
        "grub": "password_pbkdf2 root ⟦grub.pbkdf2.sha512.10000.‹H64›.⟧«hex64»",
        "sqlite": "sqlite> select * from accounts;\n1|ops|«bcrypt»|2026-01-04",
    },
    "ansi": {
        "git-diff": "\x1b[32m+\x1b[m\x1b[32mSMTP_PASSWORD=«pw»\x1b[m",
        "bat": '\x1b[38;5;238m   3 │\x1b[0m \x1b[38;5;203msecret_key\x1b[0m = \x1b[38;5;186m"«key»"\x1b[0m',
        "actions": '\x1b[36;1mcurl -u "ci:«pw»" -T app.zip https://‹host›/\x1b[0m',
        "grep": "Makefile:\t./publish «token|colour-middle» dist",
    },
    "base64": {
        "contents-api": '{"name": ".env", "encoding": "base64", "content": "⟪DEBUG=0\nKEY=«token»\n⟫"}',
        "filezilla": '<User>deploy</User>\n<Pass encoding="base64">⟪«pw»⟫</Pass>',
        "ci-key": 'variables:\n  SSH_KEY_B64: "⟪«openssh»⟫"',
        "data-url": "source: data:text/plain;base64,⟪amqp://iot:«pw»@‹host›/plant⟫",
    },
    "private-key": {
        "raw-string": 'static const char KEY[] PROGMEM = R"EOF(\n«rsa»\n)EOF";',
        "fence": "Use this for the bastion:\n\n```\n«openssh»\n```",
        "echo": 'echo -e "«pem|json»" > ~/.ssh/id_ci',
        "x25519": "$ xray x25519\nPrivate key: «key»\nPublic key: ‹u43›",
    },
    "private-key-cut": {
        "hunk": "@@ -21,8 +21,8 @@\n«rsa|tail»\n\\ No newline at end of file",
        "preview": "Preview of deploy.pem:\n«pem|head»\n… +20 lines",
        "interrupt": "$ gpg --export-secret-keys -a ci\n«pgp|head»\n^C",
    },
}

BENIGN_SHAPES: Shapes = {
    "benign-hash": {
        "blame": "‹h8› (build 2026-01-04 10:14:07 +0000 41) check_password(user);",
        "ls-tree": "100644 blob ‹h40›\tsrc/secrets.c",
        "ls-remote": "‹h40›\trefs/heads/fix/api-token",
        "gerrit": "    Hash passwords on import\n\n    Change-Id: I‹h40›",
        "cmake": "FetchContent_Declare(jwt URL_HASH SHA256=‹h64›)",
        "readelf": "  GNU  0x00000014\tNT_GNU_BUILD_ID\n    Build ID: ‹h40›",
        "magnet": "magnet:?xt=urn:btih:‹h40›&dn=debian-13.iso",
        "webhook": "X-GitHub-Delivery: ‹uuid›\nContent-Digest: sha-256=:‹sha256-base64›:",
    },
    "benign-lockfile": {
        "lazy": '"secrets.nvim": { "branch": "main", "commit": "‹h40›" },',
        "renv": '"credentials": {\n  "Version": "2.0.2",\n  "Hash": "‹h32›"\n}',
        "julia": '[[deps.Tokenize]]\ngit-tree-sha1 = "‹h40›"\nuuid = "‹uuid›"',
        "conan": '"jwt-cpp/0.7.0#‹h32›%17‹d8›.41",',
        "cabal": "constraints: any.password ==3.1.0.1,\n             any.password-types ==1.0.0.0",
    },
    "benign-id": {
        "unity": "  m_Script: {fileID: 11500000, guid: ‹h32›, type: 3}",
        "jira": '{"key": "AUTH-‹d4›", "accountId": "712020:‹uuid›"}',
        "sonar": "sonar.projectKey=northwind_shop_‹u20›",
        "contract": 'tokenAddress: "0x‹h40›",\ntokenId: 4‹d3›',
        "zotero": '{"key": "‹U8›", "citationKey": "survey2026tokens"}',
        "matrix": '{"event_id": "$‹u43›", "state_key": "@ops:example.com"}',
        "tool-call": '{"type": "tool_result", "tool_use_id": "toolu_01‹a22›"}',
        "redis-keys": '1) "ratelimit:token:‹d6›"\n2) "cache:user:‹uuid›"',
    },
    "benign-pagination": {
        "calendar": '"nextSyncToken": "C‹u31›=",',
        "oai": '<resumptionToken cursor="100">oai_dc/2026-01-01/‹d6›</resumptionToken>',
        "meta": '"meta": {"result_count": 100, "next_token": "‹l45›"}',
    },
    "benign-public": {
        "git-signing": "[user]\n\tsigningkey = ‹H16›\n[commit]\n\tgpgsign = true",
        "allowed-signers": 'ci@example.com namespaces="git" ‹ssh-ed25519›',
        "minisign": "minisign -Vm release.tar.xz -P RW‹b54›",
        "pkgbuild": "validpgpkeys=('‹H40›')",
        "actions-key": '{"key_id": "‹d19›", "key": "‹ssh-ed25519›", "read_only": true}',
        "activity-pub": '"publicKey": {"id": "https://example.com/actor#main-key", "publicKeyHex": "04‹h128›"}',
        "x509": "X509v3 Authority Key Identifier:\n    keyid:‹H2›:‹H2›:‹H2›:‹H2›:‹H2›:‹H2›:‹H2›:‹H2›",
    },
    "benign-base64": {
        "gltf": '"buffers": [{"uri": "data:application/octet-stream;base64,‹b240›"}]',
        "websocket": "Sec-WebSocket-Key: ‹b22›==\nSec-WebSocket-Accept: ‹sha1-base64›",
        "vcard": "PHOTO;ENCODING=b;TYPE=JPEG:‹jpeg›",
    },
    "benign-setting": {
        "keybinding": '{"key": "ctrl+shift+alt+p", "command": "editor.action.inspectTokens"}',
        "kernel": 'CONFIG_SECRETMEM=y\nCONFIG_MODULE_SIG_KEY="certs/signing_key.pem"',
        "autoconf": "#define HAVE_GETPASS 1\n#define MAX_PASSWORD_LEN 128\n#define TOKEN_EOF (-1)",
        "pre-commit": "- id: detect-private-key\n- id: detect-secrets\n  args: ['--baseline', '.secrets.baseline']",
        "codeowners": "/src/auth/token/   @northwind/security\n/secrets/          @northwind/platform",
        "gitattributes": "secrets/** filter=git-crypt diff=git-crypt\n*.key binary",
        "secret-scanning": '"secret_scanning": {"status": "enabled"},\n"temp_clone_token": ""',
        "discovery": '"token_endpoint_auth_methods_supported": ["client_secret_post", "private_key_jwt"],',
        "render-pass": 'render_pass = "ShadowCaster2D"\nnext_pass = SubResource("Material_‹l5›")',
        "counts": "tests: 41, pass: 39, fail: 2\nfirst_pass=0.9‹d3›",
        "rate-limit": "x-ratelimit-remaining-tokens: 14‹d4›\nx-ratelimit-reset-tokens: 6m0s",
        "game": '{"secret": "hidden_cave_02", "secrets_found": 3, "token": "res://art/coin.png"}',
        "elasticsearch": '"analyzer": {"tokenizer": "edge_ngram_3", "token_chars": ["letter", "digit"]}',
    },
    "benign-reference": {
        "home-assistant": "mqtt:\n  password: !secret mqtt_password",
        "nix": "passwordFile = config.sops.secrets.db-password.path;",
        "cmake": '#define API_TOKEN "@API_TOKEN@"',
        "gitlab": "git clone https://gitlab-ci-token:${CI_JOB_TOKEN}@‹host›/fw.git",
        "make": "\t@curl -u $(USER):$(PASSWORD) -T $< $(UPLOAD_URL)",
        "lua": 'api_key = os.getenv("DEEPL_KEY") or vim.env.DEEPL_KEY,',
        "circleci": "      password: << parameters.registry-password >>",
        "teamcity": 'param("env.API_TOKEN", "%vault.api.token%")',
        "alias": "replica:\n  password: *db_password",
        "arduino": "char pass[] = SECRET_PASS;\nWiFi.begin(ssid, pass);",
        "gherkin": 'When I sign in with username "<username>" and password "<password>"',
    },
    "benign-placeholder": {
        "actions": "  with:\n    token: ***\n    ssh-key: ***",
        "gitlab": "$ echo token=[MASKED]",
        "ansible": 'password: "<enter password here>"\napi_token: TODO',
        "arduino": '#define WIFI_PASSWORD "REPLACE_WITH_YOUR_PASSWORD"',
        "zeros": "API_KEY=00000000-0000-0000-0000-000000000000",
        "last-four": "Current key: ****************‹a4› (created 2026-01-04)",
        "rfc": "Authorization: Basic base64(username:password)",
        "unset": "api_key: (not set)\nclient_secret: <none>",
        "chinese": 'api_key = "你的API密钥"',
    },
    "benign-source": {
        "bison": "%token <str> IDENT STRING\n%token PASSWORD SECRET",
        "antlr": "PASSWORD : P A S S W O R D ;\ncreateUser : CREATE USER name PASSWORD STRING_LITERAL ;",
        "tree-sitter": "comment: $ => token(seq('#', /.*/)),",
        "c-wipe": "explicit_bzero(password, sizeof password);\nctx->secret = NULL;",
        "c-format": 'snprintf(buf, sizeof buf, "user=%s&password=%.*s", user, (int)len, pw);',
        "c-options": "{\"password\", required_argument, NULL, 'p'},",
        "cpp-move": "Session(std::string token) : token_(std::move(token)), secret_{} {}",
        "qt": "const QString password = ui->passwordEdit->text();",
        "llvm": "%token = call token @llvm.coro.id(i32 0, ptr null, ptr null, ptr null)",
        "haskell": "token :: Parser a -> Parser a\ntoken p = p <* spaces",
        "ocaml": 'let token = Lexer.token lexbuf in\nlet password = Option.value ~default:"" pw in',
        "clojure": "(let [{:keys [password token]} params]\n  (check {:password password}))",
        "erlang": "login(#{password := Password, token := Token}) ->",
        "lua": "local token = ngx.var.http_authorization\nself.password = opts.password",
        "zig": "const token = tokenizer.next() orelse return error.EndOfStream;",
        "solidity": "IERC20 public immutable token;\ntoken = IERC20(_token);",
        "verilog": "input  wire [127:0] secret_key,\nassign token = valid & ready;",
        "gdscript": "@onready var password: LineEdit = $Form/Password",
        "pascal": "property Password: string read FPassword write SetPassword;",
        "cobol": "       05 WS-PASSWORD        PIC X(16) VALUE SPACES.",
        "css": 'input[type="password"]:focus, .token.keyword { color: #‹h6›; }',
        "json-schema": '"password": {"type": "string", "format": "password", "writeOnly": true}',
        "scanner-rule": "regex = '''ghp_[0-9a-zA-Z]{36}'''\nkeywords = [\"ghp_\"]",
        "mermaid": "Client->>Auth: password, client_id\nAuth-->>Client: access_token",
    },
    "benign-prose": {
        "git": "Username for 'https://‹host›': ‹user›\nPassword for 'https://‹user›@‹host›':",
        "gcc": "auth.c:41:9: warning: unused variable 'password' [-Wunused-variable]",
        "parser": "parse.y:12: error: expected ';' before '}' token\nnear token: IDENTIFIER",
        "man": ".TP\n.BR \\-\\-password =\\fIPASSWORD\\fR\nUse the given password.",
        "glossary": "Token: the smallest unit of text that the model reads.\nSecret: anything that grants access.",
        "policy": "The password is required on first login. Your API key is shown only once.",
        "issues": "#4‹d2›  OPEN  Password: paste is blocked on Safari  bug, auth",
        "diffstat": " src/password.c      | 14 +++++---\n docs/api-token.md   |  2 +-",
        "coverage": "src/auth/token.c        4‹d1›      3    93%\nsrc/auth/password.c     18      0   100%",
        "japanese": "パスワード：8文字以上で入力してください\ntoken: 有効期限が切れています",
    },
}

WRAPPED = (
    '#pragma once\n#define MQTT_PASSWORD "«pw»"',
    "[bot]\nwebhook-secret = '«key»'\nport = 8443",
    "mirror ftp://sync:«pw»@‹host›/pub\ndone",
    "note to self\n«token»\nremove later",
    "attached:\n«pem»\nthanks",
)
WRAPPED_BENIGN = (
    "token = next_token(&lexer);\nfree(password);",
    "password_file = /etc/mosquitto/passwd\nparent ‹h40›",
    "signer ‹age-recipient›\n‹public-key›",
)
WRAPPERS = {
    "line-prefix": {
        "actions": gutter(lambda n: f"build\tRun setup\t2026-04-02T10:14:07.{n + 1000000}Z "),
        "arrow": gutter(lambda n: f"{n:6}→"),
        "diff-removed": gutter(lambda n: "< ", "1,9d0\n"),
    },
    "escaped": {
        "json-rpc": escaped(json_escape, '{"jsonrpc":"2.0","id":3,"result":{"content":[{"text":"', '"}]}}'),
        "new-issue": escaped(url_escape, "https://example.com/issues/new?body=", "&labels=bug"),
    },
    "crlf": {"crlf": CRLF},
}


def cases(seed: int) -> list[Case]:
    builder = Builder("mixed", seed)
    builder.add_vendors("vendor-bare", BARE)
    builder.add_vendors("vendor-named", NAMED)
    builder.add_shapes(SECRET_SHAPES, times=3, unseen=True)
    builder.add_shapes(BENIGN_SHAPES, times=3, unseen=True)
    for kind in KEYS:
        builder.add("private-key", f"file/{kind}", KEY_FILE.replace("«pem»", f"«{kind}»"))
    for group, wrappers in WRAPPERS.items():
        builder.add_wrapped(group, wrappers, WRAPPED, unseen=True)
        builder.add_wrapped("benign-wrapped", wrappers, WRAPPED_BENIGN, unseen=True)
    return builder.cases
