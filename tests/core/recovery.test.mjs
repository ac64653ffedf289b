import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { WITHHELD_RESULT, WITHHELD_TEXT } from "../../hosts/core/last-resort.ts";
import { githubToken, opaque } from "../agents/support/data.mjs";
import { openGateway } from "./support.mjs";

const CALL = { callId: "c1", toolName: "bash", outcome: "succeeded" };
const CHECKS = {
  result: (gateway, value) => gateway.checkResult(CALL, value),
  message: (gateway, value) => gateway.redactRecord(value, "session-log"),
  request: (gateway, value) => gateway.checkRequest(value),
};

// The Rust supervisor runs the same table.
for (const { name, subject, given, left } of JSON.parse(
  fs.readFileSync(`${import.meta.dirname}/../fixtures/recovery.json`),
)) {
  test(name, async (t) => {
    const [gateway, TOKEN] = [openGateway(t), githubToken()];
    const { text: PLACEHOLDER } = await gateway.redactRecord({ text: TOKEN }, "provider");
    const words = { TOKEN, PLACEHOLDER, WITHHELD_RESULT, WITHHELD_TEXT };
    const filled = (value) =>
      JSON.parse(
        JSON.stringify(value)
          .replace('"$TOO_DEEP"', () => `${"[".repeat(2000)}"${TOKEN}"${"]".repeat(2000)}`)
          .replace(/\$([A-Z_]+)/g, (_, word) => words[word]),
      );
    assert.notEqual(PLACEHOLDER, TOKEN);
    assert.deepEqual(await CHECKS[subject](gateway, filled(given)), filled(left));
  });
}

test("what the lost instance had learned from files is still hidden beside the piece that failed", async (t) => {
  const password = opaque();
  const gateway = openGateway(t, { ".env": `DB_PASSWORD=${password}\n` });
  const parts = ["@@trap@@", `rejected ${password}`].map((text) => ({ type: "text", text }));
  for (const [subject, value] of [
    ["result", { content: parts }],
    ["request", { messages: [{ role: "user", content: parts }] }],
  ]) {
    assert.match(JSON.stringify(await CHECKS[subject](gateway, value)), /withheld.*rejected <SECRET:/, subject);
  }
});

test("checks that begin together all wait for the files to be read", async (t) => {
  const password = opaque();
  const gateway = openGateway(t, { "services/api/.env": `DB_PASSWORD=${password}\n` });
  const checks = [1, 2, 3].map(() => gateway.redactRecord({ text: `rejected ${password}` }, "provider"));
  for (const { text } of await Promise.all(checks)) assert.match(text, /^rejected <SECRET:/);
});
