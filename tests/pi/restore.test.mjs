// What becomes of a placeholder in a tool call.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { bash, edit, lastResult, read, write } from "../agents/drivers/pi.mjs";
import { dotenv, githubToken, lines, opaque, placeholdersIn, privateKeyLines } from "../agents/support/data.mjs";
import { call, together } from "../agents/support/provider.mjs";
import { writeFile } from "../agents/support/rig.mjs";
import { inEveryPi } from "./support/trial.mjs";

/** Opens a session in which the model has read a token from `old.env`. */
async function afterReading(t, options) {
  const token = githubToken();
  await t.begin({ ...options, files: { "old.env": lines(`TOKEN=${token}`), ...options?.files } });
  await t.turn("Read it.", read("old.env"));
  return { token, placeholder: t.placeholder };
}

const scenarios = {
  async "a pasted token goes into .env unasked"(t) {
    const token = githubToken();
    await t.begin();
    await t.turn(`Put ${token} in .env`, (body) =>
      write(".env", `TOKEN=${placeholdersIn(JSON.stringify(body.messages.at(-1)))[0]}\n`),
    );
    assert.equal(t.changed(".env"), `TOKEN=${token}\n`);
    t.assertAsked(0);
    t.assertHidden([token]);
  },

  async "a declined restore writes nothing and tells the model why"(t) {
    const { token, placeholder } = await afterReading(t);
    await t.turn("Copy it.", write("new.conf", `TOKEN=${placeholder}\n`));
    assert.equal(t.changed("new.conf"), undefined);
    assert.equal(t.lastToolResult.isError, true);
    assert.match(t.shown, /declined/i);
    t.assertHidden([token]);
  },

  async "a confirmed command runs with the value, and its output is hidden again"(t) {
    const { token, placeholder } = await afterReading(t);
    t.answerWith(/Once/);
    await t.turn("Use it.", bash(`echo '${placeholder}' | tee used.txt`));
    assert.equal(t.changed("used.txt"), lines(token));
    assert.equal(t.shown.trim(), placeholder);
    t.assertHidden([token]);
  },

  async "parallel calls each get a question and an answer of their own"(t) {
    const { token, placeholder } = await afterReading(t);
    t.pi.answer = ({ text }) => (text.includes("yes.conf") ? "Once" : "No");
    await t.turn("Copy it twice.", together(write("no.conf", placeholder), write("yes.conf", placeholder)));
    assert.deepEqual([t.changed("no.conf"), t.changed("yes.conf"), t.pi.questions.length], [undefined, token, 2]);
  },

  async "aborting the run closes an open question, and nothing is written"(t) {
    const { placeholder } = await afterReading(t);
    t.pi.answer = () => t.pi.send("abort").then(() => "Once");
    await t.turn("Copy it.", write("new.conf", placeholder));
    assert.equal(t.changed("new.conf"), undefined);
    assert.equal(await t.counter("pendingCalls"), 0);
  },

  async "a question that gets no answer in time is refused"(t) {
    const earlier = (pi) =>
      pi.on("tool_call", ({ toolName }) => {
        const { timeout } = AbortSignal;
        if (toolName !== "write") return;
        AbortSignal.timeout = () => {
          AbortSignal.timeout = timeout;
          return AbortSignal.timeout(1);
        };
      });
    const { placeholder } = await afterReading(t, { earlier });
    t.pi.answer = () => new Promise(() => {});
    await t.turn("Copy it.", write("new.conf", placeholder));
    assert.equal(t.changed("new.conf"), undefined);
    assert.match(t.shown, /confirmation, and none was given/);
  },

  async "a weak password is hidden only where it is one, and can still be copied"(t) {
    await t.begin({ files: { "db.yml": lines("image: tulip", "POSTGRES_PASSWORD: tulip") } });
    await t.turn("Read it.", read("db.yml"));
    assert.equal(t.shown, lines("image: tulip", `POSTGRES_PASSWORD: ${t.placeholder}`));
    t.answerWith(/Once/);
    await t.turn("Copy it.", write("new.conf", `PW=${t.placeholder}`));
    assert.deepEqual([t.changed("new.conf"), t.pi.questions.length], ["PW=tulip", 1]);
  },

  async "a value that goes into a URL is encoded for it"(t) {
    const password = `${opaque()}/@${opaque()}`;
    await t.begin({ files: { ".env": lines(`DB_PASSWORD=${password}`) } });
    await t.turn("Read it.", read(".env"));
    const [line, url] = [`DB_PASSWORD=${t.placeholder}`, `URL=postgres://app:${t.placeholder}@db/app`];
    await t.turn("Make it a URL.", edit(".env", line, url), read(".env"));
    assert.equal(t.changed(".env"), lines(`URL=postgres://app:${encodeURIComponent(password)}@db/app`));
    t.assertHidden([password]);
  },

  async "after a restart, keys, escaped and encoded values are written back byte for byte"(t) {
    const [key, password] = [privateKeyLines(), `${opaque()}!$#&`];
    const files = {
      "id.pem": `${key.join("\r\n")}\r\n`,
      "account.json": JSON.stringify({ private_key: lines(privateKeyLines()), password: `${opaque()}"\\x` }, null, 2),
      "db.env": lines(`PASSWORD='${password}'`, `URL=postgres://app:${encodeURIComponent(password)}@db/app`),
      "bare.txt": lines(password),
      "encoded.txt": lines(btoa(`user:${githubToken()}`)),
      "colour.log": lines(`\x1b[31mghp_\x1b[m${githubToken().slice(4)}`),
    };
    await t.begin({ files });
    await t.turn("Read them.", ...Object.keys(files).map((name) => read(name)));
    const seen = t.results.map((result) => result.content[0].text);
    assert.ok(seen.every((text) => placeholdersIn(text).length > 0));
    await t.restart();
    await t.turn("Save them.", ...Object.keys(files).map((name, index) => write(name, seen[index])));
    assert.ok(t.results.every((result) => !result.isError));
    t.assertHidden([password, ...key.slice(2, -2)]);
  },

  async "a placeholder made under another key is never saved over the value"(t) {
    const { token, placeholder } = await afterReading(t);
    fs.rmSync(path.join(t.rig.configFolder, "key"));
    await t.restart();
    await t.turn("Save it.", write("old.env", `TOKEN=${placeholder}\n`));
    assert.match(t.shown, /refused.*[Rr]ead the file/);
    t.assertHidden([token]);
  },

  async "the id alone names a secret, and a value keeps its first kind after a restart"(t) {
    const value = opaque();
    await t.begin({ files: { "a.conf": `password=${value}`, "b.conf": `api_key=${value}` } });
    await t.turn("Read it.", read("a.conf"));
    const { placeholder } = t;
    await t.restart();
    await t.turn("Read the other.", read("b.conf"));
    assert.equal(t.placeholder, placeholder);
    await t.turn("Rename it.", write("b.conf", `key=${placeholder.replace("password", "other")}`));
    assert.equal(t.changed("b.conf"), `key=${value}`);
  },

  async "with no user, a file's own values are restored and any other use is refused"(t) {
    const env = dotenv();
    await t.begin({ files: { ".env": env.text } });
    const shown = () => lastResult(t.mock.requests[1].body);
    t.mock.script = [read(".env"), () => write(".env", `${shown()}PORT=1\n`), () => write("copy.conf", shown())];
    await t.rig.run([...t.rig.args, "--print", "Go."]);
    assert.equal(t.changed(".env"), `${env.text}PORT=1\n`);
    assert.equal(t.changed("copy.conf"), undefined);
    assert.match(t.shown, /placeholder/i);
    t.assertHidden(env.secrets);
  },

  async "a placeholder that the file holds literally is plain text"(t) {
    const { placeholder } = await afterReading(t);
    writeFile(t.path("notes.md"), `Shown as ${placeholder}.\n`);
    await t.turn("Reword.", edit("notes.md", `as ${placeholder}`, `like ${placeholder}`));
    assert.equal(t.changed("notes.md"), `Shown like ${placeholder}.\n`);
    assert.deepEqual(t.pi.questions, []);
  },

  async "a file is found through ~, a link, a URL and .."(t) {
    const { token, placeholder } = await afterReading(t);
    const file = path.join(t.rig.home, "home.env");
    fs.symlinkSync(file, t.path("link.env"));
    for (const spelling of ["~/home.env", "link.env", pathToFileURL(file).href, "../home/home.env"]) {
      writeFile(file, `A=${token}\n`);
      await t.turn(
        "Change it.",
        edit(spelling, `A=${placeholder}`, `B=${placeholder}`),
        write(spelling, `C=${placeholder}\n`),
      );
      assert.deepEqual([t.results.at(-2).isError, t.changed(file)], [false, `C=${token}\n`], spelling);
    }
    assert.deepEqual(t.pi.questions, []);
  },

  // The oldest Pi drops the @, and the newest takes it as part of the name.
  async "a leading @ means what it means to the tool"(t) {
    const { token, placeholder } = await afterReading(t, { files: { ".gitignore": "" } });
    await t.turn("Change it.", write("@old.env", `NEW=${placeholder}\n`));
    assert.equal(t.changed("@old.env"), undefined);
    assert.equal(t.changed("old.env"), `${t.rig.isNewest ? "TOKEN" : "NEW"}=${token}\n`);
    assert.equal(t.pi.questions.length, t.rig.isNewest ? 1 : 0);
  },

  async "a target that is a pipe is not read, and does not hang the call"(t) {
    const { placeholder } = await afterReading(t);
    await t.turn("Send it.", bash("mkfifo pipe"), write("pipe", placeholder));
    assert.equal(t.lastToolResult.isError, true);
  },

  async "an edit keeps a file's byte order mark and CRLF line ends"(t) {
    const token = githubToken();
    await t.begin({ files: { ".env": `\uFEFFA=1\r\nTOKEN=${token}\r\nB=2\r\n` } });
    await t.turn("Read it.", read(".env"));
    await t.turn("Edit it.", edit(".env", `TOKEN=${t.placeholder}\nB=2`, `TOKEN=${t.placeholder}\nB=3`));
    assert.equal(t.changed(".env"), `\uFEFFA=1\r\nTOKEN=${token}\r\nB=3\r\n`);
  },
};

const newestOnly = {
  async "a script's nested write restores the file's own values"(t) {
    const env = dotenv();
    await t.begin({ files: { ".env": env.text } });
    const code = 'await tools.write({ path: ".env", content: (await tools.read({ path: ".env" })) + "PORT=1\\n" });';
    await t.turn("Add a port.", call("codemode", { code }));
    assert.equal(t.changed(".env"), `${env.text}PORT=1\n`);
    t.assertHidden(env.secrets);
  },

  async "a placeholder in a script is restored by the nested call, so the script never holds the value"(t) {
    const { token, placeholder } = await afterReading(t);
    const code = `const content = "NEW=${placeholder}"; store("kept", content); await tools.write({ path: "old.env", content });`;
    await t.turn("Rename it.", call("codemode", { code }));
    assert.equal(t.changed("old.env"), `NEW=${token}`);
    assert.deepEqual(t.pi.questions, []);
    t.assertHidden([token]);
  },

  async "a script's simultaneous calls are asked about one at a time"(t) {
    const { token } = await afterReading(t);
    const seenWhileOpen = [];
    t.pi.answer = async () => {
      await setTimeout(100);
      seenWhileOpen.push(t.pi.questions.length);
      return "Once";
    };
    const code = `const content = await tools.read({ path: "old.env" });
      await Promise.all(["a", "b"].map((path) => tools.write({ path, content })));`;
    await t.turn("Copy it twice.", call("codemode", { code }));
    assert.deepEqual(seenWhileOpen, [1, 2]);
    assert.deepEqual([t.changed("a"), t.changed("b")], [lines(`TOKEN=${token}`), lines(`TOKEN=${token}`)]);
    t.assertHidden([token]);
  },
};

inEveryPi(scenarios, { newestOnly });
