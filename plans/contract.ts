import { Type, type Static } from "@sinclair/typebox";
import type { WorkerDeclaration } from "./declaration.ts";
import { isRemark, remarkTypes } from "./intents.ts";
import { closed } from "./schema.ts";

const count = Type.Integer({ minimum: 0 });

export const EffectContract = Type.Union([
  closed({ kind: Type.Literal("none") }),
  closed({
    version: Type.Literal(1),
    outputs: Type.Array(closed({ type: Type.String(), min: count, max: count })),
  }),
]);
export type EffectContract = Static<typeof EffectContract>;

export function contractOf({ outputs, memory }: WorkerDeclaration): EffectContract {
  const writes = Object.entries(outputs)
    .filter(([type]) => !isRemark(type))
    .map(([type, { max }]) => ({ type, min: 0, max }));
  if (memory) writes.push({ type: memory.name, min: 1, max: 1 });
  if (writes.length === 0) return { kind: "none" };
  const all = [...writes, ...remarkTypes.map((type) => ({ type, min: 0, max: 1 }))];
  // Sorted, so that reordering a declaration does not change an admitted payload.
  return { version: 1, outputs: all.sort((a, b) => (a.type < b.type ? -1 : 1)) };
}

/** How many outputs of `type` one Claim may stage. */
export function allowance(contract: EffectContract, type: string): number {
  if ("kind" in contract) return isRemark(type) ? 1 : 0;
  return contract.outputs.find((output) => output.type === type)?.max ?? 0;
}

/** Why one Claim's outputs, given by their types, do not fulfil its contract. */
export function contractProblems(contract: EffectContract, types: readonly string[]): string[] {
  const staged = (type: string): number => types.filter((other) => other === type).length;
  const problems = [...new Set(types)]
    .filter((type) => staged(type) > allowance(contract, type))
    .map(
      (type) => `the contract allows ${allowance(contract, type)} ${type}, and ${staged(type)} were staged`,
    );
  if ("kind" in contract) return problems;

  for (const { type, min } of contract.outputs) {
    if (staged(type) < min)
      problems.push(`the contract requires ${min} ${type}, and ${staged(type)} were staged`);
  }
  if (types.every(isRemark)) problems.push("a write-capable Claim wrote nothing; cancel it instead");
  return problems;
}
