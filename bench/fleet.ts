// Plans days for a simulated fleet on GitHub: npx tsx bench/fleet.ts [REPOSITORIES] [A_DAY]
import { openRepository } from "../checkout/repository.ts";
import { openGitHubFactory } from "../cli/open-github-factory.ts";
import { planFleetDay } from "../factory/control/orchestrator.ts";
import { utcDate } from "../plans/date.ts";
import { installApp } from "../testing/github/app.ts";
import { startGitHub } from "../testing/github/simulator.ts";
import { bareWorkflows } from "../testing/github/stage.ts";
import { createRepository } from "../testing/repository.ts";
import { median, printTable } from "./measure.ts";

const [size = 1000, perDay = 150] = process.argv.slice(2).map(Number);
const plane = {
  scope: { "allowed-owners": ["acme"] },
  defaults: { "max-repositories": perDay },
  inventory: { "max-scan-repositories": 100_000 },
};
const local = createRepository({
  ...bareWorkflows,
  ".github/eslint-factory.json": JSON.stringify({ "control-plane": plane }),
});

const github = await startGitHub();
const control = github.addRepository("acme/control", { from: local.root });
const app = installApp(github, "acme");
for (let n = 0; n < size; n++) github.addRepository(`acme/service-${n}`);

const served = new Set<string>();
const days: { seconds: number; requests: number }[] = [];
while (served.size < size && days.length <= size / perDay + 1) {
  const [start, requestsBefore] = [performance.now(), github.apiRequests().length];
  const env = { ...github.actionsEnv(control.startRun("eslint-factory-dispatcher.lock.yml")), ...app };
  const factory = await openGitHubFactory(await openRepository(local.root), { env });
  for (const dispatcher of await factory.dispatchers()) {
    const { nodes } = await planFleetDay(factory, dispatcher, {
      date: utcDate(Date.UTC(2027, 0, 1 + days.length)),
    });
    for (const { fairness_key = "" } of nodes) served.add(fairness_key);
  }
  days.push({
    seconds: (performance.now() - start) / 1000,
    requests: github.apiRequests().length - requestsBefore,
  });
}
await github.close();

const seconds = days.map((day) => day.seconds);
printTable(
  ["Repositories", "A day", "Served", "Days", "Days expected", "Median s", "Worst s", "Most requests"],
  [
    [
      size,
      perDay,
      served.size,
      days.length,
      Math.ceil(size / perDay),
      median(seconds),
      Math.max(...seconds),
      Math.max(...days.map((day) => day.requests)),
    ],
  ],
);
