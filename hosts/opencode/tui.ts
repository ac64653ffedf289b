// The part of the plugin that runs in OpenCode's terminal interface. It only draws the footer, questions and replies.
import { createElement, type Element, insert, setProp } from "@opentui/solid";
import { createSignal } from "solid-js";
import { AnswerPicker, type Key } from "../core/answer-picker.ts";
import type { Fields } from "../core/json.ts";
import { openChannel, type ToServer, type ToTerminal } from "./src/channel.ts";

interface KeyPress {
  event: { name: string; sequence: string; ctrl: boolean };
  consume(): void;
}

interface Terminal {
  theme: { current: Record<"text" | "textMuted" | "primary", unknown> };
  renderer: { height: number };
  slots: {
    register(plugin: { slots: Record<string, (context: unknown, props: { session_id?: string }) => Element> }): void;
  };
  keymap: { intercept(kind: "key", handler: (press: KeyPress) => void, options: { priority: number }): () => void };
  ui: {
    dialog: {
      replace(render: () => Element, onClose: () => void): void;
      setSize(size: "large" | "xlarge"): void;
      clear(): void;
    };
  };
  client: { tui: { appendPrompt(prompt: { text: string }): Promise<unknown> } };
  lifecycle: { onDispose(dispose: () => void): void };
}

const KEYS: Record<string, Key> = { up: "up", down: "down", return: "confirm", backspace: "erase" };
const COLORS = { waiting: "textMuted", selected: "primary", plain: "text" } as const;
const HELLO_EVERY_MS = 250;
const HELLOS = 40;
/** A dialog begins a quarter of the way down the screen. */
const DIALOG_HEIGHT = 0.6;

function element(name: "box" | "text" | "scrollbox", props: Fields, children: unknown): Element {
  const node = createElement(name);
  for (const [key, value] of Object.entries(props)) setProp(node, key, value);
  insert(node, children);
  return node;
}

async function tui(terminal: Terminal): Promise<void> {
  const { dialog } = terminal.ui;
  const text = (color: keyof Terminal["theme"]["current"], content: unknown): Element =>
    element("text", { fg: terminal.theme.current[color] }, content);
  const panel = (children: unknown[]): Element =>
    element("box", { paddingLeft: 2, paddingRight: 2, paddingBottom: 1, gap: 1 }, children);

  const [footers, setFooters] = createSignal<Record<string, string>>({});
  const footer = (_context: unknown, props: { session_id?: string }): Element =>
    text("textMuted", () => footers()[props.session_id ?? ""] ?? footers()[""] ?? "");
  terminal.slots.register({ slots: { home_prompt_right: footer, session_prompt_right: footer } });

  function show(reply: string, isSecret: boolean): void {
    const hint = isSecret ? "Not stored. esc hides it" : "↑↓ scroll  esc close";
    const maxHeight = Math.floor(terminal.renderer.height * DIALOG_HEIGHT);
    const body = () => element("scrollbox", { maxHeight, focused: true }, text("text", reply));
    dialog.replace(
      () => panel([body(), text("textMuted", hint)]),
      () => {},
    );
    dialog.setSize("xlarge");
  }

  let openQuestion: number | undefined;

  function ask({ id, title, message, labels }: Extract<ToTerminal, { type: "ask" }>): void {
    const picker: AnswerPicker = new AnswerPicker(labels, () => setView({ rows: picker.rows, hint: picker.hint }));
    const [view, setView] = createSignal({ rows: picker.rows, hint: picker.hint });
    let label: string | undefined;
    const onKey = ({ event, consume }: KeyPress): void => {
      if (event.name === "escape" || event.ctrl) return;
      consume();
      label = picker.press(KEYS[event.name] ?? { text: event.sequence });
      if (label !== undefined) dialog.clear();
    };
    const stopListening = terminal.keymap.intercept("key", onKey, { priority: 100 });
    const onClose = (): void => {
      openQuestion = undefined;
      stopListening();
      picker.dispose();
      channel.send({ type: "answer", id, label });
      if (picker.typed) void terminal.client.tui.appendPrompt({ text: picker.typed });
    };
    const rows = () => element("box", {}, () => view().rows.map((row) => text(COLORS[row.look], row.text)));
    dialog.replace(
      () => panel([text("primary", title), text("text", message), rows(), text("textMuted", () => view().hint)]),
      onClose,
    );
    dialog.setSize("large");
    openQuestion = id;
  }

  const channel = openChannel<ToServer, ToTerminal>((message) => {
    if (message.type === "footer") setFooters({ ...footers(), [message.sessionID]: message.text });
    else if (message.type === "show") show(message.text, message.isSecret);
    else if (message.type === "ask") ask(message);
    else if (message.id === openQuestion) dialog.clear();
  });

  // This file or `server.ts` may load first, so retry. A server in another process never answers.
  let hellos = 0;
  const greet = (): void => {
    if ("" in footers() || ++hellos > HELLOS) clearInterval(greeting);
    else channel.send({ type: "hello" });
  };
  const greeting = setInterval(greet, HELLO_EVERY_MS);
  greet();
  terminal.lifecycle.onDispose(() => {
    clearInterval(greeting);
    channel.close();
  });
}

export default { id: "context-gateway", tui };
