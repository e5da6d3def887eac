import os from "node:os";
import { stripVTControlCharacters } from "node:util";
import { diskFull } from "../disk.ts";
import type { ProgramResult } from "../program.ts";
import { settingsPath } from "../settings.ts";
import { portableText, type Places } from "./places.ts";
import type { ScanFailure } from "./result.ts";
import type { LintRoot } from "./roots.ts";

export const noFilesRemedy = `Check ESLint's ignores, and "scan.patterns" in ${settingsPath}.`;

/** Why a child stopped before it was done. */
export function failureOf(exit: ProgramResult, places: Places, root: LintRoot): ScanFailure {
  const eslint = root.directory === "." ? "ESLint" : `ESLint in ${root.directory}`;
  const raise = (key: string): string =>
    `Raise "scan.${key}" in ${settingsPath}, or split the work into roots.`;
  if (exit.timedOut) {
    const message = `${eslint} timed out after ${root.timeoutSeconds} s.`;
    return { code: "timeout", message, remedy: raise("timeout-seconds") };
  }
  if (/heap out of memory|Reached heap limit|Fatal javascript OOM/i.test(exit.stderr)) {
    const message = `${eslint} ran out of memory at its heap limit of ${root.heapMb} MB.`;
    return { code: "out_of_memory", message, remedy: raise("heap-mb") };
  }
  if (exit.stderr.includes("ENOSPC: no space")) {
    const { code, message, remedy } = diskFull(os.tmpdir());
    return { code, message, remedy };
  }
  const tooOld = /^Error: (ESLint \S+ is too old\.)/m.exec(exit.stderr)?.[1];
  if (tooOld) return { code: "eslint_failed", message: tooOld, remedy: "Upgrade to version 8 or later." };
  const said = essenceOf(portableText(places, exit.stderr));
  const cause = said || `it ended with ${exit.signal ?? `exit code ${exit.exitCode}`}`;
  const message = `${eslint} failed: ${cause}${/\w$/.test(cause) ? "." : ""}`;
  const unknownRule = unknownRuleIn(said);
  if (unknownRule)
    return {
      code: "eslint_failed",
      ...unknownRule,
      message: `${eslint} cannot start: ${unknownRule.message}`,
    };
  if (/Cannot find (module|package)|couldn't find the (plugin|config) "/.test(said)) {
    return {
      code: "missing_module",
      message,
      remedy: "Install the dependencies, and build any local plugin.",
    };
  }
  if (/No files matching|are ignored/.test(said)) {
    return { code: "no_files", message, remedy: noFilesRemedy };
  }
  return { code: "eslint_failed", message, remedy: "Run ESLint yourself, and correct what it reports." };
}

/** A flat config that turns on an unknown rule stops ESLint, which calls its own rules the plugin "@". */
function unknownRuleIn(said: string): Pick<ScanFailure, "message" | "remedy"> | undefined {
  const [, rule, complaint] =
    /(?:Key|specifies rule) "([^"]+)"(?::|, but) (could not find .*|Rule .* was removed.*)/i.exec(said) ?? [];
  if (!rule || !complaint) return undefined;
  const named = `the config turns on the rule "${rule}"`;
  const plugin = /find plugin "([^"]+)"/.exec(complaint)?.[1];
  if (plugin) {
    return {
      message: `${named} for files that do not load the plugin "${plugin}".`,
      remedy: `Add "${plugin}" to "plugins" in that block of the ESLint config, or remove the rule.`,
    };
  }
  const successor = /(?:replaced by|Did you mean) "([^"]+)"/.exec(complaint)?.[1];
  return {
    message: `${named}, which ${rule.includes("/") ? "its plugin" : "ESLint"} does not have in the installed version.`,
    remedy: successor
      ? `Replace it with "${successor}" in the ESLint config.`
      : "Remove it from the ESLint config, or correct its name. If a shared config names it, upgrade that.",
  };
}

/** ESLint's message without its banner, stack and general advice. */
function essenceOf(stderr: string): string {
  return stripVTControlCharacters(stderr)
    .replace(/^[^]*Oops! Something went wrong! :\(\s+ESLint: \S+/, "")
    .replace(/^\s+at .*$/gm, "")
    .replace(/\nRequire stack:\n- (.*)(\n- .*)*/, ", required by $1")
    .trim()
    .replace(/\n\s*\n[^]*/, "")
    .slice(0, 1000);
}
