// Usage: npx tsx bench/queue-simulation.ts [SCHEDULES] [FIRST_SEED]
import { buildSimulation, plantedBugs, seedThatCatches } from "../testing/queue/planted-bugs.ts";
import { printTable } from "./measure.ts";

const [schedules = 100_000, firstSeed = 1] = process.argv.slice(2).map(Number);
const simulate = await buildSimulation();
const faults = new Map<string, number>();
let commits = 0;
let broken = 0;

for (let done = 1; done <= schedules; done++) {
  const seed = firstSeed + done - 1;
  const result = await simulate(seed);
  commits += result.commits;
  for (const [fault, count] of result.struck) faults.set(fault, (faults.get(fault) ?? 0) + count);
  if (result.violations.length > 0) {
    broken++;
    console.log(`Seed ${seed}: ${result.violations[0]}`);
  }
  if (done % 500 === 0 || done === schedules) {
    const seconds = Math.round(process.cpuUsage().user / 1e6);
    console.log(`${done} schedules, ${commits} commits, ${broken} broken, ${seconds} s of CPU`);
  }
}
printTable(["Fault", "Times"], [...faults].sort());

const caught: (string | number)[][] = [];
for (const bug of plantedBugs)
  caught.push([bug.name, bug.violation, (await seedThatCatches(bug, 1000)) ?? "missed"]);
printTable(["Planted bug", "Reported as", "First seed"], caught);
process.exitCode = broken > 0 ? 1 : 0;
