import { readFile } from "node:fs/promises";

/** A UTF-8 file less its byte order mark, or undefined if there is none. */
export async function readTextIfPresent(file: string): Promise<string | undefined> {
  try {
    return new TextDecoder().decode(await readFile(file));
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}
