// What the package costs in the real Pi, as ratios from one run. Needs dist/pi.
import path from "node:path";
import { PACKAGE, PI_VERSIONS, PiRig } from "../tests/agents/drivers/pi.mjs";
import { compareStarts, report, requestMedians, scriptLongHistory, withRig } from "./support.mjs";

const PROBE = path.join(import.meta.dirname, "pi.probe.ts");

async function requestHook(rig) {
  scriptLongHistory(rig);
  await rig.launch("--extension", PROBE);
  await rig.pi.prompt("Read everything.");
  return requestMedians(JSON.parse(await rig.pi.command("/request-times")));
}

/**
 * From spawning Pi to its being ready, alternately with and without the package. The plugin opens once Pi is idle, so
 * the time to the end of an immediate first prompt is given too.
 */
function start(rig) {
  return compareStarts(async (isProtected) => {
    await rig.pi?.stop();
    const begun = performance.now();
    await rig.launch(...(isProtected ? ["--extension", PACKAGE] : []));
    const ready = performance.now() - begun;
    await rig.pi.prompt("Hello.");
    return { ready, answered: performance.now() - begun };
  });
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
  report(
    `Pi ${pi.version}`,
    "request hook / JSON.stringify of the payload",
    await withRig(new PiRig(pi), requestHook),
    "ms",
    "at most 1",
  );
  const { ready, answered } = await withRig(new PiRig(pi), start);
  report(`Pi ${pi.version}`, "start with / without the package", ready, "ms", "at most 1.10");
  report(`Pi ${pi.version}`, "start and first prompt with / without the package", answered, "ms", "none");
}
const [newest] = PI_VERSIONS;
report(
  `Pi ${newest.version}`,
  "memory after 100,000 / 50,000 tool calls",
  await withRig(new PiRig(newest), memory),
  "MB",
  "flat",
);
