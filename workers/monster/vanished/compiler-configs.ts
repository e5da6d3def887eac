import { readTexts } from "./texts.ts";

/** The `changed` files that configure TypeScript. One that a tsconfig extends can have any name. */
export async function changedCompilerConfigs(
  root: string,
  [base, commit]: [string, string],
  changed: readonly string[],
): Promise<string[]> {
  const files = changed.filter((file) => file.endsWith(".json"));
  const namesOf = (file: string): string[] => [`${base}:${file}`, `${commit}:${file}`];
  const texts = await readTexts(root, files.flatMap(namesOf));
  return files.filter(
    (file) =>
      /(^|\/)[jt]sconfig[^/]*$/.test(file) ||
      namesOf(file).some((name) => texts.get(name)?.includes('"compilerOptions"')),
  );
}
