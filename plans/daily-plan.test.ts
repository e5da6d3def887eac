import { describe, expect, test } from "vitest";
import { readDeclaration } from "../workflows/declarations.ts";
import { contractProblems } from "./contract.ts";
import { buildDailyPlan } from "./daily-plan.ts";
import { utcDate } from "./date.ts";
import { builtInProfiles } from "../workers/registry.ts";

const repository = { host: "local", repository: "acme/widgets", repository_id: "7" };
const workers = await Promise.all(builtInProfiles.map((profile) => readDeclaration("/nowhere", profile)));
const plan = buildDailyPlan("2027-03-01", repository, workers);
const [miner, refiner] = plan.map((node) => node.payload.effect_contract);

describe("the daily plan", () => {
  test("is three independent roots keyed by the date", () => {
    expect(
      plan.map((node) => [node.graph_id, node.node_key, node.pool, node.priority, node.depends_on]),
    ).toEqual(
      builtInProfiles.map((profile) => ["eslint-factory-cohort:2027-03-01", profile, "default", 3, []]),
    );
  });

  test("is frozen all the way down", () => {
    expect(() => (plan[0].payload.resource_scope.resources[0].repository_id = "8")).toThrow(TypeError);
    expect(Object.isFrozen(repository)).toBe(false);
  });

  test("takes the UTC date", () => {
    expect(utcDate(Date.parse("2027-03-01T23:30:00-08:00"))).toBe("2027-03-02");
  });

  test.each(["2027-02-30", "2027-3-1", "today", "", "2027-03-01T00:00"])("refuses the date %j", (date) => {
    expect(() => buildDailyPlan(date, repository, workers)).toThrow(/is not a date/);
  });
});

describe("contracts", () => {
  test("bound each output family", () => {
    expect(contractProblems(miner, ["create_pull_request", "noop"])).toEqual([]);
    expect(contractProblems(miner, ["create_pull_request", "create_pull_request"])).toEqual([
      "the contract allows 1 create_pull_request, and 2 were staged",
    ]);
    expect(contractProblems(miner, ["create_issue"])).toEqual([
      "the contract allows 0 create_issue, and 1 were staged",
    ]);
  });

  test("require the refiner's memory", () => {
    expect(contractProblems(refiner, ["create_issue"])).toEqual([
      "the contract requires 1 persist_eslint_memory, and 0 were staged",
    ]);
  });

  test("let only a no-write contract complete without writing", () => {
    expect(contractProblems(miner, ["noop"])).toEqual([
      "a write-capable Claim wrote nothing; cancel it instead",
    ]);
    expect(contractProblems({ kind: "none" }, ["noop"])).toEqual([]);
    expect(contractProblems({ kind: "none" }, ["create_issue"])).toHaveLength(1);
  });
});
