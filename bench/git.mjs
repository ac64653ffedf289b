// What the checks of git and the store add to one step of the real Pi, in a small and in a large repository.
import { execFileSync } from "node:child_process";
import path from "node:path";
import { PACKAGE, PI_VERSIONS, PiRig } from "../tests/agents/drivers/pi.mjs";
import { dotenv, githubToken, lines } from "../tests/agents/support/data.mjs";
import { writeFile } from "../tests/agents/support/rig.mjs";
import { median, withRig } from "./support.mjs";

const FILE_COUNTS = [500, 50_000];
const FILES_PER_FOLDER = 50;
const STEPS = 9;

/** Each gives the command line of one step. */
const COMMANDS = {
  "An ordinary command": (step) => `echo ${step} >> src/0/0.js`,
  "One that copies .env": (step) => `cp .env .env.${step}.log`,
  "An edit, an add and a commit": (step) => `echo ${step} >> src/0/0.js && git add -A && git commit -qm Step`,
  "A push": () => "git push -q",
  "One whose output is stored": () => `echo ${[...githubToken()].join(",")} | tr -d ,`,
};

function fillRepository(rig, fileCount) {
  for (let file = 0; file < fileCount; file++) {
    const name = `src/${Math.floor(file / FILES_PER_FOLDER)}/${file}.js`;
    writeFile(path.join(rig.project, name), lines(`export const value = ${file};`));
  }
  writeFile(path.join(rig.project, ".gitignore"), lines(".env", "*.log"));
  writeFile(path.join(rig.project, ".env"), dotenv().text);
  const setUp = `git init -q -b main && git config user.name Dev && git config user.email dev@shop.test
    git config gc.auto 0 && git add -A && git commit -qm Start && git init -q --bare remote.log
    git remote add origin remote.log && git push -qu origin main`;
  execFileSync("sh", ["-ec", setUp], { cwd: rig.project, env: rig.env });
}

/** The median time from the model's reply to the next request, for each command. */
async function measure(rig, isProtected) {
  await rig.open({ isProtected });
  const medians = [];
  for (const command of Object.values(COMMANDS)) {
    const times = [];
    let repliedAt;
    rig.mock.fallback = () => {
      if (repliedAt) times.push(performance.now() - repliedAt);
      const reply = times.length === STEPS ? { text: "done" } : rig.shell(command(times.length));
      repliedAt = performance.now();
      return reply;
    };
    await rig.prompt("Go on.");
    if (times.length < STEPS || rig.user.questions.length > 0) throw new Error("the steps did not run unasked");
    medians.push(median(times));
  }
  await rig.close();
  return medians;
}

const columns = [];
for (const fileCount of FILE_COUNTS) {
  await withRig(new PiRig(PI_VERSIONS[0], ["--extension", PACKAGE]), async (rig) => {
    fillRepository(rig, fileCount);
    const [ours, plain] = [await measure(rig, true), await measure(rig, false)];
    columns.push(ours.map((time, row) => `${fileCount} files: ${time.toFixed(0)}/${plain[row].toFixed(0)} ms`));
  });
}
console.log("Git and the store: one step in Pi, protected against unprotected");
for (const [row, name] of Object.keys(COMMANDS).entries()) {
  console.log(`  ${name.padEnd(32)}${columns.map((column) => column[row].padEnd(28)).join("")}`);
}
