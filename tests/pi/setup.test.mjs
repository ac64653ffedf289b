// The key and the config files, as they are found in the wild.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { bash, read, write } from "../agents/drivers/pi.mjs";
import { githubToken, lines, placeholdersIn } from "../agents/support/data.mjs";
import { writeFile } from "../agents/support/rig.mjs";
import { inEveryPi } from "./support/trial.mjs";

const PROJECT_CONFIG = ".context-gateway.jsonc";
const TICKET_RULE = { kind: "ticket", pattern: "TICKET-[0-9]{8}" };

const keyPath = (t) => path.join(t.rig.configFolder, "key");

/** Opens a session, and expects one warning and a firewall that works all the same. */
async function assertWarnsAndProtects(t, options, warning) {
  const token = githubToken();
  await t.begin({ ...options, files: { ...options.files, "a.txt": lines(token) } });
  await t.turn("Read it.", read("a.txt"));
  assert.equal(new Set(t.warnings).size, 1, t.warnings.join("\n"));
  assert.match(t.warnings[0], warning);
  assert.match(await t.pi.command("/context-gateway doctor"), warning);
  t.assertHidden([token]);
}

const scenarios = {
  async "the key is made on first use, is private, and is itself hidden"(t) {
    await t.begin();
    const key = fs.readFileSync(keyPath(t), "utf8").trim();
    assert.match(key, /^[0-9a-f]{64}$/);
    assert.equal(fs.statSync(keyPath(t)).mode & 0o777, 0o600);
    await t.turn("Read it.", read(keyPath(t)));
    t.assertHidden([key]);
  },

  async "first runs that race agree on one key, under XDG_CONFIG_HOME"(t) {
    const token = githubToken();
    await t.begin();
    const XDG_CONFIG_HOME = path.join(t.rig.home, "xdg");
    await Promise.all([1, 2, 3].map(() => t.rig.run([...t.rig.args, "--print", token], { XDG_CONFIG_HOME })));
    assert.deepEqual(fs.readdirSync(path.join(XDG_CONFIG_HOME, "context-gateway")), ["key"]);
    const placeholders = placeholdersIn(t.sent);
    assert.deepEqual([placeholders.length, new Set(placeholders).size], [3, 1]);
  },

  async "where no key can be made, a temporary one serves until Pi exits"(t) {
    await assertWarnsAndProtects(
      t,
      { prepare: () => writeFile(path.join(t.rig.home, ".config"), "a file") },
      /temporary key/,
    );
    const { placeholder } = t;
    await t.pi.command("/test-reload");
    await t.turn("Again.", read("a.txt"));
    assert.equal(t.placeholder, placeholder);
    assert.match(await t.pi.command(`/context-gateway allow ${placeholder}`), /this session only/);
  },

  async "an invalid key is reported and left alone"(t) {
    await assertWarnsAndProtects(t, { prepare: () => writeFile(keyPath(t), "short") }, /hex digits.*temporary key/);
    assert.equal(fs.readFileSync(keyPath(t), "utf8"), "short");
  },

  async "a broken config is named by file and line, and not quoted"(t) {
    const config = '{\n  "normalize": true\n  "my-private-word": 1\n}';
    await assertWarnsAndProtects(t, { config }, /config\.jsonc:[23]: /);
    assert.doesNotMatch(t.warnings[0], /my-private-word/);
  },

  async "a broken config is reported on standard error with no interface"(t) {
    await t.begin({ config: "{ broken" });
    const { stdout, stderr } = await t.rig.run([...t.rig.args, "--print", "Hello."]);
    assert.equal(stdout, "done\n");
    assert.match(stderr, /config\.jsonc:1: /);
  },

  "a project config that is a pipe is skipped": (t) =>
    assertWarnsAndProtects(
      t,
      { prepare: () => execFileSync("mkfifo", [t.path(PROJECT_CONFIG)]) },
      /not a regular file/,
    ),

  "a project config of 8 GiB is skipped"(t) {
    const prepare = () => {
      writeFile(t.path(PROJECT_CONFIG), "");
      fs.truncateSync(t.path(PROJECT_CONFIG), 8 * 2 ** 30);
    };
    return assertWarnsAndProtects(t, { prepare }, /\.context-gateway\.jsonc:1: /);
  },

  "a project config cannot switch the firewall off": (t) =>
    assertWarnsAndProtects(
      t,
      { files: { [PROJECT_CONFIG]: '{"firewall": {"enabled": false}}' } },
      /\.context-gateway\.jsonc:1: /,
    ),

  async "a project's rules, found above the working folder, apply to requests only"(t) {
    const above = path.join(t.rig.root, PROJECT_CONFIG);
    await t.begin({ prepare: () => writeFile(above, JSON.stringify({ firewall: { rules: [TICKET_RULE] } })) });
    fs.rmSync(above);
    await t.turn("Print it.", bash("echo TICKET-$((12345670 + 8))"));
    assert.match(t.shown, /^<SECRET:ticket:/);
    assert.match(t.jsonl, /TICKET-12345678/);
  },

  async "what a project's rule hid is written back after a restart, and stays in the log"(t) {
    const files = { [PROJECT_CONFIG]: JSON.stringify({ firewall: { rules: [TICKET_RULE] } }), a: "TICKET-12345678" };
    await t.begin({ files });
    await t.turn("Read it.", read("a"));
    const { placeholder } = t;
    await t.restart();
    await t.turn("Save it.", write("a", `${placeholder} done`), read("a"));
    assert.equal(t.lastToolResult.content[0].text, t.changed("a"));
    assert.equal(t.changed("a"), "TICKET-12345678 done");
    t.assertStablePrefix();
  },

  async "with the firewall off nothing changes, and the footer says so"(t) {
    const token = githubToken();
    await t.begin({ config: { firewall: { enabled: false } } });
    await t.turn(token);
    t.assertArrived(token);
    assert.doesNotMatch(t.sent, /<SECRET:/);
    assert.equal(t.pi.footer, "gateway: firewall off");
  },
};

inEveryPi(scenarios);
