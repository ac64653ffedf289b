// What the user sees and presses, in an agent in whose terminal the product draws its own dialogs.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { githubToken, lines } from "../support/data.mjs";
import { inTerminal, withoutTerminal } from "../support/terminal.mjs";

export const terminal = {
  async "in the terminal, typing ahead approves nothing, an answer does, and a revealed secret does not stay"(t) {
    const token = githubToken();
    // Not `.env`, about which OpenCode would put a question of its own.
    await t.begin({ files: { keys: lines(`GITHUB_TOKEN=${token}`) }, isServed: false });
    let placeholder;
    const note = (file) => () => {
      placeholder ??= t.placeholder;
      return t.write(file, placeholder);
    };
    t.mock.script = [t.read("keys"), note("no.md"), note("kept.md"), note("yes.md"), { text: "All noted." }];

    await inTerminal(t, async (screen) => {
      const answer = async (file, ...keys) => {
        await screen.shows(new RegExp(`${file}[\\s\\S]*→ No`));
        screen.press(...keys, "Enter");
      };
      await screen.enter("Note the token.");
      await screen.shows(/For this session/);
      for (const key of ["j", "Enter", "Down", "Enter", "k", "j", "Down", "Down", "Enter", "y", "Enter"]) {
        screen.press(key);
        await sleep(100);
      }
      assert.equal(t.mock.steps.length, 2, "the question was answered");
      await answer("no.md");
      await screen.until(() => t.mock.steps.length === 3);
      await answer("kept.md", "Down", "Down", "Down", "Down");
      await screen.until(() => t.mock.steps.length === 4);
      await answer("yes.md", "Down");
      await screen.shows(/All noted[\s\S]*jkjy[\s\S]*gateway: 1 secret hidden/);
      assert.deepEqual(
        ["no.md", "kept.md", "yes.md"].map((file) => t.changed(file)),
        [undefined, placeholder, token],
      );

      screen.press("C-u");
      await screen.enter(`/context-gateway reveal ${placeholder}`);
      await screen.shows(new RegExp(token));
      screen.press("Escape");
      await screen.until(() => !screen.screen.includes(token));
    });
    assert.doesNotMatch(JSON.stringify(t.lastRequest.tools), /context_gateway/);
    assert.ok(!t.sent.includes(token) && !(await t.rig.stored()).includes(token));
  },
};

/** For the `skip` of `inAgent`. */
export const terminalSkips = Object.fromEntries(Object.keys(terminal).map((name) => [name, withoutTerminal]));
