import { readFile } from "node:fs/promises";
import { gzipSync } from "fflate";
import { createTar } from "nanotar";
import { glob } from "tinyglobby";
import { packageFile } from "../checkout/package-files.ts";
import manifest from "../package.json" with { type: "json" };

export const buildFolder = ".github/eslint-factory";
/** One archive, so that no linter, formatter or type checker of the repository takes the build for its code. */
export const buildArchive = `${buildFolder}/build.tgz`;

/** The running build, by its paths in the repository. The same build gives the same bytes on any machine. */
export async function vendoredBuild(): Promise<Map<string, Buffer>> {
  return new Map([
    [buildArchive, await archive()],
    // Node projects often ignore *.tgz, send it to LFS, or convert the line endings of every file.
    [`${buildFolder}/.gitattributes`, Buffer.from("* -text -filter linguist-generated\n")],
    [`${buildFolder}/.gitignore`, Buffer.from("!*\n")],
  ]);
}

async function archive(): Promise<Buffer> {
  const published = await glob([...manifest.files, "package.json", "LICENSE"], {
    cwd: packageFile(""),
    ignore: ["docs/**", "**/node_modules/**"],
  });
  const files = await Promise.all(
    published.sort().map(async (name) => ({ name, data: await readFile(packageFile(name)) })),
  );
  const tar = createTar(files, { attrs: { mtime: 0, mode: "644" } });
  // Node's own zlib gives other bytes on another version or processor.
  return Buffer.from(gzipSync(tar, { mtime: 0 }));
}
