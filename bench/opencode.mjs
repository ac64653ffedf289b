// What the plugin costs in the real OpenCode, as ratios from one run. Needs dist/opencode.
import fs from "node:fs";
import path from "node:path";
import { OpenCodeRig } from "../tests/agents/drivers/opencode.mjs";
import { compareStarts, report, requestMedians, scriptLongHistory, withRig } from "./support.mjs";

const TITLE = "OpenCode";

async function requestHook(rig) {
  const file = path.join(rig.root, "times.jsonl");
  rig.env.REQUEST_TIMES = file;
  scriptLongHistory(rig);
  await rig.open({ plugins: [path.join(import.meta.dirname, "opencode.probe.js")] });
  await rig.prompt("Read everything.");
  return requestMedians(fs.readFileSync(file, "utf8").trim().split("\n").map(JSON.parse));
}

/** Ready means that the project is loaded, with its plugins. The component opens at the first prompt. */
function start(rig) {
  return compareStarts(async (isProtected) => {
    await rig.close();
    const begun = performance.now();
    await rig.open({ isProtected });
    const ready = performance.now() - begun;
    await rig.prompt("Hello.");
    return { ready, answered: performance.now() - begun };
  });
}

const hook = await withRig(new OpenCodeRig(), requestHook);
report(TITLE, "request hooks / JSON.stringify of the payload", hook, "ms", "at most 2");
const { ready, answered } = await withRig(new OpenCodeRig(), start);
report(TITLE, "start with / without the plugin", ready, "ms", "at most 1.15");
report(TITLE, "start and first prompt with / without the plugin", answered, "ms", "none");
