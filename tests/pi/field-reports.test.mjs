// Faults that users of other redactors have met, each with the right result.
import assert from "node:assert/strict";
import { bash, edit, lastResult, read, write } from "../agents/drivers/pi.mjs";
import { baitedBase64, filler, githubToken, lines, placeholdersIn, random } from "../agents/support/data.mjs";
import { call } from "../agents/support/provider.mjs";
import { inEveryPi } from "./support/trial.mjs";

/** A tool that returns the test's data as it is. */
const probe = (pi, _library, result) => addTool(pi, "probe", async () => result);

const scenarios = {
  async "a placeholder holds no part of the key, and is never saved over it"(t) {
    const token = githubToken();
    await t.begin({ files: { "app.yml": lines(`token: ${token}`, "port: 80") } });
    await t.turn("Change the port.", read("app.yml"), (body) =>
      write("app.yml", lastResult(body).replace("port: 80", "port: 81")),
    );
    assert.ok(!t.sent.includes(token.slice(0, 8)) && !t.sent.includes(token.slice(-6)));
    assert.equal(t.changed("app.yml"), lines(`token: ${token}`, "port: 81"));
  },

  async "commands run byte for byte, and a reference to a variable is never redacted"(t) {
    const token = githubToken();
    const reference = `curl -H "Authorization: Bearer \${API_TOKEN}" "$URL"`;
    const heredoc = (file, text) => bash(`cat > ${file} <<'END'\n${text}\nEND`);
    await t.begin();
    await t.turn(
      "Go.",
      heredoc("a.sh", reference),
      heredoc("b.sh", `curl -H "Authorization: Bearer ${token}"`),
      read("a.sh"),
    );
    assert.deepEqual([t.changed("a.sh"), t.shown], [lines(reference), lines(reference)]);
    assert.ok(t.changed("b.sh").includes(token));
    t.assertHidden([token], { jsonl: "" });
  },

  async "paging ids, versions and property references are unchanged, live and after a resume"(t) {
    const text = lines(
      '{"next_page_token":"c2Vjb25kLXBhZ2U","max_tokens":4096}',
      '"csrf-token": "^2.1.0"',
      "password: form?.password,",
      "let secret = load_secret();",
    );
    await t.begin({ files: { "a.txt": text } });
    await t.turn("Read it.", read("a.txt"));
    assert.deepEqual([t.shown, t.pi.notices], [text, []]);
    await t.restart();
    await t.turn("Go on.");
    assert.equal(t.shown, text);
  },

  async "a signature is exempt by its position, and not by its name"(t) {
    const [spoken, named] = [githubToken(), githubToken()];
    const thinking = [{ type: "thinking", thinking: "Plan.", signature: `${baitedBase64()}/AIza${random(35)}` }];
    await t.begin({
      provider: "anthropic_mock",
      later: probe,
      data: { content: [], details: { thinkingSignature: named } },
    });
    await t.turn("Go.", { thinking, text: `Use ${spoken}`, ...call("probe") });
    t.assertArrived(thinking[0].signature);
    t.assertHidden([spoken, named]);
  },

  async "a password stays hidden in a result, a diff, a ! command and a summary"(t) {
    const password = `${random(18)}7k`;
    await t.begin({ files: { "db.ini": lines(`url = mysql+pymysql://app:${password}@db/x`, "pool = 1") } });
    await t.turn("Go.", read("db.ini"), edit("db.ini", "pool = 1", "pool = 2"));
    await t.pi.send("bash", { command: "cat db.ini" });
    await t.turn(lines(filler(100)));
    t.mock.fallback = (body) => ({ text: JSON.stringify(body).match(/mysql\S+?@db.x/)?.[0] ?? "Nothing." });
    await t.pi.send("compact");
    assert.match(t.jsonl, /"type":"compaction".*mysql\+pymysql:\/\/app:<SECRET:\S+>@db\/x/);
    assert.ok(t.changed("db.ini").includes(password));
    t.assertHidden([password]);
  },

  async "colour codes around and inside a token do not let it through"(t) {
    const [around, inside] = [githubToken(), githubToken()];
    await t.begin({
      files: { "a.log": lines(`\x1b[1;33m${around}\x1b[0m`, `\x1b[01;31m\x1b[Kghp_\x1b[m\x1b[K${inside.slice(4)}`) },
    });
    await t.turn("Read it.", read("a.log"));
    assert.equal(placeholdersIn(t.shown).length, 2);
    assert.ok(
      t.shown
        .split("\x1b")
        .slice(1)
        .every((rest) => /^\[[\d;]*[mK]/.test(rest)),
      "an escape sequence was cut",
    );
    t.assertHidden([around, inside]);
  },

  async "a result keeps its own keys and types"(t) {
    const token = githubToken();
    const details = { stdout: token, stderr: "", interrupted: false };
    await t.begin({ later: probe, data: { content: [{ type: "text", text: JSON.stringify(details) }], details } });
    await t.turn("Go.", call("probe"));
    const expected = JSON.stringify({ ...details, stdout: t.placeholder });
    assert.deepEqual([t.shown, JSON.stringify(t.lastToolResult.details)], [expected, expected]);
  },

  async "every one of thousands of tokens on one line is replaced"(t) {
    const tokens = Array.from({ length: 6400 }, githubToken);
    await t.begin({ later: probe, data: { content: [{ type: "text", text: tokens.join(" ") }] } });
    await t.turn("Go.", call("probe"));
    assert.equal(new Set(placeholdersIn(t.shown)).size, tokens.length);
    // One says that they were hidden, and one that the store does not take them all.
    assert.equal(t.pi.notices.length, 2);
  },

  async "a lone surrogate breaks nothing, and what is sent is well formed"(t) {
    const token = githubToken();
    const text = `ok \ud83d ${token}`;
    await t.begin({ later: probe, data: { content: [{ type: "text", text }], details: { text } } });
    const { addedLines } = await t.resumeUnprotected(text, "Noted.");
    await t.turn("Go.", call("probe"));
    for (const shown of [t.shown, t.lastRequest.messages[1].content[0].text]) {
      assert.match(shown, /^ok .? <SECRET:/);
      assert.ok(shown.isWellFormed());
    }
    t.assertHidden([token], { jsonl: addedLines() });
  },

  async "output that is not UTF-8 keeps every line"(t) {
    const token = githubToken();
    await t.begin({ files: { "a.log": Buffer.from(`erro: n\xe3o existe\n${token}\n`, "latin1") } });
    await t.turn("Go.", bash("cat a.log"));
    assert.match(t.shown, /^erro: n.o existe\n<SECRET:/);
  },
};

inEveryPi(scenarios);
