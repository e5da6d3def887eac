import { execFileSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { headCommit, openRepository } from "../../checkout/repository.ts";
import { createRepository } from "../../testing/repository.ts";
import { sweptFile, sweptRepository } from "../../testing/sweep.ts";
import { mine } from "./mine.ts";
import { summarise } from "./summary.ts";
import { readWorkingTree } from "./tree/files.ts";

async function mined({ root }, options = {}) {
  const repository = await openRepository(root);
  const [commit, files] = await Promise.all([headCommit(repository), readWorkingTree(root)]);
  return (await mine(repository, { commit, files, limit: 10, progress() {}, ...options })).rules.map(
    summarise,
  );
}

/** Adds enough empty commits to make the history a long one. */
const lengthened = (repository, date) => {
  const commit = `commit refs/heads/main\ncommitter Example <example@example.invalid> ${Date.parse(date) / 1000} +0000\ndata 4\nWork\n`;
  const input = `${commit}from ${repository.git("rev-parse", "HEAD")}\n${commit.repeat(100)}`;
  execFileSync("git", ["fast-import", "--quiet"], { cwd: repository.root, input });
  return repository;
};

describe("arguments that changed places", () => {
  const swap = { before: "same(#, input.a);", after: "equals(input.a, #);" };

  test("are taught where every edit moved them", async () => {
    expect(await mined(sweptRepository(swap))).toMatchObject([{ after: "equals($y, $x)" }]);
  });

  test("are not taught where other edits kept their order", async () => {
    const repository = sweptRepository({
      ...swap,
      files: { "src/b.js": sweptFile("same(input.b, #);", "", 5) },
    });
    repository.commit("Finish", { "src/b.js": sweptFile("equals(input.b, #);", "", 5) });
    expect(await mined(repository)).toMatchObject([{ after: "equals($$args)", evidence: { edits: 8 } }]);
  });

  test("are not taught between two functions of one built-in module", async () => {
    const [rule] = await mined(
      sweptRepository({
        before: "assert.equal(#, input.a);",
        after: "assert.strictEqual(input.a, #);",
        imports: ['import assert from "node:assert";'],
      }),
    );
    expect(rule.after).toBe("assert.strictEqual($$args)");
  });
});

describe("a migration that left nothing behind", () => {
  const migrated = ({ before, after, imports }, others = {}) => {
    const files = (statement, ...ids) =>
      Object.fromEntries(ids.map((id) => [`src/a${id}.js`, sweptFile(statement, imports, id)]));
    const repository = createRepository({ ...others, ...files(before, 1, 2, 3, 4, 5, 6, 7, 8) });
    for (const id of [1, 3, 5, 7])
      repository.commit("Fix a bug", files(after, id, id + 1), "2020-01-01T00:00:00Z");
    return repository;
  };
  const slicing = { before: "use(input.a#.substr(1));", after: "use(input.a#.slice(1));", imports: "" };

  test.each([
    ["2020-06-01", 1],
    ["2022-01-01", 0],
  ])("is listed on %s, and leaves %i rules to propose", async (date, count) => {
    const repository = lengthened(migrated(slicing), date);
    expect(await mined(repository)).toMatchObject([{ name: "prefer-slice" }]);
    expect(await mined(repository, { skipsDormant: true })).toHaveLength(count);
  });

  test("is proposed in a short history, whatever its age", async () => {
    const repository = migrated({
      before: "old.send(#);",
      after: "old.deliver(#);",
      imports: 'import old from "mail";',
    });
    repository.commit("Much later", {}, "2030-01-01T00:00:00Z");
    expect(await mined(repository, { skipsDormant: true })).toMatchObject([{ name: "prefer-deliver" }]);
  });
});

test.each([
  ["(a) => JSON.parse(a).length === 2", "isSchema(schema)", "JSON.parse(oldSchema).length === 2", 1],
  ["(a) => JSON.parse(a).length === 2", "isSchema(schema)", "JSON.parse(query).length === 2", 0],
  ["(e) => e.type === 'query'", "isSchema(definition)", "endpointDefinition.type === 'query'", 1],
  ["(e) => e.type === 'query'", "isSchema(definition)", "action.type === 'query'", 0],
  ["(a) => JSON.stringify(a)", "isSchema(a)", "JSON.stringify(x)", 0],
  ["(a, b) => Math.abs(a - b) < 0.01", "isSchema(a, b)", "Math.abs(x - y) < 0.01", 1],
  ["(a, b, epsilon) => Math.abs(a - b) < epsilon", "isSchema(a, b, 0.01)", "Math.abs(x - y) < radius", 0],
])(
  "in a long history, the helper %s called as %s makes of %s %i rules",
  async (body, call, inline, count) => {
    const repository = createRepository({
      "src/help.js": `export const isSchema = ${body};\n`,
      "src/a.js": `import { isSchema } from "./help.js";\n${`use(${call});\n`.repeat(8)}use(${inline});\n`,
    });
    expect(await mined(lengthened(repository, "2030-01-01"))).toHaveLength(count);
  },
);

test.each([
  ["use(item.data);", 0],
  ["use(item.args, item.data);", 1],
])("in a long history, a renamed plain property and the later file %s make %i rules", async (late, count) => {
  const files = (name) =>
    Object.fromEntries([1, 2, 3].map((id) => [`src/a${id}.js`, `use(item.${name});\n`.repeat(40)]));
  const repository = createRepository(files("data"));
  repository.commit("Fix the name", files("args"));
  repository.commit("Add more", { "src/late.js": late });
  expect(await mined(lengthened(repository, "2030-01-01"))).toHaveLength(count);
});
