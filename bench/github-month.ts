// Usage: npm run build && npx tsx bench/github-month.ts [DAYS]
// Runs the compiled workflows and the real workers on the example repository, day after day, against the simulator.
import { mkdtempSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { buildShop } from "../examples/shop.ts";
import { unmark } from "../factory/hosts/github/marker.ts";
import { ACTIONS_LOGIN } from "../factory/hosts/github/names.ts";
import { PIN_PREFIX } from "../factory/hosts/github/pins.ts";
import { DAY_MS } from "../plans/date.ts";
import { cli } from "../testing/cli.ts";
import { builtBranches } from "../testing/github/pushes.ts";
import type { SimulatedPost } from "../testing/github/repository.ts";
import { Runner } from "../testing/github/runner.ts";
import { startGitHub } from "../testing/github/simulator.ts";
import { createRepository } from "../testing/repository.ts";

const days = Number(process.argv[2] ?? 30);
const folder = (process.env.TMPDIR = mkdtempSync(path.join(os.tmpdir(), "month-")));
let shift = 0;
const github = await startGitHub({ clock: { now: () => Date.now() + shift, sleep: async () => {} } });
const runner = new Runner(github);

const local = createRepository();
buildShop(local);
await cli(local.root, ["init", "--mode", "live"]);
local.commit("Add the factory");
const repository = github.addRepository("acme/shop", { from: local.root, hasDiscussions: true });

const open = (kind: SimulatedPost["kind"]): SimulatedPost[] =>
  repository.posts.filter((post) => post.kind === kind && !post.closed);

function commit(files: Record<string, string>): void {
  local.git("pull", "--quiet", "--ff-only", repository.gitDir, "main");
  local.commit("Carry on", files);
  repository.pushFrom(local.root);
}

/** What people and other bots do while the day's workers wait for a runner. */
function meanwhile(day: number): void {
  const [[pullRequest], [issue]] = [open("pull_request"), open("issue")];
  if (pullRequest && day % 8 === 3) repository.merge(pullRequest.number);
  if (pullRequest && day === 14) repository.close(pullRequest.number);
  if (issue && day === 5) repository.close(issue.number);
  if (issue && day === 7) repository.close(issue.number, "not_planned", ACTIONS_LOGIN);
  if (day % 4 === 0)
    commit({ [`src/day${day}.js`]: `let a = ${day};\nexport const same = (b) => a == b;\n` });
  if (day === 9) commit({ ".github/workflows/ci.yml": "on: push\n" });
}

/** Items filed again although the earlier one was open, or had been refused by a person or a bot. */
function duplicates(): number {
  const subjectOf = (post: SimulatedPost): string => {
    const { worker, key } = unmark(post, post.createdAt)?.facts ?? {};
    return JSON.stringify([post.kind, worker, key]);
  };
  const wasDone = (post: SimulatedPost, at: number): boolean => {
    const { withdrawn, completed } = unmark(post, post.createdAt)?.facts ?? {};
    return Boolean(
      post.closed && post.closed.at <= at && (withdrawn || completed || post.closed.reason === "merged"),
    );
  };
  return repository.posts.filter((post, index) =>
    repository.posts
      .slice(0, index)
      .some(
        (earlier) =>
          (subjectOf(earlier) === subjectOf(post) || earlier.title === post.title) &&
          !wasDone(earlier, post.createdAt),
      ),
  ).length;
}

console.log(
  "| Day | Failed jobs | Pushes | Of those, built | New pins | Branches | Items | Duplicates | API requests |",
);
for (let day = 1; day <= days; day++, shift += DAY_MS) {
  const setClock = `const now = Date.now; Date.now = () => now() + ${shift};`;
  runner.machine = { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(setClock)}` };
  github.requests.length = repository.pushes.length = 0;

  const dispatcher = repository.startRun("eslint-factory-dispatcher.lock.yml");
  const first = await runner.execute(dispatcher);
  meanwhile(day);
  const workers = repository.runs.filter(({ id }) => id > dispatcher.id);
  const jobs = [first, ...(await Promise.all(workers.map((run) => runner.execute(run))))].flatMap(
    Object.values,
  );
  const failed = jobs.filter(({ result }) => result !== "success");
  for (const { log } of failed) console.error(log);

  // Pull requests' branches are left out throughout.
  const proposed = repository.posts.flatMap(({ head }) => head ?? []);
  const own = repository.pushes.filter(
    ({ updates }) => !proposed.some((head) => updates[0]?.ref === `refs/heads/${head}`),
  );
  const pushes = own.filter(({ updates }) => !updates[0]?.ref.includes(PIN_PREFIX));
  const row = [
    day,
    `${failed.length} of ${jobs.length}`,
    pushes.length,
    pushes.flatMap((push) => builtBranches(repository, push)).length,
    own.length - pushes.length,
    repository.branches().filter((name) => !proposed.includes(name)).length,
    repository.posts.length,
    duplicates(),
    github.apiRequests().length,
  ];
  console.log(`| ${row.join(" | ")} |`);
}
const verified = await cli(local.root, ["queue", "verify", "--repo", "acme/shop"], github.env());
console.log(verified.stdout || verified.stderr);
for (const { number, kind, title, closed } of repository.posts)
  console.log(number, kind, closed?.reason ?? "open", title);
await github.close();
rmSync(folder, { recursive: true, force: true });
