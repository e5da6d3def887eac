import { readdirSync, readFileSync } from "node:fs";
import path from "node:path";
import type { Metafile } from "esbuild";

/** The licence texts of every package that has code in these builds. `root` is their working directory. */
export function licenceNotices(root: string, builds: readonly Metafile[]): string {
  const folders = builds
    .flatMap(({ outputs }) => Object.values(outputs))
    .flatMap(({ inputs }) => Object.entries(inputs))
    .filter(([, { bytesInOutput }]) => bytesInOutput > 0)
    .flatMap(([file]) => /^(.*\/)?node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []);
  const notices = new Set([...new Set(folders)].map((folder) => noticeOf(path.join(root, folder))).sort());
  return ["This build includes the packages below.", ...notices].join(`\n\n${"=".repeat(80)}\n`) + "\n";
}

function noticeOf(folder: string): string {
  const read = (name: string): string => readFileSync(path.join(folder, name), "utf8").trim();
  const { name, version } = JSON.parse(read("package.json")) as { name: string; version: string };
  const names = readdirSync(folder).sort();
  const texts = (pattern: RegExp): string[] => names.filter((file) => pattern.test(file)).map(read);
  const files = texts(/^(licen[cs]e|copying)/i);
  // Some packages print their licence only as a section of the README.
  const licence =
    files.length > 0 ? files : /^#* *licen[cs]e\b.*?copyright.*/ims.exec(texts(/^readme/i).join("\n"));
  if (!licence) {
    throw new Error(
      `${name} ${version} is bundled but has no licence text. Move it to "dependencies", or replace it.`,
    );
  }
  return [`${name} ${version}`, ...licence, ...texts(/^notice/i)].join("\n\n");
}
