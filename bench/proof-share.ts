// Usage: tsx bench/proof-share.ts REPOSITORY CONFIG
// Lints a repository with that config, and says how many of the autofixes are proven, and how fast. It writes nothing.
import path from "node:path";
import { gitRecords } from "../checkout/git.ts";
import { openEngine } from "../checkout/scan/engine.ts";
import { groupBy } from "../plans/group-by.ts";
import { withoutOverlaps } from "../workers/monster/fix/candidates.ts";
import { Workspace } from "../workers/monster/fix/workspace.ts";
import { prove } from "../workers/monster/proof/prove.ts";
import { TrackedFiles } from "../workers/monster/proof/tracked-files.ts";
import { ProjectConfigs } from "../workers/monster/types/configs.ts";

const [root = "", config = ""] = process.argv.slice(2).map((name) => path.resolve(name));
process.chdir(root);
const engine = await openEngine(["--config", config]);
const files = await engine.findFiles(["."]);
const tracked = new TrackedFiles(
  root,
  (await gitRecords(root, ["ls-files", "-z"])).map((file) => path.join(root, file)),
);
const configs = new ProjectConfigs(tracked.all);
const workspace = new Workspace(engine, tracked, configs, configs.in(root));

const verdicts: { rule: string; proven: boolean }[] = [];
let [seconds, withFixes] = [0, 0];
for (const file of files) {
  const linted = await workspace.lint(file);
  let waiting = linted.messages.flatMap(({ rule, fix, hidden }) =>
    fix && !hidden ? { rule, edits: [fix] } : [],
  );
  withFixes += Number(waiting.length > 0);
  const started = process.cpuUsage();
  while (waiting.length > 0) {
    const batch = new Set(withoutOverlaps(waiting));
    const { proven } = prove(linted, [...batch]);
    for (const each of batch) verdicts.push({ rule: each.rule, proven: proven.has(each) });
    waiting = waiting.filter((each) => !batch.has(each));
  }
  const { user, system } = process.cpuUsage(started);
  seconds += (user + system) / 1e6;
}

const share = (some: typeof verdicts): string =>
  `${some.filter(({ proven }) => proven).length} of ${some.length}`;
for (const [rule, own] of [...groupBy(verdicts, ({ rule }) => rule)].sort(
  ([, a], [, b]) => b.length - a.length,
))
  console.log(`${share(own).padStart(16)}  ${rule}`);
console.log(
  `${share(verdicts)} autofixes proven, in ${withFixes} files, at ${Math.round(withFixes / seconds)} files a CPU second.`,
);
process.exit(0);
