import { parse as parseJsonc } from "jsonc-parser";
import picomatch from "picomatch";
import { expect, test } from "vitest";
import { parse as parseYaml } from "yaml";
import { addBlock } from "./add-block.ts";
import { Code, patternFor } from "./block.ts";
import { addLocalRule, prefixFor } from "./local-rule.ts";
import { styleOf } from "./style.ts";

const base = { name: "base" };
const rules = { "no-a": ["error", { why: 'It\'s "b".' }] };
const block = { comment: "Why.", files: ["src/**"], ignores: ["old.js"], rules };

/** Runs a config. A local import stands for its own specifier, and `shared` for a config. */
function evaluate(code) {
  const body = code
    .replace(/import \{ default as (\w+) \} from/g, "import $1 from")
    .replace(/import (\w+|\{[^}]*\}) from (["'][^"']+["'])/g, "const $1 = require($2)")
    .replace(/export default|module\.exports =/, "return");
  const modules = { "eslint/config": { defineConfig: (...parts) => parts.flat() }, shared: [base] };
  const run = new Function("require", "config", "base", `return (async () => {${body}\n})()`);
  return run(
    (name) => modules[name] ?? name,
    async () => [base],
    base,
  );
}

test.each([
  "export default [base];",
  "export default [(base)];",
  "export default base;",
  "export default [\n  base // no comma, here\n];",
  "export default [\n  base, // one\n  /* two */\n];",
  "\uFEFFexport default [\r\n\tbase,\r\n];\r\n",
  'import { defineConfig } from "eslint/config";\nexport default defineConfig(base);',
  'import { defineConfig } from "eslint/config";\nexport default defineConfig([base]);',
  "const all = [base];\nexport default all;",
  "const all = [];\nall.push(base);\nexport default all;",
  "const all = config();\nexport { all as default };",
  'export { default } from "shared";',
  "export default config({ react: true })\n",
  'module.exports = require("shared");',
  '"use strict";\nconst x = require("x"); // why\nmodule.exports = [base];',
])("a block and two local rules in turn are added to %j", async (config) => {
  const file = "eslint.config.js";
  let text = (await addBlock({ file, text: config }, block))!;
  for (const name of ["no-b", "no-c"]) {
    const on = { rules: { [`${prefixFor(text)}/${name}`]: "warn" } };
    text = (await addLocalRule({ file, text }, { name, source: `./${name}.js` }, on))!;
  }
  const plugins = { local: { rules: { "no-b": "./no-b.js", "no-c": "./no-c.js" } } };
  const blocks = await evaluate(text);
  expect(blocks).toEqual([
    base,
    { files: ["src/**"], ignores: ["old.js"], rules },
    { plugins, rules: { "local/no-b": "warn" } },
    { plugins, rules: { "local/no-c": "warn" } },
  ]);
  expect(blocks[2].plugins.local).toBe(blocks[3].plugins.local);
  expect(/(?<!\r)\n/.test(text)).toBe(!config.includes("\r\n"));
});

test.each(["\n", "\r\n"])(
  "an independent block goes before the last and its comment, with %j",
  async (eol) => {
    const lines = (...added) =>
      ["export default [", "  base, // one", ...added, "  // two", "  last,", "];", ""].join(eol);
    const independent = { rules: { eqeqeq: "warn" }, isIndependent: true };
    expect(await addBlock({ file: "eslint.config.js", text: lines() }, independent)).toBe(
      lines("  {", '    rules: { eqeqeq: "warn" },', "  },"),
    );
  },
);

test("a block follows the file's style and folder, and repeats no import", async () => {
  const text = "import globals from 'globals'\n\nexport default [\n    {\n        a: 1\n    }\n]\n";
  const added = {
    files: ["web/test/**"],
    globals: new Code("globals.jest"),
    imports: [{ name: "globals", source: "globals" }],
  };
  expect(await addBlock({ file: "web/eslint.config.mjs", text }, added)).toBe(
    text.replace(
      "}\n]",
      "},\n    {\n        files: ['test/**'],\n        languageOptions: { globals: globals.jest }\n    }\n]",
    ),
  );
});

test.each([
  [".eslintrc.json", '\uFEFF{\r\n\t// Ours.\r\n\t"root": true\r\n}', (text) => parseJsonc(text.slice(1))],
  [".eslintrc", '{ "root": true, "overrides": [], "ignorePatterns": [] }', JSON.parse],
  ["package.json", '{\n  "eslintConfig": { "root": true }\n}\n', (text) => JSON.parse(text).eslintConfig],
  [".eslintrc.yml", "# Ours.\nroot: true\n", parseYaml],
  [".eslintrc.cjs", "module.exports = {\n  root: true, // Ours.\n};\n", evaluate],
  [".eslintrc.js", "module.exports = Object.assign({ root: true });\n", evaluate],
])("%s gets an override and an ignored path", async (file, config, read) => {
  const first = (await addBlock({ file, text: config }, block))!;
  const text = (await addBlock({ file, text: first }, { ignores: ["out/", "a/b.js"] }))!;
  expect(await read(text)).toEqual({
    root: true,
    overrides: [{ files: ["src/**"], excludedFiles: ["./old.js"], rules }],
    ignorePatterns: ["/out/", "a/b.js"],
  });
  expect(text.includes("Ours.")).toBe(config.includes("Ours."));
});

test.each([
  [".eslintrc.json", '{\n  "rules": {\n    "semi": 2 // Ours.\n  }\n}\n', parseJsonc],
  [".eslintrc", '{ "rules": { "semi": 2 } }', JSON.parse],
  [".eslintrc.yml", "rules:\n  semi: 2\n", parseYaml],
  [".eslintrc.cjs", "module.exports = {\n  rules: {\n    semi: 2,\n  },\n};\n", evaluate],
])("%s gets independent rules among its own", async (file, text, read) => {
  const added = { ...rules, eqeqeq: "warn" };
  const edited = await addBlock({ file, text }, { rules: added, isIndependent: true });
  expect(await read(edited)).toEqual({ rules: { semi: 2, ...added } });
});

test("an eslintrc with no rules gets some, and no override", async () => {
  const config = (rest) => `{\n  "extends": "next"${rest}\n}\n`;
  const added = { rules: { eqeqeq: "warn", curly: "warn" }, isIndependent: true };
  expect(await addBlock({ file: ".eslintrc.json", text: config("") }, added)).toBe(
    config(',\n  "rules": {\n    "eqeqeq": "warn",\n    "curly": "warn"\n  }'),
  );
});

test("an eslintrc is edited inside its `defineConfig`", async () => {
  const config = (rules) => `module.exports = defineConfig({\n  rules: {\n${rules}  },\n});\n`;
  const added = { rules: { eqeqeq: "warn" }, isIndependent: true };
  expect(await addBlock({ file: ".eslintrc.js", text: config("    semi: 2,\n") }, added)).toBe(
    config('    semi: 2,\n    eqeqeq: "warn",\n'),
  );
});

test.each([
  ["eslint.config.js", "export default [;", block],
  ["eslint.config.js", "const all = [];", block],
  [".eslintrc.json", "{}", { globals: new Code("globals.node") }],
])("%s holding %j is not edited", async (file, text, added) => {
  expect(await addBlock({ file, text }, added)).toBeUndefined();
});

test("a plugin that is already called local keeps its name", () => {
  expect(prefixFor("export default [{ plugins: { local } }];")).toBe("mined");
});

test("the pattern for a path matches that path alone", () => {
  const matches = picomatch(patternFor("app/[id]/(shop)/a.ts"));
  expect(["app/[id]/(shop)/a.ts", "app/i/shop/a.ts"].map((file) => matches(file))).toEqual([true, false]);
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
