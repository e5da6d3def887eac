// The miner copies `hasTestName` into the rules that it writes, so that function may call nothing else.

/** Whether a file is marked as a test by its name, or by a `__tests__` folder. The path may be absolute. */
export function hasTestName(file: string): boolean {
  return /(^|[\\/])__tests?__[\\/]|[.-](test|spec)(-d)?\.\w+$/.test(file);
}

/** Whether a path from the repository's root is a test, or lies among the tests. */
export const isTestFile = (file: string): boolean =>
  hasTestName(file) || /(^|\/)((__)?(tests?|specs?|e2e|fixtures)(__)?\/|(test|spec)\.\w+$)/.test(file);
