import fc from "fast-check";
import { expect, test } from "vitest";
import { merged } from "./observations.ts";
import { seriesOf } from "./series.ts";

function observed({
  day = 1,
  attempt = 1,
  digest = "new",
  key = "k",
  target = "acme/app",
  value = 1 as number | null,
}) {
  const createdAt = new Date(Date.UTC(2027, 0, day)).toISOString();
  const subject = {
    repository: "acme/app",
    workflow: "eslint-miner",
    runId: String(day),
    attempt,
    createdAt,
  };
  const observation = { subject, opportunityKey: key, evidenceAt: createdAt, case: { targetRepo: target } };
  return { value, implementation: { digest }, observation } as never;
}

const series = (observations) =>
  seriesOf({ profile: "w", replay: { kind: "replayed", digest: "new" } as never, observations });

test("attempts and generations keep their own observations, and a replay replaces its stored twin", () => {
  const replayed = observed({ value: 0 });
  const all = merged([observed({}), observed({ attempt: 2 }), observed({ digest: "old" }), replayed]);
  expect(all).toHaveLength(3);
  expect(all).toContain(replayed);
});

test("a repeated opportunity counts once for each target, by its newest number", () => {
  const all = [
    observed({ value: 0 }),
    observed({ day: 2 }),
    observed({ day: 3, value: null }),
    observed({ day: 9, target: "acme/web", value: 0 }),
  ];
  expect(series(all)).toMatchObject({
    opportunities: 2,
    mean: 0.5,
    weeks: [
      { week: "2026-12-28", mean: 1 },
      { week: "2027-01-04", mean: 0 },
    ],
  });
});

test("neither the order of observations nor an older generation changes the series", () => {
  const run = fc.record({
    day: fc.integer({ min: 1, max: 60 }),
    key: fc.constantFrom("a", "b", "c"),
    value: fc.constantFrom(null, 0, 0.5, 1),
  });
  const runs = fc.uniqueArray(run, { selector: ({ day }) => day });
  fc.assert(
    fc.property(runs, runs, (current, older) => {
      const { mean, weeks } = series(current.map(observed));
      const mixed = [
        ...current.toReversed().map(observed),
        ...older.map((one) => observed({ ...one, digest: "old" })),
      ];
      expect(series(mixed)).toMatchObject({ mean, weeks });
    }),
    { seed: 1 },
  );
});
