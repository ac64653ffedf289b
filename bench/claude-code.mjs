// What the mod costs in the real Claude Code, as ratios from one run. Needs dist/claude-code.
import fs from "node:fs";
import path from "node:path";
import { ClaudeCodeRig, MOD } from "../tests/agents/drivers/claude-code.mjs";
import { writeFile } from "../tests/agents/support/rig.mjs";
import { compareStarts, report, requestMedians, scriptLongHistory, withRig } from "./support.mjs";

const TITLE = "Claude Code";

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

const { ready, answered } = await withRig(new ClaudeCodeRig(), start);
report(TITLE, "start with / without the mod", ready, "ms", "at most 1.15");
report(TITLE, "start and first prompt with / without the mod", answered, "ms", "none");
const hook = await withRig(new ClaudeCodeRig(), requestHook);
report(TITLE, "request hook / JSON.stringify of the payload", hook, "ms", "at most 2");
