import { expect, it } from "vitest";
import { examplesOfRun } from "./case.ts";
import { examplesInDocs } from "./from-docs.ts";
import { examplesInTests } from "./from-tests.ts";
import { companionsOf } from "./gather.ts";

it("reads RuleTester cases without running the file", () => {
  const text = `
    throw new Error("never run");
    const options = ["always"] as const;
    const shared = ["a();"];
    tester.run("rule", rule, {
      valid: [...shared, ["b();", "c();"].join("\\n"), String.raw\`/\\d/;\`, unknown],
      invalid: [
        { code: dedent\`
            if (a) {
              b();
            }\`, options, errors: 1 },
        withErrors({ code: "d" + "();", filename: "/tmp/x.tsx", parserOptions: { sourceType: "script" } }),
      ].map((each) => ({ ...each, errors: 1 })),
    });`;
  expect(examplesInTests("rule.test.ts", text)).toMatchObject([
    { verdict: "valid", code: "a();" },
    { verdict: "valid", code: "b();\nc();" },
    { verdict: "valid", code: "/\\d/;" },
    { verdict: "invalid", code: "if (a) {\n  b();\n}", options: ["always"] },
    { verdict: "invalid", code: "d();", filename: "tmp/x.tsx", languageOptions: { sourceType: "script" } },
  ]);
});

it("reads cases through a helper, and takes no list of names for code", () => {
  const text = `tester.run("rule", rule, {
    valid: helpers.all(["a();"]),
    invalid: ["vue"].flatMap((name) => [{ code: \`import "\${name}";\` }]),
  });`;
  expect(examplesInTests("rule.test.js", text)).toEqual([{ verdict: "valid", code: "a();" }]);
});

it.each(["\n", "\r\n"])("reads code blocks and their options from docs with %j line ends", (end) => {
  const page = [
    "```js",
    '/* eslint my/rule: ["error", { max: 2 }] */',
    "// Bad",
    "a();",
    "```",
    "```sh",
    "ls",
    "```",
  ];
  expect(examplesInDocs(page.join(end))).toEqual([{ code: "a();", options: [{ max: 2 }] }]);
});

it("finds tests and docs by the rule's name or its file's", () => {
  const companions = [
    "tests/lib/rules/no-sleep.js",
    "src/noSleep.spec.ts",
    "docs/no-sleep.md",
    "rules/no-sleep/test.js",
  ];
  const others = ["lib/no-sleep.js", "tests/no-sleeping.js"];
  expect(companionsOf([...companions, ...others], "local/no-sleep")).toEqual(companions);
});

it("finds the tests and docs of a rule whose own name ends like a test's", () => {
  const file = "rules/no-focused-test.js";
  const companions = ["tests/no-focused-test.js", "rules/no-focused-test.test.js", "docs/no-focused-test.md"];
  const files = [file, ...companions, "docs/no-focused.md"];
  expect(companionsOf(files, "local/no-focused-test", file)).toEqual(companions);
});

it("leaves out a case whose option would not survive being stored", () => {
  const valid = [
    { code: "a", options: [{ names: [/^a/] }] },
    { code: "b", options: ["^a"] },
  ];
  expect(examplesOfRun({ configs: [], cases: { valid } }, "/root").map(({ code }) => code)).toEqual(["b"]);
});
