import { expect, test } from "vitest";
import { requestsOf } from "./dispatcher-tools.ts";

const session = { plan: [], dispatcher: { pool: "default", maxDispatches: 3, workers: [] } };
const next = (pool) => ({
  tool: "work_queue_dispatch_next",
  args: { pool, max_claims: 9, max_dispatches: 9 },
});

test("a dispatcher asks once, for its own pool, and within its maximum", () => {
  expect(requestsOf(session, [next("default")]).grant).toEqual({ maxClaims: 9, maxDispatches: 3 });
  expect(() => requestsOf(session, [next("default"), next("default")])).toThrow("may ask once");
  expect(() => requestsOf(session, [next("other")])).toThrow("only the pool");
});
