import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { unzipSync } from "fflate";
import { openTestRepository } from "../repository.ts";
import type { SimulatedRun } from "./repository.ts";

export interface ActionCall {
  run: SimulatedRun;
  workspace: string;
  /** A folder for each saved cache, by key, oldest first. */
  caches: Map<string, string>;
  inputs: Record<string, string>;
}

/** It may give a step to run at the end of a job that succeeded. */
type Action = (call: ActionCall) => (() => void) | undefined;

/** Stand-ins for GitHub's own actions, as far as the compiled workflows use them. */
export const actions: Record<string, Action> = {
  "actions/setup-node": () => undefined,

  "actions/checkout"({ run, workspace, inputs }) {
    const {
      path: folder = "",
      ref = run.sha,
      "sparse-checkout": sparse,
      "fetch-depth": depth = "1",
    } = inputs;
    if (inputs["persist-credentials"] !== "false") throw new Error("This checkout would keep its token.");
    openTestRepository(workspace).git("init", "--quiet", "--template=", folder);
    const { git } = openTestRepository(path.join(workspace, folder));
    git("fetch", "--quiet", ...(depth === "0" ? [] : [`--depth=${depth}`]), run.repository.gitDir, ref);
    if (sparse) git("sparse-checkout", "set", sparse);
    git("checkout", "--quiet", "FETCH_HEAD");
    return undefined;
  },

  "actions/upload-artifact"({ run, workspace, inputs: { name = "", path: given = "" } }) {
    const folder = path.resolve(workspace, given);
    const entries = existsSync(folder) ? readdirSync(folder, { recursive: true, withFileTypes: true }) : [];
    const files = entries
      .filter((entry) => entry.isFile())
      .map((entry) => path.join(entry.parentPath, entry.name));
    const contents = files.map((file) => [path.relative(folder, file), readFileSync(file)]);
    if (files.length > 0) run.repository.uploadArtifact(run, name, Object.fromEntries(contents));
    return undefined;
  },

  "actions/download-artifact"({ run, inputs: { name, path: folder = "" } }) {
    const artifact = run.repository.artifacts.find((other) => other.runId === run.id && other.name === name);
    if (!artifact) throw new Error(`Run ${run.id} has no artifact ${name}.`);
    mkdirSync(folder, { recursive: true });
    for (const [file, content] of Object.entries(unzipSync(artifact.zip)))
      writeFileSync(path.join(folder, file), content);
    return undefined;
  },

  "actions/cache"({ run, caches, inputs: { key, path: folder = "", "restore-keys": prefix } }) {
    // A run sees the caches of its own branch.
    const [, saved] = [...caches].findLast(([other]) => other.startsWith(`${run.ref} ${prefix}`)) ?? [];
    if (saved) cpSync(saved, folder, { recursive: true });
    return () => void (existsSync(folder) && caches.set(`${run.ref} ${key}`, folder));
  },
};
