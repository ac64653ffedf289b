// Another extension in the same Pi. A test gives it its behaviour as a function, saved in the agent folder.
import { existsSync, readFileSync } from "node:fs";
import { runInThisContext } from "node:vm";
import * as library from "@earendil-works/pi-coding-agent";

export const neighbour = (name) => (pi) => {
  const file = `${process.env.PI_CODING_AGENT_DIR}/${name}.js`;
  if (existsSync(file)) runInThisContext(readFileSync(file, "utf8"))(pi, library);
};
