import { readObjects } from "../../../checkout/blobs.ts";
import { git } from "../../../checkout/git.ts";

/** Texts are only compared and written back, and this keeps every byte, whatever their real encoding. */
export const BYTES = "latin1";

/** The text of each `COMMIT:PATH`, or undefined where there is none. */
export async function readTexts(
  root: string,
  names: readonly string[],
): Promise<Map<string, string | undefined>> {
  const unique = [...new Set(names)];
  const blobs = await readObjects(root, unique);
  return new Map(unique.map((name, index) => [name, blobs[index]?.toString(BYTES)]));
}

/** The latest texts that a file had after `base` and before its present one, newest first. */
export async function textsBetween(
  root: string,
  [base, commit]: [string, string],
  files: readonly string[],
  most: number,
): Promise<string[]> {
  const range = ["--first-parent", `--max-count=${most}`, "--end-of-options", `${base}..${commit}`];
  const changes = await git(root, ["rev-list", ...range, "--", ...files], {
    env: { GIT_LITERAL_PATHSPECS: "1" },
  });
  const names = changes
    .split("\n")
    .flatMap((change) => (change ? files.map((file) => `${change}^:${file}`) : []));
  return [...new Set((await readTexts(root, names)).values())].filter((text) => text !== undefined);
}
