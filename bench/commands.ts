// Every local command, and the API, on the example repository grown to each size: npx tsx bench/commands.ts [FILES...]
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { packageFile } from "../checkout/package-files.ts";
import { buildShop } from "../examples/shop.ts";
import { utcDate } from "../plans/date.ts";
import { cliPath } from "../testing/cli.ts";
import { createRepository } from "../testing/repository.ts";
import { measure, printTable, sideBySide, type Contender, type Cost } from "./measure.ts";

const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [20, 2000];
const apiUrl = pathToFileURL(packageFile("dist/api.js")).href;

/** About a hundred lines, with one finding that has no fix. Every tenth module also has one that does. */
function moduleOf(file: number): string {
  const functions = Array.from(
    { length: 10 },
    (_, n) => `export function total${file}_${n}(lines, rate) {
  ${n === 1 && file % 10 === 0 ? "let" : "const"} kept = lines.filter((line) => line.count ${n === 0 ? "!=" : "!=="} ${n});
  let sum = 0;
  for (const { price, count } of kept) {
    sum += price * count * (count > ${file % 7} ? rate : 1);
  }
  return { sum, label: \`\${kept.length} lines\` };
}
`,
  );
  return functions.join("\n");
}

type Costs = Record<string, Cost>;

function costsAt(size: number): Costs {
  const repository = createRepository();
  const { root: cwd } = repository;
  buildShop(repository);
  repository.git("config", "user.name", "Maintainer");
  repository.git("config", "user.email", "maintainer@example.invalid");
  repository.commit(
    "Grow",
    Object.fromEntries(
      Array.from({ length: size }, (_, n) => [`src/area${n % 40}/part${n}.js`, moduleOf(n)]),
    ),
  );

  const node = (...args: string[]): Contender => ({ cwd, command: [process.execPath, ...args] });
  const factory = (...args: string[]): Contender => node(cliPath, ...args);
  const api = (call: string): Contender => ({
    ...node("--input-type=module", "--eval", `await (await import(${JSON.stringify(apiUrl)})).${call}`),
    exitCodes: [0],
  });
  const dayOf = (day: number): string[] => ["run", "--date", utcDate(Date.UTC(2027, 0, day))];
  const once = (contenders: Record<string, Contender>): Costs => sideBySide(contenders, 1);
  const json = (...args: string[]): Record<string, Record<string, string>[]> =>
    JSON.parse(execFileSync(process.execPath, [cliPath, ...args, "--json"], { cwd, encoding: "utf8" }));
  let day = 0;
  const nextDay = factory();
  nextDay.prepare = () => nextDay.command.splice(2, 3, ...dayOf(++day));
  let edits = 0;
  const edit = (): void => void repository.commit("Edit", { "src/area1/part1.js": moduleOf(size + ++edits) });

  const costs = once({
    "plain ESLint": node(packageFile("node_modules/eslint/bin/eslint.js"), "."),
    "run, the first day": nextDay,
  });
  // The backlog is filed a few items a day, up to the caps.
  for (let n = 0; n < 3; n++) measure(nextDay);
  const { works = [], outputs = [] } = json(...dayOf(1));
  const runId = works[0]?.run_id ?? "";
  const idOf = (type: string): string => String(outputs.find((output) => output.type === type)?.id);
  const issue = idOf("create_issue");

  const afterCommit: Contender = {
    ...nextDay,
    prepare() {
      edit();
      nextDay.prepare?.();
    },
  };
  Object.assign(
    costs,
    sideBySide({ "run, after a commit": afterCommit, "run, no new commit": nextDay }),
    once({
      "scan, cold": factory("scan", "--no-cache"),
      "fix --dry-run, API": api("fix({ dryRun: true })"),
      fix: factory("fix"),
      refine: factory("refine"),
      "refine, API": api("refine()"),
    }),
  );
  measure(factory("scan"));
  Object.assign(
    costs,
    sideBySide({
      "scan, after an edit": { ...factory("scan"), prepare: edit },
      "scan, unchanged": factory("scan"),
      "scan, unchanged, API": api("scan()"),
      "check, after an edit": { ...factory("check", "--base", "HEAD~"), prepare: edit },
      "check, unchanged": factory("check", "--base", "HEAD~"),
      "check, unchanged, API": api("check({ base: 'HEAD~' })"),
      mine: factory("mine"),
      "mine, API": api("mine()"),
    }),
    sideBySide({
      "bare Node": node("--eval", ""),
      "--help": factory("--help"),
      "run, the same day again": factory(...dayOf(1)),
      show: factory("show"),
      "show ID": factory("show", issue),
      close: factory("close", issue),
      dismiss: factory("dismiss", issue),
      reopen: factory("reopen", issue),
      next: factory("next", "eqeqeq"),
      ...Object.fromEntries(
        ["stats", "state", "explain", "log", "verify", "pause", "resume"].map((name) => [
          `queue ${name}`,
          factory("queue", name),
        ]),
      ),
      audit: factory("audit", runId),
      grade: factory("grade", runId),
      report: factory("report"),
      "orchestrate --dry-run": factory("orchestrate", "--dry-run"),
    }),
    once({
      apply: factory("apply", idOf("create_pull_request")),
      init: factory("init", "--repo", "acme/shop"),
      compile: factory("compile"),
      adopt: { ...factory("adopt", "--repo", "acme/shop"), prepare: () => repository.commit("Set up", {}) },
    }),
  );
  rmSync(path.dirname(cwd), { recursive: true });
  return costs;
}

const costs = sizes.map(costsAt);
const cells = (cost?: Cost): number[] =>
  cost ? [cost.cpuSeconds, cost.wallSeconds, Math.round(cost.peakMb)] : [];
printTable(
  ["Command", ...sizes.flatMap((size) => [`${size} files: CPU s`, "Wall s", "MB"])],
  Object.keys(costs[0] ?? {}).map((name) => [name, ...costs.flatMap((at) => cells(at[name]))]),
);
