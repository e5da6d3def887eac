import { existsSync } from "node:fs";
import path from "node:path";
import { parse } from "jsonc-parser";
import { readTextIfPresent } from "../../../checkout/text-file.ts";

const checkScripts = [
  "typecheck",
  "type-check",
  "check-types",
  "check:types",
  "lint:types",
  "test:types",
  "test",
];
const scriptCall = /^(?:npm|pnpm|yarn)\s+(?:run(?:-script)?\s+)?([\w:.-]+)$/;
const runnerCall =
  /^(?:(?:cross-env|npx|c8|nyc|\w+=\S*)\s+)*(?:tsc|tsd|vue-tsc|svelte-check|vitest|jest|mocha|ava|tap|tape|uvu|jasmine|borp|node)(?:\s|$)/;
const chainsOrWatches = /[;&`]|\|\||\$\(|--watch(?!\w*=false)|\s-w\b/;

/**
 * The type checkers and test runners that package.json calls, for a repository that configures no checks.
 * Whole scripts are not run, since they may also install, publish or start services.
 */
export async function findChecks(root: string): Promise<string[]> {
  const manifest = parse((await readTextIfPresent(path.join(root, "package.json"))) ?? "");
  const scripts = new Map<string, unknown>(Object.entries(manifest?.scripts ?? {}));

  const visited = new Set<string>();
  const stepsOf = (name: string): string[] => {
    const script = scripts.get(name);
    if (typeof script !== "string" || visited.has(name)) return [];
    visited.add(name);
    return script.split("&&").flatMap((text) => {
      const step = text.trim();
      const called = scriptCall.exec(step)?.[1];
      return called === undefined ? [step] : stepsOf(called);
    });
  };

  const checks = checkScripts
    .flatMap(stepsOf)
    .filter((step) => runnerCall.test(step) && !chainsOrWatches.test(step));
  const hasTypeScript = ["tsconfig.json", "node_modules/.bin/tsc"].every((file) =>
    existsSync(path.join(root, file)),
  );
  if (hasTypeScript && !checks.some((check) => /\btsc\b/.test(check))) checks.unshift("tsc --noEmit");
  return [...new Set(checks)];
}
