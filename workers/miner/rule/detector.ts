import { builtinModules } from "node:module";
import type { PatternChange, Convention, OptionChange } from "../convention.ts";
import { wordsOf } from "../syntax/parse.ts";
import { flatten, namesOf, parseTerm, type Term } from "../syntax/term.ts";
import { Constants, Match, nodeTypeOf, overlapDepth, quoted } from "./match.ts";

/**
 * The matching half of a rule, as source text. The miner runs this text to count a convention's uses, and the
 * written rule is this text with a report and a fix added.
 */
export interface Detector {
  nodeTypes: string[];
  constants: Constants;
  /** Functions that `lines` call, besides the helpers. */
  functions: string[];
  /** Statements that return unless `node` is a match. */
  lines: string[];
  /** Words that a file must contain to have a match. */
  anchors: string[];
  match?: Match;
}

/** The old form, which a rule reports, or the new one, which the miner counts to measure adoption. */
export type Form = "before" | "after";

/** Stands in a specifier for every module that Node itself provides. */
export const ANY_BUILTIN = "$builtin";

export function detectorOf(convention: Convention, form: Form): Detector {
  const { change } = convention;
  if (change.shape === "specifier") return specifierDetector(change[form]);
  if (change.shape === "attribute") return attributeDetector(convention, change, form);
  if (change.shape === "rewrite") return rewriteDetector(convention, change, form);
  const detector = termDetector(convention, parseTerm(change.before), convention.from, []);
  if (change.shape !== "option")
    return { ...detector, lines: [...detector.lines, ...guardLines(change, form)] };
  const key = form === "after" ? change.key : change.oldKey;
  return {
    ...detector,
    lines: [...detector.lines, ...optionLines(change, form)],
    anchors: [...detector.anchors, ...(key ? [key] : [])],
  };
}

function termDetector(
  { limits }: Convention,
  term: Term,
  origins: Convention["from"],
  reused: string[],
): Detector {
  const constants = new Constants();
  const match = new Match(term, { limits, origins, reused, constants, miss: "return;", isTypeKnown: true });
  const isName = term.kind === "name";
  const spelled = flatten(term).filter(
    ({ kind, text }) => ["unary", "binary"].includes(kind) || /^"\w+"$/.test(text),
  );
  const names = namesOf(term).flatMap((name) => {
    const origin = origins[name];
    if (origin?.kind !== "import") return [name];
    // A file may call a whole module whatever it likes.
    return origin.name !== "*" ? [origin.name] : namesOf(term).length > 1 ? [] : [name];
  });
  return {
    nodeTypes: isName ? ["Identifier", "MemberExpression"] : [nodeTypeOf(term)],
    constants,
    functions: [],
    lines: isName ? [...match.lines, "if (!isUse(node)) return;"] : match.lines,
    anchors: [...names, ...spelled.flatMap(({ text }) => wordsOf(text))],
    match,
  };
}

/** The last name that only the new form has: the helper, method or property that the team now uses. */
export function newNameOf(change: PatternChange): string | undefined {
  if (change.shape !== "rewrite" || !change.after) return undefined;
  const [before, after] = [parseTerm(change.before), parseTerm(change.after)];
  const keys = flatten(after)
    .filter(({ kind }) => kind === "entry")
    .map(({ text }) => text);
  return namesOf(after).findLast((name) => !namesOf(before).includes(name) && !keys.includes(name));
}

function rewriteDetector(
  convention: Convention,
  change: PatternChange & { shape: "rewrite" },
  form: Form,
): Detector {
  const [before, after] = [
    parseTerm(change.before),
    change.after === undefined ? undefined : parseTerm(change.after),
  ];
  if (form === "after") {
    const detector = termDetector(convention, after ?? before, convention.to, []);
    return after ? detector : { ...detector, nodeTypes: [] };
  }

  const reused = after
    ? flatten(after)
        .filter(({ kind }) => kind === "name")
        .map(({ text }) => text)
    : [];
  const detector = termDetector(convention, before, convention.from, reused);
  const { lines, functions, constants } = detector;
  if (before.kind === "member" || before.kind === "index") lines.push("if (isWriteTarget(node)) return;");
  if (change.after?.includes("import.meta")) lines.push("if (!isInEsModule(node)) return;");
  const newName = newNameOf(change);
  if (newName) {
    lines.push(
      `if (isInsideDefinition(node, ${quoted(newName)}) || isFallbackFor(node, ${quoted(newName)}, context)) return;`,
    );
  }
  const depth = after && overlapDepth(before, after);
  const isKeptApart = Object.values(convention.limits).some((limit) => limit.mustNotBeObject);
  if (after && depth !== undefined && !isKeptApart) {
    const options = {
      limits: {},
      origins: convention.to,
      reused,
      constants,
      miss: "return false;",
      isTypeKnown: false,
    };
    const body = new Match(after, options).lines.join("\n");
    functions.push(`function isPreferredForm(node, context) {\n${body}\nreturn true;\n}`);
    lines.push(`if (isPreferredForm(node${".parent?".repeat(depth).replace(/\?$/, "")}, context)) return;`);
  }
  return detector;
}

function guardLines(change: PatternChange & { shape: "await" | "try" | "check" }, form: Form): string[] {
  const leaveUnless = (broken: string, kept: string): string =>
    `if (${form === "before" ? kept : broken}) return;`;
  if (change.shape === "try") return [leaveUnless("!isCaught(node)", "isCaught(node)")];
  if (change.shape !== "check") {
    if (form === "after") return ['if (node.parent.type !== "AwaitExpression") return;'];
    return ["if (!isNeverAwaited(node, context)) return;"];
  }
  const uses = "const uses = usesOfResult(node, context);";
  if (!change.property) {
    return [
      uses,
      "if (!uses[0]) return;",
      leaveUnless("isDereferenced(uses[0])", "!isDereferenced(uses[0])"),
    ];
  }
  return [
    uses,
    "// A result that is handed on may be checked there.",
    "if (uses.length === 0 || !uses.every(isDereferenced)) return;",
    `const isChecked = uses.some((use) => isMember(use.parent, ${quoted(change.property)}));`,
    leaveUnless("!isChecked", "isChecked"),
  ];
}

function optionLines({ index, key, oldKey }: OptionChange, form: Form): string[] {
  const hasKey = `options.properties.some((property) => nameOf(property) === ${quoted(key)})`;
  const lines = [
    `const options = node.arguments[${index}];`,
    'if (options?.type !== "ObjectExpression") return;',
    `if (${form === "after" ? "!" : ""}${hasKey}) return;`,
  ];
  if (form === "after") return lines;
  if (!oldKey)
    return [
      ...lines,
      "// A spread or computed key may supply it.",
      "if (!options.properties.every(nameOf)) return;",
    ];
  return [
    ...lines,
    `const option = options.properties.find((property) => nameOf(property) === ${quoted(oldKey)});`,
    'if (option?.type !== "Property") return;',
  ];
}

function specifierDetector(specifier: string): Detector {
  const constants = new Constants();
  const prefix = specifier.replace(ANY_BUILTIN, "");
  const isFamily = prefix !== specifier;
  // Listed, so that the rule reports the same under every version of Node.
  const family = builtinModules
    .filter((name) => !/^_|^node:|^(sys|punycode)$/.test(name))
    .map((name) => prefix + name);
  const test = isFamily
    ? `!${constants.add("builtins", family)}.includes(source)`
    : `source !== ${quoted(specifier)}`;
  return {
    nodeTypes: [
      "ImportDeclaration",
      "ImportExpression",
      "ExportNamedDeclaration",
      "ExportAllDeclaration",
      "CallExpression",
    ],
    constants,
    functions: [],
    lines: [
      ...(isFamily
        ? []
        : [
            "// A type is gone at run time, and may have no counterpart.",
            'if ("importKind" in node && node.importKind === "type") return;',
          ]),
      "const specifier = specifierOf(node);",
      "const source = stringOf(specifier);",
      `if (!specifier || !source || ${test}) return;`,
    ],
    anchors: isFamily ? [] : wordsOf(specifier),
  };
}

function attributeDetector(
  { from }: Convention,
  change: PatternChange & { shape: "attribute" },
  form: Form,
): Detector {
  const constants = new Constants();
  const origin = from[change.element];
  const isOther =
    origin?.kind === "import"
      ? `!isImported(node.name, ${constants.imported(change.element, origin)}, context)`
      : `context.sourceCode.getText(node.name) !== ${quoted(change.element)}`;
  const hasNew = `attributeOf(node, ${quoted(change.after)})`;
  const isOld = change.before
    ? [
        `const attribute = attributeOf(node, ${quoted(change.before)});`,
        `if (!attribute || ${hasNew}) return;`,
      ]
    : [`if (${hasNew} || node.attributes.some(({ type }) => type === "JSXSpreadAttribute")) return;`];
  return {
    nodeTypes: ["JSXOpeningElement"],
    constants,
    functions: [],
    lines: [`if (${isOther}) return;`, ...(form === "before" ? isOld : [`if (!${hasNew}) return;`])],
    anchors: wordsOf(`${change.element} ${change[form] ?? ""}`),
  };
}
