import fc from "fast-check";
import picomatch from "picomatch";
import { expect, test } from "vitest";
import { foreignFiles } from "./foreign-files.ts";
import { missingGlobals } from "./missing-globals.ts";
import { patternsFor } from "./patterns.ts";
import { ruleOptions } from "./rule-options.ts";

/** Each file has one finding of the rule on the name between « and ». */
function cluesFor(rules, texts) {
  const [ruleId] = Object.keys(rules);
  const findings = Object.entries(texts).flatMap(([file, text]) =>
    [...text.matchAll(/«(.*?)»/g)].map(({ 1: name, index }) => {
      const lines = text.slice(0, index).replace(/[«»]/g, "").split("\n");
      return {
        file,
        ruleId,
        line: lines.length,
        column: lines.at(-1).length + 1,
        message: `'${name}' is wrong.`,
      };
    }),
  );
  const linted = Object.keys(texts).filter((file) => !file.endsWith(".json"));
  const textOf = (file) => (texts[file] ?? "").replace(/[«»]/g, "");
  const linesOf = (file) => textOf(file).split("\n");
  return {
    scan: { linted: Object.fromEntries(linted.map((file) => [file, "all"])), ruleSets: { all: rules } },
    findings,
    linted,
    tracked: Object.keys(texts),
    textOf,
    codeAt: ({ file, line, column }) => linesOf(file)[line - 1].slice(column - 1),
    wasEdited: () => true,
  };
}
const blocksOf = (proposals) => proposals.flatMap(({ change }) => change.blocks);

test("a bundle is ignored by its folder, since its hash changes", () => {
  const texts = {
    "site/assets/index-Bq3xK9aZ.js": "«a»\n//# sourceMappingURL=a",
    "lib/big-component.js": "«a»\n//# sourceMappingURL=a",
  };
  expect(blocksOf(foreignFiles(cluesFor({ "no-undef": [2] }, texts)))).toEqual([
    { ignores: ["lib/big-component.js", "site/assets/"] },
  ]);
});

test("files are foreign by what they say, and not by a name that a product may have too", () => {
  const clues = cluesFor(
    { "no-undef": [2] },
    {
      "dev-dist/sw.js": "«a»",
      "src/[api].js": "// This file was automatically generated.\n«a»",
      "public/lib.min.js": "«a»",
      "app/vendors/page.js": "«a»",
      "src/coverage/plan.js": "«a»",
      "src/limits.js": "// Do not edit these without asking.\n«a»",
    },
  );
  expect(blocksOf(foreignFiles(clues))).toEqual([
    { ignores: ["dev-dist/", "public/lib.min.js", "src/\\[api\\].js"] },
  ]);
});

test("globals are declared where a file shows its environment, and a real slip stays reported", () => {
  const clues = cluesFor(
    { "no-undef": [2] },
    {
      "package.json": '{ "type": "module", "devDependencies": { "jest": "1" } }',
      "api/a.js": "«process».env; «require»('a');",
      "api/b.js": "«Buffer».from(«typo»);",
      "api/plain.js": "",
      "vite.config.js": "«__dirname»",
      "src/api/client.js": "«process».env",
      "src/a.test.js": "«describe»()",
      "src/b.test.js": "«expect»()",
      "src/page.jsx": "«window».open(«name»)",
    },
  );
  const readonly = (...names) => Object.fromEntries(names.map((name) => [name, "readonly"]));
  expect(blocksOf(missingGlobals(clues))).toEqual([
    { files: ["**/*.config.js", "api/**/*.js"], globals: readonly("Buffer", "__dirname", "process") },
    { files: ["**/*.test.js"], globals: readonly("describe", "expect") },
    { files: ["src/page.jsx"], globals: readonly("window") },
  ]);
});

test("an option is proposed for a habit or for false findings, and keeps the options that are there", () => {
  const loose = (nulls, others) => ({
    "a.js": "a «==» null;\n".repeat(nulls) + "a «==» 1;\n".repeat(others),
  });
  const forEqeqeq = (...counts) => blocksOf(ruleOptions(cluesFor({ eqeqeq: [1] }, loose(...counts))));
  expect(forEqeqeq(9, 2)).toEqual([{ rules: { eqeqeq: ["warn", "always", { null: "ignore" }] } }]);
  expect([...forEqeqeq(9, 9), ...forEqeqeq(3, 0)]).toEqual([]);

  const [proposal] = ruleOptions(
    cluesFor(
      { "no-unused-vars": [2, { varsIgnorePattern: "^[A-Z_]" }] },
      {
        "a.jsx":
          'import { «motion», «div» } from "m";\nexport default ({ icon: «Icon» }) => <motion.p><Icon /><div /></motion.p>;',
        "b.jsx": 'import { «motion» } from "m";\n// <motion.p />',
      },
    ),
  );
  expect(proposal.findings.map(({ file }) => file)).toEqual(["a.jsx", "a.jsx"]);
  expect(proposal.change.blocks[0].rules).toEqual({
    "no-unused-vars": ["error", { varsIgnorePattern: "^[A-Z_]|^motion$", argsIgnorePattern: "^Icon$" }],
  });
});

test("patterns match every wanted file and no barred one", () => {
  const file = fc
    .tuple(
      fc.array(fc.constantFrom("a/", "[id]/", "(b c)/"), { maxLength: 3 }),
      fc.constantFrom("x.js", "y.js", "x.test.js", "z.ts"),
    )
    .map(([folders, name]) => folders.join("") + name);
  const property = fc.property(
    fc.uniqueArray(file, { maxLength: 12 }),
    fc.nat(6),
    fc.nat(6),
    (files, one, two) => {
      const [wanted, barred] = [files.slice(0, one), files.slice(one, one + two)];
      const isMatch = picomatch(patternsFor(wanted, barred, files.slice(one + two)));
      expect([...wanted, ...barred].filter((name) => isMatch(name))).toEqual(wanted);
    },
  );
  fc.assert(property, { seed: 1 });
});
