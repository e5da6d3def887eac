// npm run bench [-- NAME...]. Those that need real inputs find them under $BENCH_INPUTS: see docs/benchmarks.md.
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync } from "node:fs";
import os from "node:os";
import path from "node:path";

const inputs = path.resolve(process.env.BENCH_INPUTS ?? "bench-inputs");
const input = (name: string): string => path.join(inputs, name);

/** Each script's arguments. What follows a colon only tells two runs of one script apart. */
const benchmarks: Record<string, string[]> = {
  commands: [],
  scan: ["webpack", "rxjs", "rxjs-typed"].map(input),
  "scan-scale": [],
  "scan-edit": ["docx", "zustand", "featurevisor", "homer"].map(input),
  "scan-replay": ["docx", "zustand", "featurevisor", "homer"].map(input),
  "proof-soundness:same": ["same", "100000", "100000"],
  "proof-soundness:laws": ["laws", "20000"],
  "proof-share": [input("express"), input("presets.mjs")],
  fix: [input("debt")],
  "fix-scale": [],
  "monster-scale": [],
  "monster-weeks": [input("suppressed")],
  mine: ["express", "fastify", "undici", "vite"].map(input),
  // Core rules need their own ESLint releases, so they cannot share a folder with the plugins.
  "rule-bugs:core": [...["rule-bugs.json", "buggy-core", "fixed-core"].map(input), "^eslint$"],
  "rule-bugs:plugins": [...["rule-bugs.json", "buggy", "fixed"].map(input), "plugin"],
  "plugin-history": [input("plugin"), input("plugin/node_modules")],
  "refiner-speed": [input("refiner"), "prefer-exponentiation-operator", input("refiner/examples.json")],
  "queue-ledger": [mkdtempSync(path.join(os.tmpdir(), "ledger-")), "3650"],
  "queue-races": ["50"],
  "queue-simulation": ["100000"],
  graders: [],
  report: [],
  fleet: [],
  "github-month": [],
  "package-managers": [],
  "real-installs": [input("installs")],
  "agent-presets": [input("agents")],
};

const wanted = process.argv.slice(2);
for (const name of wanted.length > 0 ? wanted : Object.keys(benchmarks)) {
  const args = benchmarks[name];
  if (!args)
    throw new Error(`There is no benchmark ${name}. Choose from: ${Object.keys(benchmarks).join(", ")}.`);
  console.log(`\n## ${name}\n`);
  const missing = args.filter((arg) => arg.startsWith(inputs) && !existsSync(arg));
  if (missing.length > 0) {
    console.log(`Skipped. It needs ${missing.join(", ")}.`);
    continue;
  }
  const script = path.join(import.meta.dirname, `${name.replace(/:.*/, "")}.ts`);
  if (spawnSync(process.execPath, [...process.execArgv, script, ...args], { stdio: "inherit" }).status !== 0)
    process.exitCode = 1;
}
