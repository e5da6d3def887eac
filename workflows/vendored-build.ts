import { readFile } from "node:fs/promises";
import { gunzipSync, gzipSync } from "node:zlib";
import { createTar } from "nanotar";
import { glob } from "tinyglobby";
import { packageFile } from "../checkout/package-files.ts";
import manifest from "../package.json" with { type: "json" };
import { changeTo, type FileChange } from "./changes.ts";

export const buildFolder = ".github/eslint-factory";
/** One archive, so that no linter, formatter or type checker of the repository takes the build for its code. */
export const buildArchive = `${buildFolder}/build.tgz`;

/** What makes the repository's copy of the build the running one. */
export async function planVendoring(root: string): Promise<FileChange[]> {
  const tar = await archive();
  // Compared unpacked, because zlib gives other bytes on another version or processor.
  const isCurrent = (present: Buffer): boolean => unpacked(present)?.equals(tar) ?? false;
  return Promise.all([
    changeTo(root, buildArchive, gzipSync(tar, { level: 3 }), isCurrent),
    // Node projects often ignore *.tgz, send it to LFS, or convert the line endings of every file.
    changeTo(root, `${buildFolder}/.gitattributes`, Buffer.from("* -text -filter linguist-generated\n")),
    changeTo(root, `${buildFolder}/.gitignore`, Buffer.from("!*\n")),
    // Without a "files" list, the build would be published with the repository's package.
    changeTo(root, `${buildFolder}/.npmignore`, Buffer.from("*\n")),
  ]);
}

function unpacked(packed: Buffer): Buffer | undefined {
  try {
    return gunzipSync(packed);
  } catch {
    return undefined;
  }
}

/** The same build gives the same bytes on any machine. */
async function archive(): Promise<Buffer> {
  const published = await glob([...manifest.files, "package.json", "LICENSE"], {
    cwd: packageFile(""),
    ignore: ["docs/**", "**/node_modules/**"],
  });
  const files = await Promise.all(
    published.sort().map(async (name) => ({ name, data: await readFile(packageFile(name)) })),
  );
  return Buffer.from(createTar(files, { attrs: { mtime: 0, mode: "644" } }));
}
