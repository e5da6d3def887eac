import type { Rule } from "eslint";
import type TypeScript from "typescript";
import type { RuleKind } from "../plugins.ts";
import type { RuleWatch } from "../rule-watch.ts";

/** What the checker told a rule: nothing, nothing in an open order, something that is, or such a thing as text. */
const [NOTHING, FIXED, OPEN, PRINTED] = [0, 1, 2, 3];

/** The same in every version of the compiler. */
const MAPPED_TYPE = 32;
/** The checker makes these types before all others, so their place in a union is fixed. */
const builtInMember = /\b(string|number|bigint|boolean|symbol|object|void) \| | \| (null|undefined)\b/g;
/** Members of a union, or properties, which a mapped type has in the order of its keys. */
const severalMembers = /\||; [^}]/;

interface Answer extends Partial<Pick<TypeScript.UnionType, "types" | "isUnion">> {
  objectFlags?: number;
  /** The type that a made-up property belongs to. Before TypeScript 5 it was on the symbol itself. */
  links?: { containingType?: Answer };
  containingType?: Answer;
}

function isOpen(answer: Answer | undefined): boolean {
  if (!answer) return false;
  if (answer.isUnion?.()) return (answer.types ?? []).filter((one) => !("intrinsicName" in one)).length > 1;
  return Boolean((answer.objectFlags ?? 0) & MAPPED_TYPE) || isOpen((answer.links ?? answer).containingType);
}

function levelOf(answer: unknown): number {
  if (typeof answer === "string")
    return severalMembers.test(answer.replace(builtInMember, "")) ? PRINTED : FIXED;
  return (Array.isArray(answer) ? answer.some(isOpen) : isOpen(answer as Answer)) ? OPEN : FIXED;
}

/**
 * The checker keeps a union's members in the order in which it first met them, in whichever file. This tells which
 * reports can show that order, from what the checker answered the rule that made them.
 */
export class OrderWatch {
  readonly #watched = new WeakSet<object>();
  readonly #inFile = new Map<unknown, number>();
  #inCall = { call: -1, level: NOTHING };

  constructor(private readonly rules: RuleWatch<RuleKind>) {}

  beginFile(program: TypeScript.Program): void {
    this.#inFile.clear();
    const checker = program.getTypeChecker() as unknown as Record<string, unknown>;
    if (this.#watched.has(checker)) return;
    this.#watched.add(checker);
    for (const [name, method] of Object.entries(checker)) {
      if (typeof method === "function") checker[name] = (...args: unknown[]) => this.#note(method(...args));
    }
  }

  /** A listener may report what earlier ones found out, if it asked nothing itself or its rule is unknown. */
  mayShowOrder(report: Rule.ReportDescriptor): boolean {
    const { running, call } = this.rules;
    const isOwn = this.#inCall.call === call && running?.kind !== "other";
    const level = isOwn ? this.#inCall.level : this.#inFile.get(running);
    // The oldest form of the call begins with a node, or with null.
    const isFixedText = "messageId" in Object(report) && Object.keys(report.data ?? {}).length === 0;
    return level === PRINTED || (level === OPEN && !isFixedText);
  }

  #note(answer: unknown): unknown {
    const { running, call } = this.rules;
    if (!running) return answer;
    if (this.#inCall.call !== call) this.#inCall = { call, level: NOTHING };
    const level = levelOf(answer);
    if (level > this.#inCall.level) {
      this.#inCall.level = level;
      this.#inFile.set(running, Math.max(level, this.#inFile.get(running) ?? NOTHING));
    }
    return answer;
  }
}
