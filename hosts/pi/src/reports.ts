// The texts that the user reads: the footer, notices, `status` and `doctor`.
import type { ConfigProblem, Description, Finding, Snapshot, Status, Tally } from "./contract.ts";
import type { Setup } from "./setup.ts";

const PLACEHOLDERS_PER_NOTICE = 8;

/** What Pi lets no extension change. The plugin adds what stays raw in every host. */
const WITHOUT_HOOK = [
  "Live output on the screen, and the temporary file that holds a long command's full output, stay raw.",
  "Lines that a session already held are not rewritten. They are redacted in requests.",
  "State that other extensions save in the session is stored as given. It is never sent.",
  "Model calls made by other extensions, and the summary for a bug report, are not checked.",
  "What an extension that loads later adds to a request is not checked.",
];

const count = (amount: number, noun: string): string => `${amount} ${noun}${amount === 1 ? "" : "s"}`;
const onOff = (isOn: boolean): string => (isOn ? "on" : "off");
const indented = (lines: string[]): string[] => lines.map((line) => `  ${line}`);
const bulleted = (lines: string[]): string[] => lines.map((line) => `- ${line}`);

function table(rows: string[][], pad: (cell: string, width: number, column: number) => string): string[] {
  const width = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  return rows.map((row) =>
    row
      .map((cell, column) => pad(cell, width(column), column))
      .join("  ")
      .trimEnd(),
  );
}

export function footer(status: Status | undefined): string {
  if (!status) return "gateway: not running";
  if (!status.firewall) return "gateway: firewall off";
  return status.secretsHidden === 0 ? "gateway: on" : `gateway: ${count(status.secretsHidden, "secret")} hidden`;
}

export function newSecretsNotice(findings: Finding[]): string {
  const named = findings.slice(0, PLACEHOLDERS_PER_NOTICE).map((finding) => finding.placeholder);
  const rest = findings.length > named.length ? ` and ${findings.length - named.length} more` : "";
  return `Context Gateway hid ${count(findings.length, "new secret")}: ${named.join(", ")}${rest}`;
}

export function describeProblem({ file, line, cause, layerSkipped }: ConfigProblem): string {
  return `${file}:${line}: ${cause}${layerSkipped ? " (the whole file is ignored)" : ""}`;
}

function settingsLines(status: Status): string[] {
  return [
    `firewall ${onOff(status.firewall)}, sessionHygiene ${onOff(status.sessionHygiene)}, mode ${status.mode}, ` +
      `normalize ${onOff(status.normalize)}, nativeCompact ${onOff(status.nativeCompact)}`,
    `${count(status.secretsHidden, "secret")} hidden, ${status.allowed} allowed, ` +
      `${count(status.userRules, "user rule")}, ${count(status.projectRules, "project rule")}`,
  ];
}

/** Counters under the names that `report --json` gives them. Empty tallies are left out. */
function namedCounts(counters: object): string {
  return Object.entries(counters)
    .flatMap(([name, value]: [string, bigint | Tally[]]) => {
      if (!Array.isArray(value)) return `${name} ${value}`;
      return value.length === 0 ? [] : `${name} (${value.map((tally) => `${tally.name} ${tally.count}`).join(", ")})`;
    })
    .join(", ");
}

export function statusReport(status: Status, { total, byClass, nativePolicy, testOutput, ...rest }: Snapshot): string {
  const columns = [total, ...byClass.map((row) => row.counters)];
  const names = Object.keys(total) as (keyof typeof total)[];
  const rows = [
    ["Tool results", "total", ...byClass.map((row) => row.class)],
    ...names.map((name) => [`  ${name}`, ...columns.map((counters) => String(counters[name]))]),
  ];
  return [
    "Context Gateway",
    ...indented(settingsLines(status)),
    "",
    ...table(rows, (cell, width, column) => (column === 0 ? cell.padEnd(width) : cell.padStart(width))),
    "",
    `Calls: ${namedCounts(rest)}`,
    `testOutput: ${namedCounts(testOutput)}`,
    `nativePolicy: ${namedCounts(nativePolicy)}`,
  ].join("\n");
}

export function doctorReport(facts: {
  description: Description;
  status: Status;
  setup: Setup;
  problems: string[];
  piVersion: string;
}): string {
  const { description, status, setup, problems, piVersion } = facts;
  const capabilities = description.capabilities.map((row) => [row.surface, row.support, row.strategy, row.lifetime]);
  return [
    `Context Gateway ${description.version} in Pi ${piVersion}, with ${description.vendorFormats} vendor formats`,
    ...indented([
      ...settingsLines(status),
      `config: ${setup.configPaths.join(", ") || `defaults (there is no ${setup.userConfigPath})`}`,
      `key: ${setup.keyIsTemporary ? "temporary" : setup.keyPath}`,
    ]),
    "",
    problems.length === 0 ? "No problems found." : "Problems",
    ...bulleted(problems),
    "",
    "Raw in the session log",
    ...bulleted(description.rawInLiveLog),
    "",
    "Pi gives no hook for these",
    ...bulleted(WITHOUT_HOOK),
    "",
    "Shaping of results (the firewall covers them all)",
    ...indented(
      table([["surface", "support", "strategy", "lifetime"], ...capabilities], (cell, width) => cell.padEnd(width)),
    ),
  ].join("\n");
}
