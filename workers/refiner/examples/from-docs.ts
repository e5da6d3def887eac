import { parseDocument } from "yaml";
import type { StatedExample } from "../finding.ts";

const fence = /^(`{3,})(?:js|jsx|javascript|mjs|cjs|ts|tsx|typescript)\b.*\r?\n([^]*?)^\1/gm;
const inlineConfig = /\/[*/]\s*eslint\s+["']?[\w@/-]+["']?\s*:\s*(\[.*\])?.*\r?\n/;

/** The code blocks of a rule's page. Which of them break the rule is left for the rule to say. */
export function examplesInDocs(markdown: string): StatedExample[] {
  return [...markdown.matchAll(fence)].flatMap(([, , block = ""]) => {
    const [comment = "", setting] = inlineConfig.exec(block) ?? [];
    const parsed = parseDocument(setting ?? "");
    const options = setting && parsed.errors.length === 0 ? (parsed.toJS() as unknown[]).slice(1) : undefined;
    const code = block
      .replace(comment, "")
      .replace(/^\s*\/\/.*\r?\n/gm, "")
      .trim();
    // Each paragraph is usually an example of its own, but may rest on those above it.
    const pieces = new Set([...code.split(/\r?\n\r?\n(?=\S)/), code]);
    return [...pieces].map((piece) => ({ code: piece.trim(), ...(options && { options }) }));
  });
}
