import { FactoryError } from "../../plans/errors.ts";
import type { Host } from "../hosts/host.ts";
import { readBlobs, readRef } from "../../checkout/store/read.ts";
import { commitFiles } from "../../checkout/store/write.ts";
import type { Selection, Served } from "./selection.ts";

const FILE = "served.json";
const VERSION = 1;

/** Selects from the recorded turns and, unless it is a dry run, records the new ones by compare-and-swap. */
export async function takeTurns(
  { store, clock }: Host,
  pool: string,
  date: string,
  dryRun: boolean,
  select: (served: Served) => Selection,
): Promise<Selection> {
  const ref = `refs/heads/eslint-factory/rotation-${pool}`;
  for (;;) {
    const parent = await readRef(store, ref);
    const [file] = parent ? await readBlobs(store, [`${parent}:${FILE}`]) : [];
    const served = parent ? parseTurns(ref, file) : {};
    const selection = select(served);

    const chosen = selection.verdicts.flatMap(({ candidate, selected }) =>
      selected ? candidate.identity.repository_id : [],
    );
    if (dryRun || chosen.every((id) => served[id] === date)) return selection;
    const turns = {
      version: VERSION,
      served: { ...served, ...Object.fromEntries(chosen.map((id) => [id, date])) },
    };
    const files = { [FILE]: `${JSON.stringify(turns, null, 1)}\n` };
    if (await commitFiles(store, ref, { parent, files, message: `Turns of ${date}`, at: clock.now() }))
      return selection;
  }
}

function parseTurns(ref: string, file: Buffer | undefined): Served {
  try {
    const { version, served } = JSON.parse(String(file));
    if (version === VERSION && served) return served;
  } catch {
    // Reported below, like a format that we do not know.
  }
  throw new FactoryError(
    "bad_rotation",
    `${ref} does not hold turns that this release can read.`,
    "Upgrade eslint-factory, or delete that branch to restart the rotation.",
  );
}
