// Usage: npm run build && npx tsx bench/queue-ledger.ts FOLDER [DAYS]
// Builds a young and an old ledger in FOLDER, unless they are there, and times the same commands on both.
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from "node:fs";
import path from "node:path";
import { submit } from "../factory/dispatch/admit.ts";
import { requestOf, write, type Session } from "../factory/dispatch/session.ts";
import { git } from "../checkout/git.ts";
import { inStore } from "../checkout/store/read.ts";
import type { GitStore } from "../checkout/store/store.ts";
import { SNAPSHOTS_PER_REF } from "../factory/delivery/older-memory.ts";
import { gitBranch } from "../factory/queue/branch.ts";
import { planGrant } from "../factory/queue/grant.ts";
import { DEFAULT_BRANCH } from "../factory/queue/format.ts";
import { DAY_MS } from "../plans/date.ts";
import { sha256 } from "../plans/hash.ts";
import { cliPath } from "../testing/cli.ts";
import { cohort, completed, dispatch, node, policyOf } from "../testing/queue/fixtures.ts";
import { squashing } from "../testing/queue/squashing.ts";
import { World } from "../testing/queue/world.ts";
import { createRepository } from "../testing/repository.ts";
import { median, printTable, sideBySide, type Contender } from "./measure.ts";

const folder = path.resolve(process.argv[2] ?? "");
const days = Number(process.argv[3] ?? 3650);
const storeOf = (root: string): GitStore => ({ gitDir: path.join(root, ".git/eslint-factory/store.git") });

async function agedRepository(age: number): Promise<string> {
  const root = path.join(folder, `day-${age}`);
  if (existsSync(root)) return root;
  const draft = createRepository({ "a.js": "" }, { installed: false }).root;
  const world = new World();
  const branch = squashing(gitBranch(storeOf(draft), DEFAULT_BRANCH));
  const { ledger } = world.session(undefined, branch);
  for (let day = 0; day < age; day++) {
    const session = { ...world.session(), ledger };
    await dispatch(
      session,
      cohort(day).map((work) => ({
        ...work,
        payload: { ...work.payload, plan: "A real plan. ".repeat(45) },
      })),
    );
    for (const id of [0, 1, 2].map((back) => String(world.runs.size - back))) {
      const { assignment } = world.runs.get(id) ?? {};
      world.endRun(id, "success", assignment && completed(assignment));
    }
    await dispatch(session);
    world.writes.length = 0;
    world.now += DAY_MS;
  }
  await branch.flush();
  // Memory leaves at most this many refs, and a remote names them all before every push.
  const store = storeOf(draft);
  const snapshots = Array.from(
    { length: Math.min(age, Math.floor(age / SNAPSHOTS_PER_REF) + 2 * SNAPSHOTS_PER_REF) },
    (_, day) =>
      `commit refs/eslint-factory/memory/claims/${sha256(String(day))}\ncommitter a <a@b> ${day} +0000\ndata 0\n\n`,
  );
  await git(draft, ["fast-import", "--quiet"], inStore(store, snapshots.join("")));
  await git(draft, ["gc", "--quiet"], inStore(store));
  mkdirSync(folder, { recursive: true });
  renameSync(draft, root);
  return root;
}

async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

const roots = { young: await agedRepository(2), old: await agedRepository(days) };
if (process.argv.includes("--build-only")) process.exit();

let writes = 0;
const command = (cwd: string, ...args: string[]): Contender => ({
  cwd,
  command: [process.execPath, cliPath, ...args],
  exitCodes: [0],
});
const pause = (cwd: string): Contender => {
  const contender = command(cwd, "queue", "pause", "--only", "grants", "--reason", "");
  return { ...contender, prepare: () => contender.command.splice(-1, 1, `${Date.now()} ${writes++}`) };
};
const costs = {
  ...sideBySide(
    {
      "node -e 0": { cwd: folder, command: [process.execPath, "-e", "0"] },
      "queue state, day 2": command(roots.young, "queue", "state"),
      [`queue state, day ${days}`]: command(roots.old, "queue", "state"),
      "queue pause (one write), day 2": pause(roots.young),
      [`queue pause (one write), day ${days}`]: pause(roots.old),
    },
    7,
  ),
  ...sideBySide(
    {
      [`queue verify, day ${days}`]: command(roots.old, "queue", "verify"),
      [`audit, day ${days}`]: command(roots.old, "audit", "3"),
    },
    1,
  ),
};
printTable(
  ["Command", "Wall ms", "CPU ms", "Peak MB"],
  Object.entries(costs).map(([name, cost]) => [
    name,
    ...[cost.wallSeconds * 1000, cost.cpuSeconds * 1000, cost.peakMb].map(Math.round),
  ]),
);

const open = (store: GitStore): Session => new World().session(undefined, gitBranch(store, DEFAULT_BRANCH));
const scratch = mkdtempSync(path.join(folder, "scratch-"));
const remoteOf = (root: string, cache: string): GitStore => ({
  gitDir: path.join(scratch, `${path.basename(root)}-${cache}`),
  remote: { url: `file://${storeOf(root).gitDir}`, env: {} },
});
const places: Record<string, (root: string) => GitStore> = {
  local: storeOf,
  "remote, fetched before": (root) => remoteOf(root, "warm"),
  "remote, first fetch": (root) => remoteOf(root, String(writes)),
};
const rows: (string | number)[][] = [];
for (const [place, storeIn] of Object.entries(places)) {
  const times: number[][] = [[], []];
  for (let round = 0; round < 7; round++) {
    for (const [index, root] of [roots.young, roots.old].entries()) {
      const session = open(storeIn(root));
      const reason = `${Date.now()} ${writes++}`;
      const pause = { kind: "Control", control: "grants_paused", value: true, reason } as const;
      times[index]?.push(
        await timed(() => write(session, ["administrator", "control", reason], () => [pause])),
      );
    }
  }
  const [young = NaN, old = NaN] = times.map(median);
  rows.push([place, Math.round(young), Math.round(old), old / young]);
}
console.log();
printTable(["Read afresh and write, in process", "Day 2, ms", `Day ${days}, ms`, "Ratio"], rows);

const wide = open({ gitDir: path.join(scratch, "wide") });
const nodes = Array.from({ length: 4096 }, (_, n) =>
  node(`n${n}`, { fairness_key: `repo${n % 1000}`, priority: 1 + (n % 5) }),
);
const admitting = await timed(() =>
  submit(wide, policyOf({ pending_limit: 4096, concurrency: 4096 }), nodes),
);
const scheduling = await timed(async () => {
  for (let batch = 0; batch < nodes.length / 256; batch++) {
    const { id } = requestOf(wide.host, "dispatcher", "dispatch_next", batch);
    const request = { pool: "default", maxClaims: 256, maxDispatches: 256 };
    await write(wide, ["dispatcher", "dispatch_next", batch], (state, at) =>
      planGrant(state, request, id, at),
    );
  }
});
const claimed = (await wide.ledger.read()).state?.dispatches.size;
console.log(
  `\n4,096 Works with 1,000 keys: admitted in ${Math.round(admitting)} ms; ${claimed} claimed in ${Math.round(scheduling)} ms.`,
);
rmSync(scratch, { recursive: true });
