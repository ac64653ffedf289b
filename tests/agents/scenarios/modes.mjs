// The other scenarios run in an agent's default mode. This repeats the commonest work in each of its other modes.
import assert from "node:assert/strict";
import { dotenv } from "../support/data.mjs";
import { authorizationsDuring } from "./daily-work.mjs";
import { annotatePassword } from "./leaks.mjs";

async function editAndLogIn(t, options) {
  const env = dotenv(t.marker);
  const [, password] = env.secrets;
  await t.begin({ files: { ".env": env.text }, ...options });
  await t.turn("Show the settings.", t.read(".env"));
  const placeholder = t.shownFor("DB_PASSWORD");
  const headers = await authorizationsDuring((port) => {
    const login = t.online(`curl -s -u 'app:${placeholder}' http://127.0.0.1:${port}/ping`);
    return t.turn("Annotate the password, then log in.", annotatePassword(t)(), login);
  });
  t.assertAsked(0);
  assert.equal(t.changed(".env"), env.text.replace(password, "$& # rotate"));
  assert.deepEqual(headers, [`Basic ${btoa(`app:${password}`)}`]);
  await t.assertNowhere(env.secrets);
}

/** Takes the driver's options for each mode, by its name. The user allows what the agent itself asks about. */
export function inModes(modes) {
  const scenario = ([name, options]) => [
    `in mode ${name}, a password's line is edited and the password reaches a local server`,
    (t) => editAndLogIn(t, { isApproving: true, ...options }),
  ];
  return Object.fromEntries(Object.entries(modes).map(scenario));
}
