import { expect, test } from "vitest";
import { buildSimulation, plantedBugs, seedThatCatches } from "../../testing/queue/planted-bugs.ts";

test("200 schedules of races, faults and crashes break no promise", async () => {
  const simulate = await buildSimulation();
  for (let seed = 1; seed <= 200; seed++)
    expect((await simulate(seed)).violations, `seed ${seed}`).toEqual([]);
  expect(await simulate(7)).toEqual(await simulate(7));
});

test.each(plantedBugs)("the simulation catches that $name", async (bug) => {
  expect(await seedThatCatches(bug, 300)).toBeDefined();
});
