import { describe, expect, test } from "vitest";
import { flatConfig, plainEslint } from "../../testing/eslint.ts";
import { issueDays } from "../../testing/monster.ts";
import { createRepository } from "../../testing/repository.ts";

const assignedIn = ({ evidence }) => evidence.assigned.flatMap(({ fingerprints }) => fingerprints);
const config = (rules: object, ...more: object[]) => ({
  "eslint.config.mjs": flatConfig({ rules }, ...more),
});
const settings = (monster: object) => ({ ".github/eslint-factory.json": JSON.stringify({ monster }) });
const loose = (...names: string[]) => names.map((name) => `export const ${name} = (x) => x == 1;\n`).join("");
const strict = (...names: string[]) => loose(...names).replaceAll("==", "===");
const types = ({ intents }) => intents.map(({ type }) => type);
const titles = (items, kind = "issue") =>
  items.filter((item) => item.kind === kind).map(({ title }) => title);

describe("issues", () => {
  test("groups by rule and owner, likely bugs first, with ESLint's own counts, up to the caps", async () => {
    const repository = createRepository({
      ...config({ eqeqeq: "warn", "no-debugger": "error", "no-void": "warn" }),
      ...settings({ "max-open": 4 }),
      CODEOWNERS: "/web/ @acme/web\n/api/ @acme/api\n",
      "web/my page.js": loose("a", "b", "c"),
      "api/a.js": `${loose("a", "b")}debugger;\n`,
      "z.js": `${loose("a")}void 0;\n`,
    });
    const days = issueDays(repository.root, { webUrl: "https://example.test/r" });

    const first = await days.next();
    expect(titles(days.items)).toEqual([
      "Fix 1 `no-debugger` finding owned by @acme/api",
      "Fix 3 `eqeqeq` findings owned by @acme/web",
      "Fix 2 `eqeqeq` findings owned by @acme/api",
    ]);
    expect(days.items[1].body).toContain(
      `https://example.test/r/blob/${first.evidence.commit}/web/my%20page.js#L3`,
    );
    expect(days.items[1].body).toContain("https://eslint.org/docs/latest/rules/eqeqeq");
    expect(days.items[1].body).toContain("npx eslint 'web/my page.js'");
    expect(days.items[1].body).toContain("+ export const c = (x) => x === 1;");
    expect(assignedIn(first)).toHaveLength(6);
    expect(first.evidence.debt.reduce((sum, { count }) => sum + count, 0)).toBe(
      plainEslint(repository.root).length,
    );

    expect(types(await days.next())).toEqual(["create_issue"]);
    repository.commit("Shift every line", { "api/a.js": `\n\n${repository.read("api/a.js")}` });
    expect((await days.next()).outcome).toMatchObject({
      kind: "nothing_to_do",
      summary:
        'Linted `.`, because there is no lint script. ESLint reports 1 error and 7 warnings: 7 are in open issues (#1, #2, #3, #5); 1 waits because "monster.max-open" (4) leaves no room for an issue beside #1, #2, #3, #5.',
      evidence: { assigned: [], fixed: [] },
    });
  });

  test("follows edits and renames, closes when a scan shows the findings gone, then files the next part (slow)", async () => {
    const repository = createRepository({
      ...config({ eqeqeq: "warn" }),
      ...settings({ "issue-size": 3 }),
      "a.js": loose("a", "b", "c"),
      "z.js": loose("a"),
    });
    const days = issueDays(repository.root);
    const assigned = assignedIn(await days.next());
    expect(titles(days.items)).toEqual(["Fix 3 of 4 `eqeqeq` findings"]);

    repository.commit("Fix one, edit one, rename", {
      "a.js": null,
      "b.js": strict("a") + loose("b", "renamed"),
    });
    expect((await days.next()).evidence.fixed).toHaveLength(1);
    expect(titles(days.items)).toEqual(["Fix 2 of 3 `eqeqeq` findings"]);
    expect(days.items[0].body).toContain("`b.js:3`");

    repository.commit("Fix the rest", { "b.js": strict("a", "b", "c") });
    expect((await days.next()).evidence.fixed.toSorted()).toEqual(assigned.toSorted());
    expect(days.items[0].state).toBe("completed");
    expect((await days.next()).evidence.fixed).toEqual(assigned);
    expect(titles(days.items).at(-1)).toBe("Fix 1 `eqeqeq` finding (part 2)");
    expect(titles(days.items, "discussion")).toEqual(["Lint debt: 1 finding"]);

    repository.commit("Add more, which join the issue", { "z.js": loose("a", "y"), "y.js": loose("x") });
    const grown = await days.next();
    expect(assignedIn(grown)).toHaveLength(2);
    expect(grown.evidence.changes.rules).toMatchObject([{ fixed: 0, added: 2 }]);
    expect(titles(days.items).at(-1)).toBe("Fix 3 `eqeqeq` findings (part 2)");

    repository.commit("Break a file", { "z.js": `${loose("a", "y")}let let;\n` });
    expect((await days.next()).evidence.changes.rules).toMatchObject([{ unknown: 2, added: 0 }]);
    repository.commit("Rename it", { "z.js": null, "w.js": `${loose("a", "y")}let let;\n` });
    expect((await days.next()).evidence.changes.rules).toEqual([]);
    repository.commit("Mend it, and fix one", { "w.js": loose("a") + strict("y") });
    expect((await days.next()).evidence.changes.rules).toMatchObject([{ unknown: -2, fixed: 1, added: 0 }]);
  });

  test("harmless findings get no issue, the overview says so, and a stale value is named", async () => {
    const rule = (selector, message) =>
      `{ create: (context) => ({ "${selector}": (node) => context.report({ node, message: "${message}" }) }) }`;
    const hook = (list) =>
      `export function useIt(id) { const load = () => fetch(id); useEffect(() => load(), ${list}); }`;
    const repository = createRepository({
      "eslint.config.mjs": `export default [{ ignores: ["*.mjs"] }, { plugins: { my: { rules: {
          "no-img-element": ${rule("Literal[value='img']", "Slow.")},
          "no-require-imports": ${rule("Identifier[name='require']", "Use import.")},
          "exhaustive-deps": ${rule("ArrayExpression", "It has a missing dependency: 'load'. Either include it or remove the dependency array.")} } } },
        rules: { "my/no-img-element": 1, "my/exhaustive-deps": 1, "my/no-require-imports": 1, "no-plusplus": 1, "no-unused-vars": 1 } }];`,
      "page.js": "export const page = (_unused) => draw('img');",
      "enough.js": hook("[id]"),
      "stale.js": hook("[]"),
      "tailwind.config.js": "count++;",
      ...{ "esm/package.json": '{"type": "module"}', "esm/lib/a.js": "require('a');" },
      ...{ "esm/old/package.json": "{}", "esm/old/a.js": "require('a');" },
    });
    const days = issueDays(repository.root);
    await days.next();
    const [issue, other, overview] = days.items;
    expect(titles(days.items)).toEqual([
      "Fix 1 of 2 `my/exhaustive-deps` findings",
      "Fix 1 of 2 `my/no-require-imports` findings",
    ]);
    expect(issue.body).not.toContain("Either include");
    expect(other.body).toContain("esm/lib/a.js:1");
    expect(issue.body).toMatch(/stale\.js:1.*\s+Through those, it reads what the list lacks: `id`\./);
    expect(overview.body).toContain("no value can go stale: no issue for 1 unless you ask");
    expect((await days.next()).outcome.summary).toContain("1 is harmless (advice on speed");
  });

  test("a typed rule's findings get no issue while a package that they may depend on is not built", async () => {
    const repository = createRepository({
      "eslint.config.mjs": `export default [{ ignores: ["*.mjs", "**/dist"] }, { plugins: { my: { rules: { typed: {
          meta: { docs: { requiresTypeChecking: true } },
          create: (context) => ({ Program: (node) => context.report({ node, message: "Unsafe." }) }) } } } },
        rules: { "my/typed": 1 } }];`,
      "core/package.json": '{ "name": "core", "exports": { ".": { "types": "./dist/index.d.ts" } } }',
      "app/package.json": '{ "dependencies": { "core": "*" } }',
      "app/a.js": "use();",
    });
    const days = issueDays(repository.root);
    expect((await days.next()).outcome.summary).toContain(
      "1 is harmless (a package that it uses is not built",
    );
    repository.commit("Build", { "core/dist/index.d.ts": "" });
    await days.next();
    expect(titles(days.items)).toEqual(["Fix 1 `my/typed` finding"]);
  });

  test("silenced is not fixed, and what moves into the suppressions file is still open", async () => {
    const files = ["comment", "inline", "ignored", "off", "looser", "baseline", "deleted"];
    const source = (name: string) => `export const ${name} = (x) => x == null;\n`;
    const repository = createRepository({
      ...config({ eqeqeq: "error" }),
      ...Object.fromEntries(files.map((name) => [`${name}.js`, source(name)])),
    });
    const days = issueDays(repository.root);
    await days.next();
    repository.commit("Silence them", {
      ...config(
        { eqeqeq: "error" },
        { ignores: ["ignored.js"] },
        { files: ["off.js"], rules: { eqeqeq: "off" } },
        { files: ["looser.js"], rules: { eqeqeq: ["error", "smart"] } },
      ),
      "comment.js": `// eslint-disable-next-line eqeqeq\n${source("comment")}`,
      "inline.js": `/* eslint eqeqeq: "off" */\n${source("inline")}`,
      "eslint-suppressions.json": JSON.stringify({ "baseline.js": { eqeqeq: { count: 1 } } }),
      "deleted.js": null,
    });

    const { evidence } = await days.next();
    expect([evidence.verdict, evidence.fixed.length, evidence.silenced.length]).toEqual(["clean", 1, 5]);
    expect(evidence.debt).toMatchObject([{ count: 0, suppressed: 2 }]);
    expect(evidence.changes.rules).toMatchObject([{ fixed: 1, silenced: 4, moved: 2, added: 0 }]);
    expect(titles(days.items)).toEqual(["Fix 1 suppressed `eqeqeq` finding"]);
    expect(days.items[0].body).toContain("| `ignored.js` | 1 | the file is now ignored |");
    expect((await days.next()).outcome.kind).toBe("nothing_to_do");
  });

  test("nor is a finding that was swapped with a hidden one, moved and hidden, or no longer looked for", async () => {
    const hide = "// eslint-disable-next-line eqeqeq\n";
    const repository = createRepository({
      ...config({ eqeqeq: "warn" }),
      "swapped.js": loose("a") + hide + loose("b"),
      "split.js": loose("c"),
      "unused.js": hide + strict("d"),
    });
    const days = issueDays(repository.root);
    await days.next();
    repository.commit("Silence them", {
      ...config({ eqeqeq: "warn" }, { linterOptions: { reportUnusedDisableDirectives: "off" } }),
      "swapped.js": hide + loose("a") + strict("b"),
      "split.js": "",
      "new.js": hide + loose("c"),
    });
    const { evidence } = await days.next();
    expect([evidence.verdict, evidence.fixed.length, evidence.silenced.length]).toEqual(["clean", 0, 3]);
  });

  test("an edit to a local rule silences what it hides, and what is fixed afterwards is fixed (slow)", async () => {
    const banned = (...names: string[]) => ({
      "lint/banned.mjs": `export default ${JSON.stringify(names)};`,
    });
    const repository = createRepository({
      "eslint.config.mjs": `import rule from "./lint/no-banned.mjs";
        export default [{ plugins: { own: { rules: { "no-banned": rule } } }, rules: { "own/no-banned": 1 } }];`,
      "lint/no-banned.mjs": `import banned from "./banned.mjs";
        export default { create: (context) => ({
          Identifier: (node) => banned.includes(node.name) && context.report({ node, message: "Banned." }),
        }) };`,
      ...banned("foo", "bar"),
      "a.js": "foo();\n",
      "b.js": "bar();\n",
    });
    const days = issueDays(repository.root);
    const [foo, bar] = assignedIn(await days.next());
    repository.commit("Allow one", banned("bar"));
    expect((await days.next()).evidence).toMatchObject({ fixed: [], silenced: [foo] });
    repository.commit("Fix the other, and edit the config", {
      "b.js": "baz();\n",
      "eslint.config.mjs": `// Our rules.\n${repository.read("eslint.config.mjs")}`,
    });
    expect((await days.next()).evidence).toMatchObject({ fixed: [bar], silenced: [foo] });
    expect(days.items[0].body).toContain("the rule's code or options changed");
  });

  test.each(["rejected", "completed"] as const)(
    "an issue that a person %s never returns, even under a new owner",
    async (state) => {
      const repository = createRepository({
        ...config({ eqeqeq: "warn" }),
        CODEOWNERS: "* @old",
        "a.js": loose("a"),
      });
      const days = issueDays(repository.root);
      await days.next();
      days.items[0].state = state;
      repository.commit("Rename the team, add debt", { CODEOWNERS: "* @new", "b.js": loose("b") });
      const day = await days.next();
      expect(types(day)).toEqual(["create_discussion"]);
      expect(day.evidence.fixed).toEqual([]);
    },
  );

  test("at most three issues a run go to an agent, each once", async () => {
    const rules = { eqeqeq: 1, "no-eval": 1, "no-void": 1, "no-debugger": 1 };
    const repository = createRepository({
      ...config(rules),
      "a.js": `${loose("a")}void eval("1");\ndebugger;\n`,
    });
    const capabilities = { issues: true, pullRequests: false, discussions: false, agents: true };
    const days = issueDays(repository.root, { capabilities });
    const pair = ["create_issue", "assign_to_agent"];
    expect(types(await days.next())).toEqual([...pair, ...pair, ...pair]);
    expect(types(await days.next())).toEqual(pair);
    expect(types(await days.next())).toEqual([]);
  });

  test("a clean scan is nothing to do, and a broken config is a failure", async () => {
    const hidden = `// eslint-disable-next-line eqeqeq\n${loose("a")}`;
    const repository = createRepository({ ...config({ eqeqeq: "warn" }), "a.js": hidden });
    const days = issueDays(repository.root);
    expect((await days.next()).outcome).toMatchObject({
      kind: "nothing_to_do",
      evidence: { verdict: "clean" },
    });
    repository.commit("Break the config", { "eslint.config.mjs": 'import "missing-plugin";' });
    expect((await days.next()).outcome).toMatchObject({
      kind: "failed",
      reason: "scan_failed",
      evidence: { verdict: "failed" },
    });
  });
});
