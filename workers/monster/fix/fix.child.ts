import { rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { json } from "node:stream/consumers";
import { gitRecords } from "../../../checkout/git.ts";
import { openEngine } from "../../../checkout/scan/engine.ts";
import { groupBy } from "../../../plans/group-by.ts";
import { TrackedFiles } from "../proof/tracked-files.ts";
import { explicitAny } from "../repairs/explicit-any.ts";
import { ProjectConfigs } from "../types/configs.ts";
import { shareProgram } from "../types/shared-program.ts";
import { planner } from "./candidates.ts";
import { Checks } from "./checks.ts";
import { PROGRESS, type FixJob, type FixReport } from "./job.ts";
import { judgeEdits } from "./judge-edits.ts";
import { existingHelper, isAcceptable, versionOfHelper, writeHelper } from "./message-helper.ts";
import { StageRunner, type StageSetup } from "./stages.ts";
import { Workspace } from "./workspace.ts";

const job = (await json(process.stdin)) as FixJob;
const absolute = (file: string): string => path.join(job.copy.root, file);
const progress = (message: string): void => void process.stdout.write(`\n${PROGRESS}${message}\n`);
const report: FixReport = { versions: [], left: [], linted: [] };

// A single run would judge each later pass by the types of the first.
process.env.TSESTREE_SINGLE_RUN = "false";
// As in the scan, a lint script may name a folder that is not there.
const engine = await openEngine([...job.root.flags, "--no-error-on-unmatched-pattern"]);
const linted = new Set(await engine.findFiles(job.root.patterns));
const tracked = new TrackedFiles(
  job.copy.root,
  (await gitRecords(job.copy.root, ["ls-files", "-z"])).map(absolute),
);
const configs = new ProjectConfigs(tracked.all);
const checks = job.checksCopy && new Checks(job, job.checksCopy, report.versions, progress);

const hasSuppressions = [...tracked.all, ...job.root.flags].some((name) =>
  /eslint-suppressions\.json$|^--suppressions/.test(name),
);

let current: Workspace | undefined;
const hasTypedRules = shareProgram((file) => current?.projectOf(file));

/** One package at a time, so that a monorepo's programs are never in memory together. */
const packageOf = (file: string): string => tracked.packageOf(configs.listing(file)?.file ?? file);
report.linted = [...new Set(job.stages.flatMap(({ files }) => files))].filter((file) =>
  linted.has(absolute(file)),
);

for (const [folder, files] of groupBy(report.linted.map(absolute), packageOf)) {
  const projects = new Set([
    ...files.flatMap((file) => configs.above(file).filter((config) => config.lists(file))),
    ...configs.in(folder).filter(({ parsed }) => parsed.fileNames.length > 0),
  ]);
  const own = new Set(files);
  const ownStages = job.stages.map((stage) => ({
    ...stage,
    files: stage.files.map(absolute).filter((file) => own.has(file)),
  }));
  const withAny = ownStages.flatMap((stage) =>
    stage.rules.some((rule) => explicitAny.rules.test(rule)) ? stage.files : [],
  );
  const existing = withAny.length > 0 ? existingHelper(tracked, folder) : undefined;
  const added = job.mayAddFiles && !existing ? writeHelper(tracked, configs, folder, withAny) : undefined;
  const workspace = (current = new Workspace(engine, tracked, configs, [...projects]));
  workspace.messageHelper = added && (await isAcceptable(added, workspace, engine)) ? added.file : existing;
  if (added && !workspace.messageHelper) rmSync(added.file);
  const earlier = report.versions.length;
  const setup: StageSetup = {
    workspace,
    checks,
    progress,
    plan: planner(job.settings, job.rules),
    versions: report.versions,
    checksEachCommit: checks !== undefined || hasSuppressions,
    hasTypedRules: (file) => hasTypedRules() && linted.has(file),
  };
  const runner = new StageRunner(setup);

  if (job.edited) {
    const texts = Object.entries(job.edited).map(([file, text]) => [absolute(file), text] as const);
    report.left.push(...(await judgeEdits(new Map(texts.filter(([file]) => own.has(file))), runner, setup)));
  } else {
    await runner.runAll(ownStages);
  }
  if (added) report.versions.push(...versionOfHelper(added, workspace, report.versions.slice(earlier)));
  report.left = report.left.concat(runner.left);
  for (const { project } of workspace.typeChecks) project.service.dispose();
}

writeFileSync(job.resultFile, JSON.stringify(report));
// Plugins leave watchers and threads behind.
process.exit(0);
