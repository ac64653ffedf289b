import assert from "node:assert/strict";
import { test } from "node:test";
import { RequestBody } from "../../hosts/core/request-body.ts";

const SCALARS = [0, 1, 12, -1.5e-7, true, null, "", "1", '"', "\\", '\\"', "]}", '{"a":[', ",", "é\n", "__proto__"];

/** A seeded source of JSON values that are small enough to repeat often. */
function generator(seed) {
  const below = (limit) => {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  };
  const several = (make) => Array.from({ length: below(4) }, make);
  const object = (depth) => Object.fromEntries(several(() => [SCALARS[below(5) + 11], value(depth - 1)]));
  const value = (depth) =>
    [() => SCALARS[below(SCALARS.length)], () => several(() => value(depth - 1)), () => object(depth)][
      depth > 0 ? below(3) : 0
    ]();
  return { below, payload: () => object(3) };
}

test("each body reads as JSON.parse reads it, whatever came before, and a changed copy is written whole", () => {
  const [{ below, payload: next }, body] = [generator(7), new RequestBody()];
  for (let round = 0; round < 5000; round++) {
    const text = JSON.stringify(next(), null, below(2));
    const { payload, serialise } = body.parse(text);
    assert.deepEqual(payload, JSON.parse(text), text);
    assert.equal(serialise(payload), text);
    const shifted = Object.entries(payload).map(([name, member]) => [
      name,
      Array.isArray(member) ? member.slice(1) : member,
    ]);
    const changed = { ...Object.fromEntries(shifted), added: [round] };
    assert.deepEqual(JSON.parse(serialise(changed)), changed, text);
  }
});

test("what is no JSON object is refused without being quoted", () => {
  for (const text of [
    "",
    "[]",
    "private",
    '{"a":"private',
    '{"a":[1,}',
    '{"a":private}',
    '{"a":1} private',
    '{"a" 1}',
  ]) {
    assert.throws(() => new RequestBody().parse(text), { message: "the request is no JSON object" }, text);
  }
});
