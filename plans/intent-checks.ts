import type { ClaimMember } from "./assignment.ts";
import { contractOf, contractProblems, type EffectContract } from "./contract.ts";
import type { WorkerDeclaration } from "./declaration.ts";
import { isRemark, limits, outputSchemas, type OutputIntent } from "./intents.ts";
import { memoryProblems } from "./memory.ts";
import { schemaProblems } from "./schema.ts";
import type { UncheckedIntent } from "./staged.ts";

/** The admitted contract. A Work that was admitted without one gets its worker's declared outputs. */
export function contractFor(claim: ClaimMember, declaration: WorkerDeclaration): EffectContract {
  return claim.work.effect_contract ?? contractOf(declaration);
}

/** What is wrong with one intent, taken alone. */
export function intentProblems(
  declaration: WorkerDeclaration,
  claim: ClaimMember,
  { type, ...args }: UncheckedIntent,
): string[] {
  if (type === declaration.memory?.name) {
    const { memory, ...extra } = args as { memory?: unknown };
    const unknown = Object.keys(extra).map((name) => `${type}: "${name}" is not a known key`);
    return [...unknown, ...memoryProblems(declaration.memory, memory, claim.work_id)];
  }
  const declared = isRemark(type) || Object.hasOwn(declaration.outputs, type);
  if (!declared || !Object.hasOwn(outputSchemas, type))
    return [`${declaration.profile} does not declare the output ${type}`];

  const problems = schemaProblems(outputSchemas[type as OutputIntent["type"]], args);
  const { data, patch } = args as { data?: unknown; patch?: unknown };
  if (Buffer.byteLength(JSON.stringify(data ?? null)) > limits.dataBytes)
    problems.push(`"data" is larger than ${limits.dataBytes} bytes`);
  if (typeof patch === "string" && Buffer.byteLength(patch) > limits.patchBytes) {
    problems.push(`"patch" is larger than ${limits.patchBytes} bytes`);
  }
  return problems.map((problem) => `${type}: ${problem}`);
}

/** What is wrong with all that one Claim staged, as far as can be told without the host. */
export function stagedProblems(
  declaration: WorkerDeclaration,
  claim: ClaimMember,
  intents: readonly UncheckedIntent[],
): string[] {
  const types = intents.map(({ type }) => type);
  // A declaration that was narrowed after admission binds too.
  const overDeclared = Object.entries(declaration.outputs)
    .filter(([type, { max }]) => types.filter((other) => other === type).length > max)
    .map(([type, { max }]) => `${declaration.profile} declares at most ${max} ${type}`);
  const breaches = contractProblems(contractFor(claim, declaration), types);
  return [
    ...(breaches.length > 0 ? breaches : overDeclared),
    ...intents.flatMap((intent) => intentProblems(declaration, claim, intent)),
  ];
}
