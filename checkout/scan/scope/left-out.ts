import { gitRecords } from "../../git.ts";
import { settingsPath } from "../../settings.ts";
import { isDeclarationFile, isScriptFile } from "../../source-files.ts";
import { inPackages } from "../places.ts";
import type { ScanFailure } from "../result.ts";

const isSource = (file: string): boolean =>
  (isScriptFile(file) || /\.(vue|svelte|astro)$/.test(file)) && !isDeclarationFile(file);

/** The source files that git tracks in a folder, relative to the repository. */
export async function trackedSources(root: string, directory: string): Promise<string[]> {
  const files = await gitRecords(root, ["ls-files", "-z", "--deduplicate", "--", `:(literal)${directory}`]);
  return files.filter((file) => isSource(file) && !inPackages(file));
}

/** Undefined unless a guessed scope left out more source files than it had ESLint look at. */
export function mostLeftOut(seen: readonly string[], leftOut: readonly string[]): ScanFailure | undefined {
  const total = seen.filter(isSource).length + leftOut.length;
  if (leftOut.length * 2 <= total) return undefined;
  return {
    code: "source_left_out",
    message: `That leaves out ${leftOut.length} of ${total} source files, such as ${leftOut[0]}.`,
    remedy: `Add a lint script or a config that covers them, have ESLint ignore them, or set "scan.patterns" in ${settingsPath}.`,
  };
}
