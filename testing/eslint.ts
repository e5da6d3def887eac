import { spawnSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import path from "node:path";
import type { ESLint } from "eslint";
import { packageFile } from "../checkout/package-files.ts";
import type { Scan } from "../checkout/scan/result.ts";

/** Gives a folder a `node_modules` of its own, with links to this project's packages under other names. */
export function linkInstalled(folder: string, packages: Record<string, string>): void {
  for (const [name, installedAs] of Object.entries(packages)) {
    const link = path.join(folder, "node_modules", name);
    mkdirSync(path.dirname(link), { recursive: true });
    symlinkSync(packageFile(`node_modules/${installedAs}`), link, "junction");
  }
}

export function flatConfig(...entries: object[]): string {
  return `export default ${JSON.stringify(entries)};\n`;
}

/** What `eslint .` itself reports, in the form of `linesOf`. */
export function plainEslint(root: string, flags: string[] = [], env: NodeJS.ProcessEnv = {}): string[] {
  const command = [path.join(root, "node_modules/eslint/bin/eslint.js"), "--format", "json", ...flags, "."];
  const options = {
    cwd: root,
    env: { ...process.env, ...env },
    encoding: "utf8",
    maxBuffer: Infinity,
  } as const;
  const { stdout, stderr } = spawnSync(process.execPath, command, options);
  if (!stdout) throw new Error(stderr);
  const diagnostics = (JSON.parse(stdout) as ESLint.LintResult[]).flatMap(({ filePath, messages }) =>
    messages.map((message) => ({ ...message, file: path.relative(root, filePath) })),
  );
  return linesOf({ diagnostics });
}

type Shown = Pick<
  Scan["diagnostics"][number],
  "file" | "line" | "column" | "ruleId" | "severity" | "message"
>;

export function linesOf({ diagnostics }: { diagnostics: Shown[] }): string[] {
  return diagnostics
    .map(
      ({ file, line, column, ruleId, severity, message }) =>
        `${file}:${line}:${column} ${severity} ${ruleId} ${message}`,
    )
    .sort();
}
