import { gitBytes, type GitOptions } from "./git.ts";

/** The content of each object, such as a hash or `COMMIT:PATH`, or undefined where there is none. One git process. */
export async function readObjects(
  cwd: string,
  names: readonly string[],
  options: GitOptions = {},
): Promise<(Buffer | undefined)[]> {
  if (names.length === 0) return [];
  const output = await gitBytes(cwd, ["cat-file", "--batch", "--buffer"], {
    ...options,
    input: `${names.join("\n")}\n`,
  });
  let offset = 0;
  return names.map(() => {
    const start = output.indexOf("\n", offset) + 1;
    const size = / (\d+)\n$/.exec(output.toString("utf8", offset, start))?.[1];
    offset = size === undefined ? start : start + Number(size) + 1;
    return size === undefined ? undefined : output.subarray(start, offset - 1);
  });
}
