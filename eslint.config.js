import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import tseslint from "typescript-eslint";

const layers = [
  ["cli"],
  ["graders"],
  ["workflows"],
  ["factory"],
  ["workers"],
  ["checkout", "prompts"],
  ["plans"],
];
const supportFolders = ["testing", "bench", "examples", "scripts"];

const foldersAbove = (folder) =>
  layers
    .slice(
      0,
      layers.findIndex((layer) => layer.includes(folder)),
    )
    .flat();

const oneWay = (folder) => ({
  regex: `^(\\.\\./)+(${[...foldersAbove(folder), ...supportFolders].join("|")})/`,
  message: "Imports run one way: cli → graders → workflows → factory → workers → checkout, prompts → plans.",
});

const hostBlind = {
  regex: "/hosts/(local|github)/",
  message: "Only factory/hosts knows which host is in use. Take a Host as a parameter.",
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
    rules: {
      "@typescript-eslint/explicit-module-boundary-types": "error",
      "max-lines": ["error", 400],
    },
  },
  { files: ["**/*.test.ts"], rules: { "@typescript-eslint/no-non-null-assertion": "off" } },
  layers.flat().map((folder) => ({
    files: [`${folder}/**/*.ts`],
    ignores: ["**/*.test.ts"],
    rules: {
      "no-restricted-imports": [
        "error",
        { patterns: [oneWay(folder), ...(["cli", "workflows"].includes(folder) ? [] : [hostBlind])] },
      ],
    },
  })),
);
