import {
  insert,
  is,
  isFunction,
  replace,
  roleOf,
  surround,
  type Edit,
  type Node,
  type Source,
} from "../syntax/nodes.ts";
import { lineBreak } from "./layout.ts";
import { each, sameVerdict, type Variation } from "./variation.ts";

// Other forms, kinds and bodies of a function.

const usesOwnContext = /\b(this|arguments|super|yield|new\.target)\b/;

function otherFunctionForm(node: Node, source: Source): Edit[] | undefined {
  if (
    !isFunction(node) ||
    roleOf(node) !== "arguments" ||
    node.id ||
    node.generator ||
    usesOwnContext.test(source.getText(node))
  )
    return undefined;
  const head = `(${node.params.map((parameter) => source.getText(parameter)).join(", ")})`;
  const body = node.expression ? `{ return ${source.getText(node.body)}; }` : source.getText(node.body);
  return [
    replace(
      node,
      `${node.async ? "async " : ""}${is(node, "FunctionExpression") ? `${head} =>` : `function ${head}`} ${body}`,
    ),
  ];
}

const functionForm: Variation = {
  name: "function-form",
  checks: sameVerdict,
  reason: "This function uses no `this`, so an arrow function and a function expression do the same.",
  // A rule may mind a `return` statement, which an arrow's expression body would gain.
  vary: each(
    ["ArrowFunctionExpression", "FunctionExpression"],
    (node, { source }) => !node.expression && otherFunctionForm(node, source),
  ),
  undo: otherFunctionForm,
};

const arrowBody: Variation = {
  name: "arrow-body",
  *vary(base) {
    for (const node of base.sites.filter((site) => is(site, "ArrowFunctionExpression"))) {
      const [only, ...others] = is(node.body, "BlockStatement") ? node.body.body : [];
      const value = is(only, "ReturnStatement")
        ? only.argument
        : is(only, "ExpressionStatement") && only.expression;
      if (node.expression) yield { edits: surround(node.body, "{ return ", "; }") };
      else if (value && others.length === 0)
        yield {
          edits: [
            replace(node.body, is(value, "ObjectExpression") ? `(${base.text(value)})` : base.text(value)),
          ],
        };
      const [parameter] = node.params;
      const [opener, closer] = parameter
        ? [base.source.getTokenBefore(parameter), base.source.getTokenAfter(parameter)]
        : [];
      if (opener && closer?.value === ")")
        yield { edits: [replace(opener, node.async ? " " : ""), replace(closer, "")] };
      if (parameter && closer?.value === "=>") yield { edits: surround(parameter, "(", ")") };
    }
  },
};

const functionKind: Variation = {
  name: "function-kind",
  checks: ["lossy-fix"],
  *vary({ sites, source, fixRemovesFunction }) {
    for (const node of sites.filter(isFunction)) {
      const isMethod =
        is(node.parent, "MethodDefinition") || (is(node.parent, "Property") && node.parent.method);
      const start = (isMethod ? node.parent : node).range[0];
      if (!node.async) yield { edits: [insert(start, "async ")], rare: fixRemovesFunction };
      const keyword = source.getFirstToken(node, ({ value }) => value === "function");
      if (!node.generator && keyword?.range[0] === start)
        yield { edits: [insert(keyword.range[1], "*")], rare: true };
    }
  },
  leadsTo: [lineBreak],
};

const functionContext: Variation = {
  name: "function-context",
  checks: ["behaviour-change"],
  *vary({ sites, source }) {
    for (const node of sites.filter(isFunction)) {
      if (!is(node.body, "BlockStatement")) continue;
      for (const use of ["this", "arguments.length", "new.target", "(() => this)()"])
        // A fix that makes an arrow a function is there to give it its own `this`.
        yield {
          edits: [insert(node.body.range[0] + 1, ` show(${use});`)],
          rare: is(node, "ArrowFunctionExpression"),
        };
      const opener = source.getFirstToken(node, ({ value }) => value === "(");
      if (is(node, "FunctionExpression") && !node.id && opener)
        yield {
          edits: [insert(opener.range[0], " again"), insert(node.body.range[0] + 1, " show(typeof again);")],
        };
    }
  },
};

export const functionForms: Variation[] = [functionForm, arrowBody, functionKind, functionContext];
