import type { Repair } from "./repair.ts";

const entities: Record<string, string> = { "'": "&apos;", '"': "&quot;" };

/** A stray `>` or `}` is left alone, since it is usually the slip that the rule is there to catch. */
export const unescapedEntity: Repair = {
  rules: /\/no-unescaped-entities$/,
  propose({ range: [start] }, { text }) {
    const entity = entities[text[start] ?? ""];
    return entity
      ? [{ edits: [{ range: [start, start + 1], text: entity }] }]
      : "the character may be a slip";
  },
};
