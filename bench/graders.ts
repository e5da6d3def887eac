// Usage: npm run build && npx tsx bench/graders.ts [DAYS]
// Times a frozen evaluator and `report` on the ledger of scripted workers, a year long by default.
import { rmSync } from "node:fs";
import path from "node:path";
import { evaluatorPath } from "../graders/definitions.ts";
import { builtInProfiles } from "../workers/registry.ts";
import { cli, cliPath } from "../testing/cli.ts";
import { createRepository } from "../testing/repository.ts";
import { liveDays } from "../testing/scripted-days.ts";
import { sixtyDays } from "../testing/sixty-days.ts";
import { printTable, sideBySide } from "./measure.ts";

const days = Number(process.argv[2] ?? 365);
const repository = createRepository({ "a.js": "" });
const { root } = repository;
await cli(root, ["init"]);
repository.commit("Add the factory");
await cli(root, ["adopt"]);

const runIds = await liveDays(
  { gitDir: path.join(root, ".git/eslint-factory/store.git") },
  (day, target) => sixtyDays(day % 60, target),
  { days, targets: [{ host: "local", repository: "acme/app", repository_id: "1" }] },
);

const inRoot = (...command: string[]) => ({ command, cwd: root, exitCodes: [0] });
const costs = sideBySide({
  "--definition": inRoot("bash", evaluatorPath("eslint-monster"), "--definition"),
  "grade, one run": inRoot(process.execPath, cliPath, "grade", runIds.get("0 eslint-monster acme/app") ?? ""),
  [`report, ${days * builtInProfiles.length} runs`]: inRoot(process.execPath, cliPath, "report"),
});
printTable(
  ["Command", "Wall, s", "CPU, s", "Peak, MB"],
  Object.entries(costs).map(([name, cost]) => [
    name,
    cost.wallSeconds,
    cost.cpuSeconds,
    Math.round(cost.peakMb),
  ]),
);
rmSync(path.dirname(root), { recursive: true });
