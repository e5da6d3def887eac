import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { withTempFolder } from "../../../checkout/cleanup.ts";
import { LINT_NODE_FLAGS, runInLintRoot } from "../../../checkout/scan/child-process.ts";
import { failureOf } from "../../../checkout/scan/failure.ts";
import { placesOf } from "../../../checkout/scan/places.ts";
import { FactoryError } from "../../../plans/errors.ts";
import { PROGRESS, type FixJob, type FixReport } from "./job.ts";

/** How many scans' time the child may take. With checks it has no limit of its own, since each of them has one. */
const SCANS = 5;
const NO_LIMIT = 24 * 3600;

export function runChild(
  job: Omit<FixJob, "resultFile">,
  progress: (message: string) => void,
): Promise<FixReport> {
  return withTempFolder(async (folder) => {
    const resultFile = path.join(folder, "report.json");
    const root = { ...job.root, timeoutSeconds: job.checksCopy ? NO_LIMIT : job.root.timeoutSeconds * SCANS };
    const exit = await runInLintRoot(job.copy, root, "fix", {
      nodeFlags: LINT_NODE_FLAGS,
      input: JSON.stringify({ ...job, resultFile }),
      onLine: (line) => line.startsWith(PROGRESS) && progress(line.slice(PROGRESS.length)),
    });
    if (existsSync(resultFile)) return JSON.parse(readFileSync(resultFile, "utf8")) as FixReport;
    const { code, message, remedy } = failureOf(exit, placesOf(job.copy), root);
    throw new FactoryError(code, `While fixing, ${message}`, remedy);
  });
}
