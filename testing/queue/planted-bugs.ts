import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { packageFile } from "../../checkout/package-files.ts";
import type { simulate } from "./simulation.ts";

export interface Bug {
  name: string;
  file: string;
  right: string;
  wrong: string;
  /** What the simulation must report. */
  violation: string;
}

export const plantedBugs: Bug[] = [
  {
    name: "a writer that lost the race carries on",
    file: "factory/queue/ledger.ts",
    right: "if (tip === undefined) return undefined;",
    wrong: "if (tip === undefined) return from;",
    violation: "a write came without a Completion",
  },
  {
    name: "a delivery is taken over while its run is alive",
    file: "factory/dispatch/delivery-fence.ts",
    right: "if (!end) return undefined;",
    wrong: "if (!end) continue;",
    violation: "a write happened twice",
  },
  {
    name: "a stale readback is believed",
    file: "factory/dispatch/deliver.ts",
    right: "Math.max(readLagMs, ",
    wrong: "Math.max(0, ",
    violation: "a write happened twice",
  },
  {
    name: "sending the writes counts as a Result",
    file: "factory/dispatch/deliver.ts",
    right: "let found = await read();",
    wrong: 'let found = { kind: "verified", outputs: [], skipped: [] };',
    violation: "a Result came without readback",
  },
];

/** The simulation, bundled from the real sources, with one line of them changed if a bug is given. */
export async function buildSimulation(bug?: Bug): Promise<typeof simulate> {
  const folder = mkdtempSync(path.join(os.tmpdir(), "simulation-"));
  const outfile = path.join(folder, "simulation.cjs");
  await build({
    entryPoints: [packageFile("testing/queue/simulation.ts")],
    outfile,
    bundle: true,
    platform: "node",
    plugins: [
      {
        name: "plant",
        setup: (plugin) =>
          plugin.onLoad({ filter: /factory.(dispatch|queue)/ }, ({ path: file }) => {
            if (!bug || file !== packageFile(bug.file)) return undefined;
            const source = readFileSync(file, "utf8");
            if (!source.includes(bug.right)) throw new Error(`${bug.file} no longer holds: ${bug.right}`);
            return { contents: source.replace(bug.right, bug.wrong), loader: "ts" };
          }),
      },
    ],
  });
  const bundle = (await import(pathToFileURL(outfile).href)) as { simulate: typeof simulate };
  rmSync(folder, { recursive: true });
  return bundle.simulate;
}

/** The first seed whose schedule shows the bug. */
export async function seedThatCatches(bug: Bug, schedules: number): Promise<number | undefined> {
  const run = await buildSimulation(bug);
  for (let seed = 1; seed <= schedules; seed++) {
    if ((await run(seed)).violations.includes(bug.violation)) return seed;
  }
  return undefined;
}
