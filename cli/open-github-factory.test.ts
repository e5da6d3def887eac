import path from "node:path";
import { expect, test } from "vitest";
import { openRepository } from "../checkout/repository.ts";
import { briefWorker } from "../factory/control/briefing.ts";
import { controlledWriter } from "../factory/control/controlled-writer.ts";
import { planOwnDay } from "../factory/control/day-plan.ts";
import { expireOutputs } from "../factory/control/expiry.ts";
import { activate } from "../factory/dispatch/activate.ts";
import { runDispatcher } from "../factory/dispatch/dispatcher.ts";
import { settle } from "../factory/dispatch/settle.ts";
import { COPILOT_TOKEN, STAGED_FILE, stagedArtifact } from "../factory/hosts/github/names.ts";
import { resolvePolicy } from "../factory/queue/policy.ts";
import { utcDate } from "../plans/date.ts";
import type { SimulatedRun } from "../testing/github/repository.ts";
import { bareWorkflows, shortCutGit, stageGitHub } from "../testing/github/stage.ts";
import { cli } from "../testing/cli.ts";
import { openGitHubFactory } from "./open-github-factory.ts";

// Days on GitHub with scripted workers. Every job opens the factory afresh, as a new process would.

const HOUR = 3_600_000;
const DISPATCH = "actions/create-workflow-dispatch";
const issue = (key: string) => ({ type: "create_issue", title: `Issue ${key}`, body: "Text." });
const discussion = { type: "create_discussion", title: "Report", body: "Text." };
const patch = "--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-one\n+two\n";
const pullRequest = (base_commit: string) => ({
  type: "create_pull_request",
  title: "Change",
  body: "Text.",
  branch: "change",
  base_commit,
  patch,
});

async function setUp(profiles = ["eslint-monster"], { overHttp = false, ...flags } = {}) {
  const settings = { "control-plane": { defaults: { mode: "live" } }, ledger: { branch: "factory-queue" } };
  const files = {
    ...bareWorkflows,
    "a.txt": "one\n",
    ".github/eslint-factory.json": JSON.stringify(settings),
  };
  const stage = await stageGitHub({ files, ...flags });
  const { github, repository, local, clock } = stage;
  if (!overHttp) shortCutGit(repository);
  const checkout = await openRepository(local.root);

  async function job(run: SimulatedRun) {
    const env = {
      ...github.actionsEnv(run),
      GITHUB_STEP_SUMMARY: path.join(local.root, "summary.md"),
      ...(repository.copilot && { [COPILOT_TOKEN]: github.token() }),
    };
    const factory = await openGitHubFactory(checkout, { env, clock });
    return { ...factory, writer: controlledWriter(factory) };
  }

  async function dispatch() {
    const run = repository.startRun("eslint-factory-dispatcher.lock.yml");
    const factory = await job(run);
    const [declared] = await factory.dispatchers();
    const workers = declared!.workers.filter(({ profile }) => profiles.includes(profile));
    const plan = await planOwnDay(
      factory,
      { ...declared!, workers, perDay: workers.length },
      { date: utcDate(run.createdAt) },
    );
    await expireOutputs(factory, plan);
    const ref = await factory.host.workerRevision([".github"]);
    const routes = Object.fromEntries(
      profiles.map((workflow) => [workflow, { workflow, ref, pool: "default" }]),
    );
    const report = await runDispatcher({
      ...factory,
      ...plan,
      policy: resolvePolicy({}, routes),
      pool: "default",
      maxClaims: 3,
      maxDispatches: 3,
    });
    repository.finishRun(run);
    const works = [...(await factory.ledger.read()).state!.works.values()];
    return { ...report, states: works.map(({ status }) => status.state) };
  }

  const workerRuns = () => repository.runs.filter(({ event }) => event === "workflow_dispatch");
  const assignmentOf = (run: SimulatedRun) => JSON.parse(run.inputs.work_queue_assignment!);
  const stagedBy = (run: SimulatedRun, intents: object[]) => ({
    dispatch_id: assignmentOf(run).dispatch_id,
    intents,
    finishes: [{ outcome: "completed" }],
  });

  async function start(run: SimulatedRun) {
    const factory = await job(run);
    const { assignment, state } = await activate(factory.host, factory.ledger, assignmentOf(run));
    return briefWorker(factory, assignment, state);
  }

  /** Gives the status of the run's Work. */
  async function finish(run: SimulatedRun, intents: object[]) {
    const factory = await job(run);
    const staged = stagedBy(run, intents);
    await settle({ ...factory, dispatchId: staged.dispatch_id, staged });
    repository.finishRun(run);
    return (await factory.ledger.read()).state!.works.get(assignmentOf(run).claims[0].work_id)!.status;
  }

  return { ...stage, dispatch, workerRuns, assignmentOf, stagedBy, start, finish };
}

test("a day with every kind of output takes at most 100 requests among 1,000 issues, and can be inspected from anywhere (slow)", async () => {
  const day = await setUp(["eslint-miner", "eslint-refiner", "eslint-monster"], {
    hasDiscussions: true,
    copilot: true,
  });
  const { github, repository, local } = day;
  for (let count = 0; count < 1000; count++) repository.addPost({});
  const pull = pullRequest(repository.tip("main")!);

  await day.dispatch();
  for (const run of day.workerRuns()) {
    const { declaration, assignment } = await day.start(run);
    const memory = {
      work_id: assignment.claims[0]!.work_id,
      strategy: "s",
      findings: [],
      metrics: {},
      next_actions: [],
    };
    const intents = {
      "eslint-miner": [pull],
      "eslint-refiner": [issue("a"), issue("b"), discussion, { type: "persist_eslint_memory", memory }],
      "eslint-monster": [
        { ...issue("c"), temporary_id: "aw_one" },
        issue("d"),
        { type: "assign_to_agent", issue_number: "aw_one" },
        pull,
        discussion,
      ],
    }[declaration.profile]!;
    expect(await day.finish(run, intents)).toMatchObject({ state: "verified" });
  }
  expect(repository.posts).toHaveLength(1008);
  expect(github.apiRequests().length).toBeLessThanOrEqual(100);
  expect(local.read("summary.md")).toContain("eslint-refiner");

  const outside = (...args: string[]) =>
    cli(path.dirname(local.root), [...args, "--repo", "acme/app", "--json"], github.env());
  expect((await outside("audit", String(day.workerRuns()[0]!.id))).json()).toMatchObject({ verified: 1 });
  expect(await outside("queue", "pause")).toMatchObject({ exitCode: 0 });
  expect(repository.git("show", "factory-queue:work-queue.jsonl").split("\n").at(-1)).toContain(
    '"principal":"maintainer"',
  );
});

test("a dispatch that timed out but did launch is bound, and a 5xx after an issue was created files no second one", async () => {
  const { github, repository, dispatch, workerRuns, finish } = await setUp();
  github.listLagMs = 4000;
  github.inject({ operation: DISPATCH, afterEffect: true });
  await dispatch();
  expect(workerRuns()).toHaveLength(1);

  github.inject({ operation: "issues/create", status: 502, afterEffect: true });
  expect(await finish(workerRuns()[0]!, [issue("a"), issue("b")])).toMatchObject({ state: "verified" });
  expect(repository.posts.map(({ title }) => title)).toEqual(["Issue a", "Issue b"]);
});

test("a dispatch that was lost is held, and sent again only once no run can appear", async () => {
  const { github, clock, dispatch, workerRuns } = await setUp();
  github.inject({ operation: DISPATCH, status: 503 });
  await dispatch();
  await clock.sleep(2 * HOUR);
  expect(workerRuns()).toEqual([]);
  expect(await dispatch()).toMatchObject({ states: ["available"] });
});

test("a replayed assignment and a second attempt deliver nothing, and what a cancelled run staged is delivered once", async () => {
  const { repository, dispatch, workerRuns, stagedBy, start, finish } = await setUp();
  await dispatch();
  const { id, ...copy } = workerRuns()[0]!;
  const run = workerRuns()[0]!;
  await expect(start(repository.startRun(run.workflow, copy))).rejects.toThrow(`bound to run ${id}`);

  repository.uploadArtifact(run, stagedArtifact(1), {
    [STAGED_FILE]: JSON.stringify(stagedBy(run, [issue("a")])),
  });
  repository.finishRun(run, "cancelled");
  repository.rerun(run);
  await expect(finish(run, [issue("b")])).rejects.toThrow(/attempt 1/);
  expect(await dispatch()).toMatchObject({ states: ["verified"] });
  expect(repository.posts.map(({ title }) => title)).toEqual(["Issue a"]);
});

test("a cancelled run that staged nothing is launched again", async () => {
  const { repository, dispatch, workerRuns } = await setUp();
  await dispatch();
  repository.finishRun(workerRuns()[0]!, "cancelled");
  expect(await dispatch()).toMatchObject({ states: ["claimed"] });
  expect([workerRuns().length, repository.posts]).toEqual([2, []]);
});

test("a denied read is neither an empty queue nor a Result (slow)", async () => {
  const { github, repository, dispatch, workerRuns, finish } = await setUp(undefined, { overHttp: true });
  await dispatch();
  const ledger = repository.tip("factory-queue");
  github.inject({ operation: "git greeting", status: 403, times: Infinity });
  await expect(dispatch()).rejects.toThrow(/403/);
  await expect(finish(workerRuns()[0]!, [issue("a")])).rejects.toMatchObject({ code: "store_unreadable" });
  expect(repository.tip("factory-queue")).toBe(ledger);

  github.faults.length = 0;
  github.inject({ operation: "issues/list-for-repo", status: 403, times: Infinity, skip: 2 });
  expect(await finish(workerRuns()[0]!, [issue("a")])).toMatchObject({ state: "completed" });
  github.faults.length = 0;
  expect(await dispatch()).toMatchObject({ states: ["verified"] });
  expect(repository.posts).toHaveLength(1);
});

test("without Discussions, Copilot or leave to open pull requests, the issues are filed and the rest is named", async () => {
  const { repository, dispatch, workerRuns, finish } = await setUp(undefined, {
    actionsMayOpenPullRequests: false,
  });
  await dispatch();
  const pull = pullRequest(repository.tip("main")!);
  const intents = [
    pull,
    { ...issue("a"), temporary_id: "aw_one" },
    discussion,
    { type: "assign_to_agent", issue_number: "aw_one" },
  ];
  expect(await finish(workerRuns()[0]!, intents)).toMatchObject({ state: "verified" });
  expect(repository.posts).toMatchObject([{ kind: "issue" }]);
  expect(repository.git("show", "factory-queue:work-queue.jsonl")).toMatch(
    /pull requests cannot be opened.*Discussions are turned off.*no coding agent/,
  );
});

test("an issue that was transferred, or lost its marker, is not filed again (slow)", async () => {
  const day = await setUp();
  const { repository, clock } = day;
  const latestRun = async () => (await day.dispatch(), day.workerRuns().at(-1)!);
  const [moved, rewritten] = [{ ...issue("moved"), key: "moved", data: { part: 1 } }, issue("rewritten")];
  await day.finish(await latestRun(), [moved, rewritten]);
  repository.posts.shift();
  repository.post(2).body = "In my own words.";

  await clock.sleep(24 * HOUR);
  const second = await latestRun();
  expect((await day.start(second)).items).toMatchObject([
    { number: 1, key: "moved", data: { part: 1 }, state: "expired" },
    { number: 2, state: "expired" },
  ]);
  await day.finish(second, [moved, rewritten, issue("new")]);
  expect(repository.posts.map(({ title }) => title)).toEqual(["Issue rewritten", "Issue new"]);

  repository.close(2);
  await clock.sleep(365 * 24 * HOUR);
  expect((await day.start(await latestRun())).items).toMatchObject([
    { number: 2, state: "rejected" },
    { number: 3 },
  ]);
});

test("the answers in a deleted dashboard hold until a new one is filed (slow)", async () => {
  const day = await setUp();
  const nextRun = async () => (
    await day.clock.sleep(24 * HOUR),
    await day.dispatch(),
    day.workerRuns().at(-1)!
  );
  const answer = "Leave `eqeqeq` alone in `src/old`";
  const [dashboard, body] = [{ ...issue("dashboard"), key: "dashboard" }, `- [x] ${answer}`];
  await day.finish(await nextRun(), [dashboard]);
  await day.finish(await nextRun(), [{ type: "update_issue", issue_number: 1, body }]);
  day.repository.posts.shift();

  const third = await nextRun();
  expect((await day.start(third)).items).toMatchObject([{ number: 1, state: "withdrawn", ticks: [answer] }]);
  await day.finish(third, [{ ...dashboard, body }]);
  expect((await day.start(await nextRun())).items).toMatchObject([{ state: "open", ticks: [answer] }]);
});
