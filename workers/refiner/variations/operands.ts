import { freeNames, platformGlobals } from "../syntax/names.ts";
import {
  covers,
  insert,
  is,
  isFunction,
  isString,
  nodesOf,
  operandText,
  replace,
  roleOf,
  type Edit,
  type Node,
} from "../syntax/nodes.ts";
import type { BaseExample } from "./base-example.ts";
import { shadowing } from "./names.ts";
import { fill, inOrder, marked, thenRarely, type Variation } from "./variation.ts";

const MOST_OPERANDS = 5;
const roomyRoles = /^(arguments|elements|init|value|expression|expressions)$/;

/** The parts of the target that a rule treats as "any expression", leaves first. */
function operandsOf(base: BaseExample): Node[] {
  const isLeaf = (node: Node): boolean =>
    is(node, "Identifier", "Literal", "TemplateLiteral", "ThisExpression");
  const inner = base.values.filter((node) => roleOf(node) !== "callee" && node !== base.expression);
  const ordered = [...inner.filter(isLeaf), ...inner.filter((node) => !isLeaf(node))];
  const isFree = (node: Node): boolean => !base.reported || base.count(swap(base, node, "value")) !== 0;
  const candidates = (ordered.length > 0 ? ordered : base.values).slice(0, MOST_OPERANDS + 2);
  return [...new Set([...candidates.filter(isFree), ...candidates])].slice(0, MOST_OPERANDS);
}

const knownOperands = new WeakMap<BaseExample, Node[]>();

/** Puts an expression in place of a node and its twins, in parentheses where it needs them. */
function swap(base: BaseExample, node: Node, text: string, isLoose = false): Edit[] {
  return base
    .twins(node)
    .map((twin) => replace(twin, isLoose && !roomyRoles.test(roleOf(twin)) ? `(${text})` : text));
}

/** Each `$` in a template is the operand that was there. */
const eachOperand = (templates: string[], isLoose = false): Variation["vary"] =>
  function* (base) {
    const operands = knownOperands.get(base) ?? operandsOf(base);
    knownOperands.set(base, operands);
    // The budget may end early, so templates and operands both change from one variant to the next.
    for (const round of operands.keys()) {
      for (const [index, template] of templates.entries()) {
        const node = operands[(round + index) % operands.length] as Node;
        const text = fill(template, operandText(base.source, node));
        const edits = swap(base, node, text, isLoose);
        // A callee is seldom chosen by an operator, and a sum has no members worth reading.
        const isNumeric = is(node, "Identifier", "Literal", "BinaryExpression") && roleOf(node) !== "object";
        const rare = roleOf(node) === "callee" || (template.includes("+") && !isNumeric) || undefined;
        yield { edits, rare };
        if (edits.length > 1) yield { edits: edits.slice(0, 1), rare };
      }
    }
  };

export const looseOperand: Variation = {
  name: "loose-operand",
  turns: 2,
  vary: thenRarely(
    eachOperand(["ready ? $ : spare", "$ || spare", "$ ?? spare", "await $", "$ + 1"], true),
    eachOperand(
      ["(first, $)", "last = $", "-$", "() => $", "$ ** 2", "key in $", "typeof $", "count++"],
      true,
    ),
  ),
};

/** These mean something else at the start of a statement, of an arrow body, or of a line. */
export const leadingOperand: Variation = {
  name: "leading-token",
  isMistake: true,
  vary: eachOperand([
    "{ key: $ }.key",
    "[$][0]",
    "($)",
    "class {}",
    "function () {}.name",
    "`${$}`",
    "/a/.source",
    "{}",
    "+$",
    "1",
  ]),
};

/** A rule that expects a literal meets a value that is known only at run time. */
const unknownOperand: Variation = {
  name: "odd-operand",
  turns: 2,
  vary: thenRarely(
    eachOperand(["value", "load()"]),
    eachOperand(["`a${value}`", "value?.key", "value[key]", "this"]),
  ),
};

const mistypedOperand: Variation = {
  name: "odd-operand",
  turns: 2,
  isMistake: true,
  vary: eachOperand([
    ...["null", '""', "[]", "true", "0", "[, 1]", "{ ...$ }", "1n", "/a/g", "tag`a`", "new Thing"],
    ...["import('a')", "import.meta", "function* () {}", "(async () => {})", "(void 0)"],
  ]),
};

const specialValue: Variation = {
  name: "special-value",
  isMistake: true,
  vary: eachOperand(["undefined", "NaN", "Infinity"]),
  leadsTo: [shadowing],
};

const sideEffect: Variation = {
  name: "side-effect",
  checks: ["behaviour-change", "dropped-call"],
  *vary(base) {
    const operands = base.values.filter(
      (node) => is(node, "Identifier") && roleOf(node) !== "callee" && !platformGlobals.has(node.name),
    );
    for (const node of operands) yield { edits: swap(base, node, `track(${base.text(node)})`) };
  },
};

const bigInts: Variation = {
  name: "bigint",
  isMistake: true,
  checks: ["behaviour-change"],
  *vary({ source }) {
    const isCount = (node: Node): boolean =>
      roleOf(node) === "property" || /length|size|index/i.test(source.getText(node.parent));
    const integers = nodesOf(source).filter(
      (node) => is(node, "Literal") && /^\d+$/.test(node.raw) && !isCount(node),
    );
    if (integers.length > 0)
      yield { edits: integers.map((node) => replace(node, `${source.getText(node)}n`)) };
  },
};

const eachLiteral = (matches: (node: Node) => boolean, texts: string[]): Variation["vary"] =>
  function* (base) {
    const literals = base.sites.filter(matches).slice(0, 3);
    for (const text of texts) {
      for (const node of literals) {
        const twins = base.twins(node);
        yield { edits: (twins.length > 0 ? twins : [node]).map((twin) => replace(twin, text)) };
      }
    }
  };

const oddNumber: Variation = {
  name: "edge-number",
  rare: true,
  checks: ["behaviour-change"],
  vary: eachLiteral(
    (node) => is(node, "Literal") && typeof node.value === "number",
    ["0", "1", "-1", "1.5", "1e21"],
  ),
};

/** Whether the strings that the rule reports are all names, paths and the like, which hold no quotes. */
const reportsOnlyNames = (base: BaseExample): boolean =>
  ![base, ...base.others].some(
    ({ reported, sites, expression, target }) =>
      reported &&
      sites.some(
        (node) =>
          isString(node) && covers((expression ?? target).range, node.range) && /[\s"']/.test(node.value),
      ),
  );

const oddString: Variation = {
  name: "edge-string",
  checks: ["behaviour-change"],
  turns: 2,
  vary: thenRarely(
    inOrder(
      marked({ rare: true }, eachLiteral(isString, ['"it\'s"', "'say \"a\"'", '"a.b*("']), reportsOnlyNames),
      eachLiteral(isString, ['""', '"a-b"']),
    ),
    eachLiteral(isString, [
      '"a\\nb"',
      '"a\\\\"',
      '"`"',
      '"${a}"',
      '"$&"',
      '"1"',
      '"😀"',
      '"*/"',
      '"__proto__"',
    ]),
  ),
};

const oddPattern: Variation = {
  name: "edge-pattern",
  rare: true,
  *vary({ sites }) {
    for (const node of sites) {
      if (!is(node, "Literal") || !("regex" in node)) continue;
      const { pattern, flags } = node.regex;
      for (const flag of "giuvsy")
        if (!flags.includes(flag)) yield { edits: [replace(node, `/${pattern}/${flags}${flag}`)] };
      for (const template of ["(?:)", "$|", "(?<name>$)", "$\\/", "[$]", "$'\"`", "$\\n", "$😀"])
        yield { edits: [replace(node, `/${fill(template, pattern)}/${flags}`)] };
    }
  },
};

/** Strings have some of the methods that arrays have. */
function* onStrings(base: BaseExample): Iterable<{ edits: Edit[]; method: string }> {
  for (const node of base.sites) {
    if (!is(node, "MemberExpression") || !is(node.object, "Identifier", "ArrayExpression")) continue;
    const method = base.text(node.property);
    if (!Object.hasOwn(String.prototype, method) || !Object.hasOwn(Array.prototype, method)) continue;
    if (method !== "length") yield { edits: swap(base, node.object, '"a b c"'), method };
    const name = base.text(node.object);
    if (freeNames(base.source).has(name)) yield { edits: [insert(0, `const ${name} = "a b c";\n`)], method };
  }
}

const stringReceiver: Variation = {
  name: "string-receiver",
  rare: true,
  checks: ["behaviour-change"],
  vary: onStrings,
};

const notAnArray: Variation = {
  name: "not-an-array",
  rare: true,
  checks: ["extra-report"],
  reason: "The rule is about arrays, and this is plainly a string.",
  *vary(base) {
    const [name = "", description = ""] = base.subject.about.split("\n");
    for (const { edits, method } of base.reported ? onStrings(base) : []) {
      const names = (owner: string): boolean =>
        new RegExp(`${owner}(#|\\.prototype\\.)(\\{[\\w,]*)?${method}\\b`).test(description);
      const isOnlyForArrays =
        /array/i.test(name + description) &&
        !/string/i.test(description) &&
        !description.includes(`.${method}`);
      const isForArrays = method !== "length" && (names("Array") || isOnlyForArrays);
      if (isForArrays && !names("String")) yield { edits, control: "none" };
    }
  },
};

const repeatedUse: Variation = {
  name: "repeated-name",
  isMistake: true,
  *vary(base) {
    const inFunction = (node: Node): boolean =>
      base.sites.some((site) => isFunction(site) && covers(site.range, node.range));
    for (const node of base.values
      .filter((value) => is(value, "Identifier"))
      .sort((a, b) => Number(inFunction(b)) - Number(inFunction(a))))
      yield { edits: [replace(node, fill("[$, $]", base.text(node)))] };
  },
};

export const operands: Variation[] = [
  looseOperand,
  leadingOperand,
  sideEffect,
  bigInts,
  specialValue,
  repeatedUse,
  unknownOperand,
  mistypedOperand,
  oddNumber,
  oddString,
  oddPattern,
  stringReceiver,
  notAnArray,
];
