// Usage: tsx bench/fix-scale.ts [FILESxFUNCTIONS[xCLEAN]...]
// How the cost of `fix` grows with more files, and with more findings in each. Every function has seven findings,
// but for those in the CLEAN further files.
import { rmSync } from "node:fs";
import { cliPath } from "../testing/cli.ts";
import { tsconfig, typeScriptConfig } from "../testing/fix-cases.ts";
import { createRepository } from "../testing/repository.ts";
import { measure, printTable } from "./measure.ts";

const rules = [
  "no-var",
  "curly",
  "eqeqeq",
  "object-shorthand",
  "@typescript-eslint/no-unused-vars",
  "@typescript-eslint/no-explicit-any",
];
const code = (index: number): string => `const unused${index} = ${index};
export function f${index}(a: string, b: number[]) {
  var total = b.map((each: any) => each + 1).length;
  try {
    if (a == "x") return { run: function () { return total; } };
  } catch (error) {
    total++;
  }
  return undefined;
}
`;
const cleanCode = (index: number): string => `export function f${index}(a: string, b: number[]) {
  let total = b.map((each) => each + 1).length;
  try {
    if (a === "x") {
      return { run() { return total; } };
    }
  } catch {
    total++;
  }
  return undefined;
}
`;

const sizes = process.argv.length > 2 ? process.argv.slice(2) : ["200x2x1800", "2000x2", "4x100", "4x1000"];
const rows = sizes.map((size) => {
  const [files = 0, functions = 0, clean = 0] = size.split("x").map(Number);
  const [text = "", cleanText = ""] = [code, cleanCode].map((write) =>
    Array.from({ length: functions }, (_, index) => write(index)).join("\n"),
  );
  const { root } = createRepository({
    "eslint.config.mjs": typeScriptConfig(Object.fromEntries(rules.map((rule) => [rule, "warn"]))),
    "tsconfig.json": tsconfig(),
    ...Object.fromEntries(
      Array.from({ length: files + clean }, (_, index) => [
        `src/${index}.ts`,
        index < files ? text : cleanText,
      ]),
    ),
  });
  const [lint, types, fix] = [
    ["npx", "eslint", "."],
    ["npx", "tsc", "--noEmit"],
    [process.execPath, cliPath, "fix"],
  ].map((command) => measure({ cwd: root, command }));
  rmSync(root, { recursive: true });
  return [
    files + clean,
    files * functions * 7,
    ...[lint, types, fix].map((cost) => cost?.cpuSeconds ?? 0),
    Math.round(fix?.peakMb ?? 0),
  ];
});
printTable(["Files", "Findings", "ESLint, CPU s", "tsc, CPU s", "fix, CPU s", "MB"], rows);
