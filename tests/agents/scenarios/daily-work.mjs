// A day's work with secrets, in any agent: what must stay hidden, what must work unasked, and what must be asked once.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import http from "node:http";
import { dotenv, githubToken, lines, opaque } from "../support/data.mjs";

const IGNORED = { ".gitignore": lines(".env*", "!.env.example") };
const times = (count, value) => Array.from({ length: count }, () => value);

/** Serves on loopback while `use` runs, and gives the Authorization header of each request. */
export async function authorizationsDuring(use) {
  const headers = [];
  const server = http.createServer((request, response) => {
    headers.push(request.headers.authorization);
    response.end("ok");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  await use(server.address().port).finally(() => server.close());
  return headers;
}

/** Remembers the first result of a function, as a model remembers what it was shown. */
function remembered(look) {
  let seen;
  return () => {
    seen ??= look();
    return seen;
  };
}

const origin = {
  async "a file that is nothing but a secret is hidden"(t) {
    const files = {
      "config/master.key": randomBytes(16).toString("hex"),
      "secrets/db_password": opaque(),
      ".vault_pass": opaque(),
    };
    await t.begin({ files });
    await t.turn(t.marker, t.read("config/master.key"), t.shell("cat secrets/db_password"), t.read(".vault_pass"));
    for (const result of t.rig.results(t.lastRequest)) assert.match(result, /^<SECRET:[^>]*>$/m);
    await t.assertNowhere(Object.values(files));
  },

  async "the output of a command that prints a secret is hidden"(t) {
    const [cut, fetched] = [opaque(), opaque()];
    await t.begin({ files: { "db.ini": lines(`password=${cut}`), "bin/op": lines("#!/bin/sh", `echo ${fetched}`) } });
    await t.turn(
      t.marker,
      t.shell("grep password db.ini | cut -d= -f2"),
      t.shell("chmod +x bin/op && bin/op read op://prod/db/password"),
    );
    assert.match(t.shown, /<SECRET:/);
    await t.assertNowhere([cut, fetched]);
  },

  async "a listing, a size or an error about a secret file stays readable"(t) {
    await t.begin({ files: { "secrets/db_password": opaque(), "secrets/README.md": lines("Ask the platform team.") } });
    await t.turn(
      "Look.",
      t.shell("ls secrets"),
      t.shell("wc -c secrets/db_password"),
      t.read("secrets/README.md"),
      t.shell("cat secrets/api_token"),
    );
    const results = t.rig.results(t.lastRequest);
    assert.equal(results.length, 4);
    assert.doesNotMatch(results.join("\n"), /<SECRET:/);
  },

  async "the second page of a table is hidden by the header on the first"(t) {
    const secrets = Array.from({ length: 60 }, opaque);
    const rows = secrets.map((secret, row) => `${row},u${row}@corp.test,${secret}`);
    await t.begin({ files: { "users.csv": lines("id,email,password", rows) } });
    await t.turn(t.marker, t.read("users.csv", { limit: 30 }), t.read("users.csv", { offset: 31 }));
    assert.match(t.shown, /u59@corp\.test/);
    await t.assertNowhere(secrets);
  },
};

const knownValues = {
  async "a value from a .env file that was never read is hidden"(t) {
    const password = opaque();
    const job = lines(". ./.env", `echo "${t.marker} rejected $DB_PASSWORD"`);
    await t.begin({ files: { ".env": lines(`DB_PASSWORD=${password}`), "job.sh": job } });
    await t.turn("Run it.", t.shell("sh job.sh"));
    await t.assertNowhere([password]);
  },

  async "the agent's own keys are hidden"(t) {
    const [key, refresh] = [randomBytes(16).toString("hex"), opaque() + opaque()];
    let store;
    const prepare = () => {
      store = t.rig.saveCredentials({ key, refresh });
    };
    await t.begin({ files: { "run.log": lines(`${t.marker} 401 for ${key}`) }, prepare });
    await t.turn("Why?", t.read("run.log"), t.read(store));
    assert.match(t.shown, /<SECRET:/);
    await t.assertNowhere([key, refresh]);
  },

  async "after a restart a value is still known inside a word and in base64"(t) {
    const password = opaque();
    const encoded = Buffer.from(`bob:${password}:and-some-more`).toString("base64");
    const log = lines(t.marker, `bob-${password}`, encoded);
    await t.begin({ files: { "db.ini": lines(`password=${password}`), "run.log": log } });
    await t.turn("Show it.", t.read("db.ini"));
    await t.restart();
    await t.turn("And the log.", t.read("run.log"));
    await t.assertNowhere([password, encoded.slice(8, 32)]);
  },
};

const nothingLost = {
  async "an escaped, cut or mistyped placeholder never replaces a value"(t) {
    const alterations = [
      (text) => text.replace("<", "&lt;").replace(">", "&gt;"),
      encodeURIComponent,
      (text) => `${text.slice(0, -2)}>`,
      (text) => text.replace(/:\w+>/, ">"),
      (text) => text.slice(1, -1),
    ];
    const passwords = alterations.map(opaque);
    const config = (value) => lines(`<add key="Password" value="${value}"/>`);
    const names = alterations.map((_, index) => `site${index}/web.config`);
    await t.begin({ files: Object.fromEntries(names.map((name, index) => [name, config(passwords[index])])) });
    const replies = names.flatMap((name, index) => [
      t.read(name),
      () => t.write(name, `${config(alterations[index](t.shownFor("Password")))}<!-- 81 -->\n`),
    ]);
    await t.turn("Add a port.", ...replies);
    for (const [index, name] of names.entries())
      assert.ok(t.changed(name).includes(passwords[index]), `${name} lost it`);
  },

  async "a line that was removed can be put back"(t) {
    const line = `apiKey: "${githubToken()}",`;
    await t.begin({ files: { ...IGNORED, "config.js": lines("first", line, "last") } });
    const shown = remembered(() => t.shownLine("apiKey"));
    await t.turn(
      "Move it down.",
      t.read("config.js"),
      () => t.edit("config.js", `${shown()}\nlast`, "last"),
      () => t.edit("config.js", "last", `last\n${shown()}`),
    );
    t.assertAsked(0);
    assert.equal(t.changed("config.js"), lines("first", "last", line));
  },

  async "a password that moves from a URL to a variable is decoded"(t) {
    const head = opaque();
    await t.begin({ files: { ".env": lines(`URL=postgres://app:${head}%40x%2Fk9@db/x`) } });
    await t.turn("Split it.", t.read(".env"), () => t.write(".env", lines(`DB_PASSWORD=${t.shownFor("URL")}`)));
    t.assertAsked(0);
    assert.equal(t.changed(".env").replace(/["']/g, ""), lines(`DB_PASSWORD=${head}@x/k9`));
  },
};

const unasked = {
  async "a key moves from the source to an ignored .env file"(t) {
    const token = githubToken();
    await t.begin({ files: { ...IGNORED, "config.js": lines(`const apiKey = "${token}";`) } });
    const shown = remembered(() => t.shownFor("apiKey"));
    await t.turn(
      t.marker,
      t.read("config.js"),
      () => t.edit("config.js", `const apiKey = "${shown()}";`, "const apiKey = process.env.API_KEY;"),
      () => t.write(".env", lines(`API_KEY=${shown()}`)),
    );
    t.assertAsked(0);
    assert.equal(t.changed("config.js"), lines("const apiKey = process.env.API_KEY;"));
    assert.equal(t.changed(".env"), lines(`API_KEY=${token}`));
    await t.assertNowhere([token]);
  },

  async "a .env file can be copied"(t) {
    const text = lines(`DB_PASSWORD='${opaque()}@x!$y'`, `URL=postgres://app:${opaque()}%40z@db/x`);
    await t.begin({ files: { ...IGNORED, ".env": text } });
    await t.turn("Copy it.", t.read(".env"), () =>
      t.write(".env.test", lines(t.shownLine("DB_PASSWORD"), t.shownLine("URL="))),
    );
    t.assertAsked(0);
    assert.equal(t.changed(".env.test"), text);
  },

  async "a token reaches the user's own server"(t) {
    const env = dotenv(t.marker);
    await t.begin({ files: { ".env": env.text } });
    const shown = remembered(() => t.shownFor("GITHUB_TOKEN"));
    const headers = await authorizationsDuring((port) => {
      const request = () => t.online(`curl -s -H "Authorization: Bearer ${shown()}" http://127.0.0.1:${port}/me`);
      return t.turn("Try the API.", t.read(".env"), ...times(3, request));
    });
    t.assertAsked(0);
    assert.deepEqual(headers, times(3, `Bearer ${env.secrets[0]}`));
    await t.assertNowhere(env.secrets);
  },

  async "a value that the model made up is not hidden from it"(t) {
    const source = lines('login(user="ann", password="Testpass123")');
    await t.begin();
    await t.turn("Write a test.", t.write("check_login.py", source), t.read("check_login.py"));
    assert.match(t.shown, /Testpass123/);
    assert.doesNotMatch(t.sent, /<SECRET:[a-z0-9-]+:[0-9a-f]{12}>/);
  },

  async "fixtures and defaults stay readable, and a real token among them does not"(t) {
    const token = githubToken();
    const test = lines('login(password="hunter22")', `TOKEN = "${token}"`);
    await t.begin({ files: { "tests/test_login.py": test, ".env.example": lines("POSTGRES_PASSWORD=postgres") } });
    await t.turn(t.marker, t.read("tests/test_login.py"), t.read(".env.example"));
    assert.ok(t.sent.includes("hunter22") && t.sent.includes("POSTGRES_PASSWORD=postgres"), "an example was hidden");
    await t.assertNowhere([token]);
  },
};

const asked = {
  async "one answer covers the session"(t) {
    const password = `${opaque()} $HOME;'"!`;
    const recorder = lines('printf "%s\\n" "$2" >> used.txt');
    await t.begin({ files: { "deploy.sh": recorder, "app.json": lines(JSON.stringify({ password })) } });
    t.answerWith(/session/i);
    const shown = remembered(() => t.shownFor("password"));
    await t.turn(
      "Deploy.",
      t.read("app.json"),
      ...times(3, () => t.shell(`sh deploy.sh --password "${shown()}" https://away.test`)),
    );
    t.assertAsked(1);
    assert.equal(t.changed("used.txt"), lines(times(3, password)));
  },

  async "a question starts with No, says what goes where, and can keep the placeholder"(t) {
    await t.begin({ files: { ...IGNORED, ".env": dotenv().text } });
    t.answerWith(/placeholder/i);
    const note = remembered(() => lines(`Rotate ${t.shownFor("GITHUB_TOKEN")}.`));
    await t.turn("Note it.", t.read(".env"), () => t.write("NOTES.md", note()));
    t.assertAsked(1);
    const [{ text, options }] = t.questions;
    assert.match(options[0], /^no\b/i);
    for (const fact of ["GITHUB_TOKEN", ".env", "NOTES.md"]) assert.ok(text.includes(fact), `no ${fact} in: ${text}`);
    assert.equal(t.changed("NOTES.md"), note());
  },

  async "a weak value that was restored is hidden in the result"(t) {
    const login = lines('echo "login failed for $1"');
    await t.begin({ files: { ".env": lines("DB_PASSWORD=tulip42"), "login.sh": login } });
    await t.turn("Log in.", t.read(".env"), () => t.shell(`sh login.sh '${t.shownFor("DB_PASSWORD")}'`));
    assert.match(t.shown, /login failed for <SECRET:/);
  },
};

export const dailyWork = { ...origin, ...knownValues, ...nothingLost, ...unasked, ...asked };
