import path from "node:path";
import { applyChanges } from "../../workflows/changes.ts";
import { planCompilation } from "../../workflows/compile.ts";
import type { Invocation, Reply } from "../command.ts";
import { describeChanges, listChanges } from "../file-changes.ts";

interface Options {
  dryRun?: boolean;
  check?: boolean;
}

export default async function compile({
  args,
  options,
  repository,
  warn,
}: Invocation<Options>): Promise<Reply> {
  const { root } = await repository();
  const names = args.map((name) => path.basename(name, ".md"));
  const { changes, notices } = await planCompilation(root, names);
  const dryRun = options.dryRun ?? options.check ?? false;
  if (!dryRun) await applyChanges(root, changes);

  notices.forEach(warn);
  const changed = changes.some(({ status }) => status !== "current");
  const next = dryRun ? "Run `eslint-factory compile`, and commit the result." : "Commit these files.";
  return {
    json: { dry_run: dryRun, up_to_date: !(dryRun && changed), files: listChanges(changes, dryRun), notices },
    text: () => (changed ? `${describeChanges(changes, dryRun)}\n\n${next}` : "Everything is up to date."),
    exitCode: options.check && changed ? 1 : 0,
  };
}
