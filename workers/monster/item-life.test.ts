import { expect, test } from "vitest";
import { flatConfig } from "../../testing/eslint.ts";
import { issueDays } from "../../testing/monster.ts";
import { createRepository } from "../../testing/repository.ts";
import { readEvidence } from "./reading.ts";
import { evidenceIds } from "./record.ts";

const config = (rules: object, ...more: object[]) => ({
  "eslint.config.mjs": flatConfig({ rules }, ...more),
});
const loose = (name: string) => `export const ${name} = (x) => x == 1;\n`;
const strict = (name: string) => loose(name).replace("==", "===");
const issuesOf = ({ items }) => items.filter(({ kind }) => kind === "issue");
const silencedIn = ({ body }) =>
  Object.fromEntries([...body.matchAll(/^\| `(.+)` \| \d+ \| (.+) \|$/gm)].map((row) => row.slice(1)));

test("a finding is fixed only if today's set-up reports the old code, and the new code hides nothing", async () => {
  // Like Vue's and Svelte's, this processor drops messages without telling ESLint.
  const setUp = (skipBlocks: boolean) => `import globals from "./lint/globals.mjs";
    let lines;
    const processor = {
      preprocess: (text) => ((lines = text.split("\\n")), [{ text: text.replace(/<!--.*-->/g, ""), filename: "0.js" }]),
      postprocess: ([all]) => all.filter(({ line }) => !/<!-- eslint-disable-next-line /.test(lines[line - 2])),
    };
    export default [
      { ignores: ["vendor/"] },
      { languageOptions: { globals }, rules: { "no-undef": 2 } },
      { files: ["*.tpl"], processor },
      { files: ["blocks.tpl/*.js"], rules: { "no-undef": ${skipBlocks ? 0 : 2} } },
    ];`;
  const call = (name: string) => `export default ${name}Typo();\n`;
  const hide = "<!-- eslint-disable-next-line no-undef -->\n";
  const scripts = ["comment", "globals", "ignored", "moved", "edited", "imported", "deleted", "reworded"];
  const repository = createRepository({
    "eslint.config.mjs": setUp(false),
    "lint/globals.mjs": "export default {};\n",
    "vendor/all.js": "// Old.\n",
    "existing.js": "// Old.\n",
    ...Object.fromEntries(scripts.map((name) => [`${name}.js`, call(name)])),
    "template.tpl": call("template"),
    "blocks.tpl": call("blocks"),
    "partly.tpl": `${hide}known();\nfirst();\nsecond();\n`,
  });
  const days = issueDays(repository.root);
  await days.next();
  repository.commit("Make them all go", {
    "eslint.config.mjs": setUp(true),
    "lint/globals.mjs": "export default { globalsTypo: false, editedTypo: false };\n",
    "comment.js": `/* global commentTypo */\n${call("comment")}`,
    "reworded.js": "/* global rewordedTypo */\nexport default rewordedTypo(1);\n",
    "edited.js": "export default editedTypo(1);\n",
    "ignored.js": null,
    "vendor/all.js": `// Old.\n${call("ignored")}`,
    "moved.js": "",
    "existing.js": `// Old.\n${call("moved")}`,
    "imported.js": `import importedTypo from "other";\n${call("imported")}`,
    "deleted.js": null,
    "template.tpl": hide + call("template"),
    "partly.tpl": `${hide}known();\n${hide}first();\n`,
  });

  const { evidence } = await days.next();
  const [byComment, bySetUp] = ["a comment hides them", expect.stringContaining("the config or a package")];
  expect(silencedIn(days.items[0])).toEqual({
    "comment.js": byComment,
    "reworded.js": byComment,
    "template.tpl": byComment,
    "partly.tpl": byComment,
    "globals.js": bySetUp,
    "edited.js": bySetUp,
    "blocks.tpl": bySetUp,
    "ignored.js": expect.stringContaining("the code moved"),
  });
  expect([evidence.fixed.length, evidence.silenced.length]).toEqual([3, 8]);
  expect(days.items[0].body).toContain("`existing.js:2`");

  repository.commit("Turn the rule off", config({}));
  expect((await days.next()).evidence.fixed).toEqual(evidence.fixed);
});

test("a fix counts when it lies in another file, comes with stricter options, or is of a finding that joined late (slow)", async () => {
  const setUp = (option: string) => `import fs from "node:fs";
    const create = (context) => ({
      ImportDeclaration: (node) => fs.existsSync(node.source.value) || context.report({ node, message: "Missing." }),
    });
    export default [{ plugins: { own: { rules: { found: { create } } } }, rules: { "own/found": 2, eqeqeq: [2, "${option}"] } },
      { ignores: ["*.mjs"] }];`;
  const repository = createRepository({
    "eslint.config.mjs": setUp("smart"),
    "a.js": `import "./used.js";\n${loose("a")}`,
  });
  const days = issueDays(repository.root);
  await days.next();
  repository.commit("Add more", {
    "a.js": repository.read("a.js") + loose("late"),
    "user.js": 'import "./used.js";\n',
  });
  await days.next();
  repository.commit("Fix all", {
    "eslint.config.mjs": setUp("always"),
    "a.js": `import "./used.js";\n${strict("a")}${strict("late")}`,
    "used.js": "",
  });
  const { evidence } = await days.next();
  expect([evidence.fixed.length, evidence.silenced]).toEqual([4, []]);
  expect(issuesOf(days).map(({ state }) => state)).toEqual(["completed", "completed"]);
});

test("declaring a dependency is a fix, and another edit of package.json is not (slow)", async () => {
  const repository = createRepository({
    "eslint.config.mjs": `import fs from "node:fs";
      const create = (context) => ({ ImportDeclaration(node) {
        const { dependencies = {}, allowed } = JSON.parse(fs.readFileSync("package.json", "utf8"));
        if (!dependencies[node.source.value] && allowed !== node.source.value) context.report({ node, message: "Undeclared." });
      } });
      export default [{ plugins: { own: { rules: { declared: { create } } } }, rules: { "own/declared": 2 } },
        { ignores: ["*.mjs"] }];`,
    "package.json": "{}",
    "a.js": 'import "one";\n',
    "b.js": 'import "two";\n',
  });
  const days = issueDays(repository.root);
  const [one, two] = (await days.next()).evidence.assigned[0].fingerprints;
  repository.commit("Declare one, allow two", {
    "package.json": '{ "dependencies": { "one": "1" }, "allowed": "two" }',
  });
  expect((await days.next()).evidence).toMatchObject({ fixed: [one], silenced: [two] });
});

test("a fix is told from an edit, whatever becomes of the file's count of findings (slow)", async () => {
  const filler = "export function other() {\n  return [1, 2, 3];\n}\n";
  const added = "export const isEmpty = (list) => list.length != 0;\n";
  const twin = "go(first == second);\n";
  const repository = createRepository({
    ...config({ eqeqeq: 2 }),
    "swapped.js": loose("a") + filler,
    "edited.js": `/* Größenänderung */ ${loose("b")}`,
    "both.js": loose("c") + filler + loose("d"),
    "twins.js": twin + filler + twin,
  });
  const days = issueDays(repository.root);
  await days.next();
  repository.commit("Fix some, edit some and add one", {
    "swapped.js": strict("a") + filler + added,
    "edited.js": `/* Größenänderung */ ${loose("renamed")}`,
    "both.js": strict("c") + filler + loose("renamed"),
    "twins.js": twin.replace("second", "third") + filler + twin,
  });
  const { evidence } = await days.next();
  const idsIn = (name: string) => evidenceIds(days.items[0].data.files.filter(({ file }) => file === name));
  expect(evidence.fixed).toEqual([idsIn("both.js")[0], idsIn("swapped.js")[0]]);
  expect(evidence.changes.rules).toMatchObject([{ fixed: 2, added: 1, silenced: 0, unknown: 0 }]);
  expect(issuesOf(days)).toMatchObject([{ title: "Fix 5 `eqeqeq` findings" }]);
});

test("a finding that a change of tsconfig ends is neither fixed nor silenced (slow)", async () => {
  const repository = createRepository({
    "eslint.config.mjs": `import fs from "node:fs";
      const create = (context) => ({ ImportDeclaration(node) {
        const { paths } = JSON.parse(fs.readFileSync("shared/base.json", "utf8")).compilerOptions;
        if (!paths?.[node.source.value] && !fs.existsSync(node.source.value)) context.report({ node, message: "Missing." });
      } });
      export default [{ plugins: { own: { rules: { found: { create } } } }, rules: { "own/found": 2 } },
        { ignores: ["*.mjs"] }];`,
    "shared/base.json": '{ "compilerOptions": {} }',
    "a.js": 'import "./used.js";\n',
    "b.js": 'import "alias";\n',
  });
  const days = issueDays(repository.root);
  const [one, two] = (await days.next()).evidence.assigned[0].fingerprints;
  repository.commit("Add the file, and the alias", {
    "shared/base.json": '{ "compilerOptions": { "paths": { "alias": ["./used.js"] } } }',
    "used.js": "",
  });
  const { evidence, intents } = await days.next();
  expect(evidence).toMatchObject({ fixed: [one], silenced: [], unknown: [two] });
  expect(intents[0].body).toMatch(/^Closed: .*1 fixed, 0 silenced, 1 that may be either/);
});

test("without the earlier code, a finding that has gone is not called fixed, and its issue still closes (slow)", async () => {
  const repository = createRepository({
    ...config({ "no-undef": 2 }),
    "a.js": "one();\n",
    "b.js": "two();\n",
  });
  const days = issueDays(repository.root);
  const ids = (await days.next()).evidence.assigned[0].fingerprints;
  days.items[0].data.commit = "0123456789".repeat(4);
  repository.commit("Declare one, delete two", {
    ...config({ "no-undef": 2 }, { languageOptions: { globals: { one: false } } }),
    "b.js": null,
  });
  expect((await days.next()).evidence).toMatchObject({ fixed: [], silenced: [], unknown: ids });
  expect(issuesOf(days)).toMatchObject([{ state: "withdrawn" }]);
});

test("a narrower lint script silences a finding, unless it was filed before scripts were read (slow)", async () => {
  const repository = createRepository({
    ...config({ "no-debugger": 2, "no-eval": 1 }),
    "src/a.js": "",
    "tools/b.js": 'debugger;\neval("1");\n',
  });
  const days = issueDays(repository.root);
  const [older, newer] = (await days.next()).evidence.assigned.map(({ fingerprints }) => fingerprints);
  delete days.items[0].data.files[0].scoped;
  repository.commit("Lint less", { "package.json": '{ "scripts": { "lint": "eslint src" } }' });
  const { intents } = await days.next();
  expect(intents[0].body).toContain("0 fixed, 0 silenced, 1 in files that you do not lint");
  expect(issuesOf(days).map(({ state }) => state)).toEqual(["withdrawn", "open"]);
  expect((await days.next()).evidence).toMatchObject({ fixed: [], silenced: newer, unknown: older });
});

test("a notice of silenced findings closes itself after a week, and mutes nothing whoever closes it (slow)", async () => {
  const code = `${loose("a")}debugger;\n`;
  const repository = createRepository({ ...config({ eqeqeq: 2, "no-debugger": 2 }), "a.js": code });
  const days = issueDays(repository.root);
  await days.next();
  repository.commit("Silence them", { "a.js": `/* eslint-disable */\n${code}` });
  await days.next();
  days.items[0].state = "rejected";
  for (let day = 1; day < 7; day++) expect((await days.next()).intents).toEqual([]);
  await days.next();
  expect(days.items[1].state).toBe("withdrawn");

  repository.commit("Add more", { "b.js": code });
  await days.next();
  const [refused, , ...added] = issuesOf(days);
  expect(added.map(({ title }) => title)).toEqual([
    "Fix 1 `no-debugger` finding (part 2)",
    "Fix 1 `eqeqeq` finding (part 2)",
  ]);
  expect(added.map(({ key }) => key)).not.toContain(refused.key);
  expect((await days.next()).intents).toEqual([]);
});

test("a no follows its files to a new owner and folder, and does not spread to another team's", async () => {
  const repository = createRepository({
    ...config({ eqeqeq: 1 }),
    ".github/eslint-factory.json": '{ "monster": { "issue-size": 1 } }',
    CODEOWNERS: "/api/ @api\n",
    ...Object.fromEntries(["lib/a", "src/b", "src/c"].map((file) => [`${file}.js`, loose(file.at(-1))])),
    "api/d.js": strict("d"),
  });
  const days = issueDays(repository.root);
  await days.next();
  days.items[0].state = "rejected";
  repository.commit("Move, and name owners", {
    CODEOWNERS: "/api/ @api\n/app/ @web\n",
    "src/b.js": null,
    "src/c.js": null,
    "app/b.js": loose("b"),
    "api/c.js": loose("c"),
    "app/new.js": loose("fresh"),
    "api/d.js": loose("d"),
  });
  await days.next();
  expect(issuesOf(days).slice(1)).toMatchObject([{ data: { owner: "@api", files: [{ file: "api/d.js" }] } }]);
  expect((await days.next()).outcome.summary).toContain("3 are declined (rejected in #1)");
});

test("a file that cannot be parsed gets an issue, and holds up only its own findings (slow)", async () => {
  const repository = createRepository({
    ...config({ eqeqeq: 1, "no-debugger": 2 }),
    "a.js": loose("a"),
    "b.js": "debugger;\n",
  });
  const days = issueDays(repository.root);
  const ids = (await days.next()).evidence.assigned.flatMap(({ fingerprints }) => fingerprints);
  repository.commit("Fix one, break one", { "a.js": strict("a"), "b.js": "(" });
  const { evidence } = await days.next();
  expect(evidence).toMatchObject({ verdict: "failed", countable: true });
  expect(ids.map(readEvidence(evidence).standingOf)).toEqual(["unknown", "attained"]);
  expect(issuesOf(days)).toMatchObject([
    { state: "open" },
    { state: "completed" },
    { state: "open", title: "ESLint cannot parse `b.js`" },
  ]);
  expect((await days.next()).outcome).toMatchObject({
    kind: "nothing_to_do",
    summary: expect.stringContaining("could not parse b.js"),
  });

  issuesOf(days)[2].state = "rejected";
  repository.commit("Break another", { "c.js": "(" });
  expect((await days.next()).evidence.countable).toBeUndefined();
  expect(issuesOf(days).slice(3)).toMatchObject([{ title: "ESLint cannot parse `c.js`" }]);
  repository.commit("Mend both", { "b.js": "", "c.js": "" });
  await days.next();
  expect(issuesOf(days).map(({ state }) => state)).toEqual([
    "completed",
    "completed",
    "rejected",
    "completed",
  ]);
});
