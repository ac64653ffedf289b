// The five answers, what each of them grants, and the commands that show secrets and grants.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { bash, read, write } from "../agents/drivers/pi.mjs";
import { githubToken, lines, opaque } from "../agents/support/data.mjs";
import { writeFile } from "../agents/support/rig.mjs";
import { inEveryPi } from "./support/trial.mjs";

const grantsPath = (t) => path.join(t.rig.configFolder, "grants.json");

/** Opens a session in which the model has read a token from `.env`. */
async function afterReading(t, options) {
  const token = githubToken();
  await t.begin({ ...options, files: { ".env": lines(`CI_TOKEN=${token}`), ...options?.files } });
  await t.turn("Read it.", read(".env"));
  return { token, placeholder: t.placeholder };
}

/** Whether the value reaches a file that does not hold it yet. */
async function isWritten(t, { token, placeholder }, file = "NOTES.md") {
  fs.rmSync(t.path(file), { force: true });
  await t.turn("Note it.", write(file, placeholder));
  return t.changed(file) === token;
}

/** Whether the value reaches a script that is told to send it to `host`. */
async function isPassed(t, { token, placeholder }, host = "deploy.test") {
  writeFile(t.path("deploy.sh"), 'printf %s "$1" > used.txt');
  writeFile(t.path("used.txt"), "");
  await t.turn("Deploy.", bash(`sh deploy.sh '${placeholder}' https://${host}`));
  return t.changed("used.txt") === token;
}

inEveryPi({
  async "the question offers five answers, and dismissing it is a no"(t) {
    assert.equal(await isWritten(t, await afterReading(t)), false);
    assert.deepEqual(t.questions[0].options, [
      "No",
      "Once",
      "For this session",
      "Always in this project",
      "Keep the placeholder",
    ]);
  },

  async "Once is asked again"(t) {
    const secret = await afterReading(t);
    t.answerWith(/Once/);
    assert.deepEqual([await isPassed(t, secret), await isPassed(t, secret)], [true, true]);
    t.assertAsked(2);
  },

  async "For this session covers one destination, and ends with the session"(t) {
    const secret = await afterReading(t);
    t.answerWith(/session/);
    await isPassed(t, secret);
    t.answerWith(undefined);
    assert.deepEqual([await isPassed(t, secret), await isPassed(t, secret, "other.test")], [true, false]);
    await t.pi.send("new_session");
    assert.equal(await isPassed(t, secret), false);
    assert.ok(!fs.existsSync(grantsPath(t)));
  },

  async "Always is saved privately and without the value, holds with no user, and can be revoked"(t) {
    const secret = await afterReading(t);
    t.answerWith(/Always/);
    await isPassed(t, secret);
    t.answerWith(undefined);
    assert.equal(fs.statSync(grantsPath(t)).mode & 0o777, 0o600);
    assert.ok(!fs.readFileSync(grantsPath(t), "utf8").includes(secret.token));

    t.mock.script = [bash(`rm used.txt`), bash(`sh deploy.sh '${secret.placeholder}' https://deploy.test`)];
    await t.rig.run([...t.rig.args, "--print", "Deploy."]);
    assert.equal(t.changed("used.txt"), secret.token);

    assert.match(await t.pi.command("/context-gateway grants"), /CI_TOKEN.*deploy\.test/);
    await t.pi.command("/context-gateway grants revoke 1");
    assert.equal(await isPassed(t, secret), false);
    assert.doesNotMatch(fs.readFileSync(grantsPath(t), "utf8"), /deploy\.test/);
  },

  async "a grant that cannot be saved holds for the session, and the user is told"(t) {
    const secret = await afterReading(t, { prepare: () => fs.mkdirSync(grantsPath(t), { recursive: true }) });
    t.answerWith(/Always/);
    assert.deepEqual([await isPassed(t, secret), await isPassed(t, secret)], [true, true]);
    t.assertAsked(1);
    assert.match(t.warnings.join(), /grants\.json cannot be used/);
  },

  async "a .env file is asked about if git does not ignore it, or if it is a link to a file that git does not"(t) {
    const secret = await afterReading(t, { files: { ".gitignore": lines(".env", ".env.local", ".env.link") } });
    fs.symlinkSync("docs/new.md", t.path(".env.link"));
    fs.mkdirSync(t.path("docs"));
    assert.deepEqual([await isWritten(t, secret, ".env.local"), await isWritten(t, secret, ".env.ci")], [true, false]);
    await t.turn("Note it.", write(".env.link", `A=${secret.placeholder}`));
    assert.equal(t.changed("docs/new.md"), undefined);
    t.assertAsked(2);
  },

  async "with no user, a refusal is told on standard error, unless the config says to restore always"(t) {
    const { token, placeholder } = await afterReading(t);
    const run = () => {
      t.mock.script = [write("NOTES.md", placeholder)];
      return t.rig.run([...t.rig.args, "--print", "Note it."]);
    };
    const { stdout, stderr } = await run();
    assert.deepEqual([stdout, t.changed("NOTES.md")], ["done\n", undefined]);
    assert.match(stderr, /^Context Gateway.*refused.*NOTES\.md/m);
    writeFile(path.join(t.rig.configFolder, "config.jsonc"), '{"firewall": {"restore": "always"}}');
    await run();
    assert.equal(t.changed("NOTES.md"), token);
  },

  async "list names each secret with its source and uses, also after a restart"(t) {
    const password = opaque();
    const secret = await afterReading(t, { files: { "db.ini": lines(`db_password=${password}`) } });
    await t.turn("Read it.", read("db.ini"));
    await isWritten(t, secret, ".env.local");
    assert.match(await t.pi.command("/context-gateway list"), /^CI_TOKEN +\.env .* 1$/m);
    await t.restart();
    assert.match(await t.pi.command("/context-gateway list"), /db_password +db\.ini/);
    t.assertHidden([secret.token, password]);
  },

  async "reveal shows the value to the user alone, and not to a pipe"(t) {
    const { token, placeholder } = await afterReading(t);
    assert.ok((await t.pi.command(`/context-gateway reveal ${placeholder}`)).includes(token));
    await t.turn(t.marker);
    await t.assertNowhere([token]);
    const { stdout, stderr } = await t.rig.run([...t.rig.args, "--print", `/context-gateway reveal ${placeholder}`]);
    assert.deepEqual([stdout, /only on a screen/.test(stderr)], ["", true]);
  },
});
