import { isBuiltin } from "node:module";
import { freeNames, tagsNamed, testGlobals } from "../syntax/names.ts";
import {
  covers,
  insert,
  is,
  isString,
  nodesOf,
  replace,
  roleOf,
  type Edit,
  type Node,
  type NodeOf,
  type Source,
} from "../syntax/nodes.ts";
import type { BaseExample } from "./base-example.ts";
import { each, sameVerdict, type Variation } from "./variation.ts";

/** Edits that spell each use of a declared name differently. */
function respellUses(declaration: Node, source: Source, spell: (name: string) => string): Edit[] {
  return source.getDeclaredVariables(declaration).flatMap(({ name, references }) => {
    const uses = references.filter(({ init }) => !init).map(({ identifier }) => identifier);
    return [...new Set([...uses, ...tagsNamed(source, name)])].map((use) => {
      const isShorthand = is(use.parent, "Property") && use.parent.shorthand;
      return replace(use, `${isShorthand ? `${name}: ` : ""}${spell(name)}`);
    });
  });
}

const aliasFor = (name: string): string => `${name}Alias`;

function isRequire(node: Node | null | undefined): node is NodeOf<"CallExpression"> {
  return is(node, "CallExpression") && is(node.callee, "Identifier") && node.callee.name === "require";
}

/** Varies every import, however far it is from the report. */
function eachImport(
  editsFor: (node: NodeOf<"ImportDeclaration">, base: BaseExample) => Edit[] | undefined,
): Variation["vary"] {
  return function* (base) {
    for (const node of base.source.ast.body) {
      const edits = is(node, "ImportDeclaration") && editsFor(node, base);
      if (edits) yield { edits };
    }
  };
}

const importAlias: Variation = {
  name: "import-alias",
  // Many rules know an API by its usual name, which is the one that people keep.
  rare: true,
  checks: sameVerdict,
  reason: "A renamed import is the same binding.",
  *vary(base) {
    for (const node of nodesOf(base.source)) {
      if (is(node, "ImportSpecifier") && node.local.range[0] === node.imported.range[0]) {
        yield {
          edits: [
            insert(node.range[1], ` as ${aliasFor(node.local.name)}`),
            ...respellUses(node, base.source, aliasFor),
          ],
        };
      }
      if (is(node, "VariableDeclarator") && isRequire(node.init) && is(node.id, "ObjectPattern")) {
        const names = node.id.properties.flatMap((part) =>
          is(part, "Property") && part.shorthand ? [part] : [],
        );
        if (names.length < node.id.properties.length) continue;
        const renamed = names.map((part) => insert(part.key.range[1], `: ${aliasFor(base.text(part.key))}`));
        yield { edits: [...renamed, ...respellUses(node, base.source, aliasFor)], detail: "require" };
      }
    }
  },
  undo(node, source) {
    if (
      !is(node, "ImportSpecifier") ||
      !is(node.imported, "Identifier") ||
      node.imported.name === node.local.name
    )
      return undefined;
    const { name } = node.imported;
    return [replace(node, name), ...respellUses(node, source, () => name)];
  },
};

const stringImportName: Variation = {
  name: "string-import-name",
  rare: true,
  checks: sameVerdict,
  reason: 'The name in `import { "a" as a }` is the same export.',
  *vary({ source }) {
    for (const node of nodesOf(source)) {
      if (is(node, "ImportSpecifier") && is(node.imported, "Identifier"))
        yield { edits: [replace(node, `"${node.imported.name}" as ${node.local.name}`)] };
      if (is(node, "ExportSpecifier") && is(node.exported, "Identifier"))
        yield { edits: [replace(node, `${source.getText(node.local)} as "${node.exported.name}"`)] };
    }
  },
};

const namespaceImport: Variation = {
  name: "namespace-import",
  checks: ["missed-report"],
  reason: "A member of a namespace import is the same export.",
  vary: eachImport((node, base) => {
    const [only, ...others] = node.specifiers;
    if (!is(only, "ImportSpecifier") || others.length > 0 || covers(node.range, base.target.range))
      return undefined;
    const uses = respellUses(only, base.source, () => `library.${base.text(only.imported)}`);
    return [replace(node, `import * as library from ${node.source.raw};`), ...uses];
  }),
};

const requireInstead: Variation = {
  name: "require-instead",
  vary: eachImport((node, base) => {
    const named = node.specifiers.filter((specifier) => is(specifier, "ImportSpecifier"));
    const pattern = `{ ${named.map((specifier) => base.text(specifier).replace(" as ", ": ")).join(", ")} }`;
    return [
      replace(
        node,
        `const ${named.length > 0 ? pattern : (node.specifiers[0]?.local.name ?? "loaded")} = require(${node.source.raw});`,
      ),
    ];
  }),
  leadsTo: [importAlias],
};

const importInstead: Variation = {
  name: "import-instead",
  vary: each(["VariableDeclaration"], (node, base) => {
    const [{ id, init }] = node.declarations;
    const [name] = isRequire(init) ? init.arguments : [];
    return name && [replace(node, `import ${base.text(id).replaceAll(":", " as")} from ${base.text(name)};`)];
  }),
  leadsTo: [importAlias, namespaceImport],
};

function moduleName(node: Node): string | undefined {
  const namesModule = roleOf(node) === "source" || isRequire(node.parent);
  return namesModule && isString(node) && isBuiltin(node.value) ? node.value : undefined;
}

const nodePrefix: Variation = {
  name: "node-prefix",
  checks: sameVerdict,
  reason: "With or without `node:`, it is the same built-in module.",
  *vary({ source }) {
    for (const node of nodesOf(source)) {
      const name = moduleName(node);
      const other = name?.startsWith("node:") ? name.slice("node:".length) : `node:${name}`;
      if (name && isBuiltin(other)) yield { edits: [replace(node, `"${other}"`)] };
    }
  },
  undo: (node) =>
    moduleName(node)?.startsWith("node:")
      ? [{ range: [node.range[0] + 1, node.range[0] + 6], text: "" }]
      : undefined,
};

const importAttributes: Variation = {
  name: "import-attributes",
  // The example's module is seldom data.
  isMistake: true,
  checks: ["lossy-fix"],
  vary: eachImport((node) => [insert(node.source.range[1], ' with { type: "json" }')]),
};

const otherImportForms: Variation = {
  name: "import-form",
  turns: 2,
  *vary({ source }) {
    for (const node of source.ast.body) {
      if (!is(node, "ImportDeclaration")) continue;
      const clauses = [
        "import",
        "import {} from",
        "import first, * as all from",
        "import { default as first } from",
        "export * from",
        "export * as all from",
        "export { default } from",
      ];
      for (const clause of clauses)
        yield { edits: [replace(node, `${clause} ${node.source.raw};`)], rare: true };
      yield { edits: [replace(node, `await import(${node.source.raw});`)], rare: true };
      yield { edits: [insert(node.range[1], `\nimport { another } from ${node.source.raw};`)] };
      const [first] = node.specifiers;
      if (first) yield { edits: [insert(node.range[0] + "import".length, " first,")] };
      if (first) yield { edits: [insert(first.range[0], "another as renamed, ")] };
    }
  },
};

/** Test frameworks and Node offer their globals as imports too. The rule's examples say which framework it is. */
const importedGlobal: Variation = {
  name: "imported-global",
  *vary({ source, subject }) {
    for (const name of freeNames(source)) {
      const origin = testGlobals.has(name)
        ? subject.importedFrom.get(name)
        : { Buffer: "node:buffer", URL: "node:url" }[name];
      if (typeof origin === "string") yield { edits: [insert(0, `import { ${name} } from "${origin}";\n`)] };
    }
  },
  leadsTo: [importAlias, stringImportName, requireInstead],
};

export const importForms: Variation[] = [
  nodePrefix,
  importAlias,
  importedGlobal,
  namespaceImport,
  stringImportName,
  requireInstead,
  importInstead,
  importAttributes,
  otherImportForms,
];
