import {
  insert,
  is,
  isString,
  replace,
  surround,
  type Edit,
  type Node,
  type NodeOf,
} from "../syntax/nodes.ts";
import type { BaseExample } from "./base-example.ts";
import { each, fill, sameVerdict, type Variation } from "./variation.ts";

// JSX has its own names, values and whitespace, each with a form that rules forget.

const ofType = <Type extends `${Node["type"]}`>({ sites }: BaseExample, type: Type): NodeOf<Type>[] =>
  sites.filter((node) => is(node, type));

const tagNames = ({ openingElement, closingElement }: NodeOf<"JSXElement">): Node[] =>
  [openingElement.name, closingElement?.name ?? []].flat();

const elementName: Variation = {
  name: "jsx-name",
  *vary(base) {
    for (const node of ofType(base, "JSXElement")) {
      for (const template of [
        "Library.$",
        "svg:$",
        "$.Inner",
        "this.$",
        "Library.Parts.$",
        "my-$",
        "Other",
        "div",
      ])
        yield { edits: tagNames(node).map((name) => replace(name, fill(template, base.text(name)))) };
      const { openingElement, closingElement } = node;
      yield {
        edits: closingElement
          ? [replace(openingElement, "<>"), replace(closingElement, "</>")]
          : [replace(node, "<></>")],
      };
    }
  },
};

const attributeValue: Variation = {
  name: "jsx-value",
  turns: 2,
  *vary(base) {
    for (const node of ofType(base, "JSXAttribute")) {
      const rest = { range: [node.name.range[1], node.range[1]] as const };
      const values = [
        "",
        "={value}",
        '=""',
        "={`a${value}`}",
        "={<b />}",
        "={props.value}",
        "={load()}",
        "={ready ? 'a' : 'b'}",
        "={ready && 'a'}",
        "={[...list]}",
        "={{ ...rest }}",
        "={() => {}}",
      ];
      for (const text of values) yield { edits: [replace(rest, text)] };
      for (const text of ["={null}", "={undefined}", "={1}", "={true}", "=<b />", "=<></>"])
        yield { edits: [replace(rest, text)], rare: true };
    }
  },
};

const otherAttribute: Variation = {
  name: "jsx-attribute",
  turns: 2,
  checks: ["behaviour-change"],
  *vary(base) {
    for (const node of ofType(base, "JSXOpeningElement")) {
      const last = node.attributes.at(-1) ?? node.name;
      for (const text of [
        " {...props}",
        " hidden",
        ' xlink:href="a"',
        " {...{ a: 1, ...rest }}",
        " key={id}",
        ' data-a="b"',
        " {...load()}",
      ]) {
        yield { edits: [insert(last.range[1], text)] };
        if (last !== node.name) yield { edits: [insert(node.name.range[1], text)] };
      }
      for (const attribute of node.attributes) {
        yield { edits: [replace(attribute, "{...props}")] };
        if (is(attribute, "JSXAttribute")) yield { edits: [insert(attribute.range[0], "xml:")], rare: true };
      }
    }
  },
};

const otherChild: Variation = {
  name: "jsx-child",
  turns: 2,
  *vary(base) {
    for (const node of base.sites) {
      if (!is(node, "JSXElement", "JSXFragment")) continue;
      const [opening, closing] = is(node, "JSXElement")
        ? [node.openingElement, node.closingElement]
        : [node.openingFragment, node.closingFragment];
      const withChildren = (text: string): Edit[] =>
        closing
          ? [{ range: [opening.range[1], closing.range[0]], text }]
          : [
              {
                range: [base.source.text.lastIndexOf("/", node.range[1] - 1), node.range[1]],
                text: `>${text}</${base.text("name" in opening ? opening.name : opening)}>`,
              },
            ];
      const old = closing ? base.source.text.slice(opening.range[1], closing.range[0]) : "";
      for (const template of [
        "",
        "{/* note */}$",
        "text $",
        "$ {value}",
        "<>$</>",
        "$<b />",
        "{' '}$",
        "\n  $\n",
        "{ready && <b />}",
        "{list.map((item) => <b />)}",
        "&nbsp;$",
      ])
        yield { edits: withChildren(fill(template, old)) };
      yield { edits: withChildren("{...list}"), rare: true };
    }
  },
};

const inJsx: Variation = {
  name: "jsx-position",
  *vary(base) {
    for (const node of base.sites.filter((site) => is(site, "JSXElement", "JSXFragment")).slice(0, 2)) {
      for (const template of [
        "<div>$</div>",
        "<>$</>",
        "<div>text $ text</div>",
        "<div>{$}</div>",
        "<Other slot={$} />",
        "<div>{ready && $}</div>",
        "<div>\n  $\n  $\n</div>",
      ]) {
        const [before = "", ...after] = template.split("$");
        yield { edits: surround(node, before, after.join(base.text(node))) };
      }
    }
  },
};

/** In JSX a backslash is no escape and an entity is one, so text cannot be copied to or from a string. */
const jsxText: Variation = {
  name: "jsx-text",
  checks: ["behaviour-change"],
  *vary({ sites }) {
    for (const node of sites) {
      const isAttribute = isString(node) && is(node.parent, "JSXAttribute");
      const isInBraces = isString(node) && is(node.parent, "JSXExpressionContainer");
      const texts = isAttribute
        ? ['"it\'s"', "'say \"a\"'", '"a &amp; b"', '"a\\b"', '"a\n  b"', '"{a}"']
        : isInBraces
          ? ['"it\'s"', "'say \"a\"'", '"a > b"', '"{a}"', '"&amp;"', '" a "', '"a\\nb"']
          : is(node, "JSXText") && node.value.trim()
            ? ['it\'s "a"', "a &amp; b", "a\\b", "a\n  b", " a ", "`a`"]
            : [];
      for (const text of texts) yield { edits: [replace(node, text)] };
    }
  },
};

const bracedString: Variation = {
  name: "jsx-braces",
  checks: sameVerdict,
  reason: '`a={"b"}` gives the same value as `a="b"`.',
  rare: true,
  vary: each(
    ["Literal"],
    (node) => is(node.parent, "JSXAttribute") && !/[\\&\n]/.test(node.raw) && surround(node, "{", "}"),
  ),
  undo: (node) =>
    is(node, "JSXExpressionContainer") && is(node.parent, "JSXAttribute") && isString(node.expression)
      ? [replace(node, node.expression.raw)]
      : undefined,
};

const jsxLines: Variation = {
  name: "jsx-lines",
  *vary(base) {
    for (const node of ofType(base, "JSXOpeningElement")) {
      const broken = node.attributes.map(({ range }) => insert(range[0], "\n  "));
      const last = node.attributes.at(-1) ?? node.name;
      yield { edits: [...broken, insert(last.range[1], "\n")] };
      for (const { range } of node.attributes.slice(0, 3)) yield { edits: [insert(range[1], " // keep\n")] };
    }
  },
};

export const jsxForms: Variation[] = [
  elementName,
  attributeValue,
  otherAttribute,
  otherChild,
  inJsx,
  jsxText,
  bracedString,
  jsxLines,
];
