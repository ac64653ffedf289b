"""Mainstream layouts that mislead a name-and-value scanner, in both directions; model-labelled."""

from __future__ import annotations

import html

from casekit import CRLF, FILTERS, Builder, Case, Shapes, escaped, gutter, json_escape
from formats import SECRETS, WORDS, Secret, b64, draw, whole, wrap
from themed import themed_cases


def _cut(secret: Secret, *pieces: slice) -> Secret:
    lines = secret.text.split("\n")
    return Secret("\n".join(line for piece in pieces for line in lines[piece]), secret.cores)


SECRETS.update(
    {
        "pw-word-digits": lambda rng: whole(rng.choice(WORDS) + draw(rng, "d", 3)),
        "pw-word-year": lambda rng: whole(f"{rng.choice(WORDS).title()}{rng.randint(2019, 2026)}!"),
        "pw-joined-words": lambda rng: whole("".join(rng.sample(WORDS, 3))),
        "pw-digits": lambda rng: whole(draw(rng, "d", 8)),
        "crypt-tail": lambda rng: whole(draw(rng, "c", 22)),
    }
)
FILTERS.update(
    {
        "body-only": lambda s: _cut(s, slice(1, -1)),
        "lines-5-to-12": lambda s: _cut(s, slice(4, 12)),
        "first-2-lines": lambda s: _cut(s, slice(2)),
        "first-150-bytes": lambda s: Secret(s.text[:150], s.cores),
        "last-300-bytes": lambda s: Secret(s.text[-300:], s.cores),
        "as-base64": lambda s: whole(b64(s.text.encode())),
        "as-base64-lines": lambda s: Secret(
            "\n".join(wrap(b64(s.text.encode()), 76)), (b64(s.text.encode())[120:-60],)
        ),
        "concatenated": lambda s: Secret(s.text.replace("\n", '\\n" +\n    "'), s.cores),
    }
)

BARE = {
    "sentence-end": "The one that still works is «vendor». The others were revoked.",
    "assertion": "E       AssertionError: assert None == b'«vendor»'",
    "html-cell": "<tr><td>ci</td><td><code>«vendor»</code></td></tr>",
    "after-escape": '{"output": "saved\\n«vendor»\\n"}',
    "word-diff": "value: [-unset-]{+«vendor»+}",
    "sed": "$ sed -i 's|__VALUE__|«vendor»|g' deploy.yaml",
}
NAMED = {
    "shell-default": ': "${RELEASE_TOKEN:=«vendor»}"',
    "plist": "<key>APIToken</key>\n<string>«vendor»</string>",
    "next-line": "const serviceAccessToken =\n  '«vendor»';",
    "json-in-json": '{"SecretString": "{\\"token\\":\\"«vendor»\\"}", "VersionStages": ["AWSCURRENT"]}',
    "argv": '"args": ["-y", "tracker-server", "--api-key", "«vendor»"]',
    "misleading-name": "EXAMPLE_CLIENT_ID=«vendor»\nEXAMPLE_REGION=eu",
}

SECRET_SHAPES: Shapes = {
    "env": {
        "fish": "set -gx EDITOR nvim\nset -gx GRAFANA_API_KEY «key»",
        "setx": 'C:\\> setx DB_PASSWORD "«pw»"\n\nSUCCESS: Specified value was saved.',
        "powershell-table": "Name                           Value\n----                           -----\n"
        "DB_PASSWORD                    «pw»\nOS                             Windows_NT",
        "proc-environ": "HOME=/root\0MYSQL_PWD=«pw»\0LANG=C.UTF-8\0",
        "default-expansion": 'export ADMIN_PASSWORD="${ADMIN_PASSWORD:-«pw»}"',
        "make": "REGISTRY ?= ‹host›\nREGISTRY_PASSWORD ?= «pw»\n\npush: build",
        "user-slash-password": "NEO4J_AUTH=⟦neo4j/⟧«pw»\nNEO4J_PLUGINS=[]",
    },
    "config": {
        "hadoop": "<property>\n  <name>javax.jdo.option.ConnectionPassword</name>\n  <value>«pw»</value>\n</property>",
        "cdata": "<datasource>\n  <password><![CDATA[«pw-symbols»]]></password>\n</datasource>",
        "terraform-default": 'variable "db_password" {\n  type      = string\n  sensitive = true\n  default   = "«pw»"\n}',
        "list-of-keys": "auth:\n  api_keys:\n    - «key»\n    - «key»\n  enabled: true",
        "anchor": "shared:\n  password: &db_password «pw»\nreplica:\n  password: *db_password",
        "parameter-store": '{\n  "Name": "/prod/db/password",\n  "Type": "SecureString",\n  "Value": "«pw»",\n  "Version": 3\n}',
        "jaas": 'sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule required \\\n  username="‹user›" \\\n  password="«pw»";',
        "nginx": 'location /api/ {\n    proxy_set_header X-Api-Key "«key»";\n    proxy_pass http://backend;\n}',
    },
    "container": {
        "value-before-name": '"environment": [\n  {\n    "value": "«pw»",\n    "name": "DB_PASSWORD"\n  }\n]',
        "last-applied": '    kubectl.kubernetes.io/last-applied-configuration: |\n      {"apiVersion":"v1","kind":"Secret","stringData":{"password":"«pw»"}}',
        "args-list": "args:\n  - --port\n  - '6379'\n  - --requirepass\n  - «pw»",
        "healthcheck": 'healthcheck:\n  test: ["CMD", "mysqladmin", "ping", "-uroot", "-p«pw»"]\n  interval: 10s',
        "chpasswd": "RUN useradd -m app && echo 'app:«pw»' | chpasswd\nUSER app",
        "go-template": "$ docker inspect -f '{{.Config.Env}}' db\n[MARIADB_ROOT_PASSWORD=«pw» GOSU_VERSION=1.17 LANG=C.UTF-8]",
        "jsonpath": "$ kubectl get secret db -o jsonpath='{.data.password}' | base64 -d; echo\n«pw»\n$ kubectl get ns",
    },
    "http": {
        "har": '"headers": [\n  {\n    "name": "x-api-key",\n    "value": "«key»"\n  }\n],',
        "multipart": '--boundary\nContent-Disposition: form-data; name="password"\n\n«pw»\n--boundary--',
        "go-header-map": "headers=map[Accept:[application/json] X-Api-Key:[«key»] User-Agent:[Go-http-client/2.0]]",
        "asgi": "'headers': [(b'host', b'‹host›'), (b'x-api-key', b'«key»'), (b'accept', b'*/*')]",
        "nested-redirect": "Location: /login?next=https%3A%2F%2F‹host›%2Fexport%3Fapi_key%3D«key»%26format%3Dcsv",
        "rails-form": "user%5Blogin%5D=‹user›&user%5Bpassword%5D=«pw-symbols|url»&commit=Sign+in",
        "soap": '<wsse:UsernameToken>\n  <wsse:Username>‹user›</wsse:Username>\n  <wsse:Password Type="PasswordText">«pw»</wsse:Password>\n</wsse:UsernameToken>',
    },
    "connection": {
        "go-mysql": 'db, err := sql.Open("mysql", "‹user›:«pw»@tcp(‹host›:3306)/shop?parseTime=true")',
        "oracle": "url: jdbc:oracle:thin:‹user›/«pw»@//‹host›:1521/SHOP",
        "at-in-password": "DATABASE_URL=postgresql://‹user›:«pw-short»⟦@⟧«pw-short»@‹host›:5432/shop",
        "email-user": "MAILER_DSN=smtp://alerts@example.com:«pw»@‹host›:587",
        "escaped-slashes": '{"dsn":"pgsql:\\/\\/‹user›:«pw»@‹host›\\/shop"}',
        "redis-dotnet": '"Redis": "‹host›:6380,password=«bytes32»,ssl=True,abortConnect=False"',
        "entity-framework": 'connectionString="provider connection string=&quot;data source=‹host›;user id=sa;password=«pw»&quot;"',
    },
    "command-line": {
        "password-stdin": "$ echo '«pw»' | docker login ‹host› -u ‹user› --password-stdin",
        "openssl": "$ openssl pkcs12 -export -in app.crt -inkey app.key -passout pass:«pw» -out app.p12",
        "keytool": "keytool -importkeystore \\\n  -srcstorepass «pw» \\\n  -deststorepass «pw» \\\n  -noprompt",
        "gh-secret": '$ gh secret set DEPLOY_PASSWORD --body "«pw»" --env production',
        "secure-string": '$secure = ConvertTo-SecureString "«pw-symbols»" -AsPlainText -Force',
        "rabbitmq": "$ rabbitmqctl add_user ‹user› «pw»\nDone.",
        "nested-quotes": '$ ssh ‹host› "mysqldump -u root --password=\\"«pw»\\" shop"',
        "ldapsearch": '$ ldapsearch -x -H ldaps://‹host› -D "cn=admin,dc=northwind" -w «pw» -b dc=northwind',
    },
    "dotfile": {
        "netrc-one-line": "default login anonymous\nmachine ‹host› login ‹user› password «pw-joined-words»",
        "bundler": '$ cat ~/.bundle/config\n---\nBUNDLE_GEMS__NORTHWIND__INTERNAL: "⟦‹user›:⟧«key»"\nBUNDLE_JOBS: "4"',
        "git-extraheader": '[http "https://‹host›/"]\n\textraheader = AUTHORIZATION: basic ⟪x-access-token:«key»⟫',
        "pgbouncer": '$ cat /etc/pgbouncer/userlist.txt\n"‹user›" "«pw»"',
        "rails-master-key": "$ cat config/master.key\n«hex32»\n$ bin/rails runner 'puts 1'",
        "cookie-jar": "# Netscape HTTP Cookie File\n#HttpOnly_‹host›\tFALSE\t/\tTRUE\t179‹d7›\tsessionid\t«hex32»",
        "wpa-supplicant": 'network={\n\tssid="office"\n\tpsk="«pw-spaces»"\n\tkey_mgmt=WPA-PSK\n}',
    },
    "source": {
        "jdbc-positional": 'Connection c = DriverManager.getConnection(\n    "jdbc:postgresql://‹host›/shop", "‹user›", "«pw»");',
        "auth-tuple": 'r = requests.get(url, auth=("‹user›", "«pw»"), timeout=5)',
        "setter": 'dataSource.setUsername("‹user›");\ndataSource.setPassword("«pw»");',
        "parenthesised": 'WEBHOOK_SIGNING_SECRET = (\n    "«hex64»"\n)',
        "go-bytes": 'var jwtSecret = []byte("«key»")',
        "define": '#define WIFI_SSID "workshop"\n#define WIFI_PASSWORD "«pw-word-digits»"',
        "smtp-login": 'server.starttls()\nserver.login("alerts@example.com", "«pw»")',
        "identified-by": "ALTER USER '‹user›'@'%'\n  IDENTIFIED WITH caching_sha2_password BY '«pw-symbols»';",
    },
    "log": {
        "vault-table": "====== Data ======\nKey         Value\n---         -----\npassword    «pw»\nusername    ‹user›",
        "column": " id | username | password\n----+----------+----------\n  1 | ‹user› | «pw»\n(1 row)",
        "jenkins": "Please use the following password to proceed to installation:\n\n«hex32»\n\nThis may also be found at: /var/jenkins_home/secrets/initialAdminPassword",
        "elasticsearch": "Password for the elastic user (reset with `bin/elasticsearch-reset-password -u elastic`):\n  «pw»\n\nHTTP CA certificate:",
        "called-process": "subprocess.CalledProcessError: Command '['mongosh', '--username', '‹user›', '--password', '«pw»']' returned non-zero exit status 1.",
        "var-dump": 'array(2) {\n  ["port"]=>\n  int(3306)\n  ["password"]=>\n  string(7) "«pw-short»"\n}',
        "plan-change": '  ~ environment = {\n      ~ "API_SECRET" = "«key»" -> "«key»"\n    }',
        "csv": "service,username,password,note\nsftp,‹user›,«pw»,nightly export",
    },
    "password-style": {
        "word-digits": "    environment:\n      POSTGRES_USER: ‹user›\n      POSTGRES_PASSWORD: «pw-word-digits»",
        "word-year": "Staging login\n- **User:** ‹user›\n- **Password:** «pw-word-year»",
        "joined-words": "[database]\nuser = ‹user›\npassword = «pw-joined-words»",
        "digits": "redis:\n  host: ‹host›\n  password: «pw-digits»\n  database: 0",
        "spaces-unquoted": "backup:\n  passphrase: «pw-spaces»\n  keep_daily: 7",
        "words-in-code": 'const db = connect({ user: "‹user›", password: "«pw-words»" });',
        "leading-dollar": "SMTP_PASSWORD='⟦$⟧«pw»'\nSMTP_PORT=465",
        "escaped-quote": '{"password": "«pw-short»⟦\\"⟧«pw»", "port": 22}',
    },
    "non-ascii": {
        "chinese-label": "测试环境\n账号：‹user›\n密码：«pw»",
        "german-label": "Zugang für den Server\nBenutzer: ‹user›\nPasswort: «pw»",
        "russian-label": "Логин: ‹user›\nПароль: «pw»",
        "curly-quotes": "Set password = “«pw»” in the profile.",
        "byte-order-mark": "\ufeffDB_PASSWORD=«pw-non-ascii»\nDB_PORT=5432",
        "no-break-space": "api_key:\u00a0«key»\nregion:\u00a0eu",
        "json-twice": '{"body": "{\\"password\\": \\"«pw-non-ascii|json|json»\\"}"}',
    },
    "password-hash": {
        "django": '"fields": {"username": "‹user›", "password": "⟦pbkdf2_sha256$870000$‹a22›$⟧«bytes32»"}',
        "scram": " rolname | rolpassword\n---------+------------\n ‹user› | ⟦SCRAM-SHA-256$4096:‹b22›==$⟧«bytes32»⟦:⟧«bytes32»",
        "ldif": "dn: uid=‹user›,ou=people,dc=northwind\nuserPassword: ⟦{SSHA}⟧«aws-secret»\nloginShell: /bin/bash",
        "doubled-dollars": '- "traefik.http.middlewares.auth.basicauth.users=⟦admin:$$apr1$$‹a8›$$⟧«crypt-tail»"',
        "spring": "spring.security.user.password=⟦{bcrypt}⟧«bcrypt»",
        "copy": "COPY public.accounts (id, login, digest, admin) FROM stdin;\n1\t‹user›\t«argon2»\tt\n\\.",
        "clickhouse": "<default>\n  <password_sha256_hex>«hex64»</password_sha256_hex>\n</default>",
    },
    "ansi": {
        "true-colour": '\x1b[38;2;248;248;242mapi_key\x1b[0m\x1b[38;2;249;38;114m = \x1b[0m\x1b[38;2;230;219;116m"\x1b[0m'
        '\x1b[38;2;230;219;116m«key»\x1b[0m\x1b[38;2;230;219;116m"\x1b[0m',
        "tput-reset": "\x1b[1mAdmin password:\x1b(B\x1b[m «pw»",
        "spinner": "\x1b[?25l⠋ Creating\r\x1b[2K\x1b[1G«token»\x1b[?25h",
        "escaped-in-json": '{"stdout": "\\u001b[36mDB_PASSWORD\\u001b[0m=\\u001b[33m«pw»\\u001b[0m\\n"}',
        "grep-in-url": "\x1b[01;31m\x1b[Kpostgres://\x1b[m\x1b[K‹user›:«pw»\x1b[01;31m\x1b[K@\x1b[m\x1b[K‹host›/shop",
        "jest-diff": '\x1b[31m+   "clientSecret": "\x1b[7m«key»\x1b[27m",\x1b[39m',
        "cat-v": "^[[32mcreated^[[0m ^[[1m«token»^[[0m",
    },
    "base64": {
        "pull-secret": 'data:\n  .dockerconfigjson: ⟪{"auths":{"‹host›":{"auth":"«pw|as-base64»"}}}⟫\ntype: kubernetes.io/dockerconfigjson',
        "service-account": 'GCP_SA_JSON=⟪{"type":"service_account","private_key":"«pkcs8|json»"}⟫',
        "wrapped-lines": "$ base64 deploy.pem\n«rsa|as-base64-lines»\n$ rm deploy.pem",
        "user-data": '"UserData": {"Value": "⟪#!/bin/bash\nexport DB_PASSWORD=«pw»\nsystemctl start app\n⟫"}',
        "gateway-body": '{"isBase64Encoded": true, "body": "⟪{"login":"‹user›","password":"«pw»"}⟫"}',
        "smtp-auth": "250 AUTH PLAIN LOGIN\nAUTH PLAIN ⟪\0‹user›\0«pw»⟫\n235 2.7.0 Authentication successful",
        "encode-command": "$ grep DB_PASS .env | base64\n⟪DB_PASSWORD=«pw»\n⟫",
    },
    "private-key": {
        "concatenated": 'String pem =\n    "«pkcs8|concatenated»";',
        "json-twice": '{"SecretString": "{\\"key\\":\\"«pem|json|json»\\"}"}',
        "no-armour": "jwt:\n  private-key: |\n    «pkcs8|body-only»\n  issuer: shop",
        "form-encoded": "name=deploy&pem=«pem|url»&save=1",
        "rsa-xml": "<RSAKeyValue><Modulus>⟦‹b171›=⟧</Modulus><Exponent>AQAB</Exponent><P>«bytes64»</P><Q>«bytes64»</Q></RSAKeyValue>",
        "wallet": 'networks: {\n  sepolia: { accounts: ["⟦0x⟧«hex64»"] }, // deployer private key\n}',
        "commented": "# previous key, kept for rollback\n# «ec|one-line»\nssl_protocols TLSv1.3;",
    },
    "private-key-cut": {
        "middle": "$ sed -n 5,12p ~/.ssh/id_rsa\n«rsa|lines-5-to-12»\n$ pwd",
        "one-body-line": "$ grep -A1 BEGIN tls.key\n«pkcs8|first-2-lines»\n$ date",
        "json-preview": '{"type": "service_account", "private_key": "«pkcs8|first-150-bytes|json»⟦...⟧ [truncated]',
        "tail-bytes": "$ tail -c 300 signing.pem\n«rsa|last-300-bytes»\n$ true",
        "both-ends": "«rsa|head»\n… +11 lines …\n«rsa|tail»",
        "encrypted-headers": "$ head -8 legacy.key\n«rsa-encrypted|head»\n$ file legacy.key",
        "flattened-tail": "[...] «pkcs8|tail|one-line» STAGE=prod",
    },
}

BENIGN_SHAPES: Shapes = {
    "benign-hash": {
        "checksum-annotation": "annotations:\n  checksum/secret: ‹h64›\n  checksum/config: ‹h64›",
        "file-map": '{\n  "src/auth/password.ts": "‹h40›",\n  "src/auth/token.ts": "‹h40›"\n}',
        "openssl-digest": "SHA2-256(secrets.tar.gz)= ‹h64›",
        "image-tag": "image: ‹host›/platform/token-service:‹h40›",
        "key-identifier": "Subject Key Identifier: ‹H40›\nAuthority Key Identifier: ‹H40›",
        "turbo": "auth:build: cache hit, replaying logs ‹h16›\nsecrets:test: cache miss, executing ‹h16›",
        "gitleaks-ignore": "‹h40›:config/secrets.yml:generic-api-key:12",
    },
    "benign-lockfile": {
        "podfile": "SPEC CHECKSUMS:\n  AppAuth: ‹h40›\n  FirebaseAuth: ‹h40›\n  1PasswordExtension: ‹h40›",
        "mix": '"plug_crypto": {:hex, :plug_crypto, "2.1.0", "‹h64›", [:mix], [], "hexpm", "‹h64›"},',
        "cargo-vendor": '{"files":{"src/token.rs":"‹h64›","src/secret.rs":"‹h64›"},"package":"‹h64›"}',
        "deno": '"@std/auth-token@1.0.2": {\n  "integrity": "‹h64›"\n},',
        "git-dependency": '"next-auth": "github:northwind/next-auth#‹h40›",\n"csrf-token": "workspace:*"',
        "wheel-record": "keyring/credentials.py,sha256=‹u43›,1593\njwt/api_key.py,sha256=‹u43›,880",
        "assembly": '<Reference Include="System.Web, Version=4.0.0.0, Culture=neutral, PublicKeyToken=‹h16›" />',
    },
    "benign-id": {
        "token-record": '{"token_id": "‹uuid›", "name": "ci", "last_used_at": "2026-04-01", "revoked": false}',
        "client-request-token": '{"StackName": "shop", "ClientRequestToken": "‹uuid›"}',
        "dynamo": '{"partitionKey": "ORDER#‹h24›", "sortKey": "EVENT#‹U26›"}',
        "list-key": '<Row key="‹uuid›" data-testid="password-field-‹d2›" />',
        "contract": '{"symbol": "USDC", "tokenAddress": "0x‹h40›", "decimals": 6}',
        "xcode": "\t\t‹H24› /* Secrets.swift in Sources */ = {isa = PBXBuildFile; fileRef = ‹H24› /* Secrets.swift */; };",
        "sonar-project": "sonar.projectKey=northwind_shop_‹uuid›",
        "secret-version": "Created version [3] of the secret: projects/‹d12›/secrets/db-password/versions/3",
    },
    "benign-pagination": {
        "log-events": '{"events": [], "nextForwardToken": "f/‹d56›/s", "nextBackwardToken": "b/‹d56›/s"}',
        "odata": '"@odata.nextLink": "https://‹host›/v1.0/users?$top=50&$skiptoken=‹u70›"',
        "calendar": '{"kind": "calendar#events", "nextSyncToken": "‹u31›="}',
        "change-stream": "change stream paused, resumeToken: { _data: '82‹H60›' }",
        "nested": "pagination:\n  has_more: true\n  next:\n    token: ‹cursor›",
        "debug-line": "DEBUG fetched page 4 of 12 (100 rows), continuation token: ‹a48›",
        "last-key": '"LastEvaluatedKey": {"pk": {"S": "‹uuid›"}}, "ScannedCount": 100',
    },
    "benign-public": {
        "site-key": '<div class="g-recaptcha" data-sitekey="6L‹u38›"></div>',
        "vapid": "VAPID_PUBLIC_KEY=B‹u86›",
        "dkim": 'mail._domainkey IN TXT "v=DKIM1; k=ed25519; p=‹sha256-base64›"',
        "wg-show": "interface: wg0\n  public key: ‹sha256-base64›\n  private key: (hidden)\n  listening port: 51820",
        "signing-key": "[user]\n\tsigningkey = ‹H16›\n[commit]\n\tgpgsign = true",
        "recv-keys": 'ENV GPG_KEY=‹H40›\nRUN gpg --batch --recv-keys "$GPG_KEY"',
        "nix-cache": "trusted-public-keys = cache.northwind.internal-1:‹sha256-base64›",
        "escaped-pem": '{"keyId": "main", "publicKeyPem": "-----BEGIN PUBLIC KEY-----\\nMCowBQYDK2VwAyEA‹b43›=\\n-----END PUBLIC KEY-----\\n"}',
    },
    "benign-base64": {
        "consul": '[{"Key": "shop/log_level", "Flags": 0, "Value": "⟪debug for ‹word›⟫"}]',
        "etcd": '{"kvs": [{"key": "⟪/services/‹word›/leader⟫", "mod_revision": "‹d4›"}]}',
        "encoded-template": "template_b64: ⟪DB_PASSWORD=${DB_PASSWORD}\nDB_HOST=‹host›\n⟫",
        "websocket": "Upgrade: websocket\nSec-WebSocket-Key: ‹b21›A==\nSec-WebSocket-Version: 13",
        "node-id": '{"node_id": "⟪010:Repository‹d9›⟫", "name": "secret-santa"}',
        "icon": 'const PASSWORD_ICON = "data:image/png;base64,‹png›";',
        "csp": "Content-Security-Policy: script-src 'self' 'sha256-‹sha256-base64›'",
    },
    "benign-setting": {
        "existing-secret": "auth:\n  existingSecret: ‹word›-postgres-v2\n  secretKeys:\n    adminPasswordKey: postgres-password",
        "fetch": "fetch(url, { credentials: 'same-origin', method: 'POST' });",
        "nsswitch": "passwd:         files systemd\nshadow:         files\nhosts:          files dns",
        "discovery": '{"token_endpoint_auth_method": "client_secret_basic", "grant_types": ["password", "refresh_token"]}',
        "design-token": '{"token": "color.background.neutral.hovered", "fallback": "#‹h6›"}',
        "pam": "password   requisite   pam_pwquality.so retry=3\npassword   sufficient  pam_unix.so yescrypt",
        "reusable-workflow": "uses: ./.github/workflows/deploy.yml\nsecrets: inherit",
        "validation-rules": "'password' => 'required|string|min:12|confirmed',\n'token' => 'required|size:64',",
    },
    "benign-reference": {
        "dynamic-reference": "MasterUserPassword: '{{resolve:secretsmanager:prod/‹word›:SecretString:password}}'",
        "key-vault": '"DbPassword": "@Microsoft.KeyVault(VaultName=‹word›-kv;SecretName=db-password)"',
        "home-assistant": "mqtt:\n  password: !secret mqtt_password",
        "litellm": "litellm_params:\n  api_key: os.environ/AZURE_API_KEY_EU2",
        "batch": "sqlcmd -U sa -P %SA_PASSWORD%\nset API_TOKEN=%~1",
        "cloud-run": "$ gcloud run deploy shop --set-secrets=DB_PASSWORD=‹word›-db-password:latest",
        "buildkit": "RUN --mount=type=secret,id=npm_token,env=NPM_TOKEN npm ci",
        "password-command": 'export RESTIC_PASSWORD_COMMAND="pass show backup/‹word›"\nopenssl rsa -passin env:KEY_PASS -in app.key',
    },
    "benign-placeholder": {
        "instruction": 'SECRET_KEY="generate with openssl rand -hex 32"',
        "insert-here": "aws_secret_access_key = INSERT-YOUR-SECRET-ACCESS-KEY-HERE",
        "zero-uuid": "client_secret: 00000000-0000-0000-0000-000000000000",
        "bullets": "Password: ••••••••••••\nAPI key: (not set)",
        "square-brackets": "postgresql://postgres:[YOUR-PASSWORD]@db.example.com:5432/postgres",
        "build-substitution": "<password>@@DB_PASSWORD@@</password>\n<apiKey>__API_KEY__</apiKey>",
        "swagger": '{\n  "username": "string",\n  "password": "string",\n  "refreshToken": "string"\n}',
        "pem-hint": 'PRIVATE_KEY="-----BEGIN RSA PRIVATE KEY-----\\n<paste your key here>\\n-----END RSA PRIVATE KEY-----"',
    },
    "benign-source": {
        "enum": "enum AuthError {\n  InvalidPassword = 'AUTH_E401_INVALID_PASSWORD',\n  ExpiredToken = 'auth/id-token-expired',\n}",
        "action-types": "export const RESET_PASSWORD = 'account/RESET_PASSWORD';\nexport const SET_TOKEN = '[Auth] Set Token';",
        "routes": "const routes = {\n  forgotPassword: '/auth/forgot-password',\n  refreshToken: 'api/v2/token/refresh',\n};",
        "protobuf": 'message Login {\n  string password = 2;\n  bytes private_key = 3 [json_name = "privateKey"];\n}',
        "graphql": "type Mutation {\n  login(password: String!, token: ID): AuthPayload!\n}",
        "pattern": "const PASSWORD_RULE = /^(?=.*[A-Z])(?=.*\\d).{12,}$/;\nconst selectors = { password: '#login-form input[type=password]' };",
        "minified": "e.password=t.password,e.token=n||r.token,e.secret=void 0,this.apiKey=o(12).Z",
        "generic-types": "let secret: Zeroizing<[u8; 32]>;\nfn sign(private_key: Ed25519KeyPair, token: Base64UrlSafe) -> Signature;",
    },
    "benign-prose": {
        "i18n-json": '{\n  "newPassword": "Neues Passwort",\n  "confirmPassword": "Passwort bestätigen",\n  "apiKey": "API-Schlüssel"\n}',
        "i18n-properties": "login.password=Mot de passe\nerror.token=Jeton expiré\nlabel.secret=Clé secrète",
        "android-strings": '<string name="password">Wachtwoord</string>\n<string name="hint_api_key">Paste your API key</string>',
        "go-test": "=== RUN   TestToken/password=empty\n--- PASS: TestValidateHS256SecretKey/32_byte_key (0.0‹d1›s)",
        "validation": '{"errors": {"password": ["is too short (minimum is 12 characters)"], "token": "has expired"}}',
        "docstring": "    Args:\n        token: OAuth2 bearer token, as returned by login().\n        secret: Base32-encoded seed.\n        password: UTF-8 text.",
        "changelog": "* **auth:** Bearer authentication now retries once\n* **secrets:** AES-256-GCM replaces CBC\n* Basic authentication is deprecated",
        "compiler": "error[E0063]: missing field `api_key` in initializer of `Config`\n  --> src/token.rs:‹d2›:17",
    },
}

WRAPPED = (
    "- name: SMTP_PASSWORD\n  value: «pw»\n- name: SMTP_PORT",
    "signing_secret: |\n  «key»\nalgorithm: HS256",
    "login:\n  password: '«pw-symbols»'\n  remember: true",
    "saved\n«token»\nexit 0",
    '<mail user="‹user›" password="«pw-words»" port="25"/>',
    "key: |\n  «pem»\nrotate: false",
)
WRAPPED_BENIGN = (
    "password:\n  type: string\n  format: password\ntoken:\n  description: Opaque handle",
    '{"nextPageToken": "‹u40›", "passwordLabel": "Your password"}',
    "ca: |\n  ‹certificate›",
)
WRAPPERS = {
    "line-prefix": {
        "grep-context": gutter(lambda n: f"charts/auth/secret.yaml-{n + 20}-"),
        "blame": gutter(lambda n: f"^4be91c2 (release-bot 2026-01-19 08:30:11 +0000 {n:2}) "),
        "journal": gutter(lambda n: f"May 02 10:14:{n % 60:02} web-1 deploy[2211]: "),
        "buildkit": gutter(lambda n: f"#12 0.{400 + n} "),
        "quoted-reply": gutter(lambda n: "> > "),
        "pytest-error": gutter(lambda n: "E         + "),
        "coloured-diff": escaped(
            lambda t: t.replace("\n", "\x1b[m\n\x1b[32m+\x1b[m\x1b[32m"), "\x1b[32m+\x1b[m\x1b[32m", "\x1b[m"
        ),
    },
    "escaped": {
        "json-twice": escaped(lambda t: json_escape(json_escape(t)), '{"body": "{\\"text\\": \\"', '\\"}"}'),
        "go-json": escaped(
            lambda t: json_escape(t).replace("&", "\\u0026").replace("<", "\\u003c").replace(">", "\\u003e"),
            '{"Action":"output","Output":"',
            '"}',
        ),
        "php-json": escaped(lambda t: json_escape(t).replace("/", "\\/"), '{"contents":"', '"}'),
        "junit-attribute": escaped(lambda t: html.escape(t).replace("\n", "&#10;"), '<failure message="', '"/>'),
        "csv-field": escaped(lambda t: t.replace('"', '""'), 'id,body,state\n7,"', '",open'),
        "shell-quoted": escaped(lambda t: t.replace("'", "'\\''"), "+ printf %s '", "'"),
    },
    "crlf": {
        "crlf": CRLF,
        "crlf-in-json": escaped(lambda t: json_escape(t.replace("\n", "\r\n")), '{"body": "', '\\r\\n"}'),
        "cat-a": escaped(lambda t: t.replace("\n", "^M$\n"), after="^M$"),
    },
}


def cases(seed: int) -> list[Case]:
    builder = Builder("misleading", seed)
    shapes = SECRET_SHAPES, BENIGN_SHAPES
    return themed_cases(builder, (BARE, NAMED), shapes, WRAPPERS, (WRAPPED, WRAPPED_BENIGN))
