import path from "node:path";
import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import tseslint from "typescript-eslint";

/** A folder may import only those after it. */
const order =
  "bench examples testing scripts cli graders workflows factory workers prompts checkout plans".split(" ");
const mayNameHosts = /^(bench|testing|cli|workflows|factory\/hosts)\//;
const fromRoot = (file) => path.relative(import.meta.dirname, file).replaceAll(path.sep, "/");
const rankOf = (file) => order.indexOf(file.split("/")[0]);

const importOrder = {
  meta: {
    messages: {
      order: `Imports run one way: ${order.join(" → ")}.`,
      host: "Only factory/hosts knows which host is in use. Take a Host as a parameter.",
    },
  },
  create: (context) => ({
    // Every form of import and re-export has a `source`, including import() and import types.
    "[source.value=/^\\./]"({ source }) {
      const from = fromRoot(context.filename);
      const to = fromRoot(path.resolve(context.filename, "..", source.value));
      if (to.includes("/") && rankOf(to) < rankOf(from)) context.report({ node: source, messageId: "order" });
      if (/^factory\/hosts\/(local|github)\//.test(to) && !mayNameHosts.test(from))
        context.report({ node: source, messageId: "host" });
    },
  }),
};

export default defineConfig(
  globalIgnores(["dist", "bench-inputs", "types", ".demo"]),
  js.configs.recommended,
  tseslint.configs.strict,
  {
    languageOptions: { globals: globals.node },
    rules: {
      eqeqeq: "error",
      "@typescript-eslint/consistent-type-imports": "error",
      "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true }],
    },
  },
  {
    files: ["**/*.ts"],
    ignores: ["**/*.test.ts"],
    languageOptions: {
      parserOptions: {
        project: ["tsconfig.json", "graders/report/browser/tsconfig.json"],
        tsconfigRootDir: import.meta.dirname,
      },
    },
    plugins: { local: { rules: { "import-order": importOrder } } },
    rules: {
      "local/import-order": "error",
      "@typescript-eslint/no-floating-promises": "error",
      "@typescript-eslint/no-misused-promises": "error",
      "@typescript-eslint/await-thenable": "error",
      "@typescript-eslint/explicit-module-boundary-types": "error",
      "max-lines": ["error", 400],
    },
  },
  { files: ["**/*.test.ts"], rules: { "@typescript-eslint/no-non-null-assertion": "off" } },
);
