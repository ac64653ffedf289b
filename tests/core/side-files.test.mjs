import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { NewLogLines } from "../../hosts/opencode/src/shared-log.ts";
import { githubToken, lines, opaque, placeholdersIn } from "../agents/support/data.mjs";
import { openGateway } from "./support.mjs";

const warnings = (gateway) => gateway.takeNotices().filter(({ isWarning }) => isWarning);

test("a cleaned file keeps its mode and every other byte, valid UTF-8 or not", async (t) => {
  const output = (token) => Buffer.from(`\xff\xfe caf\xe9 \0\r\ntoken ${token}\r\nno line end`, "latin1");
  const gateway = openGateway(t, { "out.txt": output(githubToken()) });
  const file = gateway.pathOf("out.txt");
  fs.chmodSync(file, 0o640);
  await gateway.cleanFiles([file]);
  const cleaned = fs.readFileSync(file);
  assert.deepEqual(cleaned, output(placeholdersIn(String(cleaned))[0]));
  assert.equal(fs.statSync(file).mode & 0o777, 0o640);
});

test("a link's target, a file with no secret and one that has gone are left alone", async (t) => {
  const secret = lines(`TOKEN=${githubToken()}`);
  const gateway = openGateway(t, { "app.conf": secret, "plain.txt": "plain" });
  const [target, link, hardLink, plain] = ["app.conf", "link.txt", "hard.txt", "plain.txt"].map(gateway.pathOf);
  fs.symlinkSync(target, link);
  fs.linkSync(target, hardLink);
  const { ino } = fs.statSync(plain);
  await gateway.cleanFiles([link, hardLink, plain, gateway.pathOf("gone.txt")]);
  assert.equal(fs.readFileSync(target, "utf8"), secret);
  assert.match(fs.readFileSync(hardLink, "utf8"), /<SECRET:/);
  assert.equal(fs.statSync(plain).ino, ino);
  assert.deepEqual(warnings(gateway), []);
});

test("a file that cannot be checked stays whole, the user is told, and the next is cleaned", async (t) => {
  const bad = `@@trap@@ ${githubToken()}`;
  const gateway = openGateway(t, { "bad.txt": bad, "next.txt": githubToken() });
  const paths = ["bad.txt", "next.txt"].map(gateway.pathOf);
  await gateway.cleanFiles(paths);
  assert.equal(fs.readFileSync(paths[0], "utf8"), bad);
  assert.match(fs.readFileSync(paths[1], "utf8"), /^<SECRET:/);
  assert.ok(warnings(gateway).some(({ text }) => /may hold secrets.*bad\.txt/.test(text)));
});

test("in a shared log, new lines are masked in place once they are whole", async (t) => {
  const [old, token, password] = [lines(githubToken()), githubToken(), opaque()];
  const gateway = openGateway(t, { "app.log": old });
  const log = gateway.pathOf("app.log");
  const newLines = new NewLogLines(log);
  const added = (first, second) => lines(`één ${first} password=${second}`, `again ${first}`);
  const text = added(token, password);
  for (const piece of [text.slice(0, -20), text.slice(-20)]) {
    fs.appendFileSync(log, piece);
    await gateway.cleanFiles([log], newLines);
  }
  assert.equal(fs.readFileSync(log, "utf8"), old + added("*".repeat(token.length), "*".repeat(password.length)));
});
