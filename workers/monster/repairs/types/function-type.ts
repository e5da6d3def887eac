import type TypeScript from "typescript";
import type { TypedFile } from "../../types/typed-file.ts";
import type { Proposal } from "../repair.ts";
import { flowFrom, reachOf, wholeOf } from "./flow.ts";
import { staysUncalled, valueOf, valuesGivenTo } from "./given-values.ts";
import { referencesTo } from "./references.ts";
import { replace, retype } from "./retype.ts";
import { typeText, type TypeText } from "./type-text.ts";

type Node = TypeScript.Node;

/** Replaces `Function` by the signature that its calls, or else all its values, show. */
export function withSignature(
  typed: TypedFile,
  written: Node,
  holder: TypeScript.NamedDeclaration,
): Proposal[] {
  const { ts, checker } = typed;
  const { name } = holder;
  if (!name) return [];
  const uses = referencesTo(typed, name)
    .flatMap((use) =>
      ts.isBindingElement(use.parent) && use.parent.initializer !== use
        ? referencesTo(typed, use.parent.name)
        : [use],
    )
    .map((use) => wholeOf(typed, use));
  const calls = uses.flatMap((use) =>
    ts.isCallExpression(use.parent) && use.parent.expression === use ? [use.parent] : [],
  );
  const isAssigned = ({ parent }: Node, use: Node): boolean =>
    ts.isBinaryExpression(parent) && parent.left === use && parent.operatorToken.getText() === "=";
  const isOnlyCalled = uses.every(
    (use) =>
      calls.includes(use.parent as TypeScript.CallExpression) ||
      staysUncalled(typed, use, name) ||
      isAssigned(use, use),
  );
  const given = (valuesGivenTo(typed, holder) ?? []).filter(
    ({ node }) => !/^(null|undefined)$/.test(node.getText()),
  );
  const ofValues = given.map(({ type }) => typeText(typed, [checker.getNonNullableType(type)], written));
  const ofCalls = isOnlyCalled ? calls.map((call) => signatureOf(typed, call, written)) : [];
  // A callback that is handed on may be called with arguments that today's values ignore.
  const shown = [
    ofCalls,
    isOnlyCalled || !/^\(\) => (Promise<)?void/.test(ofValues[0]?.text ?? "") ? ofValues : [],
  ];

  const flow = [...flowFrom(typed, [name, ...calls]), ...uses];
  return shown.flatMap(([first, ...others]) => {
    if (!first || first.text === "Function" || others.some((other) => other?.text !== first.text)) return [];
    const needsBrackets = first.text.startsWith("(") && written.parent !== holder;
    const text = needsBrackets ? `(${first.text})` : first.text;
    const proposal = retype(typed, [replace(written, text), ...first.imports], flow);
    return [
      {
        ...proposal,
        reach: [
          ...(proposal.reach ?? []),
          ...reachOf(
            typed,
            given.map(({ node }) => node),
          ),
        ],
      },
    ];
  });
}

/** For a call whose result is not used, and whose arguments have names. */
function signatureOf(typed: TypedFile, call: TypeScript.CallExpression, place: Node): TypeText | undefined {
  const { ts } = typed;
  if (!ts.isExpressionStatement(call.parent)) return undefined;
  const parameters: TypeText[] = [];
  for (const argument of call.arguments) {
    const name = ts.isPropertyAccessExpression(argument) ? argument.name : argument;
    const found = typeText(typed, [valueOf(typed, argument).type], place);
    if (!found || found.imports.length > 0 || !ts.isIdentifier(name) || name.text === "undefined")
      return undefined;
    parameters.push({ ...found, text: `${name.text}: ${found.text}` });
  }
  return { text: `(${parameters.map(({ text }) => text).join(", ")}) => void`, imports: [] };
}
