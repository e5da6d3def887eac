import fc from "fast-check";
import { expect, test } from "vitest";
import { DAY_MS } from "../plans/date.ts";
import { factoryDays, followsClock } from "./factory-days.ts";

/** Each run as the real day and the day that it asked for. */
const admissionsOf = (runs) =>
  runs.map(([real, asked]) => ({ enqueued: (real + 0.5) * DAY_MS, asked: asked * DAY_MS }));
const daysOf = (runs) => factoryDays(admissionsOf(runs)).map((day) => day / DAY_MS);
const onDay100 = (...asked) => asked.map((day) => [100, day]);

test.each([
  ["days acted out around today", onDay100(98, 99, 100, 101, 140), [98, 99, 100, 101, 140]],
  ["days acted out far ahead", onDay100(500, 500, 501, 530), [500, 500, 501, 530]],
  ["an earlier date", onDay100(10, 40, 12, 41), [10, 40, 40, 41]],
  [
    "an earlier date after real days",
    [
      [100, 100],
      [130, 103],
    ],
    [100, 130],
  ],
  ["a mistyped year", onDay100(100, 465, 465), [100, 100, 100]],
  ["a mistyped year, then the right one", onDay100(465, 101), [100, 101]],
  [
    "a mistyped month between real days",
    [
      [100, 100],
      [101, 131],
      [102, 102],
    ],
    [100, 101, 102],
  ],
])("%s", (_name, runs, expected) => {
  expect(daysOf(runs)).toEqual(expected);
});

test("time never runs backwards, and real days alone keep their dates", () => {
  const property = fc.property(
    fc.array(fc.tuple(fc.nat(3), fc.integer({ min: -400, max: 400 }))),
    (steps) => {
      let real = 1000;
      const runs = steps.map(([pause, offset]) => [(real += pause), real + offset]);
      const days = daysOf(runs);
      expect(days).toEqual(days.toSorted((a, b) => a - b));
      expect(daysOf(runs.map(([day]) => [day, day]))).toEqual(runs.map(([day]) => day));
    },
  );
  fc.assert(property, { seed: 1 });
});

test("the real clock is ignored only where every day was acted out in the past", () => {
  expect([onDay100(10, 11), onDay100(100, 11), []].map((runs) => followsClock(admissionsOf(runs)))).toEqual([
    false,
    true,
    true,
  ]);
});
