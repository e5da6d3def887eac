import { expect, test } from "vitest";
import { openRepository } from "../../checkout/repository.ts";
import { hostWriter } from "../../factory/delivery/host-writer.ts";
import type { Host } from "../../factory/hosts/host.ts";
import { openLocalHost } from "../../factory/hosts/local/host.ts";
import { isDashboard } from "../../plans/dashboard.ts";
import { cli } from "../../testing/cli.ts";
import { flatConfig } from "../../testing/eslint.ts";
import { stageGitHub } from "../../testing/github/stage.ts";
import { tryMission } from "../../testing/mission.ts";
import { createRepository } from "../../testing/repository.ts";
import { readDeclaration } from "../../workflows/declarations.ts";
import { monsterMission } from "./mission.ts";

const PROFILE = "eslint-monster";
const debt = "let a = 1;\ndebugger;\n";
const sources = { "src/a.js": debt, "src/[old]/b.js": debt, "src/[old]/c.js": debt };

/** One day through the host's tracker and real delivery. `meanwhile` comes between the briefing and the writes. */
async function day(host: Host, root: string, date: string, meanwhile = () => {}) {
  const { tracker } = host;
  const briefing = { items: await tracker.list(), capabilities: await tracker.capabilities() };
  const outcome = await tryMission(monsterMission, PROFILE, root, {
    ...briefing,
    date,
    next: tracker.nextRules?.(),
  });
  meanwhile();
  const intents = outcome.kind === "completed" ? outcome.intents : [];
  const claim = { claim_id: `c_${date}`, work: { factory_date: date } };
  await hostWriter(host, (profile) => readDeclaration(root, profile)).deliver({
    profile: PROFILE,
    claim,
    intents,
  });
  const open = (await tracker.list()).filter((item) => item.state === "open" && !isDashboard(item));
  const holding = open.flatMap(({ kind, data }) =>
    data.files ? `${kind} ${data.rule} ${data.files.map(({ file }) => file.at(-4)).join("")}` : [],
  );
  return { holding: holding.sort(), intents, summary: outcome.summary };
}

test("a no for a path or a while holds in fixes and issues, runs out, and is undone by reopen (slow)", async () => {
  const repo = createRepository({
    ...sources,
    "eslint.config.mjs": flatConfig({ rules: { "prefer-const": 1, "no-debugger": 1 } }),
  });
  const host = await openLocalHost(await openRepository(repo.root));
  const run = async (date: string) => (await day(host, repo.root, date)).holding;
  const factory = (...args: string[]) => cli(`${repo.root}/src`, args);
  expect(await run("2099-01-01")).toEqual(["issue no-debugger bca", "pull_request prefer-const bca"]);

  const [mistyped] = await Promise.all([
    factory("dismiss", "3", "--path", "nowhere"),
    factory("dismiss", "1", "--path", "[old]"),
    factory("dismiss", "2", "--path", "**/b.js", "--until", "2099-01-03"),
    factory("next", "no-such-rule"),
  ]);
  expect(mistyped).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("cannot be limited") });
  expect((await factory("dismiss", "1", "--path", "nowhere")).stderr).toContain('matches "src/nowhere"');
  repo.git("mv", "src/[old]/c.js", "src/c.js");
  repo.commit("Move a file out of the folder");
  const second = await day(host, repo.root, "2099-01-02");
  expect(second.holding).toEqual(["issue no-debugger ac", "pull_request prefer-const a"]);
  expect(second.summary).toContain("You asked for no-such-rule next");

  expect((await factory("reopen", "1")).stdout).toContain("Closed 4, which had taken its place.");
  expect(await run("2099-01-03")).toEqual(["issue no-debugger acb", "pull_request prefer-const bca"]);
  await factory("dismiss", "5", "--until", "2099-01-05");
  expect(await run("2099-01-04")).toEqual(["pull_request prefer-const bca"]);
  expect(await run("2099-01-05")).toEqual(["issue no-debugger bac", "pull_request prefer-const bca"]);
  await factory("close", "6");
  expect(await run("2099-01-06")).toEqual(["issue no-debugger bac", "pull_request prefer-const bca"]);
  expect((await factory("show")).stdout).toMatch(
    /2 +dismissed in src\/\*\*\/b.js until 2099-01-03 .*\n6 +closed /s,
  );
});

test("the dashboard steers for people with write access, and holds the overview", async () => {
  const { repository, local, open, clock } = await stageGitHub({
    files: {
      ...sources,
      "eslint.config.mjs": flatConfig({ rules: { "prefer-const": 1, "no-debugger": 2 } }),
      ".github/eslint-factory.json": JSON.stringify({ monster: { "max-open": 1, "max-open-fixes": 0 } }),
    },
  });
  repository.roles.set("helper", "triage").set("colleague", "maintain");
  const host = await open();
  const run = (date: string, meanwhile?: () => void) => day(host, local.root, date, meanwhile);
  const ticked = () => repository.post(2).body.match(/(?<=^- \[x\] ).*/gm) ?? [];
  expect((await run("2027-03-01")).holding).toEqual(["issue no-debugger bca"]);
  expect(repository.post(2).body).toContain("# Lint debt: 6 findings");
  expect((await run("2027-03-02")).intents).toEqual([]);

  // The last editor has write access, which must not lend it to the edits before.
  repository.tick(2, "Leave `no-debugger` alone for 30 days", "helper");
  repository.tick(2, "Leave `no-debugger` alone in `src/a.js`", "github-actions[bot]");
  repository.tick(2, "Leave `no-debugger` alone in `src/[old]`", "colleague");
  const late = () => repository.tick(2, "Take `prefer-const` next");
  expect((await run("2027-03-03", late)).holding).toEqual(["issue no-debugger a"]);
  expect(ticked()).toEqual(["Leave `no-debugger` alone in `src/[old]`", "Take `prefer-const` next"]);

  repository.tick(2, "Leave `no-debugger` alone in `src/[old]`", "helper");
  repository.tick(2, `Close without saying no: ${repository.post(3).title}`);
  const written = "- [x] Leave `prefer-const` alone in `**/c.js` for 2 days\r\n- [x] Do as I say\r\n";
  repository.editBody(2, `${repository.post(2).body}\r\n${written}`);
  repository.close(2, "not_planned", "stale[bot]");
  expect((await run("2027-03-04")).holding).toEqual(["issue prefer-const ba"]);
  expect(repository.post(2).closed).toBeUndefined();
  expect(ticked()).toEqual([
    "Take `prefer-const` next",
    "Leave `no-debugger` alone in `src/[old]`",
    "Leave `prefer-const` alone in `**/c.js` until 2027-03-06",
    "Do as I say",
  ]);

  await clock.sleep(1000);
  repository.tick(2, "Leave `no-debugger` alone in `src/[old]`");
  for (const revision of repository.post(2).revisions!) revision.body = null;
  expect((await run("2027-03-06")).holding).toEqual(["issue prefer-const bac"]);
  expect(ticked()).toEqual(["Take `prefer-const` next", "Do as I say"]);

  const deleted = { ...(await host.tracker.list()).find(isDashboard), state: "withdrawn" };
  const briefing = { items: [deleted], capabilities: await host.tracker.capabilities() };
  expect((await tryMission(monsterMission, PROFILE, local.root, briefing)).intents).toContainEqual(
    expect.objectContaining({
      key: "dashboard",
      body: expect.stringContaining("[x] Take `prefer-const` next"),
    }),
  );
});
