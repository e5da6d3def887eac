// Every local command on the example repository, grown to each size: npx tsx bench/commands.ts [FILES...]
import { rmSync } from "node:fs";
import path from "node:path";
import { packageFile } from "../checkout/package-files.ts";
import { buildShop } from "../examples/shop.ts";
import { utcDate } from "../plans/date.ts";
import { cliPath } from "../testing/cli.ts";
import { createRepository } from "../testing/repository.ts";
import { measure, printTable, sideBySide, type Contender, type Cost } from "./measure.ts";

const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [20, 200, 2000];

/** About a hundred lines, with one finding that has no autofix. */
function moduleOf(file: number): string {
  const functions = Array.from(
    { length: 10 },
    (_, n) => `export function total${file}_${n}(lines, rate) {
  const kept = lines.filter((line) => line.count ${n === 0 ? "!=" : "!=="} ${n});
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

function costsAt(size: number): Record<string, Cost> {
  const repository = createRepository();
  const { root: cwd } = repository;
  buildShop(repository);
  repository.commit(
    "Grow",
    Object.fromEntries(
      Array.from({ length: size }, (_, n) => [`src/area${n % 40}/part${n}.js`, moduleOf(n)]),
    ),
  );

  const factory = (...args: string[]): Contender => ({ cwd, command: [process.execPath, cliPath, ...args] });
  let day = 0;
  const nextDay = factory();
  nextDay.prepare = () => nextDay.command.splice(2, 3, "run", "--date", utcDate(Date.UTC(2027, 0, ++day)));
  const afterCommit: Contender = {
    ...nextDay,
    prepare() {
      repository.commit("Edit", { "src/area0/part0.js": moduleOf(size + day) });
      nextDay.prepare?.();
    },
  };

  const firstDay = measure(nextDay);
  // The backlog is filed three issues a day, up to the cap.
  for (let n = 0; n < 3; n++) measure(nextDay);
  const once = {
    "run, after a commit": measure(afterCommit),
    "scan, cold": measure(factory("scan", "--no-cache")),
    mine: measure(factory("mine")),
    refine: measure(factory("refine")),
  };
  measure(factory("scan"));
  const repeated = sideBySide({
    "bare Node": { cwd, command: [process.execPath, "-e", ""] },
    "plain ESLint": {
      cwd,
      command: [process.execPath, packageFile("node_modules/eslint/bin/eslint.js"), "."],
    },
    "--help": factory("--help"),
    "run, a warm day": nextDay,
    "run, the same day again": factory("run", "--date", "2027-01-01"),
    "scan, warm": factory("scan"),
    show: factory("show"),
    "queue state": factory("queue", "state"),
    "queue verify": factory("queue", "verify"),
    report: factory("report"),
  });
  const init = measure(factory("init", "--repo", "acme/shop"));
  const compile = measure(factory("compile"));
  rmSync(path.dirname(cwd), { recursive: true });
  return { ...repeated, "run, the first day": firstDay, ...once, init, compile };
}

const costs = sizes.map(costsAt);
const cell = (cost?: Cost): string =>
  cost ? `${cost.wallSeconds.toFixed(2)} s, ${Math.round(cost.peakMb)} MB` : "";
printTable(
  ["Command", ...sizes.map((size) => `${size} files`)],
  Object.keys(costs[0] ?? {}).map((name) => [name, ...costs.map((at) => cell(at[name]))]),
);
