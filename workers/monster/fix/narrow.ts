export interface Narrowed {
  /** These passed together, exactly as listed. */
  kept: string[];
  leftOut: { file: string; reason: string }[];
}

/**
 * Halves a failing set of files until the ones at fault stand alone.
 * `trial` says why a set fails. Files that are still in doubt after `maxTrials` are left out too.
 */
export async function narrowDown(
  files: readonly string[],
  trial: (files: readonly string[]) => Promise<string | undefined>,
  maxTrials: number,
): Promise<Narrowed> {
  const result: Narrowed = { kept: [], leftOut: [] };
  let trials = 0;

  /** Returns whether the whole part was kept. `knownFailure` spares a trial whose answer is certain. */
  async function admit(part: readonly string[], knownFailure?: string): Promise<boolean> {
    if (knownFailure === undefined && trials++ >= maxTrials) {
      result.leftOut.push(
        ...part.map((file) => ({ file, reason: "was not tried, as too many other files failed" })),
      );
      return false;
    }
    const reason = knownFailure ?? (await trial([...result.kept, ...part]));
    if (reason === undefined) {
      result.kept.push(...part);
    } else if (part.length === 1) {
      result.leftOut.push(...part.map((file) => ({ file, reason })));
    } else {
      const middle = Math.ceil(part.length / 2);
      const firstHalfKept = await admit(part.slice(0, middle));
      await admit(part.slice(middle), firstHalfKept ? reason : undefined);
    }
    return reason === undefined;
  }

  if (files.length > 0) await admit(files);
  return result;
}
