import { isUtf8 } from "node:buffer";
import { lstatSync, readFileSync } from "node:fs";
import path from "node:path";
import { isGenerated } from "../../../checkout/foreign-files.ts";
import { gitRecords } from "../../../checkout/git.ts";
import { isFixablePath } from "../../silencing.ts";

/** Why no fix may change each of these files, for those that it may not. */
export async function unfixableFiles(root: string, files: Iterable<string>): Promise<Map<string, string>> {
  const tracked = new Set(await gitRecords(root, ["ls-files", "-z"]));
  const reasonFor = (file: string): string | undefined => {
    if (!isFixablePath(file)) return "its file decides what is checked, or is protected";
    if (!tracked.has(file) || !lstatSync(path.join(root, file)).isFile())
      return "its file is a link, or is not in git";
    const bytes = readFileSync(path.join(root, file));
    if (!isUtf8(bytes)) return "its file is not UTF-8";
    return isGenerated(String(bytes)) ? "its file is generated" : undefined;
  };
  return new Map(
    [...new Set(files)].flatMap((file) => {
      const reason = reasonFor(file);
      return reason ? [[file, reason]] : [];
    }),
  );
}
