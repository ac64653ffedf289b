// Makes jco's glue smaller. Claude Code analyses all of a mod's source at each start, and the glue is most of it.
// Each step throws if jco's output no longer has the form that it expects.
import { SESSION_METHODS } from "./core/contract.ts";

/** A method of one of the WIT's resources. */
const METHOD = /^\t{2}(\w+)\.prototype\.(\w+) = function .*\n(?:\t{3}.*\n)+\t{2}};\n/gm;
/** At an export's top level, a variant is declared and then read from `ret` by one `switch`. */
const LIFTING = /^\t{4}let (variant\d+);\n\t{4}switch \(dataView\(.*\bret\b.*\n(?:\t{5}.*\n)+\t{4}}$/gm;
/** A place in an export's result. */
const OFFSET = /\(ret >>> 0\) \+ (\d+)/g;
/** All that the lifting code refers to is declared beside this. */
const MEMORY = "\t\tlet memory0;\n";

function expect(isAsExpected: boolean): void {
  if (!isAsExpected) throw new Error("jco's glue has another form than expected");
}

function withoutUnusedMethods(glue: string): string {
  const used = new Set(SESSION_METHODS.map((name) => `Session.${name}`));
  const lean = glue.replace(METHOD, (code, resource, name) => (used.delete(`${resource}.${name}`) ? code : ""));
  expect(used.size === 0);
  return lean;
}

/** jco numbers an export's variables as it goes, so copies differ in those numbers. */
function renumbered(code: string): string {
  const declared = Array.from(code.matchAll(/\b(?:let|var|const) ([a-zA-Z]+\d+)\b/g), ([, name]) => name);
  return code.replace(/\b[a-zA-Z]+\d+\b/g, (name) =>
    declared.includes(name) ? `local${declared.indexOf(name)}` : name,
  );
}

/**
 * jco repeats the code that reads a result from memory in every export that returns it, and most of ours return a task.
 * This moves each distinct piece into a function, which takes the address of the variant.
 */
function withSharedLifting(glue: string): string {
  const bodies: string[] = [];
  const calling = glue.replace(LIFTING, (code, variable: string) => {
    const [start = 0] = Array.from(code.matchAll(OFFSET), ([, offset]) => Number(offset));
    const body = renumbered(code).replace(OFFSET, (_, offset) => `address + ${Number(offset) - start}`);
    expect(!/\bret >>> 0/.test(body));
    if (!bodies.includes(body)) bodies.push(body);
    return `let ${variable} = lift${bodies.indexOf(body)}((ret >>> 0) + ${start});`;
  });
  expect(bodies.length > 0 && calling.includes(MEMORY));
  const functions = bodies.map((body, index) => `function lift${index}(address) {\n${body}\nreturn local0;\n}\n`);
  return calling.replace(MEMORY, () => MEMORY + functions.join(""));
}

export const leanGlue = (glue: string): string => withSharedLifting(withoutUnusedMethods(glue));
