import fc from "fast-check";
import { expect, test } from "vitest";
import { utcDate } from "../../plans/date.ts";
import { controlPolicy } from "./policy.ts";
import { selectTargets } from "./selection.ts";

const candidate = (id, activeAt = 0) => ({
  identity: { host: "h", repository: `acme/r${id}`, repository_id: String(id) },
  activeAt,
});
const policyOf = (defaults) => controlPolicy({ "control-plane": { defaults } });
const chosen = ({ verdicts }) =>
  verdicts.filter(({ selected }) => selected).map((verdict) => verdict.candidate.identity.repository_id);

test("nobody waits longer than one round, whatever days are missed and whoever is busiest", () => {
  const property = fc.property(
    fc.integer({ min: 1, max: 30 }),
    fc.integer({ min: 1, max: 8 }),
    fc.infiniteStream(fc.nat(9)),
    (size, cap, noise) => {
      const round = Math.ceil(size / cap);
      const served = {};
      const lastRun = Array(size).fill(0);
      for (let run = 1, day = 20_000; run <= 3 * round; run++, day += 1 + noise.next().value) {
        const date = utcDate(day * 86_400_000);
        const select = () =>
          chosen(
            selectTargets(
              lastRun.map((_, id) => candidate(id, noise.next().value)),
              policyOf({ "max-repositories": cap }),
              served,
              date,
              [],
            ),
          );
        const today = select();
        for (const id of today) [served[id], lastRun[id]] = [date, run];
        expect(select().sort()).toEqual(today.sort());
        expect(run - Math.min(...lastRun)).toBeLessThan(round);
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 50 });
});

test.each([
  [{}, [], { count: 1, source: "max-repositories" }],
  [{ "max-repositories": 9, "rollout-percent": 25 }, [], { count: 3, source: "rollout-percent" }],
  [{ "max-repositories": 9 }, [{ count: 2, source: "dispatch" }], { count: 2, source: "dispatch" }],
])("the least limit is the cap: %j", (defaults, more, cap) => {
  const ten = Array.from({ length: 10 }, (_, id) => candidate(id, id));
  const selection = selectTargets(
    [...ten, { ...candidate(10, 99), unfit: "it is archived" }],
    policyOf(defaults),
    {},
    "2027-01-01",
    more,
  );
  expect(selection.cap).toEqual(cap);
  expect(chosen(selection)).toEqual(["9", "8", "7"].slice(0, cap.count));
  expect(selection.verdicts.at(-1)).toMatchObject({ selected: false, reason: "it is archived" });
});
