"""Cases from PHP, Ruby, Elixir, shell and system administration, mail and web servers; model-labelled."""

from __future__ import annotations

from casekit import CRLF, Builder, Case, Shapes, escaped, gutter, json_escape, url_escape
from themed import themed_cases

BARE = {
    "var-dump": 'array(1) {\n  [0]=>\n  string(‹d2›) "«vendor»"\n}',
    "irb": 'irb(main):003> row.last\n=> "«vendor»"',
    "not-found": "bash: «vendor»: command not found",
    "xtrace": "+ '[' -z «vendor» ']'\n+ shift",
}
NAMED = {
    "php-array": "    'token' => '«vendor»',",
    "elixir": 'config :shop, :upstream, api_key: "«vendor»"',
    "shell": "readonly AUTH_TOKEN='«vendor»'",
}
KEY_FILE = "root@web1:~# cat /etc/ssl/private/site.key\n«pem»\nroot@web1:~#"

SECRET_SHAPES: Shapes = {
    "env": {
        "declare": 'declare -x OLDPWD="/root"\ndeclare -x RESTIC_PASSWORD="«pw»"\ndeclare -x SHLVL="1"',
        "fish": "set -gx EDITOR vim\nset -gx VAULT_PASSWORD «pw»",
        "csh": "setenv PAGER less\nsetenv MYSQL_PWD «pw»",
        "systemctl": "Environment=RAILS_ENV=production SECRET_KEY_BASE=«hex64» PORT=3000",
        "php-fpm": "pm.max_children = 20\nenv[DB_PASSWORD] = «pw»",
        "phpinfo": "$_SERVER['MAIL_PASSWORD'] => «pw»\n$_SERVER['MAIL_PORT'] => 587",
        "crontab": "MAILTO=root\n15 2 * * * BORG_PASSPHRASE='«pw»' /usr/local/bin/backup >/dev/null 2>&1",
        "apache": "SetEnv APP_ENV prod\nSetEnv APP_SECRET «hex32»",
    },
    "config": {
        "wordpress-salts": "define( 'SECURE_AUTH_KEY',  '«pw-symbols»' );\n"
        "define( 'NONCE_SALT',       '«pw-symbols»' );",
        "phpmyadmin": "$cfg['blowfish_secret'] = '«key»';\n$cfg['Servers'][$i]['controlpass'] = '«pw»';",
        "mediawiki": '$wgDBuser = "wiki";\n$wgDBpassword = "«pw»";',
        "moodle": "$CFG->dbuser    = 'moodle';\n$CFG->dbpass    = '«pw»';",
        "gitlab-rb": "gitlab_rails['smtp_password'] = \"«pw»\"\ngitlab_rails['smtp_tls'] = true",
        "phoenix": 'config :shop, ShopWeb.Endpoint,\n  secret_key_base: "«bytes64»",\n  server: true',
        "nginx": 'location /api/ {\n    proxy_set_header X-Api-Key "«key»";\n}',
        "ldap-bind": 'AuthLDAPBindDN "cn=web,dc=example,dc=com"\nAuthLDAPBindPassword «pw»',
        "haproxy": "listen stats\n    stats uri /stats\n    stats auth admin:«pw»",
        "sasl-passwd": "# /etc/postfix/sasl_passwd\n[smtp.example.com]:587 ⟦relay@example.com:⟧«pw»",
        "sssd": "ldap_default_authtok_type = password\nldap_default_authtok = «pw»",
        "bind": 'key "rndc-key" {\n\talgorithm hmac-sha256;\n\tsecret "«bytes32»";\n};',
        "erlang": '{rabbit, [{default_user, <<"shop">>}, {default_pass, <<"«pw»">>}]}',
    },
    "container": {
        "wordpress": '      WORDPRESS_DB_USER: wp\n      WORDPRESS_DB_PASSWORD: "«pw-symbols»"',
        "composer-auth": 'ENV COMPOSER_AUTH=\'{"http-basic":{"‹host›":{"username":"ci","password":"«pw»"}}}\'',
        "chpasswd": "RUN useradd -m deploy && echo 'deploy:«pw»' | chpasswd",
        "master-key": "ARG RAILS_MASTER_KEY=«hex32»\nRUN bin/rails assets:precompile",
        "erlang-cookie": "    environment:\n      - RELEASE_NODE=shop@app\n      - RELEASE_COOKIE=«key»",
        "dokku": "-----> Setting config vars\n       DEVISE_PEPPER:  «hex64»\n-----> Restarting app shop",
        "lxc": "config:\n  environment.ADMIN_PASS: «pw»\n  limits.cpu: '2'",
    },
    "http": {
        "access-log": '10.0.1.8 - - [02/Apr/2026:10:14:07 +0000] "GET /feed.atom?private_token=«key» HTTP/1.1" 200 512',
        "curlopt": "curl_setopt($ch, CURLOPT_HTTPHEADER, ['Authorization: Bearer «key»']);",
        "rack-env": '"HTTP_AUTHORIZATION"=>"Token token=«key»", "HTTP_HOST"=>"‹host›"',
        "plug": 'req_headers: [{"accept", "*/*"}, {"authorization", "Bearer «key»"}],',
        "php-session": "Set-Cookie: PHPSESSID=«hex32»⟦; path=/⟧\nCache-Control: no-store",
        "wget": "wget --post-data 'log=admin&pwd=«pw»&rememberme=1' https://‹host›/wp-login.php",
        "proxy": "CONNECT ‹host›:443 HTTP/1.1\nProxy-Authorization: Basic ⟪‹user›:«pw»⟫",
    },
    "connection": {
        "mailer": "MAILER_DSN=sendgrid+api://«sendgrid»@default",
        "roundcube": "$config['db_dsnw'] = 'mysql://roundcube:«pw»@localhost/roundcubemail';",
        "gem-source": 'source "https://ci:«key»@‹host›/private" do\n  gem "billing"\nend',
        "ecto": 'url: "ecto://shop:«pw-symbols|url»@‹host›/shop_prod",',
        "fstab": "//files/share /mnt/share cifs username=backup,password=«pw»,uid=1000,vers=3.0 0 0",
        "apt-proxy": 'Acquire::http::Proxy "http://‹user›:«pw»@‹host›:3128/";',
        "dovecot": "driver = mysql\nconnect = host=127.0.0.1 dbname=mail user=dovecot password=«pw»",
        "session-path": 'session.save_path = "tcp://‹host›:6379?auth=«pw»&database=2"',
    },
    "command-line": {
        "sshpass": "sshpass -p '«pw-symbols»' rsync -a site/ deploy@‹host›:/var/www/",
        "ldapsearch": "ldapsearch -x -D cn=admin,dc=example,dc=com -w «pw» -b dc=example,dc=com",
        "htpasswd": "# htpasswd -bc /etc/nginx/.htpasswd ops «pw»\nAdding password for user ops",
        "wp-cli": "wp config create --dbname=wp --dbuser=wp --dbpass=«pw» --locale=en_GB",
        "openssl": "openssl pkcs12 -export -in site.crt -out site.p12 -passout ⟦pass:⟧«pw»",
        "rabbitmqctl": 'rabbitmqctl add_user shop «pw»\nAdding user "shop" ...',
        "ps": "www-data  4120  0.1  0.4  9212 ?  S  10:14  0:00 swaks --auth-user alerts --auth-password «pw» --tls",
        "zsh-history": ": 1775124847:0;lftp -u backup,«pw» ftp.example.com",
    },
    "dotfile": {
        "msmtprc": "account default\nauth           on\nuser           alerts\npassword       «pw»",
        "muttrc": 'set imap_user = "ops"\nset imap_pass = "«pw-symbols»"',
        "fetchmailrc": "poll imap.example.com proto IMAP user 'ops' there with password '«pw»' is 'ops' here ssl",
        "gem-credentials": "---\n:internal_api_key: «hex32»",
        "master-key": "$ cat config/master.key\n«hex32»",
    },
    "source": {
        "pdo": "$db = new PDO('mysql:host=localhost;dbname=shop', 'shop', '«pw»');",
        "laravel-default": "'secret' => env('PUSHER_APP_SECRET', '«key»'),",
        "phpmailer": "$mail->Username = 'alerts';\n$mail->Password = '«pw-symbols»';",
        "ruby-fetch": 'config.secret_key = ENV.fetch("DEVISE_SECRET") { "«hex64»" }',
        "ruby-rocket": 'ActionMailer::Base.smtp_settings = { :port => 587, :password => "«pw»" }',
        "attribute": 'defmodule Shop.Hooks do\n  @signing_secret "«key»"\nend',
        "shell-default": ': "${ADMIN_PASSWORD:=«pw»}"',
        "perl": "my $db_passwd = '«pw»';\nmy $dbh = DBI->connect($dsn, $user, $db_passwd);",
        "expect": 'expect "Password:"\nsend "«pw»\\r"',
    },
    "log": {
        "print-r": "Array\n(\n    [user] => shop\n    [password] => «pw»\n)",
        "var-dump": '  ["apiSecret":"Client":private]=>\n  string(32) "«hex32»"',
        "rails-binds": 'INSERT INTO "hooks" ("url", "secret") VALUES ($1, $2)  [["url", "/in"], ["secret", "«key»"]]',
        "inspect": '#<Net::LDAP:0x00007f‹h10› @port=636, @password="«pw»", @verbose=false>',
        "sudo": "Apr  2 10:14:07 web1 sudo: deploy : PWD=/srv ; USER=root ; COMMAND=/usr/bin/mysqladmin -p«pw» status",
        "ftp": "---> USER backup\n331 Please specify the password.\n---> PASS «pw»\n230 Login successful.",
        "otp": "Your new secret key is: «base32»\nEnter code from app (-1 to skip):",
    },
    "password-style": {
        "short": "mailhub=smtp.example.com:587\nAuthPass=«pw-short»",
        "words": "d-i passwd/root-password password «pw-words»",
        "spaces": "gpg --batch --passphrase '«pw-spaces»' -c backup.tar",
        "symbols": "DBUser=zabbix\nDBPassword=«pw-symbols»",
    },
    "non-ascii": {
        "php": "$config['smtp_pass'] = '«pw-non-ascii»'; // пароль почты",
        "ruby": 'User.create!(name: "運用", password: "«pw-non-ascii»")',
        "cifs": "username=büro\npassword=«pw-non-ascii»\ndomain=ZENTRALE",
        "mail": "Voici le jeton d’accès : «token». À bientôt !",
    },
    "password-hash": {
        "ldif": "dn: uid=ops,ou=people,dc=example,dc=com\nuserPassword: ⟦{SSHA}⟧«bytes32»",
        "dovecot": "ops@example.com:⟦{SHA512-CRYPT}⟧«sha512crypt»:5000:5000::/var/mail/ops",
        "kickstart": "rootpw --iscrypted «sha512crypt»\ntimezone UTC",
        "wordpress": "| ID | user_login | user_pass |\n|  1 | admin      | ⟦$wp⟧«bcrypt» |",
    },
    "ansi": {
        "iex": '[\x1b[36mhostname:\x1b[0m \x1b[32m"db"\x1b[0m, \x1b[36mpassword:\x1b[0m \x1b[32m"«pw»"\x1b[0m]',
        "dump": '  "\x1b[38;5;113msecret\x1b[0m" => "\x1b[1;38;5;113m«key»\x1b[0m"',
        "installer": "\x1b[1;32m[OK]\x1b[0m MySQL root password: \x1b[1m«pw»\x1b[0m",
        "history": " 1042  ./notify.sh «token|colour-start»",
    },
    "base64": {
        "smtp": " -> AUTH PLAIN ⟪\0alerts\0«pw»⟫\n<-  235 2.7.0 Authentication successful",
        "ldif": "cn: replicator\nuserPassword:: ⟪«pw»⟫",
        "decode": "echo ⟪«token»⟫ | base64 -d > /root/.t",
        "php": "$dsn = base64_decode('⟪mysql://shop:«pw»@‹host›/shop⟫');",
    },
    "private-key": {
        "squiggly": "KEY = OpenSSL::PKey.read(<<~PEM)\n  «pem»\nPEM",
        "heredoc": "cat > /etc/opendkim/keys/mail.private <<'EOF'\n«rsa»\nEOF",
        "php": '$key = openssl_pkey_get_private("«pkcs8|json»");',
        "dnssec": "Private-key-format: v1.3\nAlgorithm: 13 (ECDSAP256SHA256)\nPrivateKey: «bytes32»",
    },
    "private-key-cut": {
        "less": "«pem|head»\nprivkey.pem lines 1-8/28 29%",
        "sed": "# sed -n '20,$p' privkey.pem\n«pkcs8|tail»\n# nginx -t",
        "closed": "«rsa|head»\nConnection to ‹host› closed.",
    },
}

BENIGN_SHAPES: Shapes = {
    "benign-hash": {
        "sprockets": "Writing public/assets/devise/passwords-‹h64›.css",
        "blade": "storage/framework/views/‹h32›.php",
        "apt": "Package: libpam-pwquality\nMD5sum: ‹h32›\nSHA256: ‹h64›",
        "sshd": "sshd[4120]: Accepted publickey for deploy from 10.0.1.8 port 51022 ssh2: RSA SHA256:‹b43›",
        "dkim": "DKIM-Signature: v=1; a=rsa-sha256; d=example.com; s=mail;\n\tbh=‹sha256-base64›;\n\tb=‹b86›==",
        "formula": '  url "https://example.com/pass-1.7.4.tar.xz"\n  sha256 "‹h64›"',
        "modulus": "# openssl rsa -noout -modulus -in site.key | openssl md5\nMD5(stdin)= ‹h32›",
        "autoload": "return ComposerAutoloaderInit‹h32›::getLoader();",
    },
    "benign-lockfile": {
        "composer": '"name": "symfony/password-hasher",\n"source": {"type": "git", "reference": "‹h40›"},',
        "composer-json": '"theseer/tokenizer": "^1.2",\n"ircmaxell/password-compat": "~1.0",\n"ext-tokenizer": "*"',
        "gemfile": "    devise_token_auth (1.2.5)\n      bcrypt (~> 3.0)\n    has_secure_token (1.0.0)",
        "mix": '"plug_crypto": {:hex, :plug_crypto, "2.1.0", "‹h64›", [:mix], [], "hexpm", "‹h64›"},',
        "dpkg": "ii  passwd         1:4.13+dfsg1-1   amd64   change and administer password and group data",
    },
    "benign-id": {
        "postfix": "postfix/smtp[4120]: ‹H10›: to=<ops@example.com>, status=sent (250 2.0.0 Ok: queued as ‹H10›)",
        "message-id": "Message-ID: <‹a40›@mail.example.com>",
        "boundary": 'Content-Type: multipart/alternative; boundary="b1_‹a42›"',
        "blkid": '/dev/sda3: UUID="‹uuid›" TYPE="crypto_LUKS" PARTUUID="‹uuid›"',
        "sidekiq": "pid=41 tid=‹l5› class=PasswordResetJob jid=‹h24› INFO: start",
        "acf": "'key' => 'field_‹h13›',\n'label' => 'Subtitle',",
        "hostnamectl": "      Machine ID: ‹h32›\n         Boot ID: ‹h32›",
        "phoenix": "10:14:07.311 request_id=‹u20› [info] POST /users/reset_password",
    },
    "benign-pagination": {
        "laravel": '"next_page_url": "https://‹host›/api/orders?cursor=‹cursor›",',
        "journal": "-- cursor: s=‹h32›;i=‹h5›;b=‹h32›",
        "ruby-sdk": '#<struct Aws::SSM::Types::ListResult items=[], next_token="‹cursor›">',
    },
    "benign-public": {
        "dkim": 'mail._domainkey IN TXT "v=DKIM1; k=rsa; p=MIIBIjANBgkq‹b200›"',
        "known-hosts": "|1|‹sha1-base64›|‹sha1-base64› ‹ssh-ed25519›",
        "gpg": "sec   ed25519/‹H16› 2026-01-04 [SC]\n      ‹H40›\n      Keygrip = ‹H40›",
        "recv-keys": "gpg --keyserver keyserver.ubuntu.com --recv-keys ‹H40›",
        "s-client": "Server certificate\n‹certificate›\nServer Temp Key: X25519, 253 bits",
        "puppet": "ssh_authorized_key { 'deploy':\n  type => 'ssh-ed25519',\n"
        "  key  => 'AAAAC3NzaC1lZDI1NTE5AAAAI‹b43›',\n}",
        "verification": 'example.com. 300 IN TXT "google-site-verification=‹u43›"',
    },
    "benign-base64": {
        "subject": "Subject: =?UTF-8?B?⟪Passwort zurücksetzen für ‹word›⟫?=",
        "attachment": "Content-Transfer-Encoding: base64\n\n‹b76›\n‹b76›\n‹b40›",
        "ldif": "description:: ⟪Büro ‹word›, zweiter Stock⟫\njpegPhoto:: ‹jpeg›",
    },
    "benign-setting": {
        "nsswitch": "passwd:         files systemd sss\nshadow:         files",
        "pam": "password  requisite  pam_pwquality.so retry=3\npassword  sufficient pam_unix.so use_authtok",
        "login-defs": "PASS_MAX_DAYS\t99999\nPASS_WARN_AGE\t7",
        "sudoers": "deploy ALL=(root) NOPASSWD: /usr/bin/systemctl reload nginx\nDefaults passwd_tries=3",
        "postfix": "smtp_sasl_password_maps = hash:/etc/postfix/sasl_passwd\nsmtp_sasl_auth_enable = yes",
        "nginx": "server_tokens off;\nfastcgi_pass unix:/run/php/php8.3-fpm.sock;\nproxy_pass http://app_v2;",
        "apache": "ServerTokens Prod\nSSLPassPhraseDialog builtin\nProxyPass /api http://127.0.0.1:4000/api",
        "dovecot": "default_pass_scheme = SHA512-CRYPT\nssl_key = </etc/dovecot/private/dovecot.key",
        "samba": "   unix password sync = yes\n   passwd program = /usr/bin/passwd %u",
        "devise": "config.password_length = 12..128\nconfig.reset_password_within = 6.hours",
        "filter": "Rails.application.config.filter_parameters += [:passw, :secret, :token, :_key]",
        "laravel": "'defaults' => ['guard' => 'web', 'passwords' => 'users'],\n'password_timeout' => 10800,",
        "luks": "Tokens:\n  0: systemd-tpm2\nKeyslots:\n  0: luks2\n\tKey:        512 bits",
    },
    "benign-reference": {
        "symfony": "framework:\n    secret: '%env(APP_SECRET)%'\ndoctrine:\n    password: '%database_password%'",
        "credentials": "password: Rails.application.credentials.dig(:smtp, :password),",
        "elixir": 'secret_key_base: System.fetch_env!("SECRET_KEY_BASE"),\npassword: {:system, "DB_PASS"}',
        "ansible": 'mysql_root_password: "{{ vault_mysql_root_password }}"',
        "backticks": "PASSWORD=`cat /etc/backup.pass`\nSECRET=$(< /run/secret)",
        "mysql": 'mysqldump -u"$DB_USER" -p"$DB_PASS" "$DB_NAME"',
        "passwordeval": 'passwordeval "gpg -q -d ~/.mail.gpg"',
        "nginx": "proxy_set_header Authorization $http_authorization;",
        "openssl": "openssl rsa -in site.key -passin env:KEY_PASSPHRASE -passout file:/root/new.txt",
        "puppet": "  root_password => lookup('mysql::root_password'),",
        "kamal": "registry:\n  password:\n    - KAMAL_REGISTRY_PASSWORD",
    },
    "benign-placeholder": {
        "wordpress": "define( 'AUTH_KEY', 'put your unique phrase here' );\ndefine( 'DB_PASSWORD', 'password_here' );",
        "rails": 'Parameters: {"authenticity_token"=>"[FILTERED]", "password"=>"[FILTERED]"}',
        "ecto": '%User{id: 4, password: "**redacted**", confirmed_at: nil}',
        "sensitive": "#0 db.php(8): PDO->__construct('mysql:host=db', 'shop', Object(SensitiveParameterValue))",
        "ansible": '"login_password": "VALUE_SPECIFIED_IN_NO_LOG_PARAMETER",',
        "laravel": "REDIS_PASSWORD=null\nMAIL_PASSWORD=null\nAPP_KEY=",
        "dovecot": "ssl_key = # hidden, use -P to show it",
        "usage": "Usage: smbclient //server/share -U username[%password]",
        "sed": 'sed -i "s/__DB_PASSWORD__/$pw/" config.php  # password=__DB_PASSWORD__',
    },
    "benign-source": {
        "rules": "'password' => 'required|string|min:8|confirmed',",
        "casts": "protected $hidden = ['password', 'remember_token'];\nprotected $casts = ['password' => 'hashed'];",
        "hash": "$user->password = password_hash($plain, PASSWORD_ARGON2ID);",
        "promotion": "public function __construct(#[\\SensitiveParameter] private ?string $apiKey = null) {}",
        "static": "$token = self::$tokens[$index] ?? Token::EOF;",
        "blade": '<input type="hidden" name="_token" value="{{ csrf_token() }}">',
        "concat": "$url = $base . '?api_key=' . urlencode($key) . '&token=' . $this->token;",
        "bound": "$stmt = $pdo->prepare('UPDATE users SET password = :password WHERE token = :token');",
        "route": "Route::post('/reset-password/{token}', [PasswordController::class, "
        "'update'])->name('password.update');",
        "schema": 't.string "encrypted_password", default: "", null: false',
        "factory": "password { Faker::Internet.password }\npassword_confirmation { password }",
        "memoize": "@access_token ||= fetch_token\nattr_reader :client_secret, :password",
        "keywords": "def initialize(api_key:, secret: nil, token: DEFAULT_TOKEN)",
        "interpolation": 'req["Authorization"] = "Token token=#{account.api_token}"',
        "rails-route": "post 'password' => 'passwords#create'\nget 'token', to: 'tokens#show'",
        "ecto": "field :password, :string, virtual: true, redact: true",
        "pattern": 'def create(conn, %{"password" => password, "token" => token}) do',
        "pin": "from t in UserToken, where: t.token == ^hashed_token",
        "typespec": "@type t :: %{secret: binary(), token: String.t() | nil}",
        "heex": '<.input field={@form[:password]} type="password" label="Password" />',
        "read": 'read -rsp "Password: " password\nlocal token="${1:-}"',
        "getopts": 'p) PASSWORD="$OPTARG" ;;\n--token=*) TOKEN="${1#*=}" ;;',
        "generate": "SECRET=$(tr -dc 'A-Za-z0-9' </dev/urandom | head -c 32)",
        "perl": "my $password = shift;\nmy $token = $self->{token} // '';",
    },
    "benign-prose": {
        "sshd": "sshd[4120]: Failed password for invalid user oracle from 203.0.113.‹d1› port 40112 ssh2",
        "passwd": "passwd: Authentication token manipulation error\npasswd: password unchanged",
        "bad-password": "New password:\nBAD PASSWORD: The password is shorter than 8 characters",
        "ehlo": "250-AUTH PLAIN LOGIN CRAM-MD5\n250 8BITMIME",
        "ssh": "debug1: Authentications that can continue: publickey,password\n"
        "debug1: Trying private key: /root/.ssh/id_rsa",
        "chage": "Last password change\t\t: Mar 01, 2026\nPassword inactive\t\t: never",
        "locale": "en:\n  devise:\n    invalid_token: Invalid authentication token.\n    password: Password",
        "gettext": 'msgid "Password:"\nmsgstr "Hasło:"',
        "phpdoc": " * @param string $password Plain text to check.\n * @var string|null $secret",
        "routes": "edit_user_password GET   /users/password/edit(.:format)  devise/passwords#edit",
    },
}

WRAPPED = (
    "return [\n    'password' => '«pw»',\n];",
    "#!/bin/sh\nFTP_PASSWD=«pw»\nexit 0",
    "url: smtp://alerts:«pw»@‹host›:587\ntls: always",
    "Hello,\n«token»\nRegards",
    "# site\n«pem»\n# chain follows",
)
WRAPPED_BENIGN = (
    "$token = $request->bearerToken();\n$password = $input['password'];",
    'PASSWORD="$1"\nTOKEN_FILE=/etc/shop/token',
    "‹pgp-public›",
)
WRAPPERS = {
    "line-prefix": {
        "journal": gutter(lambda n: "Apr 02 10:14:07 web1 deploy.sh[4120]: "),
        "mail-quote": gutter(lambda n: "> "),
        "capistrano": gutter(lambda n: "      01 "),
    },
    "escaped": {
        "ansible": escaped(json_escape, 'web1 | CHANGED => {"changed": true, "rc": 0, "stdout": "', '"}'),
        "form": escaped(url_escape, "action=update&newcontent=", "&submit=Save"),
    },
    "crlf": {"crlf": CRLF},
}


def cases(seed: int) -> list[Case]:
    builder = Builder("web-sysadmin", seed)
    shapes = SECRET_SHAPES, BENIGN_SHAPES
    return themed_cases(builder, (BARE, NAMED), shapes, WRAPPERS, (WRAPPED, WRAPPED_BENIGN), KEY_FILE)
