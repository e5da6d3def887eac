import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import type { Engine } from "../engine.ts";
import { relativePath } from "../places.ts";
import type { LintJob } from "../protocol.ts";
import type { Emit, Source } from "./file-linter.ts";

/** The files to lint. It tells the parent of them, and of the expected ones that are left out. */
export async function findSources(job: LintJob, engine: Engine, emit: Emit): Promise<string[]> {
  const nameOf = (file: string): string => relativePath(job.places.root, file);
  const files = await engine.findFiles(job.patterns, job.within);
  const found = new Set(files);
  const missed = job.expected
    .map((file) => path.join(job.places.root, file))
    .filter((file) => !found.has(file));
  const leftOut = await engine.notIgnored(missed.filter((file) => existsSync(file)));
  emit({
    type: "found",
    eslintVersion: engine.version,
    files: files.toSorted().map(nameOf),
    leftOut: leftOut.map(nameOf),
  });
  return files;
}

export async function openSource({ eslint }: Engine, file: string): Promise<Source> {
  return { file, text: readFileSync(file, "utf8"), config: await eslint.calculateConfigForFile(file) };
}
