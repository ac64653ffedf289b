import { PACKAGE, PI_VERSIONS, PiRig } from "./drivers/pi.mjs";
import { dailyWork } from "./scenarios/daily-work.mjs";
import { leaks } from "./scenarios/leaks.mjs";
import { realCommands } from "./scenarios/real-commands.mjs";
import { sideFiles } from "./scenarios/side-files.mjs";
import { terminal, terminalSkips } from "./scenarios/terminal.mjs";
import { whereabouts } from "./scenarios/whereabouts.mjs";
import { inAgent } from "./support/trial.mjs";

for (const pi of PI_VERSIONS) {
  const newRig = () => new PiRig(pi, ["--extension", PACKAGE]);
  inAgent(
    `Pi ${pi.version}`,
    newRig,
    { ...leaks, ...dailyWork, ...realCommands, ...whereabouts, ...sideFiles, ...terminal },
    { skip: terminalSkips },
  );
}
