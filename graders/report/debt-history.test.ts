import fc from "fast-check";
import { expect, test } from "vitest";
import { packCells, unpackCells } from "../../workers/monster/debt-cells.ts";
import { debtHistory } from "./debt-history.ts";
import { standingChart } from "./page-charts.ts";

const run = (day: number, count: number, more: object = {}) => ({
  date: `2027-01-${10 + day}`,
  target: "acme/app",
  targetId: "1",
  evidence: {
    commit: `c${day}`,
    verdict: "findings",
    debt: [{ rule: "eqeqeq", owner: "", count }],
    fixed: [],
    silenced: [],
    ...more,
  },
});

test("a failed scan is charted only if it missed hardly any file", () => {
  expect(
    debtHistory([
      run(1, 9),
      run(2, 0, { verdict: "failed" }),
      run(3, 7, { verdict: "failed", countable: true }),
    ]),
  ).toMatchObject({
    dates: ["2027-01-11", "2027-01-13"],
    totals: [9, 7],
    failing: ["acme/app"],
    isLowerBound: true,
  });
  expect(debtHistory([run(1, 9), run(2, 0, { verdict: "failed" })]).isLowerBound).toBe(false);
});

test("where a run compared no scans, a fall is fixed only as far as its items show that", () => {
  const { since, files } = debtHistory([run(1, 9), run(2, 2, { fixed: ["a", "b"], silenced: ["c"] })]);
  expect(since).toEqual({ start: 9, new: 0, fixed: 2, silenced: 1, suppressed: 0, unexplained: 4 });
  expect(files).toMatchObject([{ file: "", open: 2, fixable: 0, untried: 2 }]);
});

test("what was suppressed before an upgrade is neither new nor newly suppressed", () => {
  const debt = [{ rule: "eqeqeq", owner: "", count: 7, suppressed: 40 }];
  const history = debtHistory([run(1, 9), run(2, 7, { debt, decided: 0, fixed: ["a", "b"] })]);
  expect(standingChart(history).series[1].texts).toEqual(["not counted", "40"]);
  expect(history).toMatchObject({
    byRule: [{ counts: [9, 7], suppressed: [40, 40] }],
    since: { start: 49, new: 0, fixed: 2, silenced: 0, suppressed: 0, unexplained: 0 },
    isFromEarlierRelease: false,
  });
});

test("cells come back as they were packed", () => {
  const [name, count] = [fc.constantFrom("", "a", "б b", "__proto__"), fc.nat()];
  const cell = fc.record({
    file: name,
    owner: name,
    rule: name,
    count,
    suppressed: count,
    fixable: count,
    untried: count,
  });
  fc.assert(
    fc.property(fc.array(cell), (cells) => void expect(unpackCells(packCells(cells))).toEqual(cells)),
    { seed: 1, numRuns: 30 },
  );
});
