// The ways in which a secret reaches a provider or the log in everyday work, and the ways in which hiding it does harm.
import assert from "node:assert/strict";
import { bash, edit, lastResult, read } from "../agents/drivers/pi.mjs";
import {
  baitedBase64,
  baitedPng,
  dotenv,
  filler,
  githubToken,
  lines,
  opaque,
  privateKeyLines,
} from "../agents/support/data.mjs";
import { call } from "../agents/support/provider.mjs";
import { inEveryPi } from "./support/trial.mjs";

const MARKER = "marker-481516";

const lineWith = (text, needle) => text.split("\n").find((row) => row.includes(needle));
const _withSuffix = (text, name, suffix) => text.replace(lineWith(text, name), (line) => line + suffix);

/** A reply that appends to a line of .env, quoting that line as the model last saw it. */
const _appendToLine = (name, suffix) => (body) => {
  const line = lineWith(lastResult(body), name);
  return edit(".env", line, line + suffix);
};

const scenarios = {
  async "a failing command is redacted and stays an error"(t) {
    const token = opaque() + opaque();
    await t.begin({
      files: { "deploy.sh": lines(`echo ${MARKER}`, `echo '> Authorization: Bearer ${token}' >&2`, "exit 3") },
    });
    await t.turn("Deploy.", bash("sh deploy.sh"));
    t.assertArrived(MARKER);
    t.assertHidden([token]);
    assert.equal(t.lastToolResult.isError, true);
    assert.match(t.shown, /code 3/);
  },

  // Pi keeps the last 2000 lines of a command, which here start inside the key.
  async "a private key cut off before its body is hidden"(t) {
    const key = privateKeyLines();
    await t.begin({ files: { "build.log": lines(key, filler(1984), MARKER) } });
    await t.turn("Show the build log.", bash("cat build.log"));
    t.assertArrived(MARKER);
    t.assertHidden(key.slice(2, -1));
    assert.equal(t.lastToolResult.details.truncation.truncated, true);
  },

  async "a private key cut off inside its body is hidden"(t) {
    const key = privateKeyLines();
    await t.begin({ files: { "notes.txt": lines(MARKER, key) } });
    await t.turn("Show the top of the notes.", read("notes.txt", { offset: 1, limit: 14 }));
    t.assertArrived(MARKER);
    t.assertHidden(key.slice(2, -1));
    assert.match(t.shown, /offset=15/);
  },

  async "grep hits keep their file and line"(t) {
    const [password, token] = [opaque(), githubToken()];
    await t.begin({
      files: {
        "app.yml": lines("database:", `  password: ${password}`),
        "ci.json": lines("{", `  "token": "${token}"`, "}"),
        "README.txt": lines(`Rotate the password yearly, see ${MARKER}.`),
      },
    });
    await t.turn("Find the credentials.", bash("grep -n -e password -e token app.yml ci.json README.txt"));
    t.assertArrived(MARKER);
    t.assertHidden([password, token]);
    assert.match(t.shown, /app\.yml:2:/);
  },

  async "a ! command and its output are hidden"(t) {
    const [printed, typed] = [githubToken(), githubToken()];
    await t.begin({ files: { "out.txt": lines(MARKER, printed) } });
    await t.pi.send("bash", { command: `GITHUB_TOKEN=${typed} cat out.txt` });
    await t.turn("What did that print?");
    t.assertArrived(MARKER);
    t.assertHidden([printed, typed]);
  },

  async "compacting an unprotected session sends and stores no secret"(t) {
    const token = githubToken();
    await t.begin();
    const { addedLines } = await t.resumeUnprotected(
      `Ticket ${MARKER} uses ${token} for releases.`,
      "Noted.",
      lines(filler(100)),
      "Noted.",
    );
    t.mock.fallback = (body) => ({
      text: JSON.stringify(body).match(/Ticket .*? for releases/)?.[0] ?? "Nothing to note.",
    });
    await t.pi.send("compact");
    assert.match(addedLines(), new RegExp(`"type":"compaction".*${MARKER}`));
    t.assertHidden([token], { jsonl: addedLines() });
  },

  async "the context lines of an edit's diff are hidden"(t) {
    const env = dotenv();
    await t.begin({ files: { ".env": env.text } });
    await t.turn("Change the log level.", edit(".env", "LOG_LEVEL=info", `LOG_LEVEL=${MARKER}`));
    t.assertHidden(env.secrets);
    assert.ok(t.lastToolResult.details.diff.includes(MARKER));
    assert.equal(t.changed(".env"), env.text.replace("=info", `=${MARKER}`));
  },

  async "a value seen under a label is hidden when it comes back bare"(t) {
    const password = opaque();
    await t.begin({ files: { "db.conf": lines(`password=${password}`), "note.txt": lines(MARKER) } });
    await t.turn("Check the database login.", read("db.conf"), bash("cut -d= -f2 db.conf && cat note.txt"));
    t.assertArrived(MARKER);
    t.assertHidden([password]);
  },

  async "an image whose data looks like a key is unchanged"(t) {
    const png = baitedPng();
    await t.begin({ files: { "shot.png": png } });
    await t.turn("Look at this.", read("shot.png"));
    t.assertArrived(`${png.toString("base64")}"`);
  },

  // The signature covers the thinking text, so both must come back exactly. The token is the model's own invention.
  async "signed reasoning is unchanged"(t) {
    const thinking = [
      { type: "thinking", thinking: `A fixture could use ${githubToken()} as its example.`, signature: baitedBase64() },
      { type: "redacted_thinking", data: baitedBase64() },
    ];
    await t.begin({ files: { "note.txt": lines(MARKER) }, provider: "anthropic_mock" });
    await t.turn("Plan a fixture.", { thinking, ...read("note.txt") });
    assert.deepEqual(
      t.lastRequest.messages.find((message) => message.role === "assistant").content.slice(0, 2),
      thinking,
    );
    for (const text of [thinking[0].signature, thinking[0].thinking, thinking[1].data]) t.assertArrived(text);
  },
};

const newestOnly = {
  // The secret is in the head of a long output: absent from content, present in structuredContent.
  async "a script cannot store a secret from a nested result"(t) {
    const token = githubToken();
    await t.begin({ files: { "build.log": lines(`${MARKER} ${token}`, filler(2500)) } });
    const code =
      'const r = await tools.bash({ command: "cat build.log" }); const head = r.output.split("\\n")[0]; store("head", head); return head;';
    await t.turn("Keep the first log line.", call("codemode", { code }));
    t.assertArrived(MARKER);
    t.assertHidden([token]);
  },
};

inEveryPi(scenarios, { newestOnly });
