"""Cases from JavaScript, TypeScript, front-end tooling and SaaS CLIs; model-labelled."""

from __future__ import annotations

from casekit import CRLF, Builder, Case, Shapes, escaped, gutter, json_escape, url_escape
from themed import themed_cases

BARE = {
    "repl": "> clip.readSync()\n'«vendor»'",
    "jest-diff": '    Expected: undefined\n    Received: "«vendor»"',
    "argv": 'npm verbose argv "run" "seed" "--" "«vendor»"',
    "comment": "// old one, stopped working: «vendor»\nexport default app;",
}
NAMED = {
    "wrangler": '[vars]\nUPSTREAM_TOKEN = "«vendor»"',
    "constructor": "const sdk = new Sdk({\n  auth: `«vendor»`,\n});",
    "prop": '<Provider token="«vendor»" locale="en">',
}
KEY_FILE = "> app@1.0.0 show-key\n> cat certs/dev-key\n\n«pem»\nDone in 0.21s."

SECRET_SHAPES: Shapes = {
    "env": {
        "vercel-pull": '# Created by Vercel CLI\nCRON_SECRET="«key»"\nVERCEL_ENV="development"',
        "authjs": 'AUTH_SECRET="«bytes32»" # Added by `npx auth`\nAUTH_TRUST_HOST=true',
        "strapi": "PORT=1337\nAPP_KEYS=«bytes32»,«bytes32»\nADMIN_JWT_SECRET=«bytes32»",
        "process-env": "> process.env\n{\n  npm_command: 'exec',\n  CYPRESS_RECORD_KEY: '«uuid»',\n  COLOR: '1'\n}",
        "heroku-config": "=== shop-web Config Vars\n\nCOOKIE_SECRET:       «key»\nNODE_ENV:            production",
        "netlify-list": "| Key              | Value | Scope |\n| NODE_VERSION     | 22 | All |\n"
        "| CONTENTFUL_TOKEN | «key» | All |",
        "railway": "║ RAILWAY_ENVIRONMENT │ production ║\n║ REDIS_PASSWORD      │ «pw» ║",
        "dev-vars": 'TURNSTILE_SECRET_KEY = "«key»"\nENVIRONMENT = "dev"',
        "upstash": 'UPSTASH_REDIS_REST_URL="https://‹word›-41.upstash.io"\nUPSTASH_REDIS_REST_TOKEN="«key»"',
    },
    "config": {
        "package-script": '"scripts": {\n  "chromatic": "chromatic --project-token=«key»",\n  "lint": "eslint ."\n}',
        "pm2": "env_production: {\n  NODE_ENV: 'production',\n  MONGO_PASS: '«pw»',\n},",
        "sequelize": '"test": {"username": "ci", "password": "«pw»", "dialect": "mysql", "logging": false}',
        "nx-cloud": '{\n  "defaultBase": "main",\n  "nxCloudAccessToken": "«bytes32»"\n}',
        "cypress-env": '{\n  "login_email": "qa@example.com",\n  "login_pwd": "«pw»"\n}',
        "postman-env": '{\n  "key": "client_secret",\n  "value": "«key»",\n  "type": "secret",\n  "enabled": true\n}',
        "bruno": "auth:bearer {\n  token: «key»\n}\n\nsettings {\n  encodeUrl: true\n}",
        "bunfig": '[install.scopes]\n"@northwind" = { token = "«key»", url = "https://‹host›/" }',
        "firebase-runtime": '{\n  "mailgun": {\n    "domain": "mg.example.com",\n    "apikey": "«hex32»"\n  }\n}',
        "vscode-sftp": '{\n    "protocol": "sftp",\n    "password": "«pw-symbols»",\n    "uploadOnSave": true\n}',
        "shopify-theme": 'development:\n  password: «hex32»\n  theme_id: "‹d12›"\n  store: nw.myshopify.com',
        "browserstack": "userName: ‹user›\naccessKey: «key»\nparallelsPerPlatform: 2",
        "stripe-config": "[default]\n  device_name = 'laptop'\n  live_mode_api_key = '«stripe-restricted»'",
    },
    "container": {
        "build-step": '#9 [deps 3/4] RUN echo "//registry.npmjs.org/:_authToken=«uuid»" > .npmrc\n#9 DONE 0.2s',
        "devcontainer": '"containerEnv": {\n  "TURBO_TEAM": "web",\n  "TURBO_TOKEN": "«key»"\n},',
        "ghost": "    image: ghost:5\n    environment:\n      database__connection__password: «pw»",
        "hasura": '      HASURA_GRAPHQL_ENABLE_CONSOLE: "true"\n      HASURA_GRAPHQL_ADMIN_SECRET: «pw»',
        "render-yaml": "envVars:\n  - key: PAYLOAD_SECRET\n    value: «key»\n  - key: PORT\n    value: 3000",
        "build-arg": "docker build --build-arg FONTAWESOME_TOKEN=«uuid» -t web:dev .",
        "mongo-express": '  environment: ["ME_CONFIG_BASICAUTH_PASSWORD=«pw»", "ME_CONFIG_MONGODB_PORT=27017"]',
    },
    "http": {
        "copy-as-fetch": 'fetch("https://‹host›/graphql", {\n  "headers": {\n    "authorization": "Bearer «key»",\n'
        '    "sec-fetch-mode": "cors"\n  }\n});',
        "har": '{\n  "name": "x-auth-token",\n  "value": "«key»"\n},\n{\n  "name": "accept",\n  "value": "*/*"\n}',
        "express-cookie": "Set-Cookie: connect.sid=⟦s%3A⟧«key»⟦; Path=/; HttpOnly⟧\nX-Powered-By: Express",
        "headers-map": "HeadersList {\n  [Symbol(headers map)]: Map(1) { 'x-api-key' => '«key»' }\n}",
        "raw-header": "_header: 'GET /me HTTP/1.1\\r\\nAuthorization: Bearer «key»\\r\\nHost: ‹host›\\r\\n\\r\\n',",
        "fragment": "navigated to http://localhost:5173/callback#access_token=«key»&token_type=bearer",
        "next-preview": " GET /api/draft?secret=«key»&slug=/pricing 307 in 41ms",
        "algolia": "x-algolia-agent: Node.js\nx-algolia-api-key: «hex32»\ncontent-type: text/plain",
    },
    "connection": {
        "prisma": 'datasource db {\n  provider = "mysql"\n  url      = "mysql://app:«pw»@‹host›:3306/web"\n}',
        "accelerate": 'DATABASE_URL="prisma://accelerate.prisma-data.net/?api_key=«key»"',
        "turso": "url: 'libsql://shop-nw.turso.io?authToken=«jwt-hs256»',",
        "cloudinary": "CLOUDINARY_URL=cloudinary://⟦‹d15›⟧:«key»@northwind",
        "git-dependency": '"@nw/ui": "git+https://ci:«key»@‹host›/web/ui.git#v2.1.0",',
        "nodemailer": "createTransport('smtps://alerts%40example.com:«pw»@smtp.example.com/?pool=true');",
        "browserless": "browserType.connect: timeout connecting to wss://‹host›/playwright?token=«uuid»",
        "npm-proxy": 'https-proxy = "http://‹user›:«pw-symbols|url»@‹host›:3128/"\nstrict-ssl = false',
    },
    "command-line": {
        "vercel": "$ vercel deploy --prebuilt --prod --token «key»\nInspect: https://vercel.com/nw/web",
        "netlify": "$ netlify deploy --dir=dist --auth «key» --prod",
        "npm-config": "$ npm config set //‹host›/:_authToken «key»",
        "gh-secret": '$ gh secret set DEPLOY_TOKEN --body "«key»"\n✓ Set Actions secret DEPLOY_TOKEN for nw/web',
        "wrangler-put": '$ echo "«key»" | npx wrangler secret put SESSION_SECRET',
        "cross-env": "> cross-env NODE_ENV=test JWT_SECRET=«pw» vitest run",
        "ngrok": "$ ngrok config add-authtoken «key»\nAuthtoken saved to configuration file",
        "firebase-set": '$ firebase functions:config:set paypal.secret="«key»" paypal.mode="live"',
    },
    "dotfile": {
        "yarnrc": 'npmScopes:\n  nw:\n    npmAlwaysAuth: true\n    npmAuthIdent: "⟦‹user›:⟧«pw»"',
        "npmrc-password": "//‹host›/npm/:username=nw\n//‹host›/npm/:_password=⟪«key»⟫\nalways-auth=true",
        "sentryclirc": "[auth]\ntoken=«hex64»\n\n[defaults]\norg=northwind",
        "wrangler-login": 'oauth_token = "«key»"\nexpiration_time = "2026-05-02T10:11:12.000Z"',
        "netlifyrc": '{"users":{"‹h24›":{"auth":{"token":"«key»","github":{}}}},"telemetryDisabled":true}',
    },
    "source": {
        "express-session": "app.use(session({ secret: '«pw-symbols»', resave: false }));",
        "jwt-sign": "const token = jwt.sign({ sub: user.id }, '«key»', { expiresIn: '1h' });",
        "hmac": "const digest = createHmac('sha256', '«key»').update(body).digest('hex');",
        "playwright": "await page.getByLabel('Password').fill('«pw»');\nawait page.keyboard.press('Enter');",
        "typed-field": 'private static readonly CLIENT_SECRET: string = "«key»";',
        "nullish": "const adminPassword = Deno.env.get('ADMIN_PASSWORD') ?? '«pw»';",
        "axios-default": "axios.defaults.headers.common['X-API-KEY'] = '«key»';",
        "minified": 'var n={baseURL:"/api",timeout:5e3,clientSecret:"«key»",retry:!0};function r(e){return e}',
        "prettier-break": 'export const WEBHOOK_SIGNING_SECRET =\n  "«hex64»";',
    },
    "log": {
        "supabase-status": "      Studio URL: http://127.0.0.1:54323\n      JWT secret: «key»\n"
        "   S3 Secret Key: «hex64»\n       S3 Region: local",
        "pino": '{"level":30,"req":{"method":"POST","body":{"email":"a@example.com","password":"«pw»"}},"msg":"in"}',
        "debug": "  ioredis:redis write command[127.0.0.1:6379]: 0 -> auth([ '«pw»' ]) +2ms",
        "nest": "[Nest] 4120  - 05/02/2026, 9:14:02 AM   DEBUG [Auth] Using client secret: «key»",
        "twilio-key": "SID                                 Secret\n⟦SK‹h32›⟧  «hex32»",
        "seed": "Seeding database...\nCreated admin@example.com with password «pw»\nDone.",
        "code-frame": "  11 |   port: 5432,\n> 12 |   password: '«pw»'\n     |   ^\n  13 |   ssl: true",
    },
    "password-style": {
        "short": "auth: { user: 'mailer', pass: '«pw-short»' },",
        "words": "E2E_USER_PASSWORD=«pw-words»\nE2E_RETRIES=2",
        "spaces": "https: { pfx: bundle, passphrase: '«pw-spaces»' },",
        "symbols": "const dbPass = '«pw-symbols»';",
    },
    "non-ascii": {
        "object": "// 管理者アカウント\nconst admin = { name: '管理者', password: '«pw-non-ascii»' };",
        "search-params": "username=admin&password=«pw-non-ascii|url»&remember=on",
        "comment": "// ключ для продакшена:«token», не коммитить",
        "emoji": "🔑 API key: «key»\n🚀 Server ready",
    },
    "password-hash": {
        "prisma-row": "{ id: 7, email: 'ops@example.com', hashedPassword: '«bcrypt»', role: 'ADMIN' }",
        "node-red": 'users: [{\n    username: "admin",\n    password: "«bcrypt»",\n    permissions: "*"\n}]',
        "verdaccio": "ci:«bcrypt»:autocreated 2026-01-12T08:30:00.000Z",
        "repl": "> await argon2.hash(input)\n'«argon2»'",
    },
    "ansi": {
        "inspect": "{ port: \x1b[33m5432\x1b[39m, password: \x1b[32m'«pw»'\x1b[39m, ssl: \x1b[33mtrue\x1b[39m }",
        "stripe-listen": "> Ready! Your webhook signing secret is \x1b[1m«stripe-webhook»\x1b[0m (^C to quit)",
        "inquirer": "\x1b[32m✔\x1b[39m \x1b[1mAPI token:\x1b[22m \x1b[36m«key»\x1b[39m",
        "grep": '\x1b[35mdist/main.js\x1b[m:t="«token|colour-start»",e=1',
    },
    "base64": {
        "buffer": "const raw = Buffer.from('⟪«token»⟫', 'base64');",
        "npm-auth": "_auth=⟪‹user›:«pw»⟫\nemail=ci@example.com",
        "btoa": "xhr.setRequestHeader('Authorization', 'Basic ⟪api:«key»⟫');",
        "app-key": "GITHUB_APP_PEM_BASE64=⟪«rsa»⟫\nGITHUB_APP_ID=‹d6›",
    },
    "private-key": {
        "template-literal": "const signer = `«pem»`;\nexport { signer };",
        "firebase-admin": 'FIREBASE_PRIVATE_KEY="«pkcs8|json»⟦\\n⟧"\nFIREBASE_PROJECT_ID=nw-web',
        "vapid": "Public Key:\nB‹u86›\n\nPrivate Key:\n«key»\n\n=======================================",
        "hardhat": 'sepolia: {\n  chainId: 11155111,\n  privateKey: "⟦0x⟧«hex64»",\n},',
    },
    "private-key-cut": {
        "inspect": "key: `«pem|head»⟦`⟧... 1204 more characters,",
        "tail": "==> localhost-key.pem <==\n«pem|tail»\n\n==> notes.txt <==",
        "error": "Error: secretOrPrivateKey is malformed:\n«rsa|head»\n    at sign (sign.js:124:22)",
    },
}

BENIGN_SHAPES: Shapes = {
    "benign-hash": {
        "vite": "dist/assets/ResetPassword-‹u8›.js   4.12 kB │ gzip: 1.70 kB",
        "npm-pack": "npm notice shasum: ‹h40›\nnpm notice integrity: sha512-‹b13›[...]‹b13›==",
        "turbo": "@nw/auth:build: cache hit, replaying logs ‹h16›",
        "sri": '<script src="/js/auth.js" integrity="sha384-‹b64›" crossorigin="anonymous"></script>',
        "csp": "content-security-policy: script-src 'self' 'sha256-‹sha256-base64›'",
        "workbox": '{url:"/static/token-list.js",revision:"‹h32›"},',
        "corepack": '"packageManager": "pnpm@10.4.1+sha512.‹h128›"',
        "persisted-query": '"extensions":{"persistedQuery":{"version":1,"sha256Hash":"‹h64›"}}',
    },
    "benign-lockfile": {
        "pnpm": "  '@octokit/auth-token@5.1.2':\n    resolution: {integrity: sha512-‹sha512-base64›}",
        "pnpm-snapshot": "    dependencies:\n      comma-separated-tokens: 2.0.3\n      generate-password: 1.7.1",
        "yarn-berry": '"keytar@npm:^7.9.0":\n  version: 7.9.0\n  checksum: 10c0/‹h128›',
        "yarn-classic": '  resolved "https://registry.yarnpkg.com/next-auth/-/next-auth-4.24.7.tgz#‹h40›"',
        "bun": '    "gtoken": ["gtoken@7.1.0", "", { "dependencies": { "jws": "^4.0.0" } }, "sha512-‹sha512-base64›"],',
    },
    "benign-id": {
        "vercel-project": '{"projectId":"prj_‹a28›","orgId":"team_‹a24›"}',
        "wrangler-kv": '[[kv_namespaces]]\nbinding = "TOKENS"\nid = "‹h32›"',
        "sanity": '{"_key": "‹h12›", "_type": "block", "_rev": "‹a22›"}',
        "react-key": "Warning: Encountered two children with the same key, `‹uuid›`.",
        "stripe-event": "2026-05-02 10:14:09   --> customer.updated [evt_‹a24›]",
        "fly-secrets": "NAME            DIGEST            CREATED AT\nSESSION_SECRET  ‹h16›  2d ago",
        "graphql-node": '{"node_id": "PR_kwDO‹u12›", "author_association": "MEMBER"}',
        "figma-file": "Fetching https://www.figma.com/design/‹a22›/Design-Tokens?node-id=12-‹d3›",
    },
    "benign-pagination": {
        "appsync": "listTodos: { items: [Array], nextToken: '‹cursor›' }",
        "slack": '"response_metadata": {"next_cursor": "⟪team:C‹U10›⟫"}',
        "shopify": 'link: <https://nw.myshopify.com/admin/products.json?page_info=‹cursor›>; rel="next"',
    },
    "benign-public": {
        "clerk": "NEXT_PUBLIC_CLERK_PUBLISHABLE_KEY=pk_test_⟪‹word›-otter-12.clerk.accounts.dev$⟫",
        "recaptcha": '<div class="g-recaptcha" data-sitekey="6L‹u38›"></div>',
        "vapid": "VITE_VAPID_PUBLIC_KEY=B‹u86›",
        "auth0": "createAuth0Client({ domain: 'nw.eu.auth0.com', clientId: '‹a32›' });",
        "tauri": '"updater": {\n  "pubkey": "⟪untrusted comment: minisign public key: ‹H16›\nRW‹b54›\n⟫"\n}',
        "npm-signature": '"signatures": [{"keyid": "SHA256:‹b43›", "sig": "MEUCI‹b90›="}]',
        "dotenvx": 'DOTENV_PUBLIC_KEY="03‹h64›"',
    },
    "benign-base64": {
        "source-map": '//# sourceMappingURL=data:application/json;base64,⟪{"version":3,"sources":["‹word›.ts"]}⟫',
        "blur": 'blurDataURL: "data:image/jpeg;base64,‹jpeg›",',
        "font": "@font-face{font-family:icons;src:url(data:font/woff2;base64,d09GMgAB‹b200›)}",
    },
    "benign-setting": {
        "fetch-credentials": "fetch(url, { credentials: 'same-origin', mode: 'cors' });",
        "design-token": '{"token": "color.background.brand.bold", "value": "#‹h6›"}',
        "css-variable": "--shiki-token-keyword: #‹h6›;\n--password-meter-height: 4px;",
        "permissions": "permissions:\n  id-token: write\njobs:\n  release:\n    secrets: inherit",
        "storage-key": "export const TOKEN_STORAGE_KEY = 'nw.auth.access_token';",
        "routes": "forgotPassword: '/auth/forgot-password',\nrefreshToken: '/api/v2/token/refresh',",
        "expiry": "JWT_REFRESH_TOKEN_EXPIRES_IN=30d\nBCRYPT_SALT_ROUNDS=12",
        "eslint": '"no-secrets/no-secrets": "error",\n"sonarjs/no-hardcoded-passwords": "off"',
        "vercel-env": " name             value       environments\n AUTH_SECRET      Encrypted   Production",
        "wrangler-list": '[\n  {\n    "name": "API_TOKEN",\n    "type": "secret_text"\n  }\n]',
        "cors": "access-control-allow-credentials: true\naccess-control-allow-headers: Authorization, X-Api-Key",
        "monaco": "{ token: 'string.escape.invalid', foreground: '‹H6›' },",
        "script-name": '"rotate:secret": "tsx scripts/rotate.ts",\n"build:tokens": "style-dictionary build"',
    },
    "benign-reference": {
        "vite": "const token = import.meta.env.VITE_MAPBOX_TOKEN as string;",
        "npmrc": "//npm.pkg.github.com/:_authToken=${NODE_AUTH_TOKEN}",
        "serverless": "    STRIPE_SECRET: ${ssm:/shop/${sls:stage}/stripe}",
        "supabase": '[auth.external.github]\nsecret = "env(SUPABASE_AUTH_GITHUB_SECRET)"',
        "rest-client": "GET {{baseUrl}}/me\nAuthorization: Bearer {{login.response.body.token}}",
        "vscode-input": '"env": { "API_KEY": "${input:apiKey}", "DB_PASSWORD": "${localEnv:DB_PASSWORD}" }',
        "nest": "secret: config.getOrThrow<string>('JWT_SECRET'),",
        "cypress": "cy.get('#password').type(Cypress.env('password'), { log: false });",
        "non-null": "clientSecret: process.env.AUTH_GOOGLE_SECRET!,",
        "sanity": "token: useRuntimeConfig().sanityToken,",
        "script": '"deploy": "netlify deploy --auth $NETLIFY_AUTH_TOKEN --site $SITE_ID"',
    },
    "benign-placeholder": {
        "supabase": "postgresql://postgres:[YOUR-PASSWORD]@db.‹l20›.supabase.co:5432/postgres",
        "npm-protected": "//registry.npmjs.org/:_authToken = (protected)",
        "gh-status": "  - Token: gho_" + "*" * 36 + "\n  - Token scopes: 'gist', 'read:org', 'repo'",
        "example": 'NEXTAUTH_SECRET="replace-with-a-random-string"',
        "bullets": '<Input type="password" placeholder="••••••••" />',
        "snapshot": '  "accessToken": Any<String>,\n  "refreshToken": Any<String>,',
        "sentry": "data: { password: '[Filtered]', remember: true }",
        "docs": "const resend = new Resend('re_xxxxxxxxx');\nconst apiKey = 'INSERT_KEY_HERE';",
        "atlas": "mongodb+srv://<db_username>:<db_password>@cluster0.‹l5›.mongodb.net/",
    },
    "benign-source": {
        "zod": "password: z.string().min(8).max(72),\nAUTH_SECRET: z.string().optional(),",
        "use-state": "const [password, setPassword] = useState('');",
        "rename": "const { access_token: accessToken, refresh_token: refreshToken } = await res.json();",
        "vue": '<PasswordField v-model:password="form.password" :token="route.query.token" />',
        "angular": "password: ['', [Validators.required, Validators.minLength(8)]],",
        "angular-template": '<app-reset [token]="resetToken$ | async" (passwordChange)="save($event)"></app-reset>',
        "svelte": "<Login bind:password={password} apiKey={data.apiKey} />",
        "prisma": "model Account {\n  refresh_token String? @db.Text\n  password      String\n}",
        "drizzle": "passwordHash: text('password_hash').notNull(),",
        "graphql": "mutation Login($password: String!) {\n  login(password: $password) { token }\n}",
        "action-type": "export const RESET_PASSWORD = 'auth/RESET_PASSWORD';",
        "enum": "enum Grant {\n  RefreshToken = 'refresh_token',\n  ClientCredentials = 'client_credentials',\n}",
        "injection": "export const CONFIG_TOKEN = new InjectionToken<AppConfig>('app.config');",
        "split": "const token = req.headers.authorization?.split(' ')[1];",
        "regex": "const PASSWORD_RULE = /^(?=.*[A-Z])(?=.*\\d).{8,}$/;",
        "minified": "function o(e,t){this.token=e,this.password=t||null,this.secret=void 0}",
        "ternary": "type={visible ? 'text' : 'password'}\nconst secret = isProd ? prodSecret : devSecret;",
        "mock": "getAccessToken: vi.fn().mockResolvedValue(null),",
        "mongoose": "password: { type: String, required: true, select: false },",
        "concat": "headers.Authorization = 'Bearer ' + session.accessToken;",
        "selectors": "const fields = { password: '#login-password', token: 'input[name=otp]' };",
        "type-alias": "type ApiKey = Brand<string, 'ApiKey'>;\ntype Secret = string | Buffer | KeyObject;",
        "query-key": "useQuery({ queryKey: ['api-keys', orgId], queryFn: listApiKeys });",
        "barrel": "export { default as ResetPassword } from './ResetPassword';\nexports.verifyToken = verifyToken;",
    },
    "benign-prose": {
        "tsc": "src/auth.ts(14,5): error TS2741: Property 'password' is missing in type '{ email: string; }'.",
        "npm": "npm error code E401\nnpm error Incorrect or missing password.",
        "validation": "errors: { password: 'Must be at least 8 characters', token: 'Expired' }",
        "jsdoc": " * @param {string} options.apiKey - Key from the dashboard.\n * @returns {Promise<Token>} token",
        "vitest": " ✓ src/auth/token.test.ts > refresh token: rotates after use ‹d2›ms",
        "next-routes": "├ ƒ /api/auth/token          142 B   101 kB\n└ ○ /reset-password          2.1 kB  118 kB",
        "env-table": "| `SESSION_SECRET` | Signs the session cookie | required |",
        "t3-env": "❌ Invalid environment variables: { NEXTAUTH_SECRET: [ 'Required' ] }",
        "i18n": "confirmPassword: 'Confirm password',\nnewPassword: 'Neues Passwort',",
        "changeset": "- ‹h7›: **auth:** `getToken()` no longer throws when the secret is unset",
    },
}

WRAPPED = (
    "module.exports = {\n  sessionSecret: '«key»',\n};",
    "NUXT_MAIL_PASSWORD=«pw»\nNUXT_PORT=3000",
    "mongoose.connect('mongodb://web:«pw»@‹host›/cms');",
    "use(\n  «token»\n)",
    "// dev only\n«pem»\n// end",
)
WRAPPED_BENIGN = (
    "const { password } = req.body;\nconst token = sign(user);",
    "apiKey: env.API_KEY,\nbuildId: '‹u21›',",
    "‹public-key›",
)
WRAPPERS = {
    "line-prefix": {
        "turbo": gutter(lambda n: "web:dev: "),
        "concurrently": gutter(lambda n: "[1] "),
        "pm2": gutter(lambda n: "0|api      | "),
    },
    "escaped": {
        "source-map": escaped(json_escape, '{"version":3,"sourcesContent":["', '"],"names":[]}'),
        "playground": escaped(url_escape, "http://localhost:6006/play?code=", "&theme=dark"),
    },
    "crlf": {"crlf": CRLF},
}


def cases(seed: int) -> list[Case]:
    builder = Builder("javascript", seed)
    shapes = SECRET_SHAPES, BENIGN_SHAPES
    return themed_cases(builder, (BARE, NAMED), shapes, WRAPPERS, (WRAPPED, WRAPPED_BENIGN), KEY_FILE)
