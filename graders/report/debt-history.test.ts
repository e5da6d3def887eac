import { expect, test } from "vitest";
import { debtHistory } from "./debt-history.ts";

test("a failed scan is charted only if it missed hardly any file", () => {
  const run = (date: string, count: number, more: object) => ({
    date,
    target: "acme/app",
    targetId: "1",
    evidence: { debt: [{ rule: "eqeqeq", owner: "", count }], ...more },
  });
  expect(
    debtHistory([
      run("2027-01-01", 9, { verdict: "findings" }),
      run("2027-01-02", 0, { verdict: "failed" }),
      run("2027-01-03", 7, { verdict: "failed", countable: true }),
    ]),
  ).toMatchObject({ dates: ["2027-01-01", "2027-01-03"], totals: [9, 7], failing: ["acme/app"] });
});
