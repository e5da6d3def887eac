import path from "node:path";
import { readObjects } from "../../../checkout/blobs.ts";

function manifestsAbove(file: string): string[] {
  const folder = path.posix.dirname(file);
  return [path.posix.join(folder, "package.json"), ...(folder === "." ? [] : manifestsAbove(folder))];
}

/** The files that Node runs as CommonJS. In any other, `require` may not exist. */
export async function commonJsAmong(
  root: string,
  commit: string,
  files: readonly string[],
): Promise<Set<string>> {
  const manifests = [...new Set(files.flatMap(manifestsAbove))];
  const blobs = await readObjects(
    root,
    manifests.map((file) => `${commit}:${file}`),
  );
  const texts = new Map(manifests.map((file, index) => [file, blobs[index]?.toString()]));
  const isInModulePackage = (file: string): boolean =>
    /"type"\s*:\s*"module"/.test(
      manifestsAbove(file)
        .map((one) => texts.get(one))
        .find(Boolean) ?? "",
    );
  return new Set(
    files.filter((file) => file.endsWith(".cjs") || (file.endsWith(".js") && !isInModulePackage(file))),
  );
}
