import { mkdtempSync, readdirSync, readFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { expect, test } from "vitest";
import { openGitHubFactory } from "../../cli/open-github-factory.ts";
import { openRepository } from "../../checkout/repository.ts";
import { APP_LOGIN, installApp } from "../../testing/github/app.ts";
import { bareWorkflows, shortCutGit, stageGitHub } from "../../testing/github/stage.ts";
import { createRepository } from "../../testing/repository.ts";
import { planDay } from "../day.ts";
import { runDispatcher } from "../dispatch/dispatcher.ts";
import { settle } from "../dispatch/settle.ts";
import { findWorks, reportOf } from "../queue/archive.ts";
import { resolvePolicy } from "../queue/policy.ts";
import { briefWorker } from "./briefing.ts";
import { controlledWriter } from "./controlled-writer.ts";
import { expireOutputs } from "./expiry.ts";

const SETTINGS = ".github/eslint-factory.json";
const settingsWith = (own = {}, monster = {}) => {
  const workers = { monster: { workflow: "eslint-monster", ...monster } };
  const plane = {
    scope: { "allowed-owners": ["acme"] },
    packages: { "eslint-factory": { "max-repositories": 3, workers, ...own } },
  };
  return { [SETTINGS]: JSON.stringify({ "control-plane": plane }) };
};
const authority = {
  [SETTINGS]: JSON.stringify({
    "target-authority": { packages: { "eslint-factory": { authority: "acme/app" } } },
  }),
};
const patch = "--- a/a.js\n+++ b/a.js\n@@ -1 +1 @@\n-let a = 1;\n+const a = 1;\n";

/** acme/app is the control repository. */
async function stageFleet(settings, flags = {}) {
  const {
    github,
    repository: control,
    local,
    clock,
  } = await stageGitHub({ files: { ...bareWorkflows, ...settings }, ...flags });
  // Only what reaches a target needs recording.
  shortCutGit(control);
  const app = installApp(github, "acme", { "acme/python": "Python" });
  const bundleFolder = mkdtempSync(path.join(os.tmpdir(), "bundles-"));
  const open = async (run) =>
    openGitHubFactory(await openRepository(local.root), {
      clock,
      bundleFolder,
      env: { ...github.actionsEnv(run), ...app },
    });

  function addTarget(name, files = {}) {
    const source = createRepository({ "a.js": "let a = 1;\n", ...files });
    return Object.assign(github.addRepository(name, { from: source.root }), { source });
  }

  async function dispatch(request = {}, grants = 3) {
    const run = control.startRun("eslint-factory-dispatcher.lock.yml");
    const factory = await open(run);
    const [dispatcher] = await factory.dispatchers();
    const plan = await planDay(factory, dispatcher, { date: "2027-03-01", ...request });
    const policy = resolvePolicy(
      {},
      { "eslint-monster": { workflow: "eslint-monster", ref: control.runs[0].sha, pool: "default" } },
    );
    if (!request.dryRun) {
      const writer = controlledWriter(factory);
      await runDispatcher({
        ...factory,
        ...plan,
        writer,
        policy,
        pool: "default",
        maxClaims: grants,
        maxDispatches: grants,
      });
    }
    control.finishRun(run);
    return { ...plan, factory };
  }

  /** Plays the newest worker run, as a worker that ignores any refusal. */
  async function work(beforeDelivery = () => {}) {
    const run = control.runs.findLast(({ inputs }) => inputs.work_queue_assignment);
    const assignment = JSON.parse(run.inputs.work_queue_assignment);
    const [{ work, work_id }] = assignment.claims;
    const activation = await open(run);
    const briefing = await briefWorker(activation, assignment, (await activation.ledger.read()).state);
    const base_commit = github.find(work.control.target_repo).tip("main");
    const intents = [
      { type: "create_issue", key: "eqeqeq", title: "Fix eqeqeq", body: "As in acme/shop#12 and #13." },
      {
        type: "create_pull_request",
        key: "const",
        title: "Use const",
        body: "Text.",
        branch: "const",
        base_commit,
        patch,
      },
    ];
    beforeDelivery();
    const factory = await open(run);
    const staged = { dispatch_id: assignment.dispatch_id, intents, finishes: [{ outcome: "completed" }] };
    await settle({
      ...factory,
      writer: controlledWriter(factory),
      dispatchId: assignment.dispatch_id,
      staged,
    });
    control.finishRun(run);
    return { briefing, ...reportOf((await findWorks(await factory.ledger.read(), [work_id])).get(work_id)) };
  }

  function changePolicy(files) {
    local.commit("Change the policy", files);
    control.pushFrom(local.root);
  }
  const writesTo = (name) =>
    github.requests.filter(({ repository, writes }) => writes && repository === name);
  return { github, control, bundleFolder, addTarget, dispatch, work, changePolicy, writesTo };
}

test("in review nothing is written to the target, and its patch travels as a bundle (slow)", async () => {
  const { github, control, addTarget, dispatch, work, writesTo, bundleFolder } =
    await stageFleet(settingsWith());
  const shop = addTarget("acme/shop");
  const { nodes, factory } = await dispatch();
  expect(nodes).toMatchObject([
    {
      fairness_key: "acme/shop",
      payload: { control: { safe_output_mode: "review", safe_output_repo: "acme/app" } },
    },
  ]);
  expect(await work()).toMatchObject({
    state: "verified",
    briefing: { repository: { repository: "acme/shop" }, refusals: [] },
  });

  expect(writesTo("acme/shop")).toEqual([]);
  for (const { token } of github.requests.filter(
    ({ repository, operation }) => repository === "acme/shop" && !operation.startsWith("apps/"),
  )) {
    expect(github.grants.get(token)).toEqual({
      login: APP_LOGIN,
      repositories: ["acme/shop"],
      permissions: { metadata: "read", contents: "read" },
    });
  }
  expect(control.posts).toMatchObject([
    { kind: "issue", title: "[acme/shop] Fix eqeqeq" },
    { kind: "issue", title: "[acme/shop] Use const" },
  ]);
  expect(control.posts[0].body).not.toMatch(/#1[23]/);
  for (const { body } of control.posts)
    expect(body).toContain(`- Id: \`${nodes[0].payload.control.correlation_id}\``);

  const folder = path.join(bundleFolder, readdirSync(bundleFolder)[0]);
  expect(JSON.parse(readFileSync(path.join(folder, "bundle-manifest.json"), "utf8"))).toMatchObject({
    target_repo: "acme/shop",
    base_sha: shop.tip("main"),
  });
  shop.source.git("fetch", path.join(folder, "change.bundle"), "refs/heads/*:refs/heads/*");
  expect(shop.source.git("log", "--branches", "--not", "main", "--patch")).toContain("+const a = 1;");

  await factory.fleet.bundleTarget(
    nodes[0].payload.resource_scope.resources[0],
    path.join(bundleFolder, "target"),
  );
  shop.source.git("clone", path.join(bundleFolder, "target"), "copy");
  expect(shop.source.read("copy/a.js")).toBe("let a = 1;\n");

  expect((await dispatch()).nodes).toEqual(nodes);
  await dispatch({ date: "2027-03-02" });
  expect((await work()).briefing.items).toMatchObject([
    { title: "Fix eqeqeq", body: "As in acme/shop#12 and #13." },
    { kind: "pull_request", key: "const" },
  ]);
  expect(control.posts).toHaveLength(2);
});

test("live needs the target's own authority, and a no given in review still stands (slow)", async () => {
  const { control, addTarget, dispatch, work, changePolicy, writesTo } = await stageFleet(settingsWith());
  const shop = addTarget("acme/shop");
  await dispatch();
  await work();
  control.close(1);

  changePolicy(settingsWith({ mode: "live" }));
  await dispatch({ date: "2027-03-02" });
  expect(await work()).toMatchObject({
    summary: expect.stringContaining("has not allowed live runs"),
    briefing: { refusals: [{ reason: "no_target_authority" }] },
  });
  expect(writesTo("acme/shop")).toEqual([]);

  shop.source.commit("Allow the factory", authority);
  shop.pushFrom(shop.source.root);
  await dispatch({ date: "2027-03-03" });
  expect(await work()).toMatchObject({
    state: "verified",
    skipped: [expect.stringContaining("is rejected")],
  });
  expect(shop.posts).toMatchObject([
    {
      kind: "pull_request",
      draft: true,
      author: APP_LOGIN,
      body: expect.stringContaining("### Correlation"),
    },
  ]);
});

test.each([
  [
    "a lowered ceiling",
    (fleet) => fleet.changePolicy(settingsWith({ mode: "live" }, { "max-mode": "review" })),
    "mode_above_ceiling",
  ],
  [
    "a disabled worker",
    (fleet) => fleet.changePolicy(settingsWith({ mode: "live" }, { enabled: false })),
    "worker_disabled",
  ],
  [
    "a disabled workflow",
    (fleet) => fleet.control.workflowStates.set("eslint-monster.lock.yml", "disabled_manually"),
    "worker_disabled",
  ],
])("%s stops both running and queued work", async (_name, stop, reason) => {
  const fleet = await stageFleet(settingsWith({ mode: "live" }));
  const targets = ["acme/a", "acme/b"].map((name) => fleet.addTarget(name, authority));
  await fleet.dispatch({}, 1);
  expect(await fleet.work(() => stop(fleet))).toMatchObject({ outputs: [], briefing: { refusals: [] } });

  const { state } = await (await fleet.dispatch()).factory.ledger.read();
  expect([...state.works.values()].map(({ status }) => status)).toEqual(
    Array(2).fill({ state: "cancelled", reason }),
  );
  expect(targets.flatMap(({ fullName }) => fleet.writesTo(fullName))).toEqual([]);
});

test("every skip has its reason, and nothing private reaches a more public repository", async () => {
  const { github, dispatch } = await stageFleet(settingsWith(), { visibility: "internal" });
  const flags = {
    old: { archived: true },
    copy: { fork: true },
    python: {},
    secret: { visibility: "private" },
  };
  for (const [name, own] of Object.entries(flags))
    github.addRepository(`acme/${name}`, { visibility: "public", ...own });
  const { selection, skippedWorkers, nodes } = await dispatch({ dryRun: true });
  expect(nodes).toEqual([]);
  expect(skippedWorkers.map(({ reason }) => reason)).toEqual(["worker_undeclared", "worker_undeclared"]);
  expect(selection.verdicts.map(({ reason }) => reason)).toEqual([
    "it is the control or review repository",
    "it is archived",
    expect.stringContaining("it is a fork"),
    expect.stringContaining("its main language is Python"),
    "it is private, and the control repository is internal",
  ]);
});

test("a target whose settings are broken costs the others nothing", async () => {
  const { addTarget, dispatch } = await stageFleet(settingsWith({ mode: "live" }));
  addTarget("acme/broken", { [SETTINGS]: "{" });
  addTarget("acme/shop", authority);
  const { factory, nodes, workers } = await dispatch({ dryRun: true });
  const expiring = workers.map((worker) => ({ ...worker, outputs: { create_issue: { expiresHours: 1 } } }));
  expect(await expireOutputs(factory, { nodes, workers: expiring })).toEqual([
    expect.stringContaining("The expired items of acme/broken were not closed"),
  ]);
});

test("a missing workflow is skipped, and a person may name another review repository", async () => {
  const workers = { monster: { workflow: "eslint-monster" }, ghost: { workflow: "no-such-worker" } };
  const { github, dispatch } = await stageFleet(settingsWith({ workers }));
  github.addRepository("acme/shop");
  const { skippedWorkers, nodes } = await dispatch({ dryRun: true, reviewRepository: "acme/inbox" });
  expect(skippedWorkers).toContainEqual(
    expect.objectContaining({ profile: "no-such-worker", reason: "worker_missing" }),
  );
  expect(nodes).toMatchObject([{ payload: { control: { safe_output_repo: "acme/inbox" } } }]);
});

test("a review repository must be private (slow)", async () => {
  const { github, addTarget, dispatch, work } = await stageFleet(
    settingsWith({ "review-repository": "acme/inbox" }),
  );
  addTarget("acme/shop");
  const inbox = github.addRepository("acme/inbox", { visibility: "public" });
  await dispatch();
  expect(await work()).toMatchObject({ summary: expect.stringContaining("acme/inbox must be private") });
  expect(inbox.posts).toEqual([]);

  inbox.visibility = "private";
  await dispatch({ date: "2027-03-02" });
  await work();
  expect(inbox.posts).toMatchObject(Array(2).fill({ author: APP_LOGIN }));
});
