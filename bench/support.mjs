// What the benchmarks of the agents' plugins share.
import fs from "node:fs";
import path from "node:path";
import { dotenv } from "../tests/agents/support/data.mjs";
import { ROOT, writeFile } from "../tests/agents/support/rig.mjs";

const HISTORY_BYTES = 1_600_000;
const PAGE_CHARACTERS = 8000;
const REQUESTS = 31;
const STARTS = 11;

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export function report(agent, what, [measured, baseline], unit, target) {
  const figures = `${measured.toFixed(1)} against ${baseline.toFixed(1)} ${unit}`;
  console.log(`${agent}: ${what}: ${(measured / baseline).toFixed(2)} (${figures}; target ${target})`);
}

export async function withRig(rig, measure) {
  try {
    await rig.start();
    return await measure(rig);
  } finally {
    await rig.stop();
  }
}

/** Gives a function that returns the next page of Pi's own source. */
export function pages(characters) {
  const folder = path.join(ROOT, "node_modules/@earendil-works/pi-coding-agent/dist");
  const files = fs.globSync("{core,modes}/**/*.js", { cwd: folder }).sort();
  const source = files.map((file) => fs.readFileSync(path.join(folder, file), "utf8")).join("");
  let count = 0;
  return () => source.slice(count * characters, ++count * characters);
}

/**
 * Has the model read a .env file and then such pages, until its history is long. Each timed request
 * adds one more page.
 */
export function scriptLongHistory(rig) {
  const nextPage = pages(PAGE_CHARACTERS);
  let count = 0;
  const readPage = () => {
    const file = `page-${count++}.js`;
    writeFile(path.join(rig.project, file), nextPage());
    return rig.read(file);
  };
  writeFile(path.join(rig.project, ".env"), dotenv().text);
  rig.mock.script = [rig.read(".env")];
  let remaining = REQUESTS;
  rig.mock.fallback = () => {
    if (rig.mock.requests.pop().raw.length >= HISTORY_BYTES) remaining--;
    return remaining > 0 ? readPage() : { text: "done" };
  };
}

/** Takes { hook, stringify } for each request of that script, and gives the medians over the long ones. */
export function requestMedians(times) {
  return ["hook", "stringify"].map((part) => median(times.slice(-REQUESTS).map((time) => time[part])));
}

/** `timesOf(isProtected)` starts the agent and gives { ready, answered }. Gives each one's medians, with and without. */
export async function compareStarts(timesOf) {
  const pairs = [];
  for (let run = 0; run < STARTS; run++) pairs.push([await timesOf(true), await timesOf(false)]);
  const medians = (moment) => [0, 1].map((side) => median(pairs.map((pair) => pair[side][moment])));
  return { ready: medians("ready"), answered: medians("answered") };
}
