import fc from "fast-check";
import { expect, test } from "vitest";
import { narrowDown } from "../proof/narrow.ts";
import { applyEdits } from "../../text-edits.ts";
import { hunksBetween } from "./line-changes.ts";
import { search } from "./search.ts";

const faults = fc.array(fc.record({ bad: fc.boolean(), file: fc.nat(3) }), { maxLength: 20 });

test("narrowing leaves out exactly the items at fault", () => {
  const property = fc.property(faults, (items) => {
    const { kept, leftOut } = narrowDown(items, (some) =>
      some.some(({ bad }) => bad) ? "fails" : undefined,
    );
    expect(kept).toEqual(items.filter(({ bad }) => !bad));
    expect(kept.length + leftOut.length).toBe(items.length);
  });
  fc.assert(property, { seed: 1 });
});

test("the search refuses exactly the items at fault and, out of trials, never keeps one", async () => {
  const property = fc.asyncProperty(faults, fc.nat(10), async (items, maxTrials) => {
    const trial = async (some) =>
      some
        .filter(({ bad }) => bad)
        .map((item) => ({
          key: String(items.indexOf(item)),
          reason: "fails",
          suspects: [some.filter(({ file }) => file === item.file)],
        }));
    const good = items.filter(({ bad }) => !bad);
    expect((await search(items, trial, Infinity)).kept).toEqual(good);

    const { kept, refused } = await search(items, trial, maxTrials);
    expect(kept.filter(({ bad }) => bad)).toEqual([]);
    expect(kept.length + refused.size).toBe(items.length);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test("the hunks between two texts turn one into the other", () => {
  const text = fc.array(fc.constantFrom("a\n", "b\n", "c\r\n", "d")).map((lines) => lines.join(""));
  fc.assert(
    fc.property(text, text, (a, b) => applyEdits(a, hunksBetween(a, b)) === b),
    { seed: 1 },
  );
});
