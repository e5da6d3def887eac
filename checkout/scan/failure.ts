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
  const message = `${eslint} failed: ${said || `it ended with ${exit.signal ?? `exit code ${exit.exitCode}`}.`}`;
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

/** ESLint's message without its banner, stack and general advice. */
function essenceOf(stderr: string): string {
  return stripVTControlCharacters(stderr)
    .replace(/^[^]*Oops! Something went wrong! :\(\s+ESLint: \S+/, "")
    .replace(/^\s+at .*$/gm, "")
    .trim()
    .replace(/\n\s*\n[^]*/, "")
    .slice(0, 1000);
}
