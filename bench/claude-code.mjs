// What the mod costs in the real Claude Code, as ratios from one run. Needs dist/claude-code and dist/context-gateway.
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { ClaudeCodeRig, MOD } from "../tests/agents/drivers/claude-code.mjs";
import { dotenv } from "../tests/agents/support/data.mjs";
import { writeFile } from "../tests/agents/support/rig.mjs";
import { compareStarts, median, pages, report, requestMedians, scriptLongHistory, withRig } from "./support.mjs";

const TITLE = "Claude Code";
const RESUMED_BYTES = 3_000_000;
const RESUMES = 15;

function probe(rig, name) {
  const folder = path.join(rig.root, name);
  writeFile(path.join(folder, ".claude-plugin/plugin.json"), JSON.stringify({ name }));
  writeFile(path.join(folder, "hooks/hooks.json"), JSON.stringify({ modules: ["./probe.js"] }));
  fs.copyFileSync(path.join(import.meta.dirname, "claude-code.probe.js"), path.join(folder, "hooks/probe.js"));
  return folder;
}

async function requestHook(rig) {
  scriptLongHistory(rig);
  const mod = [probe(rig, "before"), MOD, probe(rig, "later")].join(path.delimiter);
  await rig.open({ mod, settings: { autoCompactEnabled: false } });
  await rig.claude.prompt("Read everything.", 10 * 60_000);
  const logged = rig.claude.shown.filter(({ text }) => text.startsWith("{"));
  return requestMedians(logged.map(({ text }) => JSON.parse(text)));
}

/** The plugin opens while the user types, so the time to the end of an immediate first prompt is given too. */
function start(rig) {
  return compareStarts(async (isProtected) => {
    await rig.close();
    const begun = performance.now();
    await rig.open({ isProtected });
    await rig.claude.ready();
    const ready = performance.now() - begun;
    await rig.prompt("Hello.");
    return { ready, answered: performance.now() - begun };
  });
}

/** From the start of the process to the end of the first reply, with and without the mod. */
async function resume(rig) {
  const nextPage = pages(20_000);
  rig.mock.fallback = () => {
    if (rig.mock.requests.pop().raw.length >= RESUMED_BYTES) return { text: "done" };
    const file = `page-${randomUUID()}.js`;
    writeFile(path.join(rig.project, file), nextPage());
    return rig.read(file);
  };
  writeFile(path.join(rig.project, ".env"), dotenv().text);
  rig.mock.script = [rig.read(".env")];
  await rig.open({ settings: { autoCompactEnabled: false }, env: { CLAUDE_CODE_BLOCKING_LIMIT_OVERRIDE: "99999999" } });
  await rig.claude.prompt("Read everything.", 10 * 60_000);

  rig.mock.fallback = () => ({ text: "done" });
  const timeOf = async (isProtected) => {
    await rig.close();
    const begun = performance.now();
    await rig.restart(isProtected);
    await rig.prompt("Go on.");
    const time = performance.now() - begun;
    if (rig.mock.requests.pop().raw.length < RESUMED_BYTES) throw new Error("the history was not sent");
    return time;
  };
  const pairs = [];
  for (let run = 0; run < RESUMES; run++) pairs.push([await timeOf(true), await timeOf(false)]);
  return [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
}

report(TITLE, "resuming 3 MB with / without the mod", await withRig(new ClaudeCodeRig(), resume), "ms", "at most 2");
const inOwnCopy = await withRig(new ClaudeCodeRig({ hasCommand: false }), resume);
report(TITLE, "the same where the command is missing", inOwnCopy, "ms", "none");
const { ready, answered } = await withRig(new ClaudeCodeRig(), start);
report(TITLE, "start with / without the mod", ready, "ms", "at most 1.15");
report(TITLE, "start and first prompt with / without the mod", answered, "ms", "none");
const hook = await withRig(new ClaudeCodeRig(), requestHook);
report(TITLE, "request hook / JSON.stringify of the payload", hook, "ms", "at most 2");
