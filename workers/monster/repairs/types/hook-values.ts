import type TypeScript from "typescript";
import type { TypedFile } from "../../types/typed-file.ts";
import { valueOf, valuesPassedTo, type Given } from "./given-values.ts";
import { referencesTo } from "./references.ts";

/** For `const [value, setValue] = useState<any>(first)`. */
export function valuesOfState(typed: TypedFile, call: TypeScript.CallExpression): Given[] | undefined {
  const { ts } = typed;
  const { parent } = call;
  if (!isState(call) || !ts.isVariableDeclaration(parent)) return undefined;
  const setter = ts.isArrayBindingPattern(parent.name) ? parent.name.elements[1] : undefined;
  const passed = setter && ts.isBindingElement(setter) ? valuesPassedTo(typed, setter.name, 0) : undefined;
  // An updater function returns what the state already is, or the type check objects.
  return (
    passed &&
    [...call.arguments.map((each) => valueOf(typed, each)), ...passed].filter(
      ({ node }) => !ts.isFunctionLike(node),
    )
  );
}

export const isState = ({ expression }: TypeScript.CallExpression): boolean =>
  /\buseState$/.test(expression.getText());

/** For `const timer = useRef<any>(first)`, unless it is handed to code that may assign to it. */
export function valuesOfRef(typed: TypedFile, call: TypeScript.CallExpression): Given[] | undefined {
  const { ts } = typed;
  if (!/\buseRef$/.test(call.expression.getText()) || !ts.isVariableDeclaration(call.parent))
    return undefined;
  const uses = referencesTo(typed, call.parent.name).map(({ parent }) => parent);
  if (!uses.every(ts.isPropertyAccessExpression)) return undefined;
  const assigned = uses.flatMap(({ parent }, index) =>
    ts.isBinaryExpression(parent) && parent.left === uses[index] && parent.operatorToken.getText() === "="
      ? parent.right
      : [],
  );
  return [...call.arguments, ...assigned].map((each) => valueOf(typed, each));
}
