import { expect, test } from "vitest";
import { credit } from "./mission.ts";

test("the monster is credited with the updates that the agent accepted, and not with those it wrote itself", async () => {
  const assigned = [1, 2, 3].map((item) => ({ item, fingerprints: [`f${item}`] }));
  const intents = [
    { type: "update_issue", issue_number: 1, data: {} },
    { type: "update_issue", issue_number: 2, body: "Reworded." },
  ];
  expect(await credit("eslint-monster", { assigned }, intents)).toEqual({ assigned: [assigned[0]] });
});

test("the refiner is credited once with a finding that was staged twice, and not with one that was left out", async () => {
  const finding = (key) => ({ key, rule: "r", kind: "crash", status: "open" });
  const observed = { filed: ["left out"], findings: [finding("old"), finding("left out")] };
  const data = { version: 1, enabled: true, reproducer: { rule: "r", kind: "crash", code: "f();" } };
  const intent = { type: "create_issue", key: "new", data };
  expect(await credit("eslint-refiner", observed, [intent, intent])).toEqual({
    filed: ["new"],
    findings: [finding("old"), finding("new")],
  });
});
