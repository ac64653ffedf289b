// What protection adds to one step of each real agent, with all of its hooks: from the model's reply to the next request.
import { execFileSync } from "node:child_process";
import path from "node:path";
import { ClaudeCodeRig } from "../tests/agents/drivers/claude-code.mjs";
import { CodexRig } from "../tests/agents/drivers/codex.mjs";
import { OpenCodeRig } from "../tests/agents/drivers/opencode.mjs";
import { PACKAGE, PI_VERSIONS, PiRig } from "../tests/agents/drivers/pi.mjs";
import { dotenv } from "../tests/agents/support/data.mjs";
import { writeFile } from "../tests/agents/support/rig.mjs";
import { median, pages, withRig } from "./support.mjs";

const SIZES = [2_500, 25_000];
const STEPS = 15;
const AGENTS = {
  "Claude Code": () => new ClaudeCodeRig(),
  Codex: () => new CodexRig(),
  OpenCode: () => new OpenCodeRig(),
  Pi: () => new PiRig(PI_VERSIONS[0], ["--extension", PACKAGE]),
};

/** Each gives the model's reply for one step. */
const ACTIONS = {
  read(rig, step, text) {
    writeFile(path.join(rig.project, `page-${step}.js`), text);
    return rig.read(`page-${step}.js`);
  },
  "write with a secret": (rig, step, text, line) =>
    rig.write(`.env.${step}`, `${text.replace(/^/gm, "# ")}\n${line}\n`),
};

/** The resident memory of all that this process has started. */
function megabytes() {
  const table = execFileSync("ps", ["-A", "-o", "pid=,ppid=,rss="], { encoding: "utf8" });
  const rows = table.split("\n").map((row) => row.trim().split(/\s+/).map(Number));
  const below = (parent) => rows.reduce((sum, [id, its, size]) => (its === parent ? sum + size + below(id) : sum), 0);
  return below(process.pid) / 1000;
}

async function measure(rig, action, size, isProtected) {
  const [nextPage, times] = [pages(size), []];
  let [repliedAt, peak, line, isOver] = [];
  writeFile(path.join(rig.project, ".env"), dotenv().text);
  rig.mock.script = [rig.read(".env")];
  rig.mock.fallback = (body) => {
    if (repliedAt) times.push(performance.now() - repliedAt);
    line ??= /^GITHUB_TOKEN=.*/m.exec(rig.results(body)[0])[0];
    peak = Math.max(peak ?? 0, megabytes());
    isOver = times.length === STEPS;
    const reply = isOver ? { text: "done" } : action(rig, times.length, nextPage(), line);
    repliedAt = performance.now();
    return reply;
  };
  await rig.open({ isProtected });
  await rig.prompt("Go on.");
  if (!isOver || rig.user.questions.length > 0) throw new Error("the steps did not run unasked");
  return { time: median(times), peak };
}

console.log("One step, protected against unprotected: the median time, and the agent's peak memory");
for (const [agent, newRig] of Object.entries(AGENTS)) {
  for (const [name, action] of Object.entries(ACTIONS)) {
    const cells = [];
    for (const size of SIZES) {
      const run = (isProtected) => withRig(newRig(), (rig) => measure(rig, action, size, isProtected));
      const [ours, plain] = [await run(true), await run(false)];
      const pair = (part) => `${ours[part].toFixed(0)}/${plain[part].toFixed(0)}`.padStart(8);
      cells.push(`${size / 1000} kB: ${pair("time")} ms ${pair("peak")} MB`);
    }
    console.log(`  ${`${agent}, ${name}`.padEnd(34)}${cells.join("   ")}`);
  }
}
