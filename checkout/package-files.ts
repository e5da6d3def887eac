import { fileURLToPath } from "node:url";

/** A file of this package. It works from source and from the bundle, because both sit one folder deep. */
export function packageFile(relativePath: string): string {
  return fileURLToPath(new URL(`../${relativePath}`, import.meta.url));
}

/** The built form of `NAME.child.ts`. */
export function childScript(name: string): string {
  return packageFile(`dist/${name}.child.js`);
}
