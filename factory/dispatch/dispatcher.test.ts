import { beforeEach, describe, expect, test } from "vitest";
import { cohort, completed, defaultRequest, dispatch, node, policyOf } from "../../testing/queue/fixtures.ts";
import { World } from "../../testing/queue/world.ts";
import { graphReport } from "../queue/archive.ts";
import { explainWork } from "../queue/explain.ts";
import { workId } from "../queue/ids.ts";
import { activate } from "./activate.ts";
import { submit } from "./admit.ts";
import { settle } from "./settle.ts";
import { cancelByOperator, setPaused } from "./operator.ts";
import { runUntilSettled } from "./until-settled.ts";

let world: World;
beforeEach(() => void (world = new World()));

const workers = () => [...world.runs.values()].filter((run) => run.assignment);
const kinds = () => world.commits.flatMap((commit) => commit.operations.map(({ kind }) => kind));
const state = async () => (await world.session().ledger.read()).state!;
const work = async (name) => (await state()).works.get(workId(node(name)))!;
const why = async (name) => explainWork(await state(), await work(name), world.now).code;
const report = async (graph = "graph") => graphReport(await world.session().ledger.read(), graph);
const after = (name) => ({ depends_on: [{ kind: "work" as const, work_id: workId(node(name)) }] });
const pass = (nodes?, options?) => dispatch(world.session(), nodes, options);
const settleOwn = (run, staged) => settle({ ...world.session(run), dispatchId: run.dispatchId, staged });

function endWorkers(stage = completed) {
  for (const run of workers().filter(({ ended }) => !ended))
    world.endRun(run.id, "success", stage(run.assignment!));
}

test("a refused memory branch leaves a Result without the snapshot", async () => {
  await pass([node("a")]);
  const [run] = workers();
  const branch = world["branch"](run.id);
  const swap = (change) =>
    change.refs.length > 0 ? Promise.reject(new Error("GH013")) : branch.swap(change);
  const session = world.session(run, { ...branch, swap });
  const ref = "refs/heads/memory/notes";
  const issue = { id: "1", type: "create_issue", title: "Issue", location: "issues/1" };
  const outputs = [
    issue,
    { id: "memory-1", type: "remember", title: "Memory", location: `${ref}:notes.json` },
  ];
  session.writer.readBack = async () => ({
    kind: "verified",
    outputs,
    skipped: [],
    refs: [{ ref, commit: "c" }],
  });
  await settle({ ...session, dispatchId: run.dispatchId, staged: completed(run.assignment) });
  expect((await work("a")).status).toMatchObject({
    state: "verified",
    receipt: { outputs: [issue], skipped: [expect.stringMatching(/not saved.*GH013/)] },
  });
});

describe("admission", () => {
  test("a dispatch-only request cannot bootstrap, and a denied read is no empty queue", async () => {
    await expect(pass()).rejects.toMatchObject({ code: "queue_missing" });
    world.faults.push("read_denied");
    await expect(pass([node("a")])).rejects.toThrow("read_denied");
    expect(world.commits).toEqual([]);
  });

  test("a changed node conflicts when submitted, and stands with a notice in a daily plan", async () => {
    await pass([node("a")]);
    const changed = [node("a", { payload: { plan: "other" } })];
    await expect(submit(world.session(), policyOf(), changed)).rejects.toMatchObject({
      code: "work_conflict",
    });
    expect((await pass(changed)).notices.join()).toContain("The admitted nodes stand");
    expect((await work("a")).payload).toEqual({ plan: "a" });
  });

  test.each([
    ["payload_too_large", { payload: { plan: "p".repeat(17_000) } }],
    ["unknown_worker", { pool: "other" }],
    ["bad_dependency", after("nobody")],
  ])("one node with %s refuses the whole submission", async (code, fields) => {
    await expect(submit(world.session(), policyOf(), [node("a"), node("b", fields)])).rejects.toMatchObject({
      code,
    });
    expect(world.commits).toEqual([]);
  });

  test("a Policy waits for a drained queue, then installs itself and keeps other pools", async () => {
    await pass([node("a")]);
    const reports = { policy: policyOf({ concurrency: 1 }, "reports"), pool: "reports" };
    const nodes = [node("r", { pool: "reports" })];
    expect((await pass(nodes, reports)).notices.join()).toContain("once it has drained");
    endWorkers();
    await pass(nodes, reports);
    expect((await state()).policy.pools).toMatchObject({
      default: { concurrency: 3 },
      reports: { concurrency: 1 },
    });
    expect(await why("r")).toBe("running");
  });

  test.each([30, 3])(
    "a long outage with pending limit %i clears by itself, without a flood",
    async (pending_limit) => {
      const policy = policyOf({ pending_limit });
      for (let day = 0; day <= 14; day++) await pass(cohort(day), { policy, maxClaims: 0 });
      for (let round = 0; round < 4; round++) await pass(cohort(14), { policy }).then(() => endWorkers());
      expect(workers()).toHaveLength(pending_limit === 3 ? 3 : 6);
      expect((await report("2027-01-15")).map(({ state }) => state)).toEqual([
        "verified",
        "verified",
        "verified",
      ]);
      expect((await report("2027-01-02"))[0]).toMatchObject({ state: "cancelled", reason: "superseded" });
    },
  );

  test("old dates stay admitted, readable and usable as predecessors across checkpoints", async () => {
    world.checkpointAfter = 30;
    for (let day = 0; day < 9; day++) await pass(cohort(day)).then(() => endWorkers());
    await pass();
    const old = workId(cohort(0)[0]!);
    expect((await state()).works.has(old)).toBe(false);
    const written = world.commits.length;
    await pass(cohort(0));
    expect(world.commits).toHaveLength(written);
    expect((await report("2027-01-01")).map(({ outputs }) => outputs.length)).toEqual([1, 1, 1]);
    await pass([node("late", { depends_on: [{ kind: "work", work_id: old }] })]);
    expect(workers().at(-1)!.assignment!.claims[0]!.result_refs).toMatchObject([{ work_id: old }]);
  });

  test("a pause stops admission and grants until it is lifted", async () => {
    await submit(world.session(), policyOf(), [node("a")]);
    await setPaused(world.session(), ["admission_paused", "grants_paused"], "freeze");
    const { notices } = await runUntilSettled({
      ...world.session(),
      ...defaultRequest,
      policy: policyOf(),
      nodes: [node("a"), node("b")],
    });
    expect(notices).toEqual([
      expect.stringContaining("No Work was admitted"),
      expect.stringContaining("queue resume"),
    ]);
    await setPaused(world.session(), ["admission_paused", "grants_paused"], undefined);
    expect((await pass([node("b")])).launched).toHaveLength(2);
  });
});

describe("edges", () => {
  test("an output admits nothing, and a Work edge waits for the verified Result, not the Completion", async () => {
    await pass([node("a"), node("b", after("a"))]);
    const [first] = workers();
    world.faults.push(...Array(5).fill("write_failed"));
    await settleOwn(first, completed(first!.assignment!));
    await pass();
    expect([await why("a"), await why("b")]).toEqual(["delivery_pending", "dependency_waiting"]);
    world.endRun(first!.id);
    await pass();
    expect(workers()[1]!.assignment!.claims[0]!.result_refs).toMatchObject([{ descriptor: { count: 1 } }]);
    expect(kinds().filter((kind) => kind === "Work")).toHaveLength(2);
  });

  test("Work whose predecessor ended without a Result is cancelled, down the chain", async () => {
    await submit(world.session(), policyOf(), [node("a"), node("b", after("a")), node("c", after("b"))]);
    await cancelByOperator(world.session(), await work("a"), "no");
    await pass();
    expect((await report()).map(({ reason }) => reason)).toEqual([
      "no",
      "dependency_failed",
      "dependency_failed",
    ]);
  });

  test("issue and pull request edges need a fresh Observation", async () => {
    const depends_on = [
      { kind: "issue", number: 1, condition: "closed" },
      { kind: "pull_request", number: 2, condition: "merged" },
    ] as const;
    world.items.set(1, "rejected").set(2, "merged");
    await pass([node("a", { depends_on: [...depends_on] })], { maxClaims: 0 });
    expect(await why("a")).toBe("eligible");
    world.now += 61_000;
    expect(await why("a")).toBe("observation_needed");
    world.items.set(1, "open");
    expect((await pass()).launched).toEqual([]);
    world.items.set(1, "completed");
    expect((await pass()).launched).toHaveLength(1);
  });
});

describe("launches", () => {
  test("a launch whose reply was lost is found and bound, never sent again", async () => {
    world.faults.push("launch_reply_lost");
    await pass([node("a")]);
    expect([workers().length, await why("a")]).toEqual([1, "running"]);
  });

  test("time alone releases nothing, but evidence or an operator does", async () => {
    world.faults.push("launch_lost", "launch_lost");
    await pass([node("a"), node("b"), node("c")]);
    world.now += 30 * 86_400_000;
    expect((await pass()).notices.join()).toContain("queue cancel");
    expect([await why("a"), await why("c"), (await state()).dispatches.size]).toEqual([
      "launch_unresolved",
      "running",
      3,
    ]);
    await cancelByOperator(world.session(), await work("b"), "stuck");
    expect((await state()).dispatches.size).toBe(2);
    world.endRun("1");
    world.now += 5000;
    await pass();
    expect([await why("a"), (await state()).dispatches.size]).toEqual(["backoff", 1]);
  });

  test("a run at another revision is never bound", async () => {
    world.changed = (run) => void (run && (run.revision = "other"));
    expect((await pass([node("a")])).notices.join()).toContain("has revision other, not r1");
    expect((await work("a")).claims[0]!.run_id).toBeUndefined();
  });

  test("a local run waits out each backoff, until the attempts are spent", async () => {
    world.faults.push("launch_rejected", "launch_rejected", "launch_rejected");
    const start = world.now;
    await runUntilSettled({ ...world.session(), ...defaultRequest, policy: policyOf(), nodes: [node("a")] });
    expect(await report()).toMatchObject([{ state: "cancelled", reason: "launch_rejected", attempts: 3 }]);
    expect(world.now - start).toBe(60_000);
  });

  test("only the bound first attempt, with the ledger's own assignment, activates or settles", async () => {
    await pass([node("a")]);
    const run = workers()[0]!;
    const assignment = run.assignment!;
    const activation = (as, value) => activate(world.session(as).host, world.session(as).ledger, value);
    const broadened = { ...assignment, claims: [{ ...assignment.claims[0], work: { plan: "more" } }] };
    expect((await activation(run, assignment)).assignment).toEqual(assignment);
    await expect(activation(run, undefined)).rejects.toThrow("not valid");
    await expect(activation(run, broadened)).rejects.toThrow("differs");
    for (const other of [{ ...run, attempt: 2 }, world.startRun("x", assignment)]) {
      await expect(activation(other, assignment)).rejects.toMatchObject({ code: "invalid_assignment" });
      await expect(settleOwn(other, completed(assignment))).rejects.toMatchObject({
        code: "invalid_assignment",
      });
    }
    await cancelByOperator(world.session(), await work("a"), "no");
    await settleOwn(run, completed(assignment));
    expect([world.writes, (await state()).dispatches.size]).toEqual([[], 1]);
  });
});

describe("settling", () => {
  const batch = () =>
    pass([node("a"), node("b")], { policy: policyOf({ profiles: { x: { max_claims: 2 } } }) });

  test.each([
    ["worker_cancelled", (staged) => (staged.finishes[1].outcome = "cancelled")],
    ["outputs_refused", (staged) => staged.intents.push({ type: "forbidden", claim_handle: "h2" })],
    ["no_finish", (staged) => staged.finishes.pop()],
    ["no_finish", (staged) => delete staged.finishes[1].claim_handle],
    ["no_finish", (staged) => (staged.finishes[1].claim_handle = "h9")],
  ])("a member that ends with %s has no effects, and does not harm the other", async (reason, damage) => {
    await batch();
    const staged = completed(workers()[0]!.assignment!);
    damage(staged);
    await settleOwn(workers()[0], staged);
    expect(await report()).toMatchObject([{ state: "verified" }, { state: "available", reason }]);
    expect(world.writes.map(({ key }) => key)).toEqual([workId(node("a"))]);
    expect([...(await state()).dispatches.values()][0]!.members).toHaveLength(2);
  });

  test("nothing_to_do ends the Work in the same commit", async () => {
    await pass([node("a")]);
    const finishes = [{ outcome: "cancelled", reason: "nothing_to_do", summary: "Clean." }];
    await settleOwn(workers()[0], { dispatch_id: workers()[0]!.dispatchId, intents: [], finishes });
    expect(world.commits.at(-1)!.operations.map(({ kind }) => kind)).toEqual([
      "ClaimCancellation",
      "WorkCancellation",
    ]);
    expect(await report()).toMatchObject([
      { state: "cancelled", reason: "nothing_to_do", summary: "Clean." },
    ]);
  });

  test("a successful job that staged nothing has delivered nothing", async () => {
    await pass([node("a")]);
    endWorkers(() => undefined);
    await pass();
    expect(await report()).toMatchObject([{ state: "available", reason: "no_finish" }]);
  });

  test("intents outlive their run and a checkpoint, and only what is missing is delivered", async () => {
    world.checkpointAfter = 1;
    await pass([node("a")]);
    const run = workers()[0]!;
    world.changed = () =>
      void (world.writes.length === 1 && world.faults.push(...Array(5).fill("write_failed")));
    await settleOwn(run, completed(run.assignment!, ["second"]));
    world.changed = () => {};
    world.endRun(run.id, "failure");
    await pass([node("b")]);
    expect(world.writes.map(({ key }) => key)).toEqual([workId(node("a")), "second"]);
    expect(kinds().slice(5, 9)).toEqual(["Completion", "Takeover", "Result", "Release"]);
  });

  test.each([
    ["none", "write_failed"],
    ["unknown", "readback_failed"],
  ])("after five attempts and an ended run, delivery fails as %s", async (disposition, fault) => {
    await pass([node("a")]);
    endWorkers();
    world.faults.push(...Array(20).fill(fault));
    await pass();
    expect((await work("a")).status).toMatchObject({ state: "delivery_failed", disposition, detail: fault });
  });

  test("two Works of one worker and repository take turns to deliver, whatever their keys", async () => {
    await pass([node("a"), node("b", { fairness_key: "other" })]);
    const [first, second] = workers();
    world.faults.push(...Array(5).fill("write_failed"));
    await settleOwn(first, completed(first!.assignment!, ["same"]));
    await settleOwn(second, completed(second!.assignment!, ["same"]));
    expect([await why("b"), world.writes]).toEqual(["running", []]);
    endWorkers((assignment) => completed(assignment, ["same"]));
    await pass();
    expect([await why("a"), await why("b"), world.writes.length]).toEqual(["verified", "verified", 3]);
  });

  test("28 long outputs fit a Result, with the descriptor in its limit", async () => {
    await pass([node("a")]);
    endWorkers((assignment) =>
      completed(
        assignment,
        Array.from({ length: 27 }, (_, n) => `${n}`.padEnd(240, "é")),
      ),
    );
    await pass();
    expect((await report())[0]!.outputs).toHaveLength(28);
    expect((await work("a")).status).toMatchObject({ descriptor: { count: 28 } });
  });
});
