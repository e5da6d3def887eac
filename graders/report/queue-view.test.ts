import { expect, test } from "vitest";
import { dispatch, node, policyOf } from "../../testing/queue/fixtures.ts";
import { World } from "../../testing/queue/world.ts";
import { queueSummaries, queueView } from "./queue-view.ts";

async function queueOf(nodes) {
  const world = new World();
  const session = world.session();
  const policy = policyOf({ concurrency: 40, pending_limit: 50 });
  await dispatch(session, nodes, { policy, maxClaims: 40, maxDispatches: 40 });
  return {
    ledger: session.ledger,
    state: (await session.ledger.read()).state!,
    commit: world.commits.at(-1)!,
  };
}

test("a view has at most 32 rows of each kind and 32 KiB, with the updated Work first", async () => {
  const small = await queueOf(Array.from({ length: 40 }, (_, n) => node(`n${n}`)));
  const view = queueView(small.state, small.commit);
  expect(view).toContain("32 of 40 Works");
  expect(view).toContain("32 of 40 Claims");
  expect(/`n\d+`/.exec(view)![0]).toBe("`n39`");

  const wide = `${"`".repeat(40)}${"語".repeat(200)}`;
  const large = await queueOf(
    Array.from({ length: 40 }, (_, n) => node(n + wide, { graph_id: wide, fairness_key: wide })),
  );
  expect(Buffer.byteLength(queueView(large.state))).toBeLessThanOrEqual(32 * 1024);
});

test("names stay text, and payloads and credentials stay out", async () => {
  const token = `ghp_${"a".repeat(36)}`;
  const { state } = await queueOf([
    node("a|b\n</details>", { graph_id: `x ${token}`, payload: { plan: "private" } }),
  ]);
  expect(queueView(state)).toContain("| (hidden) | `a\\|b </details>` |");
  expect(queueView(state)).not.toMatch(/ghp_|private/);
});

test("a step shows eight updates, one notice and a fresh conclusion; a failed write only warns", async () => {
  const { ledger, state, commit } = await queueOf([node("a")]);
  const written: string[] = [];
  const views = queueSummaries({ summarize: async (text) => void written.push(text) }, expect.unreachable);
  for (let update = 0; update < 12; update++) await views.onCommit(state, commit);
  await views.conclude(ledger);
  expect(written.map((text) => text.startsWith("###"))).toEqual([...Array(8).fill(true), false, true]);

  const warnings: string[] = [];
  await queueSummaries({ summarize: () => Promise.reject(new Error("full")) }, (text) =>
    warnings.push(text),
  ).onCommit(state, commit);
  expect(warnings).toEqual(["The queue view was not written: full"]);
});
