import { readOwners } from "../../checkout/owners.ts";
import type { Diagnostic } from "../../checkout/scan/result.ts";
import type { Debt } from "./debt.ts";
import type { History } from "./moves.ts";
import type { ItemRecord } from "./record.ts";

/**
 * The findings that a no to this item covers. It was about a rule in one owner's files, and it follows those
 * files to any path and owner. An owner who is new since then, and took some of them over, inherits all of it.
 */
export async function declinedBy(
  { rule, owner, commit: base }: ItemRecord,
  open: readonly Diagnostic[],
  debt: Debt,
  { root, history }: { root: string; history: History },
): Promise<Diagnostic[]> {
  const groups = [...debt.groups.values()].filter((group) => group.rule === rule);
  const all = groups.flatMap(({ findings }) => findings);
  if (groups.every((group) => group.owner === owner)) return all;

  const changes = await history.changesSince(base);
  // Without the history, only the item's own findings show where its files went.
  if (!changes) {
    const owners = new Set([owner, ...open.map(({ file }) => debt.ownerOf(file))]);
    return all.filter(({ file }) => owners.has(debt.ownerOf(file)));
  }

  const ownerThen = await readOwners(root, base);
  const pathThen = new Map([...changes.renamed].map(([old, file]) => [file, old]));
  const formerOwners = new Map(
    Object.keys(debt.scan.linted)
      .filter((file) => !changes.added.has(file))
      .map((file) => [file, ownerThen(pathThen.get(file) ?? file)]),
  );
  const established = new Set(formerOwners.values());
  if ([...established].every((other) => other === owner)) return all;

  const files = new Set([
    ...open.map(({ file }) => file),
    ...[...formerOwners].flatMap(([file, former]) => (former === owner ? file : [])),
  ]);
  const heirs = new Set([owner, ...[...files].map(debt.ownerOf).filter((now) => !established.has(now))]);
  return all.filter(
    ({ file }) =>
      files.has(file) ||
      (heirs.has(debt.ownerOf(file)) && (!formerOwners.has(file) || debt.ownerOf(file) === owner)),
  );
}
