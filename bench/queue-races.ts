// Usage: npm run build && npx tsx bench/queue-races.ts [KILLS]
// Real `run` processes on the example repository: eight at once, then kill -9 at random moments.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { killGroup } from "../checkout/cleanup.ts";
import { buildShop } from "../examples/shop.ts";
import { cli, cliPath } from "../testing/cli.ts";
import { createRepository } from "../testing/repository.ts";
import { printTable } from "./measure.ts";

const kills = Number(process.argv[2] ?? 50);
const repo = createRepository();
buildShop(repo);
const folder = path.dirname(repo.root);
const args = ["run", "--date", "2027-03-01", "--json", "--cache-dir", path.join(folder, "cache")];
const forget = (): void =>
  rmSync(path.join(repo.root, ".git/eslint-factory"), { recursive: true, force: true, maxRetries: 5 });

/** How far a reproducer was shrunk depends on the time that the refiner had, so it is left out. */
const subject = (title = ""): string => title.split(":")[0] ?? "";

/** What a finished day comes to, without the ids, which depend on who was first. */
async function finishDay(): Promise<string[]> {
  const result = await cli(repo.root, args);
  assert.equal(result.exitCode, 0, result.stderr);
  const { works, outputs } = result.json() as Record<"works" | "outputs", Record<string, string>[]>;
  return [
    ...works.map(({ profile, state }) => `${profile} ${state}`),
    ...outputs.map(({ type, title }) => `${type} ${subject(title)}`),
  ].sort();
}

async function filed(): Promise<string[]> {
  const items = Object.values<{ title: string }[]>((await cli(repo.root, ["show", "--json"])).json()).flat();
  assert.ok(items.length > 0);
  return items.map(({ title }) => subject(title)).sort();
}

async function operations(): Promise<string[]> {
  const commits = (await cli(repo.root, ["queue", "log", "--json"])).json() as {
    operations: Record<string, string>[];
  }[];
  return commits.flatMap((commit) =>
    commit.operations.map(({ kind = "", reason }) => (reason ? `${kind} ${reason}` : kind)),
  );
}

const expected = { day: await finishDay(), filed: await filed() };

forget();
for (const day of await Promise.all(Array.from({ length: 8 }, finishDay)))
  assert.deepEqual(day, expected.day);
assert.deepEqual(await filed(), expected.filed);
assert.equal((await operations()).filter((kind) => kind === "Work").length, 3);
console.log(`Eight runs at once: 3 Works and ${expected.filed.length} outputs, as one run gives.`);

/** Gives how long the run lasted, if it ended before the kill. */
async function runAndKill(afterMs: number, wholeGroup: boolean): Promise<number | undefined> {
  const start = performance.now();
  const victim = spawn(process.execPath, [cliPath, ...args], {
    cwd: repo.root,
    env: { ...process.env, TMPDIR: folder },
    stdio: "ignore",
    detached: true,
  });
  const exited = once(victim, "exit");
  if (await Promise.race([exited, setTimeout(afterMs, false, { ref: false })]))
    return performance.now() - start;
  // Alone, it leaves its git children to finish; as a group, they die in mid-write.
  if (wholeGroup) killGroup(victim.pid);
  else victim.kill("SIGKILL");
  await exited;
  return undefined;
}

// Too long at first. Every run that ends before its kill corrects it, and is not counted.
let dayMs = 600_000;
const recoveries = new Map<string, number>();
for (let done = 0; done < kills;) {
  forget();
  const lasted = await runAndKill(Math.random() * dayMs, done % 2 === 1);
  if (lasted !== undefined) {
    dayMs = lasted * 1.1;
    continue;
  }
  assert.deepEqual({ day: await finishDay(), filed: await filed() }, expected);
  const repairs = (await operations()).filter((kind) => /Cancellation|Takeover|Failure/.test(kind));
  const recovery = [...new Set(repairs)].sort().join(", ") || "carried on";
  recoveries.set(recovery, (recoveries.get(recovery) ?? 0) + 1);
  console.error(`${++done}: ${recovery}`);
}
printTable(["How the next run finished the day", "Kills"], [...recoveries]);
rmSync(folder, { recursive: true, force: true });
