import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import path from "node:path";
import { readTextIfPresent } from "../checkout/text-file.ts";
import { workflowFile } from "../factory/hosts/github/names.ts";
import { FactoryError } from "../plans/errors.ts";
import { workflowsFolder } from "./source.ts";

// Other tools, such as gh-aw, also keep NAME.md and NAME.lock.yml in this folder.

/** Every lock file of ours says this in its heading. Later releases must still recognise it. */
export const LOCK_SIGNATURE = "# Compiled by eslint-factory";

export const lockPath = (name: string): string => `${workflowsFolder}/${workflowFile(name)}`;

export async function lockOwner(root: string, name: string): Promise<"us" | "another tool" | undefined> {
  const text = await readTextIfPresent(path.join(root, lockPath(name)));
  if (text === undefined) return undefined;
  return text.split("\n").some((line) => line.startsWith(LOCK_SIGNATURE)) ? "us" : "another tool";
}

export async function checkNameIsFree(root: string, name: string): Promise<void> {
  if ((await lockOwner(root, name)) !== "another tool") return;
  throw new FactoryError(
    "name_taken",
    `${lockPath(name)} was written by another tool, and the factory needs that name.`,
    "Rename or remove that workflow and its source first.",
  );
}

/** The names of the workflow files that have this ending, less the ending. */
export async function workflowNames(root: string, ending: string): Promise<string[]> {
  const folder = path.join(root, workflowsFolder);
  const entries = existsSync(folder) ? await readdir(folder, { withFileTypes: true }) : [];
  return entries
    .filter((entry) => !entry.isDirectory() && entry.name.endsWith(ending) && !entry.name.startsWith("."))
    .map((entry) => entry.name.slice(0, -ending.length))
    .sort();
}
