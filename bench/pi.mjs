// What the package costs in the real Pi, as ratios from one run. Needs dist/pi.
import fs from "node:fs";
import path from "node:path";
import { PACKAGE, PI_VERSIONS, PiRig, read } from "../tests/agents/drivers/pi.mjs";
import { dotenv } from "../tests/agents/support/data.mjs";
import { ROOT, writeFile } from "../tests/agents/support/rig.mjs";

const PROBE = path.join(import.meta.dirname, "pi.probe.ts");
const HISTORY_BYTES = 1_600_000;
const PAGE_CHARACTERS = 8000;
const REQUESTS = 31;
const STARTS = 21;

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

function report(pi, what, [measured, baseline], unit, target) {
  const figures = `${measured.toFixed(1)} against ${baseline.toFixed(1)} ${unit}`;
  console.log(`Pi ${pi.version}: ${what}: ${(measured / baseline).toFixed(2)} (${figures}; target ${target})`);
}

async function withRig(pi, measure) {
  const rig = new PiRig(pi);
  try {
    await rig.start();
    return await measure(rig);
  } finally {
    await rig.stop();
  }
}

/** The history is pages of Pi's own source, with a .env file among them. Each timed request adds one more page. */
async function requestHook(rig) {
  const folder = path.join(ROOT, "node_modules/@earendil-works/pi-coding-agent/dist");
  const files = fs.globSync("{core,modes}/**/*.js", { cwd: folder }).sort();
  const source = files.map((file) => fs.readFileSync(path.join(folder, file), "utf8")).join("");
  let pages = 0;
  const readPage = () => {
    const file = `page-${pages}.js`;
    writeFile(path.join(rig.project, file), source.slice(pages * PAGE_CHARACTERS, ++pages * PAGE_CHARACTERS));
    return read(file);
  };
  writeFile(path.join(rig.project, ".env"), dotenv().text);
  await rig.launch("--extension", PROBE);

  rig.mock.script = [read(".env")];
  let remaining = REQUESTS;
  rig.mock.fallback = () => {
    if (rig.mock.requests.pop().raw.length >= HISTORY_BYTES) remaining--;
    return remaining > 0 ? readPage() : { text: "done" };
  };
  await rig.pi.prompt("Read everything.");
  const times = JSON.parse(await rig.pi.command("/request-times")).slice(-REQUESTS);
  return [median(times.map((time) => time.hook)), median(times.map((time) => time.stringify))];
}

/**
 * From spawning Pi to its being ready, alternately with and without the package. The plugin opens once Pi is idle, so
 * the time to the end of an immediate first prompt is given too.
 */
async function start(rig) {
  const timesOf = async (...args) => {
    await rig.pi?.stop();
    const begun = performance.now();
    await rig.launch(...args);
    const ready = performance.now() - begun;
    await rig.pi.prompt("Hello.");
    return { ready, answered: performance.now() - begun };
  };
  const pairs = [];
  for (let run = 0; run < STARTS; run++) pairs.push([await timesOf("--extension", PACKAGE), await timesOf()]);
  const medians = (moment) => [0, 1].map((side) => median(pairs.map((pair) => pair[side][moment])));
  return { ready: medians("ready"), answered: medians("answered") };
}

async function memory(rig) {
  await rig.launch("--extension", PROBE);
  const megabytes = [];
  for (let calls = 10_000; calls <= 100_000; calls += 10_000) {
    megabytes.push(Number(await rig.pi.command(`/memory-after ${calls}`)) / 1e6);
  }
  return [megabytes[9], megabytes[4]];
}

for (const pi of PI_VERSIONS) {
  report(pi, "request hook / JSON.stringify of the payload", await withRig(pi, requestHook), "ms", "at most 1");
  const { ready, answered } = await withRig(pi, start);
  report(pi, "start with / without the package", ready, "ms", "at most 1.10");
  report(pi, "start and first prompt with / without the package", answered, "ms", "none");
}
const [newest] = PI_VERSIONS;
report(newest, "memory after 100,000 / 50,000 tool calls", await withRig(newest, memory), "MB", "flat");
