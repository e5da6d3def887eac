import { beforeAll, expect, test } from "vitest";
import { canonical } from "../../plans/canonical-json.ts";
import { completed, dispatch, node } from "../../testing/queue/fixtures.ts";
import { World } from "../../testing/queue/world.ts";
import { commitId } from "./ids.ts";
import { replay } from "./replay.ts";

let history;
const textOf = (commits) => commits.map((commit) => `${canonical(commit)}\n`).join("");

beforeAll(async () => {
  const world = new World();
  await dispatch(world.session(), [node("a"), node("b")], { maxClaims: 1 });
  world.endRun("2", "success", completed(world.runs.get("2")!.assignment!));
  await dispatch(world.session(), [], { maxClaims: 0 });
  history = world.commits;
});

/** Mends the chain of ids, so that only the rule under test can refuse the history. */
function rechained(commits) {
  let previous;
  return commits.map((commit) => {
    const id = commitId(previous, commit.request.id);
    const linked = { ...commit, id, previous: previous ?? null };
    previous = id;
    return linked;
  });
}

const again = (commit) => ({ ...commit, request: { ...commit.request, id: "again" } });

test("a day is Policy and Work, Claim, Dispatch, Completion, Result, Release", () => {
  expect(history.map((commit) => commit.operations.map(({ kind }) => kind).join("+"))).toEqual([
    "Policy+Work+Work",
    "Claim",
    "Dispatch",
    "Dispatch",
    "Completion",
    "Result",
    "Release",
  ]);
  const half = replay(textOf(history.slice(0, 3)));
  const before = structuredClone(half);
  expect(replay(textOf(history.slice(3)), half)).toEqual(replay(textOf(history)));
  expect(half).toEqual(before);
});

test.each([
  [1, "begin with Policy and Work", (h) => h[0].operations.splice(1)],
  [1, "does not derive", (h) => (h[0].operations[1].node_key = "other")],
  [1, "admitted twice", (h) => h[0].operations.push(h[0].operations[1])],
  [1, "has no worker", (h) => (h[0].operations[1].worker_profile = "constructor")],
  [
    1,
    "there is no Work",
    (h) => h[0].operations[1].depends_on.push({ kind: "work", work_id: h[0].operations[2].work_id }),
  ],
  [1, "pending limit", (h) => (h[0].operations[0].policy.pending_limit = 1)],
  [1, "Work is malformed", (h) => (h[0].operations[1].priority = 6)],
  [2, "not the scheduler's next", (h) => (h[1].operations[0].work_id = h[0].operations[2].work_id)],
  [2, "not drained", (h) => h.splice(1, 0, { ...again(h[0]), operations: [h[0].operations[0]] })],
  [2, "another Policy epoch", (h) => (h[1].policy_epoch = "old")],
  [2, "knows no operation", (h) => (h[1].operations[0].kind = "Lease")],
  [2, "version 4", (h) => (h[1].version = 4)],
  [3, "accepted twice", (h) => h.splice(2, 0, h[1])],
  [3, "not the scheduler's next", (h) => h.splice(2, 0, again(h[1]))],
  [3, "while it was reserved", (h) => h.splice(2, 1)],
  [4, "started twice", (h) => h.splice(3, 0, again(h[2]))],
  [4, "first attempt", (h) => (h[3].operations[0].run.run_attempt = 2)],
  [4, "not bound", (h) => h.splice(3, 1)],
  [5, "not bound", (h) => (h[4].operations[0].run_id = "9")],
  [5, "another run's Claim", (h) => (h[4].actor.role = "worker")],
  [5, "no Completion", (h) => h.splice(4, 1)],
  [5, "with a Claim open", (h) => h.splice(4, 2)],
  [6, "may not write Result", (h) => (h[5].actor.role = "worker")],
  [6, "does not hold the delivery", (h) => (h[5].actor.run_id = "9")],
  [6, "without owning", (h) => h.splice(5, 0, again(h[4]))],
  [7, "without evidence", (h) => (h[6].operations[0].evidence = { kind: "withdrawn" })],
])("line %i is refused: %s", (line, why, damage) => {
  const commits = structuredClone(history);
  damage(commits);
  expect(() => replay(textOf(rechained(commits)))).toThrow(new RegExp(`line ${line} .*${why}`));
});

test("a gap, a cut and foreign text are refused with their line", () => {
  expect(() => replay(textOf(history.toSpliced(2, 1)))).toThrow(/line 3 .*does not follow/);
  expect(() => replay(textOf(history).slice(0, -9))).toThrow(/line 7 .*cut short/);
  expect(() => replay('{"task":1}\n')).toThrow(/line 1 .*not a version-3/);
  expect(() => replay(textOf(history).replaceAll("\n", "\r\n"))).toThrow(/line 1 .*not canonical/);
});
