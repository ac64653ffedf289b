// The files in which an agent keeps a long result, where a plugin can clean them.
import assert from "node:assert/strict";
import fs from "node:fs";
import { exposes, filler, githubToken, lines, placeholdersIn } from "../support/data.mjs";
import { eventually } from "../support/rig.mjs";

export const sideFiles = {
  async "the file with a long result holds no secret once the turn has ended, and has lost nothing"(t) {
    const tokens = [githubToken(), githubToken()];
    const log = (token) => lines(`${t.marker} één ${token}`, filler(6000));
    await t.begin({ files: { "a.log": log(tokens[0]), "b.log": log(tokens[1]) } });
    // OpenCode can lose the end of the output of a command that exits at once.
    await t.turn("Run it.", t.shell("cat a.log; sleep 0.3"), t.shell("cat b.log; sleep 0.3; exit 3"));

    const saved = () => t.rig.longResults().map((file) => fs.readFileSync(file, "utf8"));
    await eventually(() => !tokens.some((token) => exposes(saved().join(), token)));
    const texts = saved().filter((text) => text.includes(t.marker));
    assert.ok(texts.length > 0, "no result was saved");
    for (const text of texts) assert.ok(text.includes(log(placeholdersIn(text)[0]).trimEnd()), "some output was lost");
  },
};
