import { uniformInt } from "pure-rand/distribution/uniformInt";
import { xoroshiro128plus } from "pure-rand/generator/xoroshiro128plus";
import type { Files } from "./repository.ts";

// A small typed project and random edits to it. In a template, `$N` is the module's number and `$L` a lower one.

const MODULES = 6;

/** What each other hole can hold. */
const fillings: Record<string, string[]> = {
  E: [
    ...["1", "'a'", "true", "null", "pending()", "[1]", "text", "maybe", "(text ? 1 : 2)", "shared", "own"],
    ...[
      "av",
      "av",
      "af()",
      "af()",
      "af",
      "new AC()",
      "new AC().m()",
      "new AC().p",
      "new AC().m",
      "(av as AT)",
    ],
    ...[
      "{ m() {} }",
      "{ m: () => {} }",
      "{ /** @deprecated */ p: 1 }",
      "{ p: 1 }",
      "{ p: af() }",
      "ns",
      "<i />",
    ],
  ],
  T: [
    ...["number", "string", "void", "any", "Promise<number>", "string | undefined", "Shared"],
    ...["'a' | 'b'", "'b' | 'a'"],
    ...[
      "AT",
      "AT",
      "AC",
      "AT[]",
      "typeof av",
      "typeof own",
      "{ m(): void }",
      "{ m: () => void }",
      "typeof import('./x')",
    ],
  ],
  D: ["", "", "/** Old. */", "/** @deprecated */", "/** @deprecated Use {@link af}. */"],
  B: [
    "",
    "void av;",
    "af();",
    "pending();",
    "own = undefined;",
    "void this;",
    "throw 1;",
    "void `${av}`;",
    "if (!maybe) throw 1;",
  ],
  A: ["", "", "async"],
  P: ["", "private", "readonly", "static"],
};

const from = (exported: string, local: string): string[] => [
  ...["m$L", "m$L", "index"].map((module) => `import { ${exported}$L as ${local} } from "./${module}";`),
  `import { ${exported} as ${local} } from "./x";`,
  `import ${local} from "./m$L";`,
];

/** A module has one statement from each list. */
const statements: string[][] = [
  ...[from("v", "av"), from("f", "af"), from("C", "AC"), from("T", "AT")],
  ["const ns = 1;", "const ns = 1;", 'import * as ns from "./m$L";', 'import * as ns from "./legacy";'],
  ["declare const maybe: string | undefined;", "const maybe = av;"],
  [
    "let own: string | undefined = text;",
    "const own = maybe;",
    "const own = (() => { if (!maybe) throw 1; })();",
  ],
  [
    "",
    "",
    "if (!maybe) throw 1;",
    "assertText(maybe);",
    "// eslint-disable-next-line @typescript-eslint/no-floating-promises\naf();",
  ],
  [
    "$D export const v$N = $E;",
    "$D export const v$N: $T = $E;",
    "export const { p: v$N } = { p: $E };",
    "const w = $E; export { $D w as v$N };",
    '$D export { v$L as v$N } from "./m$L";',
  ],
  [
    "$D export $A function f$N() { $B return $E; }",
    "$D export $A function f$N(): $T { $B return $E; }",
    "$D export $A function f$N() { $B }",
    "$D export const f$N = $A () => { $B return $E; };",
    "export const f$N = function () { $B };",
    "export const f$N = wrap(() => { $B return $E; });",
    "export function f$N(x?: string | number) { $B return typeof x === 'string' || $E; }",
    "export function f$N(x?: string | number) { $B return typeof x === 'string'; }",
    "export function f$N(): void { $B } f$N.extra = $E;",
  ],
  [
    "$D export class C$N { $P p = $E; $D $A m() { $B return $E; } }",
    "export class C$N { $P p: $T = $E; $D m = (): $T => { $B return $E; }; }",
    "export class C$N { p; constructor() { $B this.p = $E; } m(this: void) { $B } }",
    "export class C$N extends AC { get q() { return $E; } }",
  ],
  [
    "$D export type T$N = $T;",
    "export interface T$N { $D p: $T }",
    "export enum T$N { $D A, B = 'b' }",
    "export type T$N = $T; export const T$N = $E;",
  ],
  ["", "", "export default $E;", "export default function () { return $E; }"],
  [
    ...Array<string>(6).fill(""),
    "void `${null! as AC | 'b' | Shared | 'a'}`;",
    "declare global { interface Shared { from$N: $T } }",
    'declare module "./m$L" { interface T$L { from$N: $T } }',
  ],
];

const target = [
  "$D export const v: $T = null!; export $A function f() { return 1; } export class C { m() {} } export type T = $T;",
];
const imports = 'import { v0 as av, C0 as AC, type T0 as AT } from "../m0"; const own = 1;';

/** An empty text is a file that is not there. */
const otherFiles: Record<string, string[][]> = {
  "index.ts": Array.from({ length: MODULES }, (_, n) => [
    ...Array<string>(3).fill(`export * from "./m${n}";`),
    `export { $D v${n}, f${n} } from "./m${n}";`,
  ]),
  "x/index.ts": [[imports], target],
  "x.ts": [["", "", ...target]],
  "legacy.js": [
    [
      "",
      "exports.p = 1;",
      "exports.p = function () { this.q = 'a'; };",
      "/** @type {Shared} */ export let p;",
    ],
  ],
  "globals.ts": [
    ["interface Shared { $D p: number }", "interface Shared { m(): void }"],
    ["$D declare const shared: Shared;", "function shared() { return text; }"],
  ],
  "tsconfig.json": [
    [
      '"strict": true',
      '"strict": true',
      '"strict": true, "allowJs": true',
      '"strict": false, "allowJs": true',
    ].map(
      (options) =>
        `{ "exclude": ["*.mjs", "node_modules"], "compilerOptions": { "noLib": true, "types": [], "jsx": "preserve", "jsxFactory": "ns.h", ${options} } }`,
    ),
  ],
};

/** The standard library would cost more than all the rest. */
const library = `interface Array<T> { [n: number]: T } interface ReadonlyArray<T> { readonly [n: number]: T }
  ${["Boolean", "Function", "CallableFunction", "NewableFunction", "IArguments", "Number", "Object", "RegExp", "String"].map((name) => `interface ${name} {}`).join(" ")}
  interface PromiseLike<T> { then(a: (value: T) => unknown, b: () => unknown): unknown }
  interface Promise<T> { then(a: (value: T) => unknown, b: () => unknown): unknown }
  declare const text: string; declare function pending(): Promise<number>;
  declare function wrap<T>(value: T): T; declare function assertText(value: unknown): asserts value is string;`;

interface Slot {
  file: string;
  module: number;
  templates: string[];
  /** The chosen template, cut at its holes, and what each piece is now. */
  pieces: { hole?: string; text: string }[];
}

export class TypedProject {
  readonly #random;
  readonly #slots: Slot[];

  /** Without `hasCircles`, values come from lower modules only. Nothing is reused once the checker meets a circle. */
  constructor(
    seed: number,
    private readonly hasCircles = false,
  ) {
    this.#random = xoroshiro128plus(seed);
    const modules = Array.from({ length: MODULES }, (_, n): [string, string[][]] => [
      `m${n}.tsx`,
      statements,
    ]);
    this.#slots = [...modules, ...Object.entries(otherFiles)].flatMap(([file, lists], module) =>
      lists.map((templates) => this.#rewrite({ file, module, templates, pieces: [] })),
    );
  }

  files(): Files {
    const files: Files = { "lib.d.ts": library };
    for (const { file, pieces } of this.#slots)
      files[file] = `${files[file] ?? ""}${pieces.map(({ text }) => text).join("")}\n`;
    return Object.fromEntries(Object.entries(files).filter(([, text]) => text?.trim()));
  }

  /** Changes one statement, or more often one hole in it. */
  edit(): void {
    for (const before = JSON.stringify(this.files()); before === JSON.stringify(this.files());) {
      const slot = this.#pick(this.#slots);
      const holes = slot.pieces.filter(({ hole }) => hole);
      const piece = holes.length > 0 ? this.#pick(holes) : undefined;
      // Imports have no holes, and would otherwise be most of the edits.
      if (this.#pick([true, false, false])) this.#rewrite(slot);
      else if (piece?.hole) piece.text = this.#pick(fillings[piece.hole] ?? []);
    }
  }

  #rewrite(slot: Slot): Slot {
    const most = this.hasCircles ? MODULES - 1 : slot.module - 1;
    const lower = most >= 0 ? String(uniformInt(this.#random, 0, most)) : "_";
    const usable = slot.templates.filter((text) => slot.module > 0 || !text.includes('"./x"'));
    const template = this.#pick(usable).replaceAll("$N", String(slot.module)).replaceAll("$L", lower);
    slot.pieces = template.split(/(\$[A-Z])/).map((text) => {
      const choices = text.startsWith("$") ? fillings[text.slice(1)] : undefined;
      return choices ? { hole: text.slice(1), text: this.#pick(choices) } : { text };
    });
    return slot;
  }

  #pick<Item>(items: readonly Item[]): Item {
    return items[uniformInt(this.#random, 0, items.length - 1)] as Item;
  }
}

/**
 * Real typed rules, a rule that needs no types, and one that reports all that it can tell of each imported name. That
 * one sorts what it lists and passes it off as fixed text, or few results would be reused for fear of a union's order.
 */
export const typedConfig = (parserOptions: object): string => `
import tseslint from "typescript-eslint";
const describer = { meta: { docs: { fileLocal: true }, messages: {} }, create(context) {
  const services = context.sourceCode.parserServices;
  const checker = services.program.getTypeChecker();
  const ofSymbol = (symbol) => symbol ? [symbol.declarations?.map((node) => [node.kind, node.initializer?.kind,
    node.modifiers?.map(({ kind }) => kind)]), symbol.getJsDocTags(checker).map(({ name, text }) => [name, text?.map((part) => part.text)])] : [];
  const ofType = (type, depth) => {
    if (type.isUnion()) return type.types.map((member) => JSON.stringify(ofType(member, depth))).sort();
    if (!(type.isClassOrInterface() || type.objectFlags & 31) || depth === 0) return [type.symbol?.escapedName, type.intrinsicName, type.value];
    return [type.symbol?.escapedName, type.getProperties().map((one) => [one.name, ofSymbol(one), ofType(checker.getTypeOfSymbol(one), depth - 1)]).sort(),
      [...type.getCallSignatures(), ...type.getConstructSignatures()].map((one) =>
        [Boolean(checker.getTypePredicateOfSignature(one)), ofType(one.getReturnType(), depth - 1)]),
      (type.target ? checker.getTypeArguments(type) : []).map((one) => ofType(one, depth - 1))];
  };
  return { "ImportSpecifier, ImportDefaultSpecifier, ImportNamespaceSpecifier"({ local: node }) {
    const symbol = checker.getAliasedSymbol(services.getSymbolAtLocation(node));
    const types = [checker.getTypeOfSymbol(symbol), checker.getDeclaredTypeOfSymbol(symbol)];
    const messageId = JSON.stringify([ofSymbol(symbol), types.map((type) => ofType(type, 3))]);
    describer.meta.messages[messageId] = messageId;
    context.report({ node, messageId });
  } };
} };
const typed = ["await-thenable", "no-deprecated", "no-misused-promises", "no-unnecessary-condition", "no-unsafe-assignment",
  "no-unsafe-call", "no-unsafe-member-access", "no-unsafe-return", "unbound-method", "no-explicit-any", "restrict-template-expressions"];
export default [{ ignores: ["*.d.ts", "*.*js"] }, tseslint.configs.base, {
  files: ["**/*.ts", "**/*.tsx"],
  plugins: { local: { rules: { describer } } },
  languageOptions: { parserOptions: ${JSON.stringify(parserOptions)} },
  rules: { ...Object.fromEntries(typed.map((name) => ["@typescript-eslint/" + name, 1])), "local/describer": 1, "no-void": 1,
    "@typescript-eslint/no-floating-promises": [2, { checkThenables: true }] },
}];`;
