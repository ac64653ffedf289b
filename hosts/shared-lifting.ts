// Makes jco's glue smaller. jco repeats the code that reads a result from memory in every export that returns it, and most
// of ours return a task. Claude Code analyses all of a mod's source at each start, so those copies would delay it.

/** At an export's top level, a variant is declared and then read from `ret` by one `switch`. */
const LIFTING = /^\t{4}let (variant\d+);\n\t{4}switch \(dataView\(.*\bret\b.*\n(?:\t{5}.*\n)+\t{4}}$/gm;
/** All that the lifting code refers to is declared beside this. */
const MEMORY = "\t\tlet memory0;\n";

/** jco numbers an export's variables as it goes, so copies differ in those numbers. */
function renumbered(code: string): string {
  const declared = Array.from(code.matchAll(/\b(?:let|var|const) ([a-zA-Z]+\d+)\b/g), ([, name]) => name);
  return code.replace(/\b[a-zA-Z]+\d+\b/g, (name) =>
    declared.includes(name) ? `local${declared.indexOf(name)}` : name,
  );
}

/** Moves each distinct piece of lifting code into a function. Throws if jco's output no longer has the expected form. */
export function withSharedLifting(glue: string): string {
  const bodies: string[] = [];
  const calling = glue.replace(LIFTING, (code, variable: string) => {
    const body = renumbered(code);
    if (!bodies.includes(body)) bodies.push(body);
    return `let ${variable} = lift${bodies.indexOf(body)}(ret);`;
  });
  if (bodies.length === 0 || !calling.includes(MEMORY)) throw new Error("jco's glue has another form than expected");
  const functions = bodies.map((body, index) => `function lift${index}(ret) {\n${body}\nreturn local0;\n}\n`);
  return calling.replace(MEMORY, () => MEMORY + functions.join(""));
}
