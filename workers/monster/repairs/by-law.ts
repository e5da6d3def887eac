import { caseBlock } from "../proof/laws/case-block.ts";
import { declarationKind } from "../proof/laws/declaration-kind.ts";
import { nullishDefault, optionalChain } from "../proof/laws/nullish.ts";
import { overwrittenValue } from "../proof/laws/overwritten-value.ts";
import { strictEquality } from "../proof/laws/strict-equality.ts";
import { template } from "../proof/laws/template.ts";
import type { Law } from "../proof/laws/law.ts";
import { nodesAt } from "../proof/linted-file.ts";
import type { Repair } from "./repair.ts";

/** A repair that is a law's own rewrite of the innermost node, where the finding starts, that has one. */
function byLaw(
  rules: RegExp,
  law: Law,
  nodeType: string,
  otherwise: string,
  { chains = false } = {},
): Repair {
  return {
    rules,
    propose({ range: [start] }, file) {
      const nodes = nodesAt(file, [start, start]).filter(
        ({ type, range }) => type === nodeType && start < range[1],
      );
      // A chain of operators is reported at its first operand, and rewritten as a whole.
      const reported = nodes.filter(({ range }) => range[0] === nodes.at(-1)?.range[0]);
      const rewrites = (chains ? reported : nodes.slice(-1)).flatMap((node) => law(node, file, []));
      return rewrites.length > 0 ? rewrites.map((edits) => ({ edits, checked: true })) : otherwise;
    },
  };
}

export const lawRepairs: Repair[] = [
  byLaw(
    /^no-var$/,
    declarationKind,
    "VariableDeclaration",
    "it may be used outside its block, or before its line",
  ),
  byLaw(/^no-case-declarations$/, caseBlock, "SwitchCase", "another case may use it"),
  byLaw(
    /^no-useless-assignment$/,
    overwrittenValue,
    "VariableDeclarator",
    "nothing shows that the value can go",
  ),
  byLaw(/^prefer-template$/, template, "BinaryExpression", "a part may be an object", { chains: true }),
  byLaw(/(^|\/)eqeqeq$/, strictEquality, "BinaryExpression", "the two sides may be of different types"),
  byLaw(
    /\/prefer-nullish-coalescing$/,
    nullishDefault,
    "LogicalExpression",
    "the value may be falsy without being missing",
  ),
  byLaw(
    /\/prefer-optional-chain$/,
    optionalChain,
    "LogicalExpression",
    "the value may be falsy without being undefined",
    { chains: true },
  ),
];
