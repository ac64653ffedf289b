"""Cases from Go, Rust, containers, cloud, networking and infrastructure; model-labelled."""

from __future__ import annotations

from casekit import CRLF, Builder, Case, Shapes, escaped, gutter, json_escape, url_escape
from themed import themed_cases

BARE = {
    "panic": "thread 'main' panicked at src/main.rs:14:9:\n"
    'called `Result::unwrap()` on an `Err` value: Bad("«vendor»")',
    "go-test": "    parse_test.go:41: got [«vendor»], want []",
    "etcdctl": "$ etcdctl get /app/upstream\n/app/upstream\n«vendor»",
    "plan": '      ~ input = "none" -> "«vendor»"',
}
NAMED = {
    "tfvars": 'provider_token = "«vendor»"\ninstance_count = 2',
    "go-field": '\tcfg := Config{AuthToken: "«vendor»", Debug: true}',
    "literal": "kubectl create secret generic upstream --from-literal=key=«vendor» -n prod",
}
KEY_FILE = "$ kubectl exec gateway-0 -- cat /etc/tls/tls.key\n«pem»\n$ kubectl get pods"

SECRET_SHAPES: Shapes = {
    "env": {
        "tf-var": "export TF_VAR_db_master_password='«pw-symbols»'\nexport TF_LOG=info",
        "openrc": "export OS_AUTH_TYPE=v3applicationcredential\nexport OS_APPLICATION_CREDENTIAL_SECRET=«key»",
        "k3s": "curl -sfL https://get.k3s.io | K3S_URL=https://‹host›:6443 K3S_TOKEN=«key» sh -",
        "describe-pod": "    Environment:\n      LOG_FORMAT:      json\n      BROKER_PASSWORD: «pw»\n    Mounts:",
        "cargo": '[env]\nRUST_LOG = "debug"\nSIGNING_SECRET = { value = "«key»", force = true }',
        "go-env": "GOPRIVATE='‹host›'\nGOPROXY='https://ci:«pw»@‹host›/go,direct'",
        "hetzner": "HCLOUD_TOKEN=«key»\nHCLOUD_CONTEXT=staging",
        "consul": "CONSUL_HTTP_ADDR=127.0.0.1:8500\nCONSUL_HTTP_TOKEN=«uuid»",
    },
    "config": {
        "tfstate": '"type": "random_password",\n"instances": [{"attributes": {"length": 20, "result": "«pw»"}}]',
        "gossip": 'datacenter = "dc1"\nencrypt = "«bytes32»"\nverify_incoming = true',
        "prometheus": "    authorization:\n      type: Bearer\n      credentials: «key»\n    scheme: https",
        "alertmanager": "    pagerduty_configs:\n      - routing_key: «hex32»\n        severity: critical",
        "cloudformation": '[{"ParameterKey": "DBPassword", "ParameterValue": "«pw»"}]',
        "cisco": "hostname edge1\nusername netops privilege 15 secret 0 «pw»\nip ssh version 2",
        "snmp": "snmp-server community «pw» RO\nsnmp-server location rack4",
        "bgp": "router bgp 64512\n neighbor 10.0.0.2 remote-as 64513\n neighbor 10.0.0.2 password «pw»",
        "ipsec": '10.0.0.1 10.8.0.1 : PSK "«key»"',
        "mikrotik": "/ppp secret\nadd name=branch2 password=«pw» profile=default service=l2tp",
        "fluent-bit": "[OUTPUT]\n    Name         es\n    HTTP_User    fluent\n    HTTP_Passwd  «pw»",
        "keepalived": "authentication {\n    auth_type PASS\n    auth_pass «pw-short»\n}",
        "tunnel": '{"AccountTag":"‹h32›","TunnelSecret":"«bytes32»","TunnelID":"‹uuid›"}',
    },
    "container": {
        "history": "<missing>   2 days ago   RUN |1 GIT_TOKEN=«key» /bin/sh -c go mod download   412MB",
        "helm-set": "helm upgrade cache bitnami/redis --set auth.password=«pw»,replica.replicaCount=1",
        "last-applied": "    kubectl.kubernetes.io/last-applied-configuration: |\n"
        '      {"apiVersion":"v1","kind":"Secret","stringData":{"password":"«pw»"}}',
        "kustomize": "secretGenerator:\n- name: api\n  literals:\n  - client-secret=«key»",
        "ecs": '"environment": [{"name": "QUEUE", "value": "jobs"}, {"name": "API_SECRET", "value": "«key»"}]',
        "jsonpath": '$ kubectl get secret grafana -o jsonpath=\'{.data}\'\n{"admin-password":"⟪«pw»⟫"}',
        "encryption": "  - aescbc:\n      keys:\n        - name: key1\n          secret: «bytes32»",
        "quadlet": "[Container]\nImage=docker.io/gitea/gitea\nEnvironment=GITEA__database__PASSWD=«pw»",
    },
    "http": {
        "go-header": "headers=map[Accept:[*/*] Authorization:[Bearer «key»] User-Agent:[Go-http-client/2.0]]",
        "go-syntax": 'http.Header{"Content-Type":[]string{"text/plain"}, "X-Api-Key":[]string{"«key»"}}',
        "envoy": "':method', 'GET'\n':path', '/v1/orders'\n'authorization', 'Bearer «key»'",
        "cloudflare": 'curl https://api.cloudflare.com/client/v4/zones \\\n  -H "X-Auth-Key: «hex40»"',
        "presigned": "https://nw.s3.amazonaws.com/dump.gz?X-Amz-Expires=3600&X-Amz-Signature=«hex64»",
        "grpcurl": "grpcurl -rpc-header 'x-access-token: «key»' ‹host›:443 list",
        "otel": "OTEL_EXPORTER_OTLP_HEADERS=api-key=«key»,x-tenant=shop",
    },
    "connection": {
        "go-mysql": 'db, err := sql.Open("mysql", "app:«pw»@tcp(‹host›:3306)/shop?parseTime=true")',
        "nats": "routes = [\n  nats-route://cluster:«pw»@‹host›:6222\n]",
        "instead-of": 'git config --global url."https://ci:«key»@‹host›/".insteadOf "https://‹host›/"',
        "module": 'source = "git::https://deploy:«pw»@‹host›/infra/modules.git//vpc?ref=v3"',
        "mc-host": "MC_HOST_backup=https://minio:«key»@‹host›:9000",
        "socks": "ALL_PROXY=socks5h://‹user›:«pw»@10.0.4.2:1080",
        "rtsp": "Input #0, rtsp, from 'rtsp://admin:«pw»@10.0.9.21:554/stream1':",
        "migrate": 'migrate -path db -database "cockroachdb://app:«pw-symbols|url»@‹host›:26257/shop" up',
    },
    "command-line": {
        "kubeadm": "kubeadm join 10.0.0.10:6443 --token «key» \\\n\t--discovery-token-ca-cert-hash sha256:‹h64›",
        "az-login": "az login --service-principal -u ‹uuid› -p «key» --tenant ‹uuid›",
        "aws-configure": "aws configure set aws_secret_access_key «aws-secret» --profile ci",
        "ssm": "aws ssm put-parameter --name /prod/db/password --type SecureString --value '«pw»'",
        "skopeo": "skopeo copy --dest-creds robot:«pw» oci:app docker://‹host›/app:1",
        "ipmitool": "ipmitool -I lanplus -H 10.0.8.4 -U ADMIN -P «pw» chassis status",
        "cargo-login": "$ cargo login --registry internal «key»\n       Login token for `internal` saved",
        "nmcli": "nmcli dev wifi connect Office password «pw» ifname wlan0",
    },
    "dotfile": {
        "cargo": '[registries.internal]\ntoken = "⟦Bearer ⟧«key»"',
        "terraformrc": 'credentials "‹host›" {\n  token = "«key»"\n}',
        "rclone": "[b2]\ntype = b2\naccount = ⟦‹h12›⟧\nkey = «key»\nhard_delete = true",
        "s3cfg": "host_base = ‹host›\nsecret_key = «aws-secret»\nuse_https = True",
        "oidc": "    auth-provider:\n      config:\n        idp-issuer-url: https://‹host›\n"
        "        refresh-token: «key»",
    },
    "source": {
        "go-bytes": 'var jwtKey = []byte("«key»")',
        "go-basic": 'req.SetBasicAuth("‹user›", "«pw»")',
        "go-flag": 'token := flag.String("token", "«key»", "API token")',
        "go-tag": 'Password string `env:"DB_PASSWORD" envDefault:"«pw»"`',
        "go-pointer": 'MasterUserPassword: aws.String("«pw»"),',
        "rust-const": 'const HMAC_SECRET: &[u8] = b"«key»";',
        "rust-fallback": 'let password = env::var("DB_PASSWORD").unwrap_or_else(|_| "«pw»".to_string());',
        "rust-bearer": 'let res = client.get(url).bearer_auth("«key»").send().await?;',
        "tf-variable": 'variable "admin_password" {\n  type    = string\n  default = "«pw-symbols»"\n}',
    },
    "log": {
        "vault-init": "Unseal Key 1: «bytes32»\nUnseal Key 2: «bytes32»\n\nVault initialized with 2 key shares.",
        "vault-kv": "====== Data ======\nKey         Value\n---         -----\npassword    «pw»\nusername    ‹user›",
        "sts": '"Credentials": {\n    "SecretAccessKey": "«aws-secret»",\n    "SessionToken": "«aws-session»"\n}',
        "secrets-manager": '"SecretString": "⟦{\\"username\\":\\"app\\",\\"password\\":\\"⟧«pw»⟦\\"}⟧",\n'
        '"VersionId": "‹uuid›"',
        "go-struct": "2026/04/02 10:14:07 config: &{Addr::8080 User:app Password:«pw» Timeout:5s}",
        "rust-debug": '[src/main.rs:22:5] cfg = Config {\n    api_token: Some(\n        "«key»",\n    ),\n}',
        "nomad": "Accessor ID  = ⟦‹uuid›⟧\nSecret ID    = «uuid»\nType         = management",
        "storage-keys": '{\n  "keyName": "key1",\n  "permissions": "FULL",\n  "value": "«bytes64»"\n}',
    },
    "password-style": {
        "short": "#cloud-config\npassword: «pw-short»\nssh_pwauth: true",
        "words": "ssid=office\nwpa=2\nwpa_passphrase=«pw-words»",
        "spaces": "export PULUMI_CONFIG_PASSPHRASE='«pw-spaces»'",
        "symbols": "grafana:\n  adminPassword: '«pw-symbols»'",
    },
    "non-ascii": {
        "go": '\tPassword: "«pw-non-ascii»", // 生产环境',
        "wpa": 'network={\n\tssid="Café"\n\tpsk="«pw-non-ascii»"\n}',
        "secret": "kind: Secret\ndata:\n  db-password: ⟪«pw-non-ascii»⟫",
        "diagnostic": "╷\n│ Error: ungültiger Wert „«token»“\n╵",
    },
    "password-hash": {
        "traefik": '- "traefik.http.middlewares.auth.basicauth.users=ops:«apr1»"',
        "junos": 'set system root-authentication encrypted-password "«sha512crypt»"',
        "caddy": "basic_auth /metrics {\n\tops «bcrypt»\n}",
        "butane": "passwd:\n  users:\n    - name: core\n      password_hash: «yescrypt»",
    },
    "ansi": {
        "plan": '      \x1b[32m+\x1b[0m\x1b[0m client_secret = "«key»"',
        "tracing": "\x1b[34mDEBUG\x1b[0m dialing \x1b[3mapi_key\x1b[0m\x1b[2m=\x1b[0m«key» "
        "\x1b[3mtry\x1b[0m\x1b[2m=\x1b[0m1",
        "yq": "\x1b[36mbindPassword\x1b[0m:\x1b[32m «pw»\x1b[0m",
        "ripgrep": "\x1b[32m7\x1b[0m:  default: «token|colour-middle»",
    },
    "base64": {
        "pull-secret": '  .dockerconfigjson: ⟪{"auths":{"‹host›":{"username":"ci","password":"«pw»"}}}⟫',
        "user-data": '"UserData": {"Value": "⟪#!/bin/sh\nexport GH_TOKEN=«github-classic»\n./register.sh\n⟫"}',
        "talos": "    ca:\n        crt: ‹certificate-base64›\n        key: ⟪«ec»⟫",
        "consul-kv": '[{"Key":"app/upstream","Flags":0,"Value":"⟪«token»⟫"}]',
    },
    "private-key": {
        "heredoc": "tls_key = <<EOT\n«pem»\nEOT",
        "openvpn": "remote ‹host› 1194\n<cert>\n‹certificate›\n</cert>\n<key>\n«pkcs8»\n</key>",
        "key-pair": '{"KeyName": "bastion", "KeyMaterial": "«rsa|json»", "KeyPairId": "key-0‹h16›"}',
        "wg-show": "peer: ‹sha256-base64›\n  preshared key: «bytes32»\n  allowed ips: 10.8.0.2/32",
    },
    "private-key-cut": {
        "grep-after": "$ grep -A7 BEGIN apiserver.key\n«rsa|head»\n$ exit",
        "logs": "$ docker logs --tail 9 certgen\n«pem|tail»\ncertificate written",
        "eof": "«pem|head»\nerror: unexpected EOF",
    },
}

BENIGN_SHAPES: Shapes = {
    "benign-hash": {
        "checksum": "      annotations:\n        checksum/secret: ‹h64›",
        "layers": "#7 sha256:‹h64› 12.58MB / 29.13MB 0.4s\n"
        "#8 [auth] library/golang:pull token for registry-1.docker.io",
        "cargo-test": "     Running unittests src/lib.rs (target/debug/deps/token_store-‹h16›)",
        "symbol": "_ZN4auth5token6verify17h‹h16›E",
        "lambda": '      ~ source_code_hash = "‹sha256-base64›" -> (known after apply)',
        "nix": "/nix/store/‹l32›-libsecret-0.21.4.drv",
        "build-id": "Go BuildID=‹u20›/‹u20›/‹u20›/‹u20›, stripped",
        "ca-hash": '  caCertHashes:\n  - "sha256:‹h64›"',
    },
    "benign-lockfile": {
        "terraform": 'provider "registry.terraform.io/hashicorp/vault" {\n  hashes = [\n    "zh:‹h64›",\n  ]\n}',
        "go-mod": "\tgithub.com/sethvargo/go-password v0.0.0-20260114093012-‹h12› // indirect",
        "cargo-toml": 'jsonwebtoken = "9.3"\nrpassword = "7.3.1"\nsecret-service = { version = "4", optional = true }',
        "chart": "- name: external-secrets\n  version: 0.14.2\ndigest: sha256:‹h64›",
        "flake": '"narHash": "sha256-‹sha256-base64›",\n"repo": "sops-nix",\n"rev": "‹h40›"',
    },
    "benign-id": {
        "caller": '{"UserId": "AROA‹z17›:ci", "Account": "‹d12›"}',
        "client-token": '"ClientToken": "‹uuid›",\n"InstanceId": "i-0‹h16›"',
        "sandbox": '"SandboxID": "‹h64›",\n"SandboxKey": "/var/run/docker/netns/‹h12›",',
        "mount": "/var/run/secrets/kubernetes.io/serviceaccount from kube-api-access-‹l5› (ro)",
        "refresh": "aws_secretsmanager_secret.db: Refreshing state... [id=terraform-2026‹d22›]",
        "key-vault": '"id": "https://nw.vault.azure.net/secrets/db-password/‹h32›"',
        "s3-error": "api error AccessDenied, RequestID: ‹U16›, HostID: ‹b75›=",
        "lease": "lease_id           database/creds/readonly/‹a24›\nlease_duration     1h",
    },
    "benign-pagination": {
        "kubernetes": '"metadata": {"continue": "‹cursor›", "remainingItemCount": 12}',
        "starting-token": "aws ec2 describe-snapshots --max-items 50 --starting-token ‹cursor›",
        "logs": '"nextForwardToken": "f/‹d56›/s",\n"nextBackwardToken": "b/‹d56›/s"',
    },
    "benign-public": {
        "wg-show": "interface: wg0\n  public key: ‹sha256-base64›\n  private key: (hidden)",
        "sops": "creation_rules:\n  - path_regex: secrets/.*\n    age: ‹age-recipient›",
        "webhook": "  clientConfig:\n    caBundle: ‹certificate-base64›",
        "dnskey": "example.com. 3600 IN DNSKEY 257 3 13 ‹sha512-base64›",
        "nix-cache": "trusted-public-keys = nw.cachix.org-1:‹sha256-base64›",
        "jwks": '{"keys":[{"use":"sig","kty":"RSA","kid":"‹u43›","n":"‹u342›","e":"AQAB"}]}',
        "node-key": '"PublicKey": "nodekey:‹h64›",',
    },
    "benign-base64": {
        "user-data": 'user_data_base64 = "⟪#!/bin/sh\nhostnamectl set-hostname ‹word›\n⟫"',
        "config-map": "kind: ConfigMap\nbinaryData:\n  favicon.png: ‹png›",
        "etcd": '{"key":"⟪/config/‹word›/replicas⟫","mod_revision":4‹d3›,"value":"Mw=="}',
    },
    "benign-setting": {
        "get-secrets": "NAME                  TYPE                                  DATA   AGE\n"
        "default-token-‹l5›   kubernetes.io/service-account-token   3      41d",
        "describe-secret": "Data\n====\npassword:  24 bytes\ntoken:     1024 bytes",
        "existing": "auth:\n  existingSecret: ‹word›-postgres\n  secretKeys:\n    adminPasswordKey: postgres-password",
        "pull-secrets": "imagePullSecrets:\n  - name: regcred-2",
        "toleration": "tolerations:\n- key: node.kubernetes.io/not-ready\n  effect: NoExecute",
        "iam": '"Action": ["secretsmanager:GetSecretValue", "sts:GetSessionToken", "iam:ChangePassword"]',
        "metadata-options": 'metadata_options {\n  http_tokens = "required"\n}',
        "buildkit": "RUN --mount=type=secret,id=netrc,target=/root/.netrc go mod download",
        "apiserver": "- --service-account-signing-key-file=/etc/kubernetes/pki/sa.key\n"
        "- --enable-bootstrap-token-auth=true",
        "backend": 'backend "s3" {\n  key     = "prod/eu-west-1/network.tfstate"\n  encrypt = true\n}',
        "cisco": "service password-encryption\nno ip http secure-server\naaa authentication login default local",
        "metrics": 'vault_token_count{namespace="root"} 4‹d3›\nauth_password_failures_total 17',
        "role": "token_policies    [default deploy]\nsecret_id_ttl     24h\ntoken_max_ttl     4h",
    },
    "benign-reference": {
        "dynamic": "MasterUserPassword: '{{resolve:secretsmanager:prod/db:SecretString:password}}'",
        "ref": "      MasterUserPassword: !Ref DBPassword\n      AuthToken: !GetAtt Cache.Token",
        "terraform": 'token = data.aws_eks_cluster_auth.this.token\npassword = jsondecode(local.raw)["password"]',
        "consul-template": 'DB_PASSWORD={{ with secret "kv/data/db" }}{{ .Data.data.password }}{{ end }}',
        "otel": "    headers:\n      api-key: ${env:BACKEND_API_KEY}",
        "cloud-run": "gcloud run deploy api --set-secrets=DB_PASSWORD=db-password:latest",
        "dependent": "  value: postgres://app:$(POSTGRES_PASSWORD)@db:5432/app",
        "concourse": "source:\n  password: ((registry.password))\n  private_key: ((deploy-key))",
        "stdin": "aws ecr get-login-password | docker login --username AWS --password-stdin ‹host›",
        "drone": "    password:\n      from_secret: docker_password",
        "compose": "      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?must be set}",
    },
    "benign-placeholder": {
        "plan": "      + password = (sensitive value)\n      + secret   = (known after apply)",
        "output": "Outputs:\n\ndb_password = <sensitive>",
        "config-view": "    client-key-data: DATA+OMITTED\n    token: REDACTED",
        "describe": "      DB_PASSWORD:  <set to the key 'password' in secret 'db'>  Optional: false",
        "pulumi": "Outputs:\n    adminPassword: [secret]",
        "go-url": "dial postgres://app:xxxxx@‹host›:5432/shop: connection refused",
        "secrecy": "Config { token: SecretBox<str>([REDACTED]), retries: 3 }",
        "rancid": "!enable secret 5 <removed>\n!snmp-server community <removed> RO",
        "round-tripper": "I0402 round_trippers.go:473]     Authorization: Bearer <masked>",
    },
    "benign-source": {
        "go-two-values": "password, ok := u.User.Password()\ntoken, err := src.Token()",
        "go-secret": "secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: name}}",
        "go-trim": 'token = strings.TrimPrefix(header, "Bearer ")',
        "go-errors": 'ErrInvalidToken = errors.New("invalid token")\nErrNoPassword = errors.New("password: empty")',
        "go-wrap": 'return fmt.Errorf("reading secret: %w", err)',
        "go-constant": 'SecretTypeTLS SecretType = "kubernetes.io/tls"\nTLSPrivateKeyKey = "tls.key"',
        "go-protobuf": 'AccessToken string `protobuf:"bytes,1,opt,name=access_token,json=accessToken,proto3"`',
        "go-schema": '"password": {\n\tType:      schema.TypeString,\n\tSensitive: true,\n},',
        "go-cobra": 'cmd.Flags().StringVarP(&opts.password, "password", "p", "", "registry password")',
        "go-switch": "case token.IDENT:\n\ttok = token.Lookup(lit)",
        "go-literal": "\t\tPassword:     cfg.Redis.Password,\n\t\tClientSecret: string(raw),",
        "go-marker": "// +kubebuilder:rbac:groups=core,resources=secrets,verbs=get;list;watch",
        "proto": "message Login {\n  string password = 2;\n  bytes session_token = 3 [deprecated = true];\n}",
        "rust-clap": '#[arg(long, env = "API_TOKEN", hide_env_values = true)]\ntoken: Option<String>,',
        "rust-lifetime": "pub fn new<'a>(password: &'a str, secret: &'a [u8; 32]) -> Self {",
        "rust-match": 'Token::Ident(name) => name,\nAuth::Password(_) => "password",',
        "rust-syn": "let eq_token: Token![=] = input.parse()?;",
        "rust-mio": "const WAKE_TOKEN: Token = Token(usize::MAX - 1);",
        "rust-expose": "password: self.password.expose_secret().to_owned(),",
        "rust-debug": 'f.debug_struct("Login").field("password", &"<hidden>").finish()',
        "rust-use": "use argon2::password_hash::{PasswordHash, SaltString};\nuse oauth2::ClientSecret;",
        "rust-array": "let mut secret = [0u8; 32];\nlet private_key = StaticSecret::from(secret);",
        "rego": 'deny contains msg if {\n  input.kind == "Secret"\n  token := input.data.token\n}',
        "bicep": "@secure()\nparam adminPassword string\nvar secretName = '${prefix}-sql'",
    },
    "benign-prose": {
        "event": 'Warning  Failed  12s  kubelet  Error: secret "‹word›-db" not found',
        "apply": "secret/registry-credentials configured\nsealedsecret.bitnami.com/api-token unchanged",
        "pull": "failed to authorize: failed to fetch anonymous token: unexpected status: 401 Unauthorized",
        "go-test": "--- PASS: TestToken/expired_secret (0.00s)\nok  \texample.com/auth/token\t0.‹d3›s",
        "cargo-test": "test auth::password::tests::rejects_empty ... ok",
        "rustc": "error[E0382]: use of moved value: `password`\n  --> src/token.rs:41:18",
        "aws": "An error occurred (ExpiredToken) when calling GetCallerIdentity: The security token is expired",
        "terraform-docs": '| <a name="input_password"></a> password | Master password | `string` | n/a | yes |',
        "openapi": "    secretKey:\n      description: Key in the secret that holds the password.\n      type: string",
        "hadolint": 'SecretsUsedInArgOrEnv: Do not use ARG or ENV instructions for sensitive data (ARG "NPM_TOKEN")',
    },
}

WRAPPED = (
    'registry {\n  password = "«pw»"\n}',
    "auth:\n  bearerToken: «key»\n  insecure: false",
    "broker=mqtts://sensor:«pw»@‹host›:8883\nqos=1",
    "got:\n«token»\nexit status 1",
    "generated\n«pem»\nready",
)
WRAPPED_BENIGN = (
    "token := cfg.Token\nsecret, err := load(ctx)",
    "secretRef:\n  name: api-token\nimage: app@sha256:‹h64›",
    "‹ssh-rsa› ci@runner",
)
WRAPPERS = {
    "line-prefix": {
        "compose": gutter(lambda n: "gateway-1  | "),
        "buildkit": gutter(lambda n: f"#12 0.{n + 310} "),
        "provisioner": gutter(lambda n: "null_resource.init (remote-exec): "),
    },
    "escaped": {
        "docker-log": escaped(json_escape, '{"log":"', '\\n","stream":"stdout"}'),
        "exec": escaped(url_escape, "POST /api/v1/namespaces/prod/pods/api-0/exec?command=", "&stdout=true"),
    },
    "crlf": {"crlf": CRLF},
}


def cases(seed: int) -> list[Case]:
    builder = Builder("infrastructure", seed)
    shapes = SECRET_SHAPES, BENIGN_SHAPES
    return themed_cases(builder, (BARE, NAMED), shapes, WRAPPERS, (WRAPPED, WRAPPED_BENIGN), KEY_FILE)
