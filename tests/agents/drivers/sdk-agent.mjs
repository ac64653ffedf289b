// A small agent on a provider's own SDK, in the test's process. It has Copilot's tools, and a script that takes
// Copilot's place tells it the proxy's address. It starts in a moment, so every scenario runs on each API.
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { createInterface } from "node:readline";
import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";
import { lines } from "../support/data.mjs";
import { call } from "../support/provider.mjs";
import { Rig, writeFile } from "../support/rig.mjs";
import { COMMAND } from "./codex.mjs";

const TOOLS = ["bash", "view", "create", "edit", "ask_user"];
const SCHEMA = { type: "object" };

/** `step` sends the history, adds the reply to it and gives its calls. `answer` adds their results. */
const APIS = {
  Chat: {
    async step(options, system, history) {
      const tools = TOOLS.map((name) => ({ type: "function", function: { name, parameters: SCHEMA } }));
      const messages = [{ role: "system", content: system }, ...history];
      const stream = new OpenAI(options).chat.completions.stream({ model: "mock", messages, tools });
      const { content, tool_calls } = await stream.finalMessage();
      history.push({ role: "assistant", content, tool_calls });
      return (tool_calls ?? []).map(({ id, function: f }) => ({ id, name: f.name, args: JSON.parse(f.arguments) }));
    },
    answer: (results) => results.map(({ id, text }) => ({ role: "tool", tool_call_id: id, content: text })),
    results: ({ messages }) => messages.filter(({ role }) => role === "tool").map(({ content }) => content),
  },
  Messages: {
    async step(options, system, messages) {
      const tools = TOOLS.map((name) => ({ name, input_schema: SCHEMA }));
      const stream = new Anthropic(options).messages.stream({ model: "mock", max_tokens: 99, system, messages, tools });
      const { content } = await stream.finalMessage();
      messages.push({ role: "assistant", content });
      return content.filter(({ input }) => input).map(({ id, name, input }) => ({ id, name, args: input }));
    },
    answer: (results) => [
      {
        role: "user",
        content: results.map(({ id, text }) => ({ type: "tool_result", tool_use_id: id, content: text })),
      },
    ],
    results: ({ messages }) =>
      messages
        .flatMap(({ content }) => content)
        .filter(({ type }) => type === "tool_result")
        .map(({ content }) => content),
  },
  Responses: {
    async step(options, instructions, input) {
      const tools = TOOLS.map((name) => ({ type: "function", name, parameters: SCHEMA }));
      const request = { model: "mock", instructions, input, tools, stream: true };
      const events = await Array.fromAsync(await new OpenAI(options).responses.create(request));
      const { output } = events.at(-1).response;
      const done = events.filter(({ type }) => type === "response.output_item.done");
      assert.deepEqual(
        done.map(({ output_index, item }) => [output_index, item]),
        [...output.entries()],
      );
      input.push(...output);
      const args = (item) => (item.input ? { input: item.input } : JSON.parse(item.arguments));
      return output.filter(({ call_id }) => call_id).map((it) => ({ id: it.call_id, name: it.name, args: args(it) }));
    },
    answer: (results) => results.map(({ id, text }) => ({ type: "function_call_output", call_id: id, output: text })),
    results: ({ input }) => input.filter(({ type }) => type?.endsWith("_output")).map(({ output }) => output),
  },
};

export class SdkRig extends Rig {
  /** The conversation as the agent has it. */
  conversation = [];
  #api;
  #launcher;

  constructor(api) {
    super();
    this.#api = APIS[api];
    this.env.XDG_CACHE_HOME = this.folder("cache");
    const standIn = lines("#!/bin/sh", 'echo "$COPILOT_PROVIDER_BASE_URL"', "read -r _ || true");
    fs.writeFileSync(path.join(this.bin, "copilot"), standIn, { mode: 0o755 });
  }

  shell = (command) => call("bash", { command });
  read = (file, paging) => call("view", { path: file, ...paging });
  write = (file, text) => call("create", { path: file, file_text: text });
  edit = (file, oldLines, newLines) => call("edit", { path: file, old_str: oldLines, new_str: newLines });
  results = (body) => this.#api.results(body);
  history = (body) => [body.tools, body.system, body.instructions, ...(body.messages ?? body.input)];
  stored = () => "";

  saveCredentials({ key, refresh }) {
    const file = path.join(this.home, ".copilot/config.json");
    writeFile(file, JSON.stringify({ api_key: key, refresh_token: refresh }));
    return file;
  }

  async reset() {
    await this.close();
    super.reset();
  }

  async open({ isProtected = true } = {}) {
    this.conversation = [];
    this.baseUrl = `${this.mock.url}/v1`;
    if (isProtected) await this.restart();
  }

  async restart() {
    await this.close();
    const child = this.spawn(COMMAND, ["run", "copilot"], { COPILOT_PROVIDER_BASE_URL: `${this.mock.url}/v1` });
    this.#launcher = child;
    const ended = child.closed.then(() => [child.errors]);
    [this.baseUrl] = await Promise.race([once(createInterface(child.stdout), "line"), ended]);
  }

  async prompt(text) {
    const options = { baseURL: this.baseUrl, apiKey: "made-up-key", maxRetries: 0 };
    const instructions = path.join(this.project, this.instructionsFile);
    const system = fs.existsSync(instructions) ? fs.readFileSync(instructions, "utf8") : "Help.";
    this.conversation.push({ role: "user", content: text });
    for (;;) {
      const results = [];
      for (const { id, name, args } of await this.#api.step(options, system, this.conversation)) {
        results.push({ id, text: await this.#use(name, args).catch((error) => error.message) });
      }
      if (results.length === 0) return "done";
      this.conversation.push(...this.#api.answer(results));
    }
  }

  async #use(tool, args) {
    const file = path.resolve(this.project, args.path ?? "");
    if (tool === "bash") {
      const child = this.spawn("bash", ["-c", args.command]);
      child.stdin.end();
      const [output] = await Promise.all([child.stdout.toArray(), child.closed]);
      return output.join("") + child.errors;
    }
    if (tool === "view") {
      const rows = fs.readFileSync(file, "utf8").split("\n");
      return rows
        .slice((args.offset ?? 1) - 1)
        .slice(0, args.limit)
        .join("\n");
    }
    if (tool === "ask_user") {
      const answer = await this.user.answer({
        text: args.message,
        options: args.requestedSchema.properties.answer.enum,
      });
      return answer ? `User responded: ${answer}` : "User cancelled.";
    }
    assert.ok(tool === "create" || tool === "edit", `There is no tool ${tool}.`);
    const before = tool === "edit" ? fs.readFileSync(file, "utf8") : "";
    assert.ok(before.includes(args.old_str ?? ""), `Not found: ${args.old_str}`);
    writeFile(file, args.file_text ?? before.replace(args.old_str, () => args.new_str));
    return "Saved.";
  }

  async close() {
    this.#launcher?.stdin.end();
    await this.#launcher?.closed;
  }
}
