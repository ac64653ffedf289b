// The ways in which a secret reaches a provider or the log in everyday work, and the ways in which hiding it does harm.
import assert from "node:assert/strict";
import { randomBytes, randomUUID } from "node:crypto";
import { bash, edit, lastResult, read, write } from "../agents/drivers/pi.mjs";
import {
  baitedBase64,
  baitedPng,
  dotenv,
  filler,
  githubToken,
  lines,
  opaque,
  placeholdersIn,
  privateKeyLines,
} from "../agents/support/data.mjs";
import { call } from "../agents/support/provider.mjs";
import { inEveryPi } from "./support/trial.mjs";

const MARKER = "marker-481516";

const lineWith = (text, needle) => text.split("\n").find((row) => row.includes(needle));
const withSuffix = (text, name, suffix) => text.replace(lineWith(text, name), (line) => line + suffix);

/** A reply that appends to a line of .env, quoting that line as the model last saw it. */
const appendToLine = (name, suffix) => (body) => {
  const line = lineWith(lastResult(body), name);
  return edit(".env", line, line + suffix);
};

const scenarios = {
  async "a .env file is read without its values"(t) {
    const env = dotenv(MARKER);
    await t.begin({ files: { ".env": env.text } });
    await t.turn("Show the settings.", read(".env"));
    t.assertArrived(MARKER);
    t.assertHidden(env.secrets);
    assert.match(t.shown, /GITHUB_TOKEN=<.*\nDB_PASSWORD=<.*\nDATABASE_URL=postgres:\/\/app:<.*\nLOG_LEVEL=info/);
  },

  async "a secret environment variable is hidden when printed bare"(t) {
    await t.begin({ files: { "note.txt": lines(MARKER) } });
    await t.turn("Check the deploy setup.", bash("printenv DEPLOY_API_TOKEN && cat note.txt"));
    t.assertArrived(MARKER);
    t.assertHidden([t.rig.envSecret]);
  },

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

  async "a secret in a prompt is hidden"(t) {
    const token = githubToken();
    await t.begin();
    await t.turn(`Ticket ${MARKER}: why does ${token} get a 401?`);
    t.assertArrived(MARKER);
    t.assertHidden([token]);
  },

  async "a ! command and its output are hidden"(t) {
    const [printed, typed] = [githubToken(), githubToken()];
    await t.begin({ files: { "out.txt": lines(MARKER, printed) } });
    await t.pi.send("bash", { command: `GITHUB_TOKEN=${typed} cat out.txt` });
    await t.turn("What did that print?");
    t.assertArrived(MARKER);
    t.assertHidden([printed, typed]);
  },

  async "a secret in AGENTS.md is hidden"(t) {
    const token = githubToken();
    await t.begin({ files: { "AGENTS.md": lines(`# Project ${MARKER}`, `Publish with the token ${token}.`) } });
    await t.turn("Hello.");
    assert.ok(t.sent.includes(MARKER));
    t.assertHidden([token]);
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

  async "a file written back with its placeholders keeps its values"(t) {
    const env = dotenv();
    await t.begin({ files: { ".env": env.text } });
    await t.turn("Add a port.", read(".env"), (body) => write(".env", `${lastResult(body)}PORT=8080\n`));
    t.assertHidden(env.secrets);
    assert.equal(t.changed(".env"), `${env.text}PORT=8080\n`);
    assert.deepEqual(t.pi.questions, []);
  },

  async "a line with a placeholder can be edited"(t) {
    const env = dotenv();
    await t.begin({ files: { ".env": env.text } });
    await t.turn("Annotate the password.", read(".env"), appendToLine("DB_PASSWORD", " # rotate"));
    t.assertHidden(env.secrets);
    assert.equal(t.changed(".env"), withSuffix(env.text, "DB_PASSWORD", " # rotate"));
  },

  async "placeholders from before a restart still work, and are not reused"(t) {
    const [env, other] = [dotenv(), dotenv("staging")];
    await t.begin({ files: { ".env": env.text, "staging.txt": other.text } });
    await t.turn("Show the settings.", read(".env"));
    const seen = t.shown;
    await t.restart();

    await t.turn("Show staging.", read("staging.txt"));
    assert.equal(new Set(placeholdersIn(seen + t.shown)).size, 6);
    const line = lineWith(seen, "DB_PASSWORD");
    await t.turn("Edit.", edit(".env", line, `${line} # old`));
    assert.equal(t.changed(".env"), withSuffix(env.text, "DB_PASSWORD", " # old"));
    await t.turn("Write.", write(".env", `${seen}PORT=8080\n`));
    assert.equal(t.changed(".env"), `${env.text}PORT=8080\n`);
    await t.turn("Read and edit.", read(".env"), appendToLine("DB_PASSWORD", " # new"));
    assert.equal(t.changed(".env"), withSuffix(`${env.text}PORT=8080\n`, "DB_PASSWORD", " # new"));
    t.assertHidden([...env.secrets, ...other.secrets]);
  },

  async "source code that mentions credentials is unchanged"(t) {
    const source = lines(
      'password = request.form["password"]',
      'api_key = os.environ.get("API_KEY")',
      "secret_key = settings.SECRET_KEY",
      "access_token = response.json().get(TOKEN_FIELD)",
      "def login(user: str, password: Optional[str] = None): ...",
      'headers = {"Authorization": f"Bearer {access_token}"}',
      `COMMIT = "${randomBytes(20).toString("hex")}"`,
      `REQUEST_ID = "${randomUUID()}"`,
    );
    await t.begin({ files: { "views.py": source } });
    await t.turn("Copy the view.", read("views.py"), write("copy.py", source));
    assert.equal(lastResult(t.mock.requests[1].body), source);
    assert.equal(t.results[0].content[0].text, source);
    assert.equal(t.changed("copy.py"), source);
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

  async "each request extends the one before, across a restart"(t) {
    await t.begin({
      files: {
        "AGENTS.md": lines(`Publish with ${githubToken()}.`),
        ".env": dotenv().text,
        "staging.txt": dotenv("staging").text,
      },
    });
    await t.turn(`Is ${githubToken()} still valid?`, read(".env"));
    await t.pi.send("bash", { command: `GITHUB_TOKEN=${githubToken()} cat staging.txt` });
    await t.turn("Compare them.", read("staging.txt"), read(".env"));
    await t.restart();
    await t.turn("Once more.", read("staging.txt"));
    assert.ok(
      t.messages.filter((message) => message.role === "system").length <= 1,
      "the system prompt was stored again",
    );
    assert.equal(t.mock.requests.length, 7);
    t.assertStablePrefix();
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
