import { generateKeyPairSync, sign, verify, type KeyPairKeyObjectResult } from "node:crypto";
import type { Facts } from "./marker.ts";

/** It never leaves this process, so there is no secret to store. */
let pair: KeyPairKeyObjectResult | undefined;
const ownPair = (): KeyPairKeyObjectResult => (pair ??= generateKeyPairSync("ed25519"));

const encoding = { type: "spki", format: "der" } as const;

export const ownPublicKey = (): string => ownPair().publicKey.export(encoding).toString("base64");

/** Only what no later edit changes. The first receipt is that of the item's creation. */
const signedPart = (repositoryId: string, { worker, key, scope, at, receipts }: Facts): Buffer =>
  Buffer.from(JSON.stringify([repositoryId, worker, key, scope, at, receipts[0]]));

export function withSignature(repositoryId: string, facts: Facts): Facts {
  const signature = sign(null, signedPart(repositoryId, facts), ownPair().privateKey);
  return { ...facts, signature: signature.toString("base64") };
}

export function isSignedBy(publicKey: string, repositoryId: string, facts: Facts): boolean {
  const key = { key: Buffer.from(publicKey, "base64"), ...encoding };
  return verify(null, signedPart(repositoryId, facts), key, Buffer.from(facts.signature ?? "", "base64"));
}
