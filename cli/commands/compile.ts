import path from "node:path";
import { isChanged } from "../../workflows/changes.ts";
import { compile } from "../../workflows/compile.ts";
import type { Invocation, Reply } from "../command.ts";
import { describeChanges, listChanges } from "../file-changes.ts";

type Options = { dryRun?: boolean; check?: boolean };

export default async function compileCommand(invocation: Invocation<Options>): Promise<Reply> {
  const { args, options, repository, warn } = invocation;
  const { root } = await repository();
  const names = args.map((name) => path.basename(name, ".md"));
  const dryRun = options.dryRun ?? options.check ?? false;
  const { changes, notices } = await compile(root, { names, dryRun });

  notices.forEach(warn);
  const changed = changes.some(isChanged);
  const next = dryRun ? "Run `eslint-factory compile`, and commit the result." : "Commit these files.";
  return {
    json: { dry_run: dryRun, up_to_date: !(dryRun && changed), files: listChanges(changes, dryRun), notices },
    text: () => (changed ? `${describeChanges(changes, dryRun)}\n\n${next}` : "Everything is up to date."),
    exitCode: options.check && changed ? 1 : 0,
  };
}
