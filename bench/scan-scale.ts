// npx tsx bench/scan-scale.ts [FILES...]
// Made-up repositories with ten diagnostics in each file.
import { rmSync } from "node:fs";
import path from "node:path";
import { cliPath } from "../testing/cli.ts";
import { flatConfig } from "../testing/eslint.ts";
import { createRepository } from "../testing/repository.ts";
import { measure, printTable } from "./measure.ts";

const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [1000, 10_000];

function sourceOf(index: number): string {
  const functions = Array.from(
    { length: 5 },
    (_, n) => `export function f${index}_${n}(a) {\n  var b = a == ${n};\n  return b;\n}\n`,
  );
  return functions.join("");
}

const rows = sizes.flatMap((size) => {
  const names = Array.from({ length: size }, (_, index) => `src/${index % (size / 20)}/file-${index}.js`);
  const repo = createRepository({
    "eslint.config.mjs": flatConfig({ rules: { "no-var": "warn", eqeqeq: "error" } }),
    ...Object.fromEntries(names.map((name, index) => [name, sourceOf(index)])),
  });
  const scan = [cliPath, "scan", "--json"];
  const time = (name: string, args: string[]): (string | number)[] => {
    const { wallSeconds, cpuSeconds, peakMb } = measure({
      cwd: repo.root,
      command: [process.execPath, ...args],
    });
    return [size, name, wallSeconds, cpuSeconds, Math.round(peakMb)];
  };

  const measured = [
    time("plain ESLint", ["node_modules/eslint/bin/eslint.js", "--format", "json", "."]),
    time("scan, cold", scan),
    time("scan, unchanged", scan),
  ];
  repo.write(
    Object.fromEntries(names.slice(0, size / 100).map((name, index) => [name, sourceOf(size + index)])),
  );
  measured.push(time("scan, 1% changed", scan));
  rmSync(path.dirname(repo.root), { recursive: true });
  return measured;
});
printTable(["Files", "Case", "Wall s", "CPU s", "Peak MB"], rows);
