import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { runInNewContext } from "node:vm";
import { execa } from "execa";
import { parse } from "yaml";
import { packageFile } from "../../checkout/package-files.ts";
import { shellWord } from "../../prompts/markdown.ts";
import type { Job, Lock, Step } from "../../workflows/lock-file.ts";
import type { SimulatedRun } from "./repository.ts";
import { actions } from "./runner-actions.ts";
import type { Simulator } from "./simulator.ts";

export interface JobResult {
  result: "success" | "failure" | "skipped";
  outputs: Record<string, string>;
  log: string;
  summary: string;
  /** What its `run` steps were given, all together. */
  env: Record<string, string>;
}

/** Executes compiled workflows against the simulator: their own `run` steps in Bash, each job on a fresh disk. */
export class Runner {
  secrets: Record<string, string> = {};
  /** What the machine gives every step, besides Actions' own variables. */
  machine: NodeJS.ProcessEnv = {};
  readonly caches = new Map<string, string>();
  /** Holds an `npm` that links this project's packages, so that no test needs a registry. */
  readonly #tools = mkdtempSync(path.join(os.tmpdir(), "tools-"));

  /** With `realInstalls`, only the factory's own packages are linked, and the repository's come from a registry. */
  constructor(
    private readonly github: Simulator,
    { realInstalls = false } = {},
  ) {
    const linked = realInstalls ? '"ci --omit=dev"*' : "ci*|install*";
    const link = `ln -s ${shellWord(packageFile("node_modules"))} node_modules`;
    writeFileSync(
      path.join(this.#tools, "npm"),
      `#!/bin/sh\ncase "$*" in ${linked}) ${link};; *) PATH="\${PATH#*${this.#tools}:}" exec npm "$@";; esac\n`,
      { mode: 0o755 },
    );
  }

  /** Runs each job in turn, and ends the run. With `cancelBefore`, a person cancels it as that job is due. */
  async execute(run: SimulatedRun, { cancelBefore = "" } = {}): Promise<Record<string, JobResult>> {
    const lock = parse(run.repository.git("show", `${run.sha}:.github/workflows/${run.workflow}`)) as Lock;
    const results: Record<string, JobResult> = {};
    for (const [id, job] of Object.entries(lock.jobs)) {
      if (id === cancelBefore) break;
      results[id] = await this.#runJob(run, lock, job, results);
    }
    const failed = Object.values(results).some(({ result }) => result === "failure");
    run.repository.finishRun(run, cancelBefore ? "cancelled" : failed ? "failure" : "success");
    return results;
  }

  async #runJob(
    run: SimulatedRun,
    lock: Lock,
    job: Job,
    needs: Record<string, JobResult>,
  ): Promise<JobResult> {
    const disk = mkdtempSync(path.join(os.tmpdir(), "job-"));
    const [workspace = "", temp = "", home = ""] = ["workspace", "temp", "home"].map((name) =>
      path.join(disk, name),
    );
    for (const folder of [workspace, temp, home]) mkdirSync(folder);
    // As on GitHub, a step has the token only if it asks for it.
    const { GITHUB_TOKEN: token, ...given } = this.github.actionsEnv(run, job.permissions);
    const event = { repository: { default_branch: run.repository.defaultBranch } };
    const steps: Record<string, { outputs: object }> = {};
    const github = { token, event, run_id: run.id, run_attempt: run.attempt };
    const context = {
      github,
      needs,
      steps,
      inputs: run.inputs,
      secrets: this.secrets,
      runner: { temp, environment: "self-hosted" },
    };

    const done: JobResult = { result: "success", outputs: {}, log: "", summary: "", env: {} };
    const isDue = (condition: string | undefined, allWell: boolean): boolean =>
      (allWell || /always\(|cancelled\(/.test(condition ?? "")) &&
      expand(condition ?? "true", context) === "true";
    if (
      !isDue(
        job.if,
        (job.needs ?? []).every((id) => needs[id]?.result === "success"),
      )
    )
      return { ...done, result: "skipped" };

    let searchPath = [this.#tools, path.dirname(process.execPath), process.env.PATH].join(":");
    const runScript = async (step: Extract<Step, { run: string }>): Promise<void> => {
      const files = Object.fromEntries(
        ["OUTPUT", "PATH", "STEP_SUMMARY"].map((name) => [`GITHUB_${name}`, path.join(temp, name)]),
      );
      for (const file of Object.values(files)) writeFileSync(file, "");
      const own = expandAll({ ...lock.env, ...job.env, ...step.env }, context);
      const { all, failed } = await execa("bash", ["-e", "-c", step.run], {
        cwd: path.resolve(workspace, expand(step["working-directory"] ?? "", context)),
        env: {
          ...this.machine,
          ...given,
          ...files,
          ...own,
          PATH: searchPath,
          HOME: home,
          TMPDIR: os.tmpdir(),
          RUNNER_TEMP: temp,
          CI: "true",
        },
        extendEnv: false,
        stdin: "ignore",
        all: true,
        reject: false,
      });
      const [outputs = "", folders = "", summary = ""] = Object.values(files).map((file) =>
        readFileSync(file, "utf8"),
      );
      if (step.id)
        steps[step.id] = { outputs: Object.fromEntries(outputs.split("\n").map((line) => line.split("="))) };
      searchPath = folders.replaceAll("\n", ":") + searchPath;
      Object.assign(done.env, own);
      done.log += `${all}\n`;
      done.summary += summary;
      if (failed) done.result = "failure";
    };

    const postSteps = [];
    for (const step of job.steps) {
      if (!isDue(step.if, done.result === "success")) continue;
      if ("run" in step) {
        await runScript(step);
      } else {
        const action = actions[step.uses.replace(/@.*/, "")];
        if (!action) throw new Error(`There is no stand-in for ${step.uses}.`);
        postSteps.push(
          action({ run, workspace, caches: this.caches, inputs: expandAll(step.with, context) }),
        );
      }
    }
    if (done.result === "success") for (const postStep of postSteps) postStep?.();
    return { ...done, outputs: expandAll(job.outputs ?? {}, context) };
  }
}

/** The expressions that we compile are JavaScript, but for hyphens in names and absent parents. */
function expand(text: string, context: object): string {
  const functions = { always: () => true, cancelled: () => false, toJSON: JSON.stringify };
  return text.replace(/\$\{\{(.*?)\}\}/g, (_, code: string) =>
    String(runInNewContext(code.replace(/\.([\w-]+)/g, '?.["$1"]'), { ...context, ...functions }) ?? ""),
  );
}

function expandAll(values: object, context: object): Record<string, string> {
  return Object.fromEntries(
    Object.entries(values).map(([name, value]) => [name, expand(String(value), context)]),
  );
}
