// Some agents hand over a request as text. Parsing and serialising all of it again would cost several times what the
// check does, so this does both only for the pieces that differ from the last request's.
import { type Fields, setField } from "./json.ts";

/** A member of the payload, or one element of a member that is an array. */
interface Piece {
  text: string;
  value: unknown;
}

const BLANKS = /[ \t\r\n]*/y;
const SCALAR = /[^,\]}]*/y;
const STRUCTURE = /["[\]{}]/g;
const BACKSLASH = 0x5c;

const malformed = (): Error => new Error("the request is no JSON object");

class Reader {
  readonly #text: string;
  #at = 0;

  constructor(text: string) {
    this.#text = text;
  }

  /** Steps over this character, if it comes next. */
  takes(character: string): boolean {
    this.#at = this.#endOf(BLANKS);
    const isNext = this.#text.charAt(this.#at) === character;
    if (isNext) this.#at++;
    return isNext;
  }

  expect(character: string): void {
    if (!this.takes(character)) throw malformed();
  }

  /** Calls `readItem` for each item of the array or object that has just been opened. */
  items(closing: string, readItem: () => void): void {
    if (this.takes(closing)) return;
    do readItem();
    while (this.takes(","));
    this.expect(closing);
  }

  /** The next value. Its text is always cut from this request, or each piece would keep an older one in memory. */
  piece(earlier?: Piece): Piece {
    const start = this.#endOf(BLANKS);
    // A number could go on where the earlier one ended.
    if (earlier && typeof earlier.value !== "number") {
      const text = this.#text.slice(start, start + earlier.text.length);
      this.#at = start + text.length;
      if (text === earlier.text) return { text, value: earlier.value };
    }
    this.#at = start;
    this.#skipValue();
    const text = this.#text.slice(start, this.#at);
    try {
      return { text, value: JSON.parse(text) };
    } catch {
      // The parser's own message quotes the text.
      throw malformed();
    }
  }

  #endOf(pattern: RegExp): number {
    pattern.lastIndex = this.#at;
    if (!pattern.test(this.#text)) throw malformed();
    return pattern.lastIndex;
  }

  #skipValue(): void {
    if (!'"[{'.includes(this.#text.charAt(this.#at))) {
      this.#at = this.#endOf(SCALAR);
      return;
    }
    let depth = 0;
    do {
      this.#at = this.#endOf(STRUCTURE);
      const mark = this.#text.charAt(this.#at - 1);
      if (mark === '"') this.#skipRestOfString();
      else depth += mark === "[" || mark === "{" ? 1 : -1;
    } while (depth > 0);
  }

  /** This runs for each escaped quote, in an engine that may only interpret it, so it keeps to local variables. */
  #skipRestOfString(): void {
    const text = this.#text;
    for (let quote = text.indexOf('"', this.#at); quote >= 0; quote = text.indexOf('"', quote + 1)) {
      let start = quote;
      while (text.charCodeAt(start - 1) === BACKSLASH) start--;
      if ((quote - start) % 2 === 0) {
        this.#at = quote + 1;
        return;
      }
    }
    throw malformed();
  }
}

function serialise(payload: Fields, pieces: Map<string, Piece[]>): string {
  const members = Object.entries(payload).map(([name, member]) => {
    const read = pieces.get(name);
    const textOf = (value: unknown, index: number): string => {
      const piece = read?.[index];
      return piece && piece.value === value ? piece.text : JSON.stringify(value);
    };
    return `${JSON.stringify(name)}:${Array.isArray(member) ? `[${member.map(textOf).join()}]` : textOf(member, 0)}`;
  });
  return `{${members.join()}}`;
}

export class RequestBody {
  #pieces = new Map<string, Piece[]>();

  /** The payload, which must not be changed in place, and a way to serialise a changed copy of it. */
  parse(text: string): { payload: Fields; serialise(changed: Fields): string } {
    const reader = new Reader(text);
    const pieces = new Map<string, Piece[]>();
    const payload: Fields = {};
    reader.expect("{");
    reader.items("}", () => {
      const name = String(reader.piece().value);
      reader.expect(":");
      const earlier = this.#pieces.get(name);
      const read: Piece[] = [];
      const readPiece = () => read.push(reader.piece(earlier?.[read.length]));
      const isList = reader.takes("[");
      if (isList) reader.items("]", readPiece);
      else readPiece();
      pieces.set(name, read);
      setField(payload, name, isList ? read.map((piece) => piece.value) : read[0]?.value);
    });
    reader.expect("");
    this.#pieces = pieces;
    return { payload, serialise: (changed) => (changed === payload ? text : serialise(changed, pieces)) };
  }
}
