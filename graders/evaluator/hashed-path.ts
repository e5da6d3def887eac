import { readdirSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { sha256 } from "../../plans/hash.ts";

/** A folder that its owner's machine can find again. A frozen script gets committed, so it must not spell the names. */
export interface HashedPath {
  inHome: boolean;
  /** A hash for each name on the way, from the home folder or the root. */
  steps: string[];
}

const startOf = (inHome: boolean): string => (inHome ? os.homedir() : path.resolve(path.sep));

/** The whole path is hashed, so a name can be guessed only together with all those before it. */
const stepTo = (folder: string): string => sha256(folder).slice(0, 16);

export function hashPath(folder: string): HashedPath {
  const inHome = folder.startsWith(os.homedir() + path.sep);
  const names = path.relative(startOf(inHome), folder).split(path.sep);
  const steps = names.map((_, index) => stepTo(path.join(startOf(inHome), ...names.slice(0, index + 1))));
  return { inHome, steps };
}

export function findHashedPath({ inHome, steps }: HashedPath): string | undefined {
  let folder: string | undefined = startOf(inHome);
  for (const step of steps) folder &&= entriesOf(folder).find((entry) => stepTo(entry) === step);
  return folder;
}

function entriesOf(folder: string): string[] {
  try {
    return readdirSync(folder).map((name) => path.join(folder, name));
  } catch {
    // This is another machine, or the repository has moved.
    return [];
  }
}
