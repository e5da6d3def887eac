import { createRequire } from "node:module";
import path from "node:path";
import type * as Prettier from "prettier";
import { manifestMentions } from "../../../checkout/scan/installation.ts";
import type { LintedFile } from "../proof/linted-file.ts";
import { sameProgramAs } from "../proof/same-program.ts";

export type Formatter = (text: string) => Promise<string>;

type Original = Pick<LintedFile, "path" | "text" | "emitOptions"> & {
  tracked: Pick<LintedFile["tracked"], "root" | "packageOf">;
};

const unchanged: Formatter = async (text) => text;

/** The repository's Prettier, if the file obeys it now. It then changes only what an edit touched. */
export async function formatterOf({ path: file, text, tracked, emitOptions }: Original): Promise<Formatter> {
  if (![tracked.root, tracked.packageOf(file)].some((folder) => manifestMentions(folder, "prettier")))
    return unchanged;
  try {
    const prettier = createRequire(file)("prettier") as typeof Prettier;
    const ignorePath = path.join(tracked.root, ".prettierignore");
    const options = { ...(await prettier.resolveConfig(file, { editorconfig: true })), filepath: file };
    if ((await prettier.getFileInfo(file, { ignorePath })).ignored || !(await prettier.check(text, options)))
      return unchanged;
    return async (edited) => {
      // ESLint reports an edit that does not parse.
      const formatted = await (async () => prettier.format(edited, options))().catch(() => edited);
      return sameProgramAs(file, edited, emitOptions)(formatted) ? formatted : edited;
    };
  } catch {
    // It is not installed, or knows no such language.
    return unchanged;
  }
}
