import { existsSync, readFileSync, rmSync } from "node:fs";
import path from "node:path";
import writeFileAtomic from "write-file-atomic";
import { git } from "../../../checkout/git.ts";
import type { Repository } from "../../../checkout/repository.ts";
import { describeError, FactoryError } from "../../../plans/errors.ts";
import type { Fixes } from "./engine.ts";

/** All files or none. Nothing is awaited between the first write and the last, so Ctrl-C takes effect afterwards. */
export async function writeWorkingTree(
  repository: Repository,
  copy: Repository,
  { patches }: Fixes,
): Promise<void> {
  const files = [
    ...new Set(patches.flatMap(({ versions, pruned }) => [...versions.map(({ file }) => file), ...pruned])),
  ];
  // A new file is not there yet.
  const read = (root: string): (string | undefined)[] =>
    files
      .map((file) => path.join(root, file))
      .map((file) => (existsSync(file) ? readFileSync(file, "utf8") : undefined));
  const originals = read(copy.root);
  for (const { patch } of patches) await git(copy.root, ["apply", "--whitespace=nowarn"], { input: patch });
  const [fixed, current] = [read(copy.root), read(repository.root)];
  // Git may have given the copy other line endings than the user's file has.
  const withLf = (text = ""): string => text.replaceAll("\r\n", "\n");
  const edited = files.find((_, index) => withLf(current[index]) !== withLf(originals[index]));
  if (edited)
    throw new FactoryError(
      "changed_meanwhile",
      `${edited} is not the text that was fixed, so nothing was written.`,
      "If it was edited meanwhile, run this again. If git is told to overlook its changes, undo that with git update-index.",
    );

  const write = (index: number, text: string | undefined): void => {
    const file = path.join(repository.root, files[index] ?? "");
    if (text === undefined) rmSync(file);
    else writeFileAtomic.sync(file, text, { fsync: false });
  };
  for (const [index, file] of files.entries()) {
    const [text = "", mine = ""] = [fixed[index], current[index]];
    const ending = mine.includes("\r\n") ? "\r\n" : "\n";
    try {
      write(index, mine === (originals[index] ?? "") ? text : withLf(text).replaceAll("\n", ending));
    } catch (error) {
      current.slice(0, index).forEach((own, written) => write(written, own));
      const message = `${file} could not be written, so every file was put back: ${describeError(error)}`;
      throw new FactoryError("not_written", message, "Make it writable, or make a branch instead.");
    }
  }
}
