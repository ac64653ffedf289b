// The result pipeline, and Pi's own ways to recover what it cut.
import assert from "node:assert/strict";
import fs from "node:fs";
import { bash, read } from "../agents/drivers/pi.mjs";
import { dotenv, filler, githubToken, lines, opaque } from "../agents/support/data.mjs";
import { call } from "../agents/support/provider.mjs";
import { writeFile } from "../agents/support/rig.mjs";
import { inEveryPi } from "./support/trial.mjs";

const longLog = (token) => lines(`first ${token}`, filler(2997), `last ${token}`, "end");

/** `/render` shows every stored result as Pi's terminal interface would, collapsed and expanded. */
const renderer = (pi, library) =>
  pi.registerCommand("render", {
    async handler(_args, ctx) {
      library.initTheme("dark");
      const definitions = {
        read: library.createReadToolDefinition(ctx.cwd),
        bash: library.createBashToolDefinition(ctx.cwd),
      };
      for (const { message } of ctx.sessionManager
        .getEntries()
        .filter((entry) => entry.message?.role === "toolResult")) {
        const args = { path: "big.log", command: "cat big.log" };
        const view = new library.ToolExecutionComponent(
          message.toolName,
          "id",
          args,
          {},
          definitions[message.toolName],
          { requestRender() {} },
          ctx.cwd,
        );
        view.updateResult({ ...message, durationMs: undefined });
        for (const isExpanded of [false, true]) {
          view.setExpanded(isExpanded);
          ctx.ui.notify(view.render(200).join("\n"));
        }
      }
    },
  });

const scenarios = {
  async "with hygiene on, secrets leave content and details, and the duplicate stays deleted"(t) {
    const token = githubToken();
    await t.begin({ files: { "big.log": longLog(token) }, config: { normalize: true } });
    await t.turn("Read it.", read("big.log"));
    assert.equal("content" in t.lastToolResult.details.truncation, false);
    t.assertHidden([token]);
  },

  async "with hygiene off, the log is raw and normalized, and requests are redacted"(t) {
    const token = githubToken();
    await t.begin({
      files: { "big.log": longLog(token) },
      config: { normalize: true, firewall: { sessionHygiene: false } },
    });
    await t.turn("Read it.", read("big.log"));
    assert.ok(t.lastToolResult.content[0].text.includes(token));
    assert.equal("content" in t.lastToolResult.details.truncation, false);
    t.assertHidden([token], { jsonl: "" });
  },

  async "the final result, with what other extensions added, is what is stored and sent"(t) {
    const [early, late] = [githubToken(), githubToken()];
    await t.begin({
      data: { early, late },
      earlier: (pi, _library, { early }) =>
        pi.on("tool_result", ({ content }) => ({
          content: [{ type: "text", text: `${content[0].text}early ${early}` }],
        })),
      later: (pi, _library, { late }) =>
        pi.on("tool_result", ({ content }) => ({
          content: [{ type: "text", text: `${content[0].text} late ${late}` }],
          details: { late },
        })),
    });
    await t.turn("Run it.", bash("echo tool"));
    assert.match(t.shown, /^tool\nearly <SECRET:\S+ late <SECRET:\S+$/);
    assert.equal(t.lastToolResult.content[0].text, t.shown);
    t.assertHidden([early, late]);
  },

  async "normalize removes only the duplicate, from read, bash and ls, and is off by default"(t) {
    const names = Array.from({ length: 300 }, (_, index) => `many/${index}-${"long-name-".repeat(20)}`);
    const files = { "big.log": longLog("plain"), ...Object.fromEntries(names.map((name) => [name, ""])) };
    const detailsUnder = async (config) => {
      await t.begin({ files, config });
      await t.turn("Go.", read("big.log"), bash("cat big.log"), call("ls", { path: "many" }));
      assert.ok(t.results[1].details.fullOutputPath);
      return t.results.map((result) => result.details.truncation);
    };
    const [plain, normalized] = [await detailsUnder(undefined), await detailsUnder({ normalize: true })];
    assert.ok(plain.every((truncation) => truncation.content.length > 0));
    assert.deepEqual(
      normalized,
      plain.map(({ content: _removed, ...rest }) => rest),
    );
  },

  async "normalize changes neither the request nor Pi's rendering"(t) {
    const viewsUnder = async (config) => {
      await t.begin({ files: { "big.log": longLog("plain") }, config, later: renderer });
      await t.turn("Go.", read("big.log"), bash("cat big.log"));
      const rendering = await t.pi.command("/render");
      assert.match(rendering, /step 1500 ok/);
      const temporaryFile = t.lastToolResult.details.fullOutputPath;
      return [JSON.stringify(t.lastRequest.messages), rendering].map((text) =>
        text.replaceAll(temporaryFile, "").replace(/call_\d+/g, ""),
      );
    };
    assert.deepEqual(await viewsUnder({ normalize: true }), await viewsUnder({ normalize: false }));
  },

  async "read keeps its line ends, hints and notices, and shows the file as it is now"(t) {
    const files = { "crlf.txt": "één\r\n二\r\n🙂\r\n", "empty.txt": "", "wide.txt": "word ".repeat(20_000) };
    await t.begin({ files, config: { normalize: true } });
    await t.turn(
      "Go.",
      read("crlf.txt"),
      read("crlf.txt", { limit: 1 }),
      read("empty.txt"),
      read("crlf.txt", { offset: 99 }),
      read("wide.txt"),
    );
    const [whole, page, empty, past, wide] = t.results.map((result) => ({ ...result, text: result.content[0].text }));
    assert.equal(whole.text, files["crlf.txt"]);
    assert.match(page.text, /offset=2/);
    assert.deepEqual([empty.isError, empty.text, past.isError], [false, "", true]);
    assert.match(wide.text, /exceeds/);
    assert.doesNotMatch(wide.text, /offset=/);

    writeFile(t.path("crlf.txt"), "changed");
    await t.turn("Again.", read("crlf.txt"));
    assert.equal(t.shown, t.changed("crlf.txt"));
  },

  async "the overflow file gives back the cut head, redacted, and may change or vanish"(t) {
    const token = githubToken();
    await t.begin({ files: { "big.log": longLog(token) } });
    let fullOutputPath;
    // Within the turn, while the file is still raw.
    await t.turn("Run it.", bash("cat big.log"), () => {
      assert.doesNotMatch(t.shown, /first/);
      [, fullOutputPath] = /Full output: ([^\]\n]+)\]/.exec(t.shown);
      return read(fullOutputPath, { limit: 5 });
    });
    assert.match(t.shown, /^first <SECRET:/);
    t.assertHidden([token]);

    writeFile(fullOutputPath, "replaced");
    await t.turn("Again.", read(fullOutputPath));
    assert.equal(t.shown, "replaced");
    fs.rmSync(fullOutputPath);
    await t.turn("Again.", read(fullOutputPath));
    assert.equal(t.lastToolResult.isError, true);
  },

  async "a time-out, a non-zero exit and an abort keep their status and output"(t) {
    const env = dotenv("demo-app");
    await t.begin({ files: { ".env": env.text } });
    await t.turn("Go.", call("bash", { command: "cat .env; sleep 60", timeout: 1 }), bash("cat .env; exit 7"));
    const aborted = t.turn("Go on.", bash("cat .env; sleep 60"));
    while (!JSON.stringify((await t.pi.next("tool_execution_update")).partialResult).includes("LOG_LEVEL"));
    await t.pi.send("abort");
    await aborted;
    for (const [index, status] of [/timed out/, /code 7/, /aborted/].entries()) {
      const { isError, content } = t.results[index];
      assert.equal(isError, true);
      assert.match(content[0].text, /demo-app\nGITHUB_TOKEN=<SECRET:/);
      assert.match(content[0].text, status);
    }
    t.assertHidden(env.secrets);
  },

  async "Native Compact narrows, allows full output and refuses, only when it is on"(t) {
    const later = (pi) => {
      for (const name of ["repo_structure", "repo_search"]) {
        addTool(pi, name, async (_id, input) => ({ content: [{ type: "text", text: JSON.stringify(input) }] }));
      }
    };
    const calls = [
      call("repo_structure", { args: ["--cursor", "20"] }),
      call("repo_structure", { args: ["--max-files", "200"], outputMode: "full" }),
      call("repo_structure", { args: ["--max-files", "200"] }),
      call("repo_search", { args: ["--cursor", "1"] }),
      call("repo_structure", { args: ["--cursor", "9007199254740992"] }),
    ];
    const texts = () => t.results.map((result) => result.content[0].text);

    await t.begin({ later });
    await t.turn("Go.", ...calls);
    assert.deepEqual(
      texts(),
      calls.map((reply) => JSON.stringify(reply.calls[0].args)),
    );

    await t.begin({ later, config: { nativeCompact: true } });
    await t.turn("Go.", ...calls);
    const [narrow, full] = texts()
      .slice(0, 2)
      .map((text) => JSON.parse(text));
    assert.match(narrow.args.join(" "), /--max-files[ =]20\b/);
    assert.deepEqual([narrow.maxLines, narrow.maxBytes, full.args], [400, 12_000, ["--max-files", "200"]]);
    for (const [index, reason] of [/compact-limit-exceeded/, /unknown-flag/, /invalid-flag-value/].entries()) {
      assert.equal(t.results[index + 2].isError, true);
      assert.match(texts()[index + 2], reason);
    }
    assert.equal(await t.counter("refusals"), 3);
  },

  async "details are hidden under __proto__, in keys, and in objects that serialise themselves"(t) {
    const [first, second, third] = [githubToken(), githubToken(), opaque()];
    await t.begin({
      data: [first, second, third],
      later: (pi, _library, [first, second, third]) =>
        addTool(pi, "probe", async () => ({
          content: [{ type: "text", text: "ok" }],
          details: {
            ...JSON.parse(`{"__proto__": {"note": "${first}"}, "${second}": 1, "after": 2}`),
            link: { toJSON: () => `see ${first}` },
            error: Object.assign(new Error("failed"), { url: `https://app:${third}@example.test/` }),
          },
        })),
    });
    await t.turn("Go.", call("probe"));
    assert.match(
      JSON.stringify(t.lastToolResult.details),
      /^{"__proto__":{"note":"<SECRET:\S+>"},"<SECRET:\S+>":1,"after":2,"link":"see <SECRET:\S+>","error":{"url":"https:..app:<SECRET:/,
    );
    t.assertHidden([first, second, third]);
  },

  // Pi itself cannot store such details, so the tool's own extension takes them out again.
  async "cyclic details and big integers reach the next handler, with their secrets hidden"(t) {
    const token = githubToken();
    await t.begin({
      data: token,
      later: (pi, _library, token) => {
        const details = { token, big: 2n ** 80n };
        details.self = details;
        addTool(pi, "probe", async () => ({ content: [{ type: "text", text: "ok" }], details }));
        pi.on("tool_result", ({ content, details }) => ({
          content: [
            { type: "text", text: `${content[0].text} ${details.token} ${details.big} ${typeof details.self}` },
          ],
          details: { wasHidden: details.token !== token },
        }));
      },
    });
    await t.turn("Go.", call("probe"));
    assert.match(t.shown, /^ok <SECRET:\S+ 1208925819614629174706176 object$/);
    assert.equal(t.lastToolResult.details.wasHidden, true);
  },

  async "only the part of details that is nested past the limit is withheld"(t) {
    const token = githubToken();
    await t.begin({
      data: token,
      later: (pi, _library, token) => {
        let deep = token;
        for (let level = 0; level < 1200; level++) deep = [deep];
        addTool(pi, "probe", async () => ({ content: [{ type: "text", text: "ok" }], details: { deep, kept: true } }));
      },
    });
    await t.turn("Go.", call("probe"));
    assert.deepEqual([t.shown, t.lastToolResult.details.kept], ["ok", true]);
    assert.match(t.jsonl, /\["\[Context Gateway withheld/);
    t.assertHidden([token]);
  },
};

const newestOnly = {
  async "a 32 MiB image arrives whole, and the text beside it is hidden"(t) {
    const token = githubToken();
    await t.begin({
      data: token,
      settings: { images: { autoResize: false } },
      later: (pi, _library, token) => {
        const image = {
          type: "image",
          mimeType: "image/png",
          data: Buffer.alloc(32 << 20, "picture").toString("base64"),
        };
        addTool(pi, "probe", async () => ({ content: [{ type: "text", text: `Caption ${token}` }, image] }));
      },
    });
    await t.turn("Go.", call("probe"));
    assert.match(t.shown, /Caption <SECRET:/);
    t.assertArrived(`${Buffer.alloc(32 << 20, "picture").toString("base64")}"`);
  },
};

inEveryPi(scenarios, { newestOnly });
