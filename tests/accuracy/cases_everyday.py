"""Everyday layouts of a coding agent's tool output; model-labelled."""

from __future__ import annotations

import html

from casekit import CRLF, FILTERS, Builder, Case, Shapes, escaped, gutter, json_escape, url_escape
from formats import Secret
from themed import themed_cases

FILTERS.update(
    {
        "first-3-lines": lambda s: Secret("\n".join(s.text.split("\n")[:3]), s.cores),
        "last-4-lines": lambda s: Secret("\n".join(s.text.split("\n")[-4:]), s.cores),
        "first-200-bytes": lambda s: Secret(s.text[:200], s.cores),
    }
)

BARE = {
    "echo": "$ echo $GH\n«vendor»\n$ echo $?\n0",
    "history": "  481  cd deploy\n  482  ./release.sh «vendor» --dry-run\n  483  git status",
    "error": "Error: request failed with status 401 for '«vendor»'",
    "markdown": "- [x] Replace `«vendor»` before the release",
    "csv": "name,value,created\nci,«vendor»,2026-04-02",
    "comment": "// old one: «vendor»\nexport const retries = 3;",
}
NAMED = {
    "export": "export PROVIDER_API_KEY='«vendor»'\nexport PROVIDER_REGION=eu",
    "toml": '[provider]\nname = "primary"\ntoken = "«vendor»"',
    "mcp-config": '"tracker": {\n  "command": "npx",\n  "env": { "ACCESS_TOKEN": "«vendor»" }\n}',
    "curl": 'curl -s https://‹host›/v1/me \\\n  -H "Authorization: Bearer «vendor»" \\\n  -H "Accept: application/json"',
    "flag": "$ deployctl push --token «vendor» --prod",
    "typescript": "const client = new Client({\n  auth: '«vendor»',\n  timeout: 5000,\n});",
}

SECRET_SHAPES: Shapes = {
    "env": {
        "next-auth": 'NEXTAUTH_URL="http://localhost:3000"\nNEXTAUTH_SECRET="«bytes32»"',
        "declare": 'declare -x HOME="/home/app"\ndeclare -x REDIS_PASSWORD="«pw»"\ndeclare -x SHLVL="1"',
        "env-grep": "$ env | grep -i azure\nAZURE_OPENAI_API_VERSION=2024-10-21\nAZURE_OPENAI_API_KEY=«hex32»",
        "commented-out": "# staging\n# MAIL_PASSWORD=«pw»\nMAIL_MAILER=log",
        "powershell": '$env:SONAR_TOKEN = "«hex40»"\n$env:CI = "true"',
        "systemd": '[Service]\nUser=app\nEnvironment="RABBITMQ_PASSWORD=«pw»"\nRestart=on-failure',
        "heroku-config": "=== shop Config Vars\n\nRAILS_ENV:        production\nSECRET_KEY_BASE:  «hex64»\nWEB_CONCURRENCY:  2",
        "session": "AWS_REGION=us-east-2\nAWS_SESSION_TOKEN=«aws-session»\nAWS_PAGER=",
    },
    "config": {
        "appsettings": '{\n  "Jwt": {\n    "Issuer": "shop",\n    "SigningKey": "«key»",\n    "ExpiryMinutes": 30\n  }\n}',
        "tfvars": 'environment        = "prod"\ndb_master_password = "«pw»"\ninstance_count     = 2',
        "gradle": "org.gradle.caching=true\nRELEASE_STORE_PASSWORD=«pw»\nRELEASE_KEY_ALIAS=upload\nRELEASE_KEY_PASSWORD=«pw»",
        "helm-values": 'grafana:\n  adminUser: admin\n  adminPassword: "«pw»"\n  persistence:\n    enabled: true',
        "ansible-inventory": "[web]\n‹host› ansible_user=‹user› ansible_password=«pw» ansible_port=22",
        "sts": '{\n    "Credentials": {\n        "AccessKeyId": "⟦ASIA‹z16›⟧",\n        "SecretAccessKey": "«aws-secret»",\n'
        '        "SessionToken": "«aws-session»",\n        "Expiration": "2026-05-02T11:04:00+00:00"\n    }\n}',
        "prometheus": "- job_name: node\n  basic_auth:\n    username: ‹user›\n    password: '«pw-symbols»'\n  scheme: https",
        "tomcat": '<tomcat-users>\n  <user username="‹user›" password="«pw»" roles="manager-gui"/>\n</tomcat-users>',
    },
    "container": {
        "docker-run": "docker run -d --name db \\\n  -e POSTGRES_USER=‹user› \\\n  -e POSTGRES_PASSWORD=«pw» \\\n  -p 5432:5432 postgres:17",
        "describe-pod": "    Environment:\n      LOG_FORMAT:      json\n      KAFKA_PASSWORD:  «pw»\n    Mounts:  <none>",
        "string-data": "kind: Secret\nmetadata:\n  name: mail\ntype: Opaque\nstringData:\n  smtp-password: «pw»",
        "from-literal": "$ kubectl create secret generic api --from-literal=api-key=«key» -n shop\nsecret/api created",
        "dockerfile-arg": "FROM python:3.13-slim\nARG INDEX_TOKEN=«key»\nRUN pip install -r requirements.txt",
        "ecs-task": '"environment": [\n  {"name": "STAGE", "value": "prod"},\n  {"name": "JWT_SECRET", "value": "«key»"}\n],',
        "compose-command": "  cache:\n    image: redis:7\n    command: redis-server --requirepass «pw» --appendonly yes",
    },
    "http": {
        "httpie": "GET /api/v4/projects HTTP/1.1\nAccept: */*\nPRIVATE-TOKEN: «key»\nUser-Agent: HTTPie/3.2.4",
        "http2-trace": "* [HTTP/2] [1] [:path: /v1/models]\n* [HTTP/2] [1] [authorization: Bearer «key»]\n* [HTTP/2] [1] [accept: */*]",
        "rest-file": '### Sign in\nPOST https://‹host›/login\nContent-Type: application/json\n\n{"username": "‹user›", "password": "«pw»"}',
        "access-log": '10.0.4.17 - - [02/May/2026:10:01:44 +0000] "GET /feed?access_token=«key» HTTP/1.1" 200 912',
        "request-cookie": "GET /account HTTP/1.1\nHost: ‹host›\nCookie: ⟦theme=dark; ⟧PHPSESSID=«hex32»\nAccept: text/html",
        "subscription-key": "POST /translate HTTP/1.1\nOcp-Apim-Subscription-Key: «hex32»\nContent-Type: application/json",
        "headers-dict": "{'User-Agent': 'python-requests/2.32.3', 'Accept': '*/*', 'X-Auth-Token': '«key»'}",
    },
    "connection": {
        "prisma": 'datasource db {\n  provider = "mysql"\n  url      = "mysql://‹user›:«pw»@‹host›:3306/shop"\n}',
        "alembic": "[alembic]\nscript_location = migrations\nsqlalchemy.url = postgresql+asyncpg://‹user›:«pw»@‹host›/shop",
        "celery": "- ** ---------- .> transport:   amqp://‹user›:«pw»@‹host›:5672//\n- ** ---------- .> results:     disabled://",
        "libpq": 'psql "host=‹host› port=5432 dbname=shop user=‹user› password=«pw» sslmode=require"',
        "proxy": "https_proxy=http://‹user›:«pw»@‹host›:3128\nno_proxy=localhost",
        "pip-index": "--extra-index-url https://‹user›:«key»@‹host›/simple\nrequests==2.32.3",
        "replica-set": "MONGO_URI=mongodb://‹user›:«pw»@‹host›:27017,‹host›:27017/shop?replicaSet=rs0",
        "odbc": "Driver={ODBC Driver 18 for SQL Server};Server=‹host›;UID=‹user›;PWD=«pw»;Database=shop",
    },
    "command-line": {
        "redis-cli": "$ redis-cli -h ‹host› -a «pw» ping\nPONG",
        "sshpass": "$ sshpass -p '«pw»' ssh ‹user›@‹host› uptime",
        "aws-configure": "$ aws configure set aws_secret_access_key «aws-secret» --profile ci",
        "maven": "$ mvn verify -Dsonar.host.url=https://‹host› -Dsonar.token=«hex40» -DskipTests",
        "helm-set": "$ helm upgrade db bitnami/postgresql --set auth.postgresPassword=«pw» --wait",
        "ps": "app  2211  0.3  1.2 812344 50112 ?  Sl  09:12  0:04 node worker.js --api-key=«key» --queue mail",
        "curl-json": '$ curl -X POST https://‹host›/session -d \'{"login":"‹user›","password":"«pw»"}\'',
        "sqlcmd": "$ sqlcmd -S ‹host› -U sa -P '«pw-symbols»' -Q 'SELECT 1'",
    },
    "dotfile": {
        "pypirc": "[distutils]\nindex-servers = internal\n\n[internal]\nusername = ‹user›\npassword = «pw»",
        "my-cnf": '$ cat ~/.my.cnf\n[client]\nuser=‹user›\npassword="«pw-symbols»"\nhost=‹host›',
        "git-credentials": "$ cat ~/.git-credentials\nhttps://‹user›:«key»@‹host›\nhttps://ci:«pw»@‹host›",
        "gh-hosts": "‹host›:\n    user: ‹user›\n    oauth_token: «hex40»\n    git_protocol: https",
        "yarnrc": 'nodeLinker: node-modules\nnpmScopes:\n  northwind:\n    npmAuthToken: "«uuid»"',
        "cargo": '[registries.internal]\ntoken = "«key»"',
        "s3cfg": "[default]\nhost_base = ‹host›\nsecret_key = «aws-secret»\nuse_https = True",
        "zshrc": 'alias ll="ls -la"\nexport JIRA_API_TOKEN=«key»\neval "$(direnv hook zsh)"',
    },
    "source": {
        "django": "DATABASES = {\n    'default': {\n        'NAME': 'shop',\n        'PASSWORD': '«pw»',\n        'PORT': '5432',\n    }\n}",
        "flask": "app = Flask(__name__)\napp.config['SECRET_KEY'] = '«key»'",
        "node-pool": "const pool = new Pool({\n  user: '‹user›',\n  password: '«pw»',\n  max: 10,\n});",
        "java": 'private static final String CLIENT_SECRET = "«key»";\nprivate static final int TIMEOUT = 30;',
        "rust": 'const API_TOKEN: &str = "«key»";\nconst RETRIES: u32 = 3;',
        "go-struct": 'rdb := redis.NewClient(&redis.Options{\n\tAddr:     "‹host›:6379",\n\tPassword: "«pw»",\n\tDB:       0,\n})',
        "getenv-default": 'SMTP_PASSWORD = os.getenv("SMTP_PASSWORD", "«pw»")',
        "php-array": "'mysql' => [\n    'username' => '‹user›',\n    'password' => '«pw-symbols»',\n    'strict' => true,\n],",
    },
    "log": {
        "json-log": '{"level":30,"time":179‹d10›,"msg":"config loaded","db":{"host":"‹host›","password":"«pw»"}}',
        "spring": "Using generated security password: «uuid»\n\nThis generated password is for development use only.",
        "jupyter": "[I 10:02:11 ServerApp] Jupyter Server is running at:\n[I 10:02:11 ServerApp] http://localhost:8888/lab?token=«hex40»",
        "xtrace": "+ cd /srv/app\n+ export DEPLOY_TOKEN=«key»\n+ make release",
        "pytest-locals": "host       = '‹host›'\npassword   = '«pw»'\nport       = 5432\n\ntests/test_db.py:14: TimeoutError",
        "git-fatal": "fatal: unable to access 'https://‹user›:«key»@‹host›/shop.git/': The requested URL returned error: 403",
        "terraform-output": 'Outputs:\n\ncluster_name = "shop"\nadmin_password = "«pw-symbols»"\nregion = "eu-north-1"',
    },
    "password-style": {
        "short-json": '{"username": "‹user›", "password": "«pw-short»"}',
        "short-url": "DB_URL=mysql://root:«pw-short»@db:3306/shop",
        "words-env": "RESTIC_REPOSITORY=/mnt/backup\nRESTIC_PASSWORD=«pw-words»",
        "words-flag": "$ influx setup --username ‹user› --password «pw-words» --force",
        "spaces-export": "export BORG_PASSPHRASE='«pw-spaces»'\nborg list",
        "symbols-yaml": 'ldap:\n  bind_password: "«pw-symbols»"\n  start_tls: true',
    },
    "non-ascii": {
        "yaml-comment": "# 数据库配置\ndatasource:\n  password: «pw»  # 生产环境\n  driver: mysql",
        "ini": "[почта]\nserver = ‹host›\npassword = «pw-non-ascii»",
        "python": 'SMTP_PASSWORD = "«pw-non-ascii»"  # à changer en été',
        "emoji-log": "✅ Connected\n🔑 API key: «key»\n🚀 Listening on port 3000",
        "box-table": "┌─────────┐\n│ ci │ «token» │\n└─────────┘",
        "japanese": "トークンは「«token»」です。",
    },
    "password-hash": {
        "sql-insert": "INSERT INTO users (id, login, password_hash) VALUES (7, '‹user›', '«bcrypt»');",
        "mongo": "{\n  login: '‹user›',\n  password: '«bcrypt»',\n  __v: 0\n}",
        "cloud-init": "users:\n  - name: ‹user›\n    passwd: «sha512crypt»\n    shell: /bin/bash",
        "mysql-table": "| id | login | hash |\n|  3 | ‹user› | «bcrypt» |\n1 row in set (0.00 sec)",
        "dotenv": "SIGNUPS_ALLOWED=false\nADMIN_TOKEN='«argon2»'",
        "htpasswd-command": "$ htpasswd -n ‹user›\nNew password:\nRe-type new password:\n‹user›:«apr1»",
    },
    "ansi": {
        "ripgrep": "\x1b[0m\x1b[35m.env\x1b[0m\n\x1b[0m\x1b[32m4\x1b[0m:JWT_\x1b[0m\x1b[1m\x1b[31mSECRET\x1b[0m=«key»",
        "git-diff": "\x1b[31m-SMTP_PASSWORD=«pw»\x1b[m\n\x1b[32m+\x1b[m\x1b[32mSMTP_PASSWORD=«pw»\x1b[m",
        "node-inspect": "{\n  port: \x1b[33m5432\x1b[39m,\n  password: \x1b[32m'«pw»'\x1b[39m\n}",
        "logrus": "\x1b[36mINFO\x1b[0m[0002] connecting  \x1b[36mapi_key\x1b[0m=«key» \x1b[36mregion\x1b[0m=eu",
        "yq": "\x1b[36mdatabase\x1b[0m:\n  \x1b[36mpassword\x1b[0m:\x1b[32m «pw»\x1b[0m",
        "url": "\x1b[1mDB URL\x1b[0m: \x1b[36mpostgresql://‹user›:«pw»@‹host›:5432/shop\x1b[0m",
    },
    "base64": {
        "secret-json": '{\n    "apiVersion": "v1",\n    "data": {\n        "api-token": "⟪«key»⟫"\n    },\n    "kind": "Secret"\n}',
        "tls-secret": "data:\n  tls.crt: ⟦‹certificate-base64›⟧\n  tls.key: ⟪«pem»⟫\nkind: Secret\ntype: kubernetes.io/tls",
        "npm-auth": "always-auth=true\n//‹host›/repository/npm/:_auth=⟪‹user›:«pw»⟫",
        "decode": "$ echo '⟪«token»⟫' | base64 -d | wc -c",
        "deploy-key": "DEPLOY_HOST=‹host›\nSSH_KEY_BASE64=⟪«openssh»⟫",
        "fetch-basic": "await fetch(url, { headers: { Authorization: 'Basic ⟪‹user›:«pw»⟫' } });",
    },
    "private-key": {
        "dotenv-escaped": 'FIREBASE_PROJECT_ID=shop\nFIREBASE_PRIVATE_KEY="«pkcs8|json»⟦\\n⟧"',
        "heredoc": "cat > ~/.ssh/id_ed25519 <<'EOF'\n«openssh»\nEOF\nchmod 600 ~/.ssh/id_ed25519",
        "template-literal": "const signingKey = `«pem»`;\nexport default signingKey;",
        "python-triple": 'APP_KEY = """\n«rsa»\n"""\nAPP_ID = 4‹d5›',
        "openvpn": "remote ‹host› 1194\n<key>\n«pkcs8»\n</key>\nverb 3",
        "key-pair": '{\n    "KeyName": "ci",\n    "KeyMaterial": "«rsa|json»",\n    "KeyPairId": "key-0‹h16›"\n}',
    },
    "private-key-cut": {
        "head-3": "$ head -n 3 privkey.pem\n«pem|first-3-lines»\n$ stat -c %a privkey.pem\n600",
        "tail-4": "$ tail -n 4 ~/.ssh/id_rsa\n«rsa|last-4-lines»\n$ exit",
        "head-bytes": "$ head -c 200 tls.key; echo\n«pkcs8|first-200-bytes»\n$ cd ..",
        "several-files": "==> ca.key <==\n«rsa|head»\n\n==> ca.srl <==\n01",
        "yaml": "sshPrivateKey: |\n  «openssh|head»\n... (42 lines hidden)",
        "pgp": "$ gpg --armor --export-secret-keys | head -8\n«pgp|head»\n$ gpgconf --kill all",
    },
}

BENIGN_SHAPES: Shapes = {
    "benign-hash": {
        "blame": "‹h8› (release-bot 2026-02-11 10:14:02 +0000 18)     token = issue_token(user)",
        "ls-remote": "‹h40›\trefs/heads/fix/token-refresh\n‹h40›\trefs/tags/v2.1.0",
        "docker-ps": "CONTAINER ID   IMAGE          STATUS\n‹h12›   keycloak:26    Up 2 hours",
        "buildkit": "#9 writing image sha256:‹h64› done\n#9 naming to docker.io/library/auth-api done",
        "vite": "dist/assets/ResetPassword-‹u8›.js   4.12 kB │ gzip: 1.70 kB",
        "formula": '  url "https://example.com/secret-tool-1.4.tar.gz"\n  sha256 "‹h64›"',
        "ci-env": "GITHUB_SHA=‹h40›\nGITHUB_RUN_ID=‹d11›",
    },
    "benign-lockfile": {
        "yarn": 'gtoken@^7.0.0:\n  version "7.1.0"\n  resolved "https://registry.yarnpkg.com/gtoken/-/gtoken-7.1.0.tgz#‹h40›"\n  integrity sha512-‹sha512-base64›',
        "pnpm": "  '@octokit/auth-token@5.1.2':\n    resolution: {integrity: sha512-‹sha512-base64›}",
        "poetry": 'files = [\n    {file = "tiktoken-0.9.0.tar.gz", hash = "sha256:‹h64›"},\n]',
        "composer": '"name": "symfony/password-hasher",\n"source": {\n    "type": "git",\n    "reference": "‹h40›"\n},',
        "terraform": 'provider "registry.terraform.io/hashicorp/vault" {\n  hashes = [\n    "h1:‹sha256-base64›",\n    "zh:‹h64›",\n  ]\n}',
        "gemfile": "    devise_token_auth (1.2.‹d1›)\n      bcrypt (~> 3.0)\n    strong_password (0.0.10)",
    },
    "benign-id": {
        "mongo": "{ _id: ObjectId('‹h24›'), ownerId: ObjectId('‹h24›'), status: 'active' }",
        "pods": "NAME                          READY   STATUS\ntoken-service-‹h9›-‹l5›   1/1     Running",
        "ec2": '{"InstanceId": "i-0‹h16›", "KeyName": "deploy-2026", "SubnetId": "subnet-0‹h16›"}',
        "completion": '{"id": "chatcmpl-‹a29›", "system_fingerprint": "fp_‹h10›", "tool_call_id": "call_‹a24›"}',
        "azure": "AZURE_TENANT_ID=‹uuid›\nAZURE_SUBSCRIPTION_ID=‹uuid›",
        "migration": "revision = '‹h12›'\ndown_revision = '‹h12›'",
        "cdn": "< cf-ray: ‹h16›-FRA\n< x-amz-cf-id: ‹u54›==",
    },
    "benign-pagination": {
        "google": '{\n  "kind": "drive#fileList",\n  "nextPageToken": "‹u64›",\n  "files": []\n}',
        "s3": "<IsTruncated>true</IsTruncated><NextContinuationToken>1‹b56›</NextContinuationToken>",
        "slack": '{"ok": true, "response_metadata": {"next_cursor": "⟪team:C‹U10›⟫"}}',
        "link": '< link: <https://‹host›/issues?per_page=100&after=‹a36›>; rel="next"',
        "aws-cli": "$ aws s3api list-objects-v2 --bucket logs --starting-token ‹cursor›",
        "python": 'page = client.list_jobs(page_size=100, page_token="‹u32›")',
    },
    "benign-public": {
        "known-hosts": "‹host› ‹ssh-rsa›\n‹host› ‹ssh-ed25519›",
        "jwks": '{"keys": [{"kty": "RSA", "use": "sig", "kid": "‹h40›", "n": "‹u342›", "e": "AQAB"}]}',
        "sops": "creation_rules:\n  - path_regex: secrets/.*\n    age: ‹age-recipient›",
        "gpg-list": "pub   ed25519 2026-01-08 [SC]\n      ‹H40›\nuid           [ultimate] Release signing",
        "terraform": 'resource "aws_key_pair" "ci" {\n  key_name   = "ci"\n  public_key = "‹ssh-ed25519›"\n}',
        "signature": "$ cat SHA256SUMS.asc\n‹pgp-signature›",
    },
    "benign-base64": {
        "css": ".icon-key { background: url(data:image/png;base64,‹png›) no-repeat; }",
        "notebook": '"data": {\n  "image/png": "‹png›",\n  "text/plain": ["<Figure size 640x480>"]\n}',
        "source-map": '//# sourceMappingURL=data:application/json;base64,⟪{"version":3,"sources":["‹word›.ts"],"mappings":"AAAA"}⟫',
        "contents-api": '{"name": "README.md", "encoding": "base64", "content": "⟪# ‹word›\n\nRun make to build it.\n⟫"}',
        "user-data": "UserData: ⟪#!/bin/bash\napt-get install -y nginx\nhostnamectl set-hostname ‹word›\n⟫",
        "pubsub": '{"message": {"data": "⟪{"order":‹d6›,"state":"paid"}⟫", "messageId": "‹d16›"}}',
    },
    "benign-setting": {
        "permissions": "permissions:\n  contents: read\n  id-token: write",
        "checkout": "with:\n  persist-credentials: false\n  fetch-depth: 0",
        "git-config": "credential.helper=osxkeychain\ncore.sshcommand=ssh -i ~/.ssh/id_‹word›",
        "jwt": "JWT_ALGORITHM=HS256\nJWT_EXPIRES_IN=15m\nREFRESH_TOKEN_COOKIE_NAME=refresh_token",
        "google": "GOOGLE_APPLICATION_CREDENTIALS=/etc/gcp/‹word›.json\nSSH_AUTH_SOCK=/tmp/ssh-‹a10›/agent.‹d4›",
        "postgres": "password_encryption = scram-sha-256\nssl_key_file = 'server.key'",
        "describe-secret": "Type:  Opaque\n\nData\n====\npassword:  2‹d1› bytes\ntoken:     40 bytes",
    },
    "benign-reference": {
        "compose": "environment:\n  POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?required}\n  API_TOKEN: $API_TOKEN",
        "ansible": 'db_password: "{{ vault_‹word›_password }}"',
        "laravel": "'password' => env('DB_PASSWORD', ''),\n'secret' => env('AWS_SECRET_ACCESS_KEY'),",
        "spring": '@Value("${jwt.secret}")\nprivate String secret;',
        "docker-login": 'echo "$CI_REGISTRY_PASSWORD" | docker login -u "$CI_REGISTRY_USER" --password-stdin "$CI_REGISTRY"',
        "npmrc": "//‹host›/:_authToken=${NODE_AUTH_TOKEN}",
        "cloudformation": "MasterUserPassword: !Ref DatabasePassword",
    },
    "benign-placeholder": {
        "env-example": "JWT_SECRET=your-secret-key-here\nSMTP_PASSWORD=<smtp password>",
        "replace": '{"apiKey": "REPLACE_WITH_YOUR_KEY"}',
        "terraform-plan": "      + password = (sensitive value)\n      + token    = (known after apply)",
        "rails-log": 'Parameters: {"login"=>"‹user›", "password"=>"[FILTERED]"}',
        "gh-status": "  - Token: gho_" + "*" * 36 + "\n  - Token scopes: 'repo', 'workflow'",
        "atlas": "mongodb+srv://<username>:<db_password>@cluster0.example.net/",
        "header": "Authorization: Bearer <access_token>",
    },
    "benign-source": {
        "react": "const [password, setPassword] = useState('');\nconst token = localStorage.getItem('token');",
        "express": "const token = req.headers.authorization?.split(' ')[1];\nconst { email, password } = req.body;",
        "zod": "const schema = z.object({\n  password: z.string().min(8),\n  apiKey: z.string().optional(),\n});",
        "fastapi": 'oauth2_scheme = OAuth2PasswordBearer(tokenUrl="token")\nhashed_password = pwd_context.hash(user.password)',
        "go": "token, err := jwt.ParseWithClaims(raw, &Claims{}, keyFunc)\nsecret := []byte(cfg.SigningSecret)",
        "csharp": "public string Password { get; set; } = string.Empty;\nCancellationToken token = default;",
        "rust": "let credentials = Credentials {\n    password: args.password.clone(),\n    token: None,\n};",
        "shell": 'read -rsp "Password: " PASSWORD\nSECRET=$(openssl rand -hex 32)',
    },
    "benign-prose": {
        "mysql-error": "ERROR 1045 (28000): Access denied for user '‹user›'@'localhost' (using password: YES)",
        "ssh": "‹user›@‹host›: Permission denied (publickey,password).",
        "readme-table": "| `API_KEY` | Key used to call the service | required |\n| `DB_PASSWORD` | Database password | none |",
        "jest": "  ✓ rejects an expired token (‹d2› ms)\n  ✓ hashes the password before saving (4 ms)",
        "jsdoc": "/**\n * @param {string} token - Bearer token from the request\n * @returns {Promise<User>}\n */",
        "tsc": "src/login.ts(14,5): error TS2741: Property 'password' is missing in type '{ email: string; }'.",
        "git-status": "\tmodified:   src/auth/token.ts\n\tnew file:   docs/secrets.md",
    },
}

WRAPPED = (
    "MAIL_HOST=‹host›\nMAIL_PASSWORD=«pw»\nMAIL_PORT=587",
    "oauth:\n  client_secret: «key»\n  scope: email",
    "const region = 'eu';\nconst gh = '«token»';",
    '{\n  "authToken": "«key»",\n  "debug": false\n}',
    "url = mysql://‹user›:«pw»@‹host›/shop\npool = 4",
    "# signing\n«pem»\n# end",
)
WRAPPED_BENIGN = (
    "const token = await getToken();\nconst password = form.password;",
    "SMTP_PASSWORD=\nSMTP_HOST=‹host›\nBUILD_SHA=‹h40›",
    "‹public-key›",
)
WRAPPERS = {
    "line-prefix": {
        "read-arrow": gutter(lambda n: f"{n:6}→"),
        "compose-logs": gutter(lambda n: "api-1  | "),
        "actions-log": gutter(lambda n: f"build\tRun tests\t2026-05-02T10:14:{n % 60:02}.4410230Z "),
        "diff-removed": gutter(lambda n: "-", "@@ -1,9 +0,0 @@\n"),
        "ripgrep-heading": gutter(lambda n: f"{n + 40}:", "deploy/settings\n"),
        "bat": gutter(lambda n: f"{n:4}   │ "),
        "coloured-grep": gutter(lambda n: f"\x1b[32m\x1b[K{n}\x1b[m\x1b[K\x1b[36m\x1b[K:\x1b[m\x1b[K"),
    },
    "escaped": {
        "tool-result": escaped(json_escape, '{"content":[{"type":"text","text":"', '"}],"isError":false}'),
        "docker-json-log": escaped(json_escape, '{"log":"', '\\n","stream":"stdout"}'),
        "python-bytes": escaped(
            lambda t: t.replace("\n", "\\n").replace("'", "\\'"), "CompletedProcess(returncode=0, stdout=b'", "')"
        ),
        "html-pre": escaped(html.escape, "<pre><code>", "</code></pre>"),
        "form-field": escaped(lambda t: url_escape(t).replace("%20", "+"), "title=notes&content=", "&draft=1"),
    },
    "crlf": {"crlf": CRLF},
}


def cases(seed: int) -> list[Case]:
    builder = Builder("everyday", seed)
    shapes = SECRET_SHAPES, BENIGN_SHAPES
    return themed_cases(builder, (BARE, NAMED), shapes, WRAPPERS, (WRAPPED, WRAPPED_BENIGN))
