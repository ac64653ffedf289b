import { PACKAGE, PI_VERSIONS, PiRig } from "./drivers/pi.mjs";
import { leaks } from "./scenarios/leaks.mjs";
import { inAgent } from "./support/trial.mjs";

for (const pi of PI_VERSIONS) inAgent(`Pi ${pi.version}`, () => new PiRig(pi, ["--extension", PACKAGE]), leaks);
