import { Type, type Static } from "@sinclair/typebox";
import type { FileChanges } from "../../checkout/store/write.ts";
import { FactoryError } from "../../plans/errors.ts";
import { matches } from "../../plans/schema.ts";
import { DELIVERY_KEYS } from "./format.ts";
import type { Tree } from "./view.ts";

// Anyone who reads the ledger can work out a Claim's receipts. So a deliverer signs what it creates, and the
// ledger holds its public key until a Result lists those items.

/** What shows that an item is a Claim's. */
const Signers = Type.Object({
  keys: Type.Array(Type.String()),
  /** Up to this time, a release that signed nothing may have delivered it. */
  unsignedUntil: Type.Optional(Type.Number()),
});
export type Signers = Static<typeof Signers>;

const DeliveryKeys = Type.Object({
  version: Type.Literal(1),
  /** When the file was first written. */
  since: Type.Number(),
  claims: Type.Record(Type.String(), Signers),
});
type DeliveryKeys = Static<typeof DeliveryKeys>;

async function readKeys(tree: Tree): Promise<DeliveryKeys | undefined> {
  const [file] = await tree.files([DELIVERY_KEYS]);
  if (!file) return undefined;
  try {
    const content: unknown = JSON.parse(String(file));
    if (matches(DeliveryKeys, content)) return content;
  } catch {
    // Text that is no JSON has the same remedy.
  }
  throw new FactoryError(
    "ledger_invalid",
    `${DELIVERY_KEYS} on the ledger's branch is damaged, or of a later release.`,
    "Restore that file from the branch's history, or upgrade.",
  );
}

const fileOf = (content: DeliveryKeys): FileChanges => ({ [DELIVERY_KEYS]: `${JSON.stringify(content)}\n` });

export async function signersIn(tree: Tree): Promise<(claimId: string) => Signers> {
  const { since = Infinity, claims = {} } = (await readKeys(tree)) ?? {};
  return (claimId) => claims[claimId] ?? { keys: [], unsignedUntil: since };
}

/** For the commit that makes a run the Claim's deliverer. A host that signs nothing has no key. */
export async function withKey(
  tree: Tree,
  claimId: string,
  { key, at, isTakeover }: { key: string | undefined; at: number; isTakeover: boolean },
): Promise<FileChanges> {
  if (key === undefined) return {};
  const content = (await readKeys(tree)) ?? { version: 1, since: at, claims: {} };
  (content.claims[claimId] ??= { keys: [], ...(isTakeover && { unsignedUntil: at }) }).keys.push(key);
  return fileOf(content);
}

/** For the commit of the Claim's Result. */
export async function withoutKeys(tree: Tree, claimId: string): Promise<FileChanges> {
  const content = await readKeys(tree);
  if (!content) return {};
  const { [claimId]: _spent, ...claims } = content.claims;
  return fileOf({ ...content, claims });
}
