import fc from "fast-check";
import { expect, test } from "vitest";
import { dispatch, node, policyOf } from "../../testing/queue/fixtures.ts";
import { World } from "../../testing/queue/world.ts";
import { submit } from "../dispatch/admit.ts";
import { planGrant } from "./grant.ts";
import { claimId, commitId, dispatchId, workId } from "./ids.ts";
import { sha256 } from "../../plans/hash.ts";

async function granted(nodes, settings, maxClaims, maxDispatches = maxClaims) {
  const session = new World().session();
  await submit(session, policyOf({ concurrency: 100, pending_limit: 200, ...settings }), nodes);
  const state = (await session.ledger.read()).state!;
  const { operations, stopped } = planGrant(state, { pool: "default", maxClaims, maxDispatches }, "grant", 0);
  const works = operations.map((claim) => state.works.get(claim.work_id)!);
  return { works, operations, stopped, names: works.map((work) => work.node_key).join(" ") };
}

const keyed = (names) => names.split(" ").map((name) => node(name, { fairness_key: name[0] }));
const plenty = Array.from({ length: 50 }, (_, index) => node(`n${index}`, { priority: 5 - (index % 5) }));
const batches = { profiles: { x: { max_claims: 16 }, y: { max_claims: 16 } } };

test("ids derive as specified", () => {
  const grant = "3492ad65d05a973fef8c825521eeb41ae64625a672a8aeeeabc696e16d62a020";
  expect(workId(node("a"))).toBe("c26bb3b003984e39a4945d5b9e06e9d67fe7fa15e78b222ab43495857e882f2d");
  expect([claimId("grant", 1), dispatchId("grant", 2)]).toEqual([`c_${grant}_1`, `d_${grant}_2`]);
  expect([commitId(undefined, "grant"), commitId("q_1", "r")]).toEqual([
    `q_${grant}`,
    `q_${sha256("q_1\nr")}`,
  ]);
});

test("the prefix stops at the first winner that it cannot pack", async () => {
  const nodes = ["x1", "y1", "x2"].map((name) => node(name, { worker_profile: name[0] }));
  expect(await granted(nodes, batches, 3, 1)).toMatchObject({
    names: "x1",
    stopped: "dispatch_budget_blocked",
  });
  expect(await granted(nodes, { concurrency: 2 }, 3)).toMatchObject({
    names: "x1 y1",
    stopped: "native_capacity_blocked",
  });
  expect((await granted(nodes, batches, 3, 2)).operations.map((claim) => claim.handle)).toEqual([
    "h1",
    "h1",
    "h2",
  ]);
});

test("keys share by weight", async () => {
  const { names } = await granted(keyed("a1 b1 a2 b2 a3 b3 a4"), { accounting_weights: { a: 2, b: 1 } }, 6);
  expect(names).toBe("a1 a2 b1 a3 a4 b2");
});

test("priorities share by weight, or strictly", async () => {
  const priorities = async (settings) =>
    (await granted(plenty, settings, 16)).works.map((work) => work.priority).join(" ");
  expect(await priorities({})).toBe("1 1 2 1 1 2 3 1 1 2 1 1 2 3 4 5");
  expect(await priorities({ mode: "strict-priority" })).toBe("1 1 1 1 1 1 1 1 1 1 2 2 2 2 2 2");
});

test("a key at its limit is passed over", async () => {
  expect((await granted(keyed("a1 a2 b1"), { pools: { default: { per_account_limit: 1 } } }, 3)).names).toBe(
    "a1 b1",
  );
});

test("a batch holds one key, and at most 48 KiB", async () => {
  const large = ["1", "2", "3", "4"].map((name) => node(name, { payload: { plan: "p".repeat(15_000) } }));
  const handles = async (nodes) =>
    (await granted(nodes, batches, 4)).operations.map((claim) => claim.handle).join(" ");
  expect(await handles(large)).toBe("h1 h2 h3 h1");
  expect(await handles(keyed("a1 b1 a2"))).toBe("h1 h1 h2");
});

test("a late key gets no credit for its idle time, and a cancelled Claim stays charged", async () => {
  const world = new World();
  const policy = policyOf({ concurrency: 20 });
  await dispatch(world.session(), keyed("a1 a2 a3 a4 a5 a6"), { policy, maxClaims: 4, maxDispatches: 4 });
  await dispatch(world.session(), keyed("b1 b2 b3"), { policy, maxClaims: 4, maxDispatches: 4 });
  const order = [...world.runs.values()].flatMap((run) => run.assignment?.claims[0]!.work.plan ?? []);
  expect(order.join(" ")).toBe("a1 a2 a3 a4 a5 b1 a6 b2");

  const failing = new World();
  const once = { maxClaims: 1, maxDispatches: 1 };
  await dispatch(failing.session(), keyed("a1 b1"), once);
  failing.endRun("2", "cancelled");
  await dispatch(failing.session(), [], once);
  expect(failing.runs.get("4")!.assignment!.claims[0]!.work.plan).toBe("b1");
});

test("any weights give each key its exact share of a full cycle", async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.integer({ min: 1, max: 5 }), { minLength: 2, maxLength: 4 }),
      async (weights) => {
        const keys = ["constructor", "b", "10", "2"].slice(0, weights.length);
        const nodes = keys.flatMap((key) =>
          [1, 2, 3, 4, 5, 6].map((n) => node(key + n, { fairness_key: key })),
        );
        // The unused primes push the least common multiple past 2^53.
        const primes = [997, 991, 983, 977, 971, 967].map((prime) => [`p${prime}`, prime]);
        const accounting_weights = Object.fromEntries([
          ...keys.map((key, index) => [key, weights[index]]),
          ...primes,
        ]);
        const { works } = await granted(
          nodes,
          { accounting_weights },
          weights.reduce((a, b) => a + b),
        );
        expect(keys.map((key) => works.filter((work) => work.fairness_key === key).length)).toEqual(weights);
      },
    ),
    { seed: 1, numRuns: 20 },
  );
});
