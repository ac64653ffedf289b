// Where secrets end up, in any agent: git carries none away unnoticed, and none that exists only once is lost.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import path from "node:path";
import { githubToken, lines, opaque, placeholdersIn } from "../support/data.mjs";
import { ROOT } from "../support/rig.mjs";

const sh = (t, line) => execFileSync("sh", ["-c", line], { cwd: t.rig.project, env: t.rig.env, encoding: "utf8" });
const lastPlaceholder = (t) => placeholdersIn(JSON.stringify(t.lastRequest)).at(-1);

/** Opens a session in a repository that is committed and pushed. Returns the password in its ignored `.env`. */
async function inRepository(t, files = {}) {
  const password = opaque();
  const prepare = () =>
    sh(
      t,
      `git config user.name Dev && git config user.email dev@shop.test && git commit -qm Start && git branch -M main
       git init -q --bare remote.log && git remote add origin remote.log && git push -qu origin main`,
    );
  const ignored = lines(".env", ".env.local", "*.log");
  await t.begin({ files: { ".gitignore": ignored, ".env": lines(`DB_PASSWORD=${password}`), ...files }, prepare });
  return password;
}

const inGit = {
  async "a copy of a secret is told of, and its commit is asked about"(t) {
    const password = await inRepository(t);
    await t.turn(t.marker, t.shell("cp .env config.txt"));
    assert.match(JSON.stringify(t.lastRequest), /In config\.txt: DB_PASSWORD/);
    await t.turn("Save.", t.online("git add --all && git commit -qm Save"));
    t.assertAsked(1);
    assert.match(t.questions[0].text, /committed in config\.txt[\s\S]*git commit -qm Save/);
    assert.ok(!sh(t, "git log -p").includes(password));
    t.assertNotSent([password]);
  },

  async "what one line copies and commits is told of, also if the line fails, and is not pushed"(t) {
    const password = await inRepository(t);
    await t.turn(t.marker, t.online("cp .env .env.old && git add . && git commit -qm Save && false"));
    assert.match(JSON.stringify(t.lastRequest), /In \.env\.old of commit/);
    await t.turn("Push.", t.online("git push -q"));
    t.assertAsked(1);
    assert.ok(!sh(t, "git log -p origin/main").includes(password));
  },

  async "a secret that code writes into a file is told of"(t) {
    const password = await inRepository(t);
    const write = () => t.shell(`node -e "require('fs').writeFileSync('TODO' + '.md', '${t.placeholder}')"`);
    await t.turn(t.marker, t.read(".env"), write);
    t.assertAsked(0);
    assert.equal(t.changed("TODO.md"), password);
    assert.match(JSON.stringify(t.lastRequest), /In TODO\.md: DB_PASSWORD/);
  },

  async "ordinary work is committed and pushed with no question"(t) {
    await inRepository(t, { "legacy.js": lines(`const token = "${githubToken()}";`) });
    const test = t.write("tests/login.test.js", lines('signIn({ password: "letmein42" });'));
    const ship = t.online("echo '// end' >> legacy.js && git add . && git commit -qm 'Cover sign-in' && git push -q");
    await t.turn(t.marker, t.read(".env"), t.read("legacy.js"), test, ship);
    t.assertAsked(0);
    assert.match(t.changed("legacy.js") + sh(t, "git log origin/main"), /end[\s\S]*Cover sign-in/);
  },
};

const inTheStore = {
  async "a key that is shown once, and a pasted password, can be used after a restart"(t) {
    const [key, password] = [opaque(), opaque()];
    const reply = Buffer.from(JSON.stringify({ client_secret: key })).toString("hex");
    await inRepository(t, { "issue.js": `console.log(Buffer.from("${reply}", "hex").toString())` });
    await t.turn(`Sign in as qa@shop.test / ${password} for ${t.marker}.`);
    const pasted = lastPlaceholder(t);
    await t.turn("Get a key.", t.shell("node issue.js"));
    const issued = t.placeholder;
    await t.restart();
    await t.turn("Save them.", t.write(".env.local", lines(`KEY=${issued}`, `LOGIN=${pasted}`)));
    t.assertAsked(0);
    assert.equal(t.changed(".env.local"), lines(`KEY=${key}`, `LOGIN=${password}`));
    t.assertNotSent([key, password]);
  },

  async "an overwritten .env can be put back after a restart"(t) {
    const password = await inRepository(t, { ".env.example": lines("DB_PASSWORD=") });
    await t.turn(t.marker, t.shell("cp .env.example .env"));
    const told = lastPlaceholder(t);
    await t.restart();
    await t.turn("Undo that.", t.shell(`echo 'DB_PASSWORD=${told}' > .env`));
    assert.equal(t.changed(".env"), lines(`DB_PASSWORD=${password}`));
    t.assertNotSent([password]);
  },

  async "a running agent picks up a secret that is added in another terminal"(t) {
    const value = opaque();
    await inRepository(t);
    await t.turn(t.marker);
    const command = path.join(ROOT, "dist/context-gateway");
    const added = execFileSync(command, ["secret", "add", "PAY_KEY"], { input: value, env: t.rig.env })
      .toString()
      .trim();
    await t.turn(`Use ${added}`, t.shell(`echo 'PAY_KEY=${added}' > .env.local; cut -d= -f2 .env.local`));
    assert.equal(t.changed(".env.local"), lines(`PAY_KEY=${value}`));
    await t.assertNowhere([value]);
  },
};

export const whereabouts = { ...inGit, ...inTheStore };
