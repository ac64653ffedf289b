// The `/context-gateway` command.
import type { ExtensionContext } from "@earendil-works/pi-coding-agent";
import type { AllowError, Mode, ModeError } from "./contract.ts";
import { reasonOf } from "./files.ts";
import type { Gateway } from "./gateway.ts";
import { Rejection } from "./plugin.ts";
import { describeProblem, doctorReport, statusReport } from "./reports.ts";

export const COMMAND = "context-gateway";

const USAGE = `/${COMMAND} [status | doctor | mode off|observe | allow PLACEHOLDER]`;

const CHOICES = {
  status: "Settings, secrets hidden, and what fills the context",
  doctor: "Config, key, and what is not protected",
  "mode observe": "Count tool results",
  "mode off": "Stop counting. Secrets stay hidden",
  "allow ": "Stop hiding a value that is no secret",
};

const PLACEHOLDERS_LISTED = 20;

function allowable(gateway: Gateway | undefined, wanted: string) {
  return [...(gateway?.placeholders() ?? [])]
    .filter((texts) => texts.some((text) => text.toLowerCase().includes(wanted.toLowerCase())))
    .slice(0, PLACEHOLDERS_LISTED)
    .map(([label, lead]) => ({ value: `allow ${label}`, label, description: lead && `after ${lead}` }));
}

export function completeArguments(typed: string, gateway: Gateway | undefined) {
  const wanted = /^\s*allow\s+(.*)/.exec(typed)?.[1];
  const items =
    wanted === undefined
      ? Object.entries(CHOICES)
          .filter(([value]) => value.startsWith(typed.trimStart()))
          .map(([value, description]) => ({ value, label: value.trim(), description }))
      : allowable(gateway, wanted);
  // With a list open, Enter picks from it. Once the argument is complete, Enter should run the command.
  return items.length === 0 || items.some((item) => item.value.trim() === typed) ? null : items;
}

function status(gateway: Gateway): string {
  return gateway.plugin.call((session) => statusReport(session.status(), session.telemetry()));
}

function doctor(gateway: Gateway): string {
  const { plugin, setup, library } = gateway;
  const status = plugin.call((session) => session.status());
  const { description } = plugin;
  return doctorReport({ description, status, setup, problems: gateway.problems(), piVersion: library.VERSION });
}

function setMode(gateway: Gateway, mode: Mode): string {
  try {
    gateway.plugin.call((session) => session.setMode(mode));
  } catch (error) {
    if (!(error instanceof Rejection)) throw error;
    throw new Error(`the mode cannot change while tool calls are in flight (${(error.payload as ModeError).val} now)`);
  }
  gateway.mode = mode;
  return `Context Gateway: the mode is ${mode} for this session. The firewall is not affected.`;
}

function listAllowable(gateway: Gateway): string {
  const rows = allowable(gateway, "").map(({ label, description }) => `  ${label}  ${description}`.trimEnd());
  if (rows.length === 0) return "Context Gateway has hidden nothing in this session.";
  return [`To stop hiding a value, run /${COMMAND} allow with its placeholder:`, ...rows].join("\n");
}

function allow(gateway: Gateway, placeholder: string): string {
  const { plugin, setup } = gateway;
  const config = setup.readUserConfig(plugin.description.limits.configBytes);
  let text: string;
  try {
    text = plugin.call((session) => session.allow(placeholder, config));
  } catch (error) {
    if (!(error instanceof Rejection)) throw error;
    const refusal = error.payload as AllowError;
    if (refusal.tag === "broken-config") throw new Error(`mend the config first: ${describeProblem(refusal.val)}`);
    // The argument is not quoted, because it may be the secret itself.
    throw new Error("allow takes a placeholder, <SECRET:kind:id>, or its id");
  }
  try {
    setup.saveUserConfig(text);
  } catch (error) {
    throw new Error(`allowed for this session only: ${setup.userConfigPath} cannot be written (${reasonOf(error)})`);
  }
  return `Context Gateway no longer hides ${placeholder}. The model sees the value the next time it is read. Saved in ${setup.userConfigPath}`;
}

function dispatch(gateway: Gateway, [name = "status", argument, ...extra]: string[]): string {
  if (extra.length === 0) {
    if (name === "status" && !argument) return status(gateway);
    if (name === "doctor" && !argument) return doctor(gateway);
    if (name === "mode" && (argument === "off" || argument === "observe")) return setMode(gateway, argument);
    if (name === "allow") return argument ? allow(gateway, argument) : listAllowable(gateway);
  }
  throw new Error(`usage: ${USAGE}`);
}

export function runCommand(gateway: Gateway, line: string, ctx: ExtensionContext): void {
  try {
    gateway.user.reply(ctx, dispatch(gateway, line.match(/\S+/g) ?? []));
  } catch (error) {
    gateway.user.warn(ctx, (error as Error).message);
  }
}
