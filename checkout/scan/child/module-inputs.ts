import { existsSync, readFileSync } from "node:fs";
import path from "node:path";
import { requireFromLintRoot } from "../installation.ts";
import { inPackages, type Places } from "../places.ts";
import type { Input } from "../protocol.ts";

/** They change with any installation, also of packages that only threads and native code load. */
const installRecords = [
  "node_modules/.package-lock.json",
  "node_modules/.pnpm/lock.yaml",
  "node_modules/.yarn-state.yml",
  "yarn.lock",
  "bun.lock",
];

/** Node's loader reads some modules, and resolves all, out of the trace's sight. This lists what it used. */
export function moduleInputs({ root }: Places, traced: readonly Input[]): Input[] {
  const read = traced.flatMap(([kind, file]) => (kind === "content" && /\.[cm]?js$/.test(file) ? file : []));
  const modules = [...new Set([...Object.keys(requireFromLintRoot().cache), ...read])];
  const homes = [...new Set([root, process.cwd()])];
  const inputs: Input[] = modules.map((file) => ["content", file]);

  for (const home of homes) {
    for (const record of installRecords) inputs.push(["content", path.join(home, record)]);
  }
  for (const file of modules.filter((module) => !inPackages(module))) {
    // `require("./rule")` would prefer a new rule.js to rule/index.js or rule.json.
    inputs.push(["presence", `${file.replace(/([\\/]index)?\.\w+$/, "")}.js`]);
  }
  const folders = new Set(modules.map((file) => path.dirname(file)));
  for (const folder of folders) {
    const manifest = path.join(folder, "package.json");
    const exists = existsSync(manifest);
    const name = exists ? /"name"\s*:\s*"([^"]+)"/.exec(readFileSync(manifest, "utf8"))?.[1] : undefined;
    if (exists) inputs.push(["content", manifest]);
    // A link that now leads elsewhere leaves the old files in place.
    if (name) for (const home of homes) inputs.push(["location", path.join(home, "node_modules", name)]);
    else if (folder !== root) folders.add(path.dirname(folder));
  }
  return inputs;
}
