// Runs one RuleTester file. Without a test runner, RuleTester runs each case at once and throws on a failure.
import { createRequire } from "node:module";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { requireFromLintRoot } from "../../checkout/scan/installation.ts";

const file = path.resolve(process.argv[2] ?? "");
const { RuleTester } = createRequire(file)("eslint") as { RuleTester: { it: unknown } };
let cases = 0;
RuleTester.it = (_: string, test: () => void): void => {
  cases++;
  test();
};

if (/\.[cm]?ts$/.test(file)) {
  // ESLint itself needs jiti to load TypeScript.
  const { createJiti } = requireFromLintRoot()("jiti") as {
    createJiti(from: string): { import(file: string): Promise<unknown> };
  };
  await createJiti(file).import(file);
} else {
  await import(pathToFileURL(file).href);
}
process.once("beforeExit", () => {
  if (cases === 0) throw new Error("The file ran no RuleTester case.");
});
