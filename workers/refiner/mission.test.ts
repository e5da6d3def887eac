import { beforeAll, describe, expect, it, vi } from "vitest";
import type { Item } from "../../plans/items.ts";
import { tryMission } from "../../testing/mission.ts";
import { createRepository } from "../../testing/repository.ts";
import { discussionFor } from "./day/discussion.ts";
import { dueRules } from "./day/due-rules.ts";
import { triage } from "./day/issues.ts";
import { FAILED } from "./day/visits.ts";
import type { RefinerEvidence } from "./evidence.ts";
import { refinerMission } from "./mission.ts";

const rule = (guard = "") => `export default {
  meta: { messages: { sleep: "Wait for an event, not for {{ms}} ms." } },
  create: (context) => ({
    "CallExpression[callee.property.name='sleep'][callee.computed=false]"(node) {
      ${guard}
      context.report({ node, messageId: "sleep", data: { ms: context.sourceCode.text.slice(...node.arguments[0].range) } });
    },
  }),
};`;
const config = (severity: string) => `import noSleep from "./rules/no-sleep.js";
export default [{ plugins: { local: { rules: { "no-sleep": noSleep } } }, rules: { "local/no-sleep": "${severity}" } }];`;
const files = {
  "package.json": '{ "type": "module" }',
  ".github/eslint-factory.json": '{ "refiner": { "variants-per-rule": 120 } }',
  "eslint.config.js": config("warn"),
  "rules/no-sleep.js": rule(),
  "rules/no-sleep.test.js": `tester.run("no-sleep", rule, { valid: ["clock.tick(5);"], invalid: [{ code: "clock.sleep(5);", errors: 1 }] });`,
  "src/job.js": 'export const job = (clock) => {\n  clock["sleep"](10);\n};\n',
};

/** Delivers a day's intents as a host would, for the next day to see. */
function days(root: string) {
  const state = { items: [] as Item[], memory: [] as never[] };
  let day = 0;
  return {
    state,
    async next(overrides = {}) {
      const date = `2027-01-${String(++day).padStart(2, "0")}`;
      const outcome = await tryMission(refinerMission, "eslint-refiner", root, {
        ...structuredClone(state),
        date,
        ...overrides,
      });
      const intents = outcome.kind === "completed" ? outcome.intents : [];
      for (const intent of intents) {
        if ("memory" in intent) state.memory.unshift(intent.memory as never);
        else {
          const kind = intent.type === "create_issue" ? "issue" : "discussion";
          state.items.push({
            ...intent,
            kind,
            number: state.items.length + 1,
            state: "open",
          } as unknown as Item);
        }
      }
      const ofType = (type: string) => intents.filter((intent) => intent.type === type) as unknown as Item[];
      const evidence = outcome.evidence as RefinerEvidence;
      const statusOf = (kind: string) => evidence.findings.find((finding) => finding.kind === kind)?.status;
      return {
        outcome,
        evidence,
        statusOf,
        issues: ofType("create_issue"),
        discussions: ofType("create_discussion"),
      };
    },
  };
}

describe("days on a repository with its own rule", () => {
  const repository = createRepository(files);
  const factory = days(repository.root);
  let first: Awaited<ReturnType<typeof factory.next>>;
  beforeAll(async () => {
    first = await factory.next();
  });

  it("files a gap that occurs in the repository and a crash, each with a reproducer", () => {
    expect(first.issues.map(({ title }) => title)).toEqual([
      'local/no-sleep misses a violation: clock["sleep"](5);',
      expect.stringMatching(/^local\/no-sleep crashes: \w+\.sleep\(\)/),
    ]);
    expect(first.issues[0]!.body).toContain("`src/job.js:2`");
    expect(first.issues[1]!.body).toMatch(
      /TypeError: Cannot read properties[^]*RuleTester case[^]*Done when/,
    );
    expect(first.evidence.filed).toEqual(first.issues.map(({ key }) => key));
    expect(factory.state.memory).toMatchObject([
      { work_id: "work-2027-01-01", metrics: { issues_created: 2 } },
    ]);
  });

  it("has nothing to do on the next day, and still records its evidence", async () => {
    const second = await factory.next();
    expect(second.outcome.kind).toBe("nothing_to_do");
    expect(second.evidence).toMatchObject({ filed: [], findings: [{ status: "open" }, { status: "open" }] });
  });

  it("files nothing twice when its memory is lost", async () => {
    expect((await factory.next({ memory: [] })).issues).toEqual([]);
  });

  it("records a fix, and says that the issue can be closed", async () => {
    repository.commit("Mind calls without arguments", {
      "rules/no-sleep.js": rule("if (!node.arguments[0]) return;"),
    });
    const day = await factory.next();
    expect([day.statusOf("crash"), day.statusOf("false-negative")]).toEqual(["fixed", "open"]);
    expect(day.discussions[0]!.body).toMatch(/ready to close[^]*#2 `local\/no-sleep crashes/);
  });

  it("files a bug that was fixed and came back, but not one whose issue was closed without a fix", async () => {
    for (const item of factory.state.items.slice(0, 2)) item.state = "completed";
    repository.commit("Undo the fix", { "rules/no-sleep.js": rule() });
    expect((await factory.next()).issues.map(({ key }) => key)).toEqual([first.issues[1]!.key]);
    expect((await factory.next()).outcome.kind).toBe("nothing_to_do");
  });

  it("keeps its findings open, and files none again, while the config does not load", async () => {
    repository.commit("Break the config", {
      "eslint.config.js": 'import "./dist/index.js";',
      "rules/no-sleep.js": rule("// Edited."),
    });
    const day = await factory.next();
    expect(day.outcome.summary).toContain("Examined 1 rule");
    expect([day.statusOf("crash"), day.issues]).toEqual(["open", []]);
    repository.commit("Mend the config", { "eslint.config.js": config("warn") });
  });

  it("does not take a gutted or disabled rule for a fixed one (slow)", async () => {
    repository.commit("Gut the rule", { "rules/no-sleep.js": rule("return;") });
    expect((await factory.next()).statusOf("crash")).toBe("silenced");
    repository.commit("Switch it off", {
      "rules/no-sleep.js": rule("if (!node.arguments[0]) return;"),
      "eslint.config.js": config("off"),
    });
    expect((await factory.next()).statusOf("crash")).toBe("silenced");
  });
});

it("examines a plugin's rules where there is no config", async () => {
  const withoutConfig = Object.entries(files).filter(([file]) => file !== "eslint.config.js");
  const { issues } = await days(createRepository(Object.fromEntries(withoutConfig)).root).next();
  expect(issues.map(({ title }) => title)).toContainEqual(expect.stringContaining("no-sleep crashes"));
});

it("tries a rule that fails once more, then waits for a commit, and fails no run (slow)", async () => {
  const repository = createRepository({
    ...files,
    "eslint.config.js": config("off"),
    "rules/no-sleep.js": rule("if (process.env.BREAK_THE_RULE) process.exit(1);"),
  });
  const factory = days(repository.root);
  const threeDays = async () => [await factory.next(), await factory.next(), await factory.next()];
  vi.stubEnv("BREAK_THE_RULE", "1");
  const outcomes = (await threeDays().finally(vi.unstubAllEnvs)).map(({ outcome }) => outcome);
  const tried = { kind: "completed", summary: expect.stringContaining("Not examined: local/no-sleep.") };
  expect(outcomes).toMatchObject([
    tried,
    tried,
    { kind: "nothing_to_do", summary: expect.stringContaining("1 rule could not be examined") },
  ]);
  repository.commit("Add notes", { "notes.txt": "" });
  expect((await factory.next()).outcome.summary).toContain("Examined 1 rule");
});

it("keeps a rule whose examination failed due, behind all others", () => {
  const rules = ["failed", "done", "new"].map((name) => ({ rule: name, digest: "d" }));
  const visit = (name, digest) => ({ rule: name, digest, date: "2027-01-01", waiting: 0 });
  const due = dueRules(rules, [visit("failed", FAILED), visit("done", "d")], [], {
    date: "2027-01-02",
    commit: "c",
  });
  expect(due.map((each) => each.rule)).toEqual(["new", "failed"]);
});

it("files no second issue for a fixer whose fault shows under another check", () => {
  const first = { rule: "a/b", check: "unparsable-fix", fault: "old", cause: "", severity: "serious" };
  const later = ["old", "other"].map((fault) => ({
    ...first,
    check: "regrouping-fix",
    fault,
    occurrences: [],
  }));
  for (const state of ["open", "declined"]) {
    const filed = [{ item: { state }, status: "open", reproducer: first }];
    expect(triage(later, filed, new Set(), 3).toFile).toEqual([later[1]]);
  }
  const ofEarlierRelease = { ...first, fault: undefined };
  for (const status of ["open", "silenced"]) {
    const filed = [{ item: { state: "open" }, status, reproducer: ofEarlierRelease }];
    expect(triage(later, filed, new Set(), 3).toFile).toEqual([]);
  }
});

it("starts no discussion for minor findings, and counts them in its summary", async () => {
  const day = await days(createRepository({ ...files, "src/job.js": "" }).root).next();
  expect(day.discussions).toEqual([]);
  expect(day.outcome.summary).toMatch(/refine --minor shows the \d+ minor one/);
});

it("gives each kind of minor finding one row, and only in a discussion that is open or has other news", () => {
  const minor = (rule: string) => ({ rule, check: "missed-report", severity: "minor", code: "odd" });
  const fixed = [{ item: { state: "open", number: 7, title: "Crash" }, status: "fixed" }];
  const after = (items, rules: string) =>
    discussionFor(
      { items },
      { unfiled: [...rules].map(minor), stillStands: () => false, clusters: [], filed: fixed },
    );
  const first = after([], "aabcdefg")!;
  expect(first.body.match(/^\| misses.*/gm)).toEqual([
    "| misses a violation | `a`, `b`, `c`, `d`, `e` and 2 more |",
  ]);
  const next = (state: string) => after([{ ...first, kind: "discussion", state }], "z");
  expect(next("open")?.body).toContain("| `z` |");
  expect(next("completed")).toBeUndefined();
});

it("puts serious findings in the discussion where issues are off", async () => {
  const { root } = createRepository({ ...files, "src/job.js": "" });
  const day = await days(root).next({
    capabilities: { issues: false, discussions: true, pullRequests: true, agents: false },
  });
  expect(day.issues).toEqual([]);
  expect(day.discussions[0]!.body).toMatch(
    /Findings without an issue[^]*crashes[^]*Minor[^]*misses a violation/,
  );
});

it("reports a third-party rule only where it hurts, and clusters of disable comments", async () => {
  const repository = createRepository({
    "eslint.config.mjs": 'export default [{ rules: { "prefer-const": "warn", eqeqeq: "warn" } }];',
    "src/a.js": "let one = 1;\nexport { one };\n",
  });
  const factory = days(repository.root);
  expect((await factory.next()).outcome.kind).toBe("nothing_to_do");

  const excused =
    "// eslint-disable-next-line eqeqeq -- null or @undefined\nexport default (a) => a == null;\n";
  repository.commit("Add a plugin", {
    "vendor/index.cjs":
      "module.exports = { rules: { first: { create: () => ({ ArrayExpression: (node) => node.elements[0].type }) } } };",
    "eslint.config.mjs": `import other from "./vendor/index.cjs";
      export default [{ plugins: { other }, rules: { "other/first": "warn", eqeqeq: "warn" } }];`,
    "src/a.js": "const one = 1;\nexport const none = [];\nexport { one };\n",
    ...Object.fromEntries([..."bcdefghi"].map((name) => [`src/${name}.js`, excused])),
  });
  const day = await factory.next();
  expect(day.issues.map(({ title }) => title)).toEqual(["other/first crashes: []"]);
  expect(day.issues[0]!.body).toContain("`src/a.js:2`");
  expect(day.discussions[0]!.body).toContain(
    '`eqeqeq` is disabled with a reason in 8 places:\n\n- "null or @\u2060undefined" (8 times',
  );
});

it("fails for good, with evidence, where the config does not load", async () => {
  const { outcome } = await days(
    createRepository({ "eslint.config.mjs": 'import "missing-plugin";' }).root,
  ).next();
  expect(outcome).toMatchObject({ kind: "failed", lasting: true, evidence: { filed: [], findings: [] } });
});
