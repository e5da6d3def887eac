import { testGlobals } from "../syntax/names.ts";
import { insert, is, replace, type Edit, type Node, type Source } from "../syntax/nodes.ts";
import { each, type Variation } from "./variation.ts";

const calls = ["CallExpression", "NewExpression"] as const;

/** From the first argument to the closing parenthesis. */
function argumentList(call: Node, callee: Node, source: Source): { range: [number, number] } | undefined {
  const opener = source.getTokenAfter(callee, ({ value }) => value === "(");
  return opener && opener.range[1] < call.range[1]
    ? { range: [opener.range[1], call.range[1] - 1] }
    : undefined;
}

const spreadArguments: Variation = {
  name: "spread-arguments",
  rare: true,
  checks: ["extra-report"],
  reason: "A spread may pass any arguments, such as the right ones.",
  *vary({ sites, source, reported, statement }) {
    for (const call of sites) {
      if (reported || !statement || !is(call, ...calls) || call.arguments.length < 2) continue;
      const list = argumentList(call, call.callee, source);
      const isPlain = call.arguments.every((argument) => is(argument, "Identifier", "Literal"));
      if (!list || !isPlain) continue;
      const declaration = insert(statement.range[0], `const args = [${source.text.slice(...list.range)}];\n`);
      yield { edits: [declaration, replace(list, "...args")], control: [declaration] };
    }
  },
};

const otherArguments: Variation = {
  name: "other-arguments",
  turns: 3,
  rare: true,
  *vary({ sites, source }) {
    for (const call of sites) {
      if (!is(call, ...calls)) continue;
      const list = argumentList(call, call.callee, source);
      if (!list) continue;
      const given = call.arguments.map((argument) => source.getText(argument));
      const lists = [
        ...given.map((_, count) => given.slice(0, count)),
        ...given.map((_, index) => given.with(index, "...rest")),
        ["...rest"],
        [...given, "extra"],
        [...given, "...rest"],
        [...given, "{}"],
      ];
      for (const texts of lists) yield { edits: [replace(list, texts.join(", "))] };
      for (const texts of [given.slice(1), given.toReversed(), [...given, ...given]])
        yield { edits: [replace(list, texts.join(", "))], isMistake: true };
      if (given.length > 0) yield { edits: [replace(list, `\n  ${given.join(",\n  ")},\n`)], rare: false };
    }
  },
};

const extraArgument: Variation = {
  name: "extra-argument",
  rare: true,
  checks: ["behaviour-change", "dropped-call"],
  vary: each([...calls], (call) => {
    const last = call.arguments.at(-1);
    return last && [insert(last.range[1], ", track(1)")];
  }),
};

const otherCall: Variation = {
  name: "other-call",
  turns: 2,
  rare: true,
  *vary({ sites, source }) {
    for (const call of sites) {
      if (!is(call, ...calls)) continue;
      const callee = source.getText(call.callee);
      yield { edits: [replace(call, callee)] };
      const forms = [`new ${callee}`, `new (${callee})`, `${callee}\`a\``, `${source.getText(call)}()`];
      for (const form of forms) yield { edits: [replace(call, form)], isMistake: true };
      const edits: Edit[] = is(call, "NewExpression")
        ? [{ range: [call.range[0], call.range[0] + 3], text: "" }]
        : [insert(call.range[0], "new ")];
      yield { edits, isMistake: true };
      for (const member of [".call", ".each([1])", ".only", ".todo", "[key]"])
        yield { edits: [insert(call.callee.range[1], member)] };
    }
  },
};

const otherMember: Variation = {
  name: "other-member",
  rare: true,
  *vary({ sites, source, body }) {
    for (const node of sites) {
      if (!is(node, "MemberExpression") || node.computed) continue;
      const [object, name] = [source.getText(node.object), source.getText(node.property)];
      for (const form of [`${object}[${name}]`, `${object}[0]`, object, name, `outer.${object}.${name}`])
        yield { edits: [replace(node, form)] };
      if (!body) continue;
      const inMethod = [
        insert(body.range[0], `class Holder extends Base { #${name}; run() { `),
        insert(body.range[1], " } }"),
      ];
      yield { edits: [...inMethod, replace(node.property, `#${name}`)] };
      yield { edits: [...inMethod, replace(node.object, "super")] };
    }
  },
};

/** `a[b]` reads whichever member the variable names, so it is no more `a.b` than `a[other]` is. */
const variableKey: Variation = {
  name: "variable-key",
  rare: true,
  checks: ["extra-report"],
  reason: "In `a[b]`, `b` is a variable and not the member's name.",
  *vary({ sites, source, reported }) {
    for (const node of sites) {
      if (!reported || !is(node, "MemberExpression") || node.computed || node.optional) continue;
      // `it[modifier]` is a test whatever the variable holds.
      if (is(node.object, "Identifier") && testGlobals.has(node.object.name)) continue;
      const dot = source.getTokenBefore(node.property);
      const keyed = (name: string): Edit[] => [
        { range: [dot?.range[0] ?? 0, node.range[1]], text: `[${name}]` },
      ];
      yield { edits: keyed(source.getText(node.property)), control: keyed("key") };
    }
  },
};

export const callForms: Variation[] = [
  spreadArguments,
  variableKey,
  otherArguments,
  extraArgument,
  otherCall,
  otherMember,
];
