import { copyFileSync, mkdtempSync, readdirSync, readFileSync, statSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { execa } from "execa";
import { beforeAll, describe, expect, test } from "vitest";
import { parse } from "yaml";
import { builtInProfiles } from "../workers/registry.ts";
import { sha256 } from "../plans/hash.ts";
import { schemaProblems } from "../plans/schema.ts";
import { cli } from "../testing/cli.ts";
import { stageGitHub } from "../testing/github/stage.ts";
import { createRepository } from "../testing/repository.ts";
import { liveDays } from "../testing/scripted-days.ts";
import { sixtyDays } from "../testing/sixty-days.ts";
import { gradesArtifact } from "../workflows/runner.ts";
import { Definition, Grade } from "./contract.ts";
import { evaluatorPath } from "./definitions.ts";

// Worked out from testing/sixty-days.ts. A run of day D sees days up to D + 30, or D + 14 for the monster.
const expected = {
  "0 eslint-miner": 1, // Merged on day 5. Day 30 could not say, and switching it off on day 45 comes too late.
  "7 eslint-miner": 0, // Rejected.
  "14 eslint-miner": 0, // Merged, then switched off.
  "42 eslint-miner": 1,
  "1 eslint-refiner": 1 / 2, // One fixed in time, one on day 40. The third was never delivered.
  "20 eslint-refiner": 0, // Its rule was switched off.
  "50 eslint-refiner": 0,
  "0 eslint-monster": 28 / 40,
  "16 eslint-monster": 39 / 60, // The scan of day 30 failed, so day 29 decides.
  "22 eslint-monster": 3 / 20, // The other 17 went when the rule was switched off.
  "38 eslint-monster": 42 / 50,
}; // Every other run has no opportunity, or, on day 59, no later evidence.

const folder = () => mkdtempSync(path.join(os.tmpdir(), "lone-"));

/** Runs a lone copy, with nothing but the contract's variables. */
async function lone(file, mode, input = undefined, env = {}) {
  const cwd = folder();
  copyFileSync(file, path.join(cwd, "copy.sh"));
  const { stdout } = await execa("bash", ["copy.sh", mode], {
    cwd,
    input: typeof input === "string" ? input : (JSON.stringify(input) ?? ""),
    extendEnv: false,
    env: { PATH: process.env.PATH, HOME: os.homedir(), TMPDIR: cwd, ...env },
  });
  return JSON.parse(stdout);
}

const request = (id, evidenceAt = "2028-01-01T00:00:00Z", attempt = 1) => ({
  schemaVersion: 1,
  run: {
    id,
    attempt,
    repository: "acme/app",
    workflow: "w",
    ref: "r",
    sha: "s",
    eventName: "e",
    createdAt: null,
  },
  evidenceAt,
  case: null,
  event: null,
  config: {},
});

function scoresIn(report, runIds, target = "acme/app") {
  const names = new Map([...runIds].map(([name, id]) => [id, name.replace(` ${target}`, "")]));
  const scored = report.observations.filter(
    (one) => one.value !== null && one.observation.case.targetRepo === target,
  );
  return Object.fromEntries(
    scored.map(({ observation, value }) => [names.get(observation.subject.runId), value]),
  );
}

let adopted, adoption;
beforeAll(async () => {
  adopted = createRepository({ "a.js": "" });
  await cli(adopted.root, ["init", "--repo", "acme/app"]);
  expect(await cli(adopted.root, ["adopt"])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("not committed"),
  });
  adoption = adopted.commit("Add the factory", {}, "2026-12-31T12:00:00+02:00");
  adopted.commit("Carry on");
  expect(await cli(adopted.root, ["adopt", "--repo", "acme/app"])).toMatchObject({ exitCode: 0 });
  adopted.commit("Freeze the evaluators");
});
const scriptOf = (worker) => path.join(adopted.root, evaluatorPath(worker));

test.each(builtInProfiles)("a lone copy of %s's script keeps the schema-4 contract", async (worker) => {
  const file = scriptOf(worker);
  expect(statSync(file).size).toBeLessThanOrEqual(65_536);
  expect(statSync(file).mode & 0o100).toBeTruthy();
  expect(readFileSync(file, "utf8")).toMatch(/^#!\/usr\/bin\/env bash\n/);
  expect(readFileSync(file, "utf8")).not.toContain(path.basename(path.dirname(adopted.root)));
  await execa("bash", ["-n", file]);

  const definition = await lone(file, "--definition");
  expect(schemaProblems(Definition, definition)).toEqual([]);
  expect(definition).toMatchObject({
    repository: "acme/app",
    sourcePath: `.github/workflows/${worker}.md`,
    adoption: { commit: adoption, adoptedAt: "2026-12-31T10:00:00.000Z" },
    baseline: { mode: "attainment-only", value: null, evidenceCutoff: null },
  });
  expect(adopted.read(definition.sourcePath)).toContain(`run: ${evaluatorPath(worker)}\n---`);

  const { targetAttained, targetMissed, missing, malformed } = definition.validationExamples;
  const examples = [targetAttained, targetMissed, missing, malformed, "{not JSON"];
  expect(await Promise.all(examples.map((example) => lone(file, "--metric", example)))).toEqual([
    1,
    0,
    null,
    null,
    null,
  ]);

  const unknown = await lone(file, "--grade-run", request("404"));
  expect(schemaProblems(Grade, unknown)).toEqual([]);
  expect(unknown.value).toBeNull();
});

test("sixty days on GitHub score the same, with a fleet's targets apart; a run publishes its grade and is regraded (slow)", async () => {
  const { github, repository } = await stageGitHub();
  repository.pushFrom(adopted.root);
  const revision = adopted.git("rev-parse", "HEAD");
  const gitDir = path.join(folder(), "ledger.git");
  const targets = ["acme/app", "acme/idle"].map((name, index) => ({
    host: "github.test",
    repository: name,
    repository_id: `${index + 1}`,
  }));
  // The second target is assigned the very same debt, and fixes none of it.
  const script = (day, target) => {
    const shifts = sixtyDays(day, target);
    if (target === "acme/idle") Object.assign(shifts["eslint-monster"].evidence!, { fixed: [] });
    return shifts;
  };
  const runIds = await liveDays({ gitDir }, script, { days: 60, targets, revision });
  repository.git("fetch", "--quiet", gitDir, "work-queue:work-queue");
  const id = runIds.get("0 eslint-monster acme/app")!;
  const run = repository.startRun("eslint-monster.lock.yml", { id: Number(id) });

  const { GITHUB_TOKEN: GH_TOKEN, ...endpoints } = github.env();
  const env = { ...endpoints, GH_TOKEN };
  const grade = (runId) => lone(scriptOf("eslint-monster"), "--grade-run", request(runId), env);
  expect(await grade(runIds.get("0 eslint-monster acme/idle"))).toMatchObject({
    value: 0,
    case: { targetRepo: "acme/idle" },
  });
  const grades = await lone(scriptOf("eslint-monster"), "--grade-runs", [request(id)], env);
  expect(grades).toMatchObject([{ value: expected["0 eslint-monster"] }]);

  const clone = folder();
  adopted.git("clone", "--quiet", ".", clone);
  const onGitHub = (...args) => cli(clone, [...args, "--repo", "acme/app", "--json"], env);
  // The command's clock is the real one, and these days may lie in its future.
  const late = ["--evidence-at", "2028-01-01T00:00:00Z"];
  const report = (await onGitHub("report", ...late)).json();
  expect(scoresIn(report, runIds)).toEqual(expected);
  expect(report.debt.targets).toHaveLength(2);

  const { steps } = parse(adopted.read(".github/workflows/eslint-monster.lock.yml")).jobs.grade;
  const step = steps.find(({ run }) => run?.includes("grade-this-run"));
  const actions = { ...github.actionsEnv(run, { contents: "read" }), ...step.env };
  const workspace = folder();
  const gradeThisRun = (changes = {}) =>
    cli(workspace, ["grade-this-run"], { ...actions, GH_TOKEN: actions.GITHUB_TOKEN, ...changes });
  expect(await gradeThisRun({ ESLINT_FACTORY_EVALUATOR_DIGEST: "0" })).toMatchObject({ exitCode: 2 });
  await gradeThisRun();
  const files = Object.fromEntries(
    readdirSync(workspace).map((name) => [name, readFileSync(path.join(workspace, name), "utf8")]),
  );
  const digest = sha256(adopted.read(evaluatorPath("eslint-monster")));
  expect(JSON.parse(files["grader_results.json"]!)).toMatchObject({
    version: 1,
    run: { id, attempt: 1, graderCount: 1, errors: 0 },
    results: [{ implementation: { digest }, observation: { case: { targetRepo: "acme/app" } } }],
  });

  repository.uploadArtifact(run, gradesArtifact(1), files);
  expect((await onGitHub("grade", id, ...late)).json().results).toMatchObject([
    { value: 0.7, observation: { mature: true } },
  ]);
  repository.artifacts.length = 0;
  repository.uploadArtifact(run, gradesArtifact(1), {
    ...files,
    "operational_value_evaluator.sh": "#!/bin/bash\n",
  });
  expect((await onGitHub("grade", id, ...late)).json().error.code).toBe("digest_mismatch");
});

describe("sixty days on the local host", () => {
  let runIds, store;
  const runOf = (name) => runIds.get(`${name} acme/app`);
  beforeAll(async () => {
    store = path.join(adopted.root, ".git/eslint-factory/store.git");
    const targets = [{ host: "local", repository: "acme/app", repository_id: "1" }];
    runIds = await liveDays({ gitDir: store }, sixtyDays, { days: 60, targets });
  });

  test("score what was worked out beforehand, across checkpoints, and write nothing into the tree", async () => {
    expect(adopted.git("--git-dir", store, "log", "--format=%s", "work-queue")).toContain("Checkpoint");
    const report = (await cli(adopted.root, ["report", "--json"])).json();
    expect(scoresIn(report, runIds)).toEqual(expected);
    expect(report.observations).toHaveLength(180);
    expect(report.workers[0]).toMatchObject({ mean: 0.5, opportunities: 4, mature: 3 });
    expect(report.rules.map(({ fate }) => fate)).toEqual([
      "enabled",
      "switched off",
      "rejected",
      "switched off",
    ]);
    expect(report.debt.dates).not.toContain("2027-01-31");
    expect(adopted.git("status", "--porcelain")).toBe("");
  });

  test("a lone copy finds the ledger, and evidence after the cutoff changes nothing", async () => {
    const at = (evidenceAt, attempt = 1) =>
      lone(
        scriptOf("eslint-refiner"),
        "--grade-run",
        request(runOf("1 eslint-refiner"), evidenceAt, attempt),
      );
    const [sameDay, early, mature, late, rerun] = await Promise.all([
      at("2027-01-02T23:00:00Z"),
      at("2027-01-05T00:00:00Z"),
      at("2027-02-02T00:00:00Z"),
      at("2030-01-01T00:00:00Z"),
      at("2030-01-01T00:00:00Z", 2),
    ]);
    expect([sameDay.value, early.value, mature.value, rerun.value]).toEqual([null, 0, 0.5, null]);
    expect(late).toEqual(mature);
    expect(late).toMatchObject({
      maturesAt: "2027-02-02T00:00:00.000Z",
      evidenceCutoff: "2027-02-02T00:00:00.000Z",
    });
  });

  test("an edited script is refused by grade, and report falls back to stored grades until a new generation (slow)", async () => {
    const grade = () => cli(adopted.root, ["grade", runOf("0 eslint-miner"), "--json"]);
    const file = evaluatorPath("eslint-miner");
    const original = adopted.read(file);
    adopted.write({ [file]: `\uFEFF${original.replaceAll("\n", "\r\n")}` });
    expect((await grade()).json().results[0]).toMatchObject({
      value: 1,
      implementation: { digest: sha256(original) },
    });

    adopted.write({ [file]: original.replace('"maturationDays": 30', '"maturationDays": 50') });
    expect(await grade()).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("digest") });
    const miner = async () => (await cli(adopted.root, ["report", "--json"])).json().workers[0];
    expect(await miner()).toMatchObject({
      replay: { kind: "unavailable" },
      mean: 0.5,
      digest: sha256(original),
    });

    await cli(adopted.root, ["adopt", "--again", "--repo", "acme/renamed"]);
    expect(await miner()).toMatchObject({ generations: 2, runs: 60, digest: sha256(adopted.read(file)) });
    adopted.git("checkout", ".");
  });
});
