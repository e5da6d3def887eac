import { expect, test } from "vitest";
import { layoutOf } from "./layout.ts";
import { prefixFor, register } from "./registration.ts";
import { styleOf } from "./style.ts";

const add = async (text, name = "no-a", config = "eslint.config.js", style = {}) =>
  register(
    config,
    text,
    { name, prefix: prefixFor(text), ruleFile: `rules/${name}.js`, files: ["src/**"] },
    style,
  );

/** Runs an edited config, with each import standing for its own specifier. */
function evaluate(code) {
  const body = code
    .replace(/import (\w+) from ("[^"]+");/g, "const $1 = $2;")
    .replace(/export default|module\.exports =/, "return");
  const defineConfig = (...parts) => parts.flat();
  return new Function("require", "defineConfig", "base", body)(String, defineConfig, {});
}

test.each([
  "export default [];",
  "export default [base];",
  "export default [(base)];",
  "export default [\n  base // no comma, here\n];",
  "export default [\n  base, // one\n  /* two */\n];",
  "\uFEFFexport default [\r\n\tbase,\r\n];\r\n",
  "export default defineConfig(base, base);",
  "export default defineConfig([base]);",
  "const all = [base];\nexport default all;",
  '"use strict";\nconst x = require("x"); // why\nmodule.exports = [base];',
])("two rules in turn are added to %j, in one plugin", async (config) => {
  const { edited } = await add((await add(config)).edited, "no-b");
  const [first, second] = evaluate(edited).slice(-2);
  expect(first).toMatchObject({ files: ["src/**"], rules: { "local/no-a": "warn" } });
  expect(second.plugins.local).toBe(first.plugins.local);
  expect(second.plugins.local.rules).toEqual({ "no-a": "./rules/no-a.js", "no-b": "./rules/no-b.js" });
  expect(/(?<!\r)\n/.test(edited)).toBe(!config.includes("\r\n"));
});

test("a plugin that is already called local keeps its name", async () => {
  expect((await add("export default [{ plugins: { local } }];")).ruleId).toBe("mined/no-a");
});

test.each([
  ["eslint.config.js", "export default build({});"],
  ["eslint.config.js", "export default [;"],
  [".eslintrc.json", "{}"],
])("%s holding %j is not edited", async (config, text) => {
  const { edited, lines } = await add(text, "no-a", config);
  expect(edited).toBeUndefined();
  expect(lines).toMatch(/no-a": "warn"/);
});

const rule = "create(context) { context.report({}); }";

test.each([
  [
    { "package.json": '{"type": "module"}', "eslint.config.js": "export default []" },
    "eslint-rules/x.js",
    "esm",
  ],
  [
    { "package.json": '{"type": "module"}', "eslint.config.cjs": "module.exports = []" },
    "eslint-rules/x.cjs",
    "commonjs",
  ],
  [{ "package.json": "{}", "eslint.config.mjs": "export default []" }, "eslint-rules/x.js", "commonjs"],
  [
    { "tools/lint/a.mjs": `export default { ${rule} }`, "eslint.config.mjs": "export default []" },
    "tools/lint/x.mjs",
    "esm",
  ],
  [
    { "tools/lint/a.ts": `export default { ${rule} }`, "eslint.config.ts": "export default []" },
    "tools/lint/x.ts",
    "typescript",
  ],
  [
    { "package.json": '{"name": "eslint-plugin-a"}', "lib/a.js": rule, "eslint.config.js": "" },
    "eslint-rules/x.js",
    "commonjs",
  ],
])("a rule follows the folder and module system of %j", (files, ruleFile, dialect) => {
  expect(layoutOf("x", new Map(Object.entries(files)), Object.keys(files).at(-1)!)).toMatchObject({
    ruleFile,
    dialect,
  });
});

test("style comes from Prettier's settings, or else from the code", () => {
  const code = ["a.js", "if (a) {\n\tb('c')\n}\n"] as const;
  expect(styleOf(new Map([code]))).toMatchObject({ useTabs: true, singleQuote: true, semi: false });
  expect(styleOf(new Map([code, [".prettierrc", "printWidth: 100"]]))).toEqual({
    useTabs: true,
    tabWidth: 2,
    printWidth: 100,
  });
});
