import type { Version } from "../tree/eslint-version.ts";
import { method } from "./hazards/hazard.ts";

/** A rule of ESLint or of a plugin that reports code which seldom does what its author meant. */
export interface StockRule {
  /** As the config names it. */
  id: string;
  /** What it catches. */
  catches: string;
  /** The same as code. */
  before: string;
  options?: unknown[];
  /** Matches the text of a config that extends a preset which has it. */
  preset?: RegExp;
  /** The package that must be installed, and loaded by the config. */
  plugin?: string;
  /** The version of ESLint that added it, if that is later than 5.0. */
  since?: Version;
  /** The major version of ESLint from which its recommended preset has it. */
  recommendedSince?: number;
  /** Its violations are often deliberate, so it is proposed only where there are none. */
  guardsOnly?: true;
  /** Selects the violations that are more than style. It is proposed only where they are at least half. */
  harmful?: string;
  /** Matches a line that breaks it on purpose. It is not proposed where most violations do. */
  deliberate?: RegExp;
  /** Matches a line that it reports wrongly. It is not proposed where there is one. */
  mistaken?: RegExp;
  /** TypeScript reports the same. */
  compilerChecks?: true;
}

const recommended = (id: string, catches: string, before: string, more?: Partial<StockRule>): StockRule => ({
  id,
  catches,
  before,
  recommendedSince: 0,
  ...more,
});
const guardsOnly = true;
const compilerChecks = true;

const ofPlugin =
  (prefix: string, plugin: string, preset: RegExp) =>
  (name: string, catches: string, before: string): StockRule => ({
    id: `${prefix}/${name}`,
    catches,
    before,
    plugin,
    preset,
  });
const react = ofPlugin("react", "eslint-plugin-react", /react(Plugin)?\W.{0,20}recommended|next/i);
const hooks = ofPlugin("react-hooks", "eslint-plugin-react-hooks", /hooks.{0,30}recommended|next|react-app/i);
const typed = ofPlugin(
  "@typescript-eslint",
  "@typescript-eslint/eslint-plugin",
  /(ts|typescript).{0,30}(recommended|strict)/i,
);
const jest = ofPlugin("jest", "eslint-plugin-jest", /jest.{0,30}(recommended|all)/i);
const vitest = ofPlugin("vitest", "@vitest/eslint-plugin", /vitest.{0,30}(recommended|all)/i);
const promise = ofPlugin("promise", "eslint-plugin-promise", /promise.{0,30}recommended/i);

/** Chosen by what they catch. None needs types, nor a list of globals. */
export const stockCatalogue: StockRule[] = [
  {
    id: "array-callback-return",
    catches: "a callback of `map`, `filter` or the like that returns nothing",
    before: "$list.filter(($x) => { $test; })",
    options: [{ allowImplicit: true }],
    // A library's function of that name, such as `Option.map`, is no array's.
    mistaken: /\b[A-Z]([A-Z]?|[a-z]+)\.(map|flatMap|filter|reduce)\(/,
    // The callback never returns, and the result is used.
    harmful: `${method("map", "flatMap", "filter", "find", "findIndex", "some", "every", "reduce", "sort")}:not(ExpressionStatement > *, ExpressionStatement > ChainExpression > *) > :function[async=false][body.type='BlockStatement']:not(:has(ReturnStatement, ThrowStatement))`,
  },
  {
    id: "no-self-compare",
    catches: "a value compared with itself",
    before: "$x === $x",
    // This is also how a variable is tested for `NaN`.
    mistaken: /(?<![\w$.])([\w$]+) ?[!=]==? ?\1(?![\w$.([])/,
  },
  {
    id: "no-unreachable-loop",
    catches: "a loop that never runs twice",
    before: "for ($x of $list) return $y;",
    since: [7, 3],
    guardsOnly,
  },
  {
    id: "no-template-curly-in-string",
    catches: "a placeholder in a string that is no template",
    before: '"${$x}"',
    // Elsewhere it is often a template for another program.
    harmful: `:matches(NewExpression[callee.name=/Error$/], CallExpression[callee.object.name=/^(console|logger|log|toast)$/]) > Literal[value=/[$][{]/]`,
  },
  {
    id: "no-constructor-return",
    catches: "a constructor that hands back another object",
    before: "constructor() { return $x; }",
    since: [6, 7],
    guardsOnly,
  },
  {
    id: "no-throw-literal",
    catches: "a thrown value that is no error, and so has no stack",
    before: 'throw "$text";',
    guardsOnly,
  },
  {
    id: "no-new-wrappers",
    catches: "a boxed string, number or boolean, which is always truthy",
    before: "new Boolean($x)",
    guardsOnly,
  },
  {
    id: "no-unmodified-loop-condition",
    catches: "a loop whose condition never changes",
    before: "while ($x) { $y; }",
    guardsOnly,
  },
  recommended(
    "no-constant-binary-expression",
    "a comparison or fallback whose result is fixed",
    "$x + $y ?? $z",
    {
      since: [8, 14],
      recommendedSince: 9,
      // Only the known slips: a fallback after a calculation, and a comparison with a new object or of a negation.
      // Code that is switched off or that chains an assignment means what it says.
      harmful: [
        "LogicalExpression[operator='??'][left.type=/^(Binary|Unary|Call)Expression|TemplateLiteral$/]:not([left.operator=/=/][right.raw='false']):not([left.type='CallExpression'][left.callee.name!=/^(Number|String|Boolean)$/])",
        "LogicalExpression[operator='||'][left.type='TemplateLiteral']",
        "BinaryExpression[operator=/^[!=]=/]:matches([right.type=/^(Array|Object)Expression$/], [left.operator=/^(!|typeof)$/][right.raw='null'], [left.operator=/^(!|typeof)$/][right.name='undefined'])",
      ].join(", "),
    },
  ),
  recommended("no-unsafe-optional-chaining", "an optional chain whose `undefined` then throws", "($x?.y).z", {
    since: [7, 15],
    recommendedSince: 8,
  }),
  recommended("no-dupe-else-if", "a branch that can never be taken", "if ($x) {} else if ($x) {}", {
    since: [6, 7],
    recommendedSince: 7,
  }),
  recommended("no-duplicate-case", "a `case` that can never be reached", "case $x: case $x:"),
  recommended(
    "no-unsafe-finally",
    "a `finally` that swallows the result or error",
    "finally { return $x; }",
    {
      harmful:
        "TryStatement:matches([handler=null], :has(CatchClause ThrowStatement)) > BlockStatement.finalizer",
    },
  ),
  recommended("no-fallthrough", "a `case` that runs on into the next", "case $x: $y; case $z:", {
    guardsOnly,
  }),
  recommended(
    "no-new-native-nonconstructor",
    "`new Symbol()` or `new BigInt()`, which throws",
    "new Symbol()",
    {
      since: [8, 27],
      recommendedSince: 9,
      compilerChecks,
    },
  ),
  recommended("use-isnan", "a comparison with `NaN`, which is never equal", "$x === NaN"),
  recommended("for-direction", "a loop that counts away from its end", "for (; $i < $n; $i--)"),
  recommended(
    "no-async-promise-executor",
    "a promise that never settles if its executor throws",
    "new Promise(async () => {})",
    {
      since: [5, 3],
      recommendedSince: 6,
      guardsOnly,
    },
  ),
  recommended("no-self-assign", "a value assigned to itself", "$x = $x", { guardsOnly, compilerChecks }),
  recommended("no-cond-assign", "an assignment in place of a comparison", "if ($x = $y)", { guardsOnly }),
  recommended("no-sparse-arrays", "a stray comma that leaves a hole in an array", "[$x, , $y]", {
    guardsOnly,
  }),
  recommended("valid-typeof", "a `typeof` test that can never hold", 'typeof $x === "strnig"', {
    compilerChecks,
  }),
  recommended("no-dupe-keys", "a key that overwrites an earlier one", "{ a: $x, a: $y }", { compilerChecks }),
  recommended("no-const-assign", "an assignment to a constant, which throws", "const $x = $y; $x = $z;", {
    compilerChecks,
  }),
  recommended("no-import-assign", "an assignment to an import", "$imported = $x", {
    since: [6, 4],
    recommendedSince: 7,
    compilerChecks,
    guardsOnly,
  }),
  recommended("no-unsafe-negation", "a `!` that negates only the left operand", "!$key in $object", {
    compilerChecks,
  }),
  recommended("no-unreachable", "code that can never run", "return; $x;", {
    compilerChecks,
    // A `break` or a bare `return` after a jump is only a habit.
    deliberate: /^\s*(break\b|return;?\s*$)/,
  }),
  recommended("getter-return", "a getter that returns nothing", "get $x() {}", {
    compilerChecks,
    guardsOnly,
  }),
  recommended("no-this-before-super", "`this` before `super()`, which throws", "this.$x; super();", {
    compilerChecks,
  }),
  {
    ...hooks("rules-of-hooks", "a hook that is not called on every render", "if ($x) useState()"),
    // A library's `use`, as in `Swiper.use(…)`, is taken for React's.
    mistaken: /(?<!React)\.use\(/,
  },
  {
    ...react("jsx-key", "a list item with no `key`", "$list.map(($x) => <Item />)"),
    harmful: `${method("map")} > :function > JSXElement:not(:has(JSXAttribute[name.name='key'])), ${method("map")} > :function > BlockStatement > ReturnStatement > JSXElement:not(:has(JSXAttribute[name.name='key']))`,
  },
  {
    ...react(
      "no-unstable-nested-components",
      "a component that is defined anew on every render, and so loses its state",
      "function Outer() { const Inner = () => <a />; return <Inner />; }",
    ),
    options: [{ allowAsProps: true }],
    preset: /airbnb(?!-(typescript.)?base)/,
    // It has something to lose: state, an effect's work, or the focus of a field.
    harmful:
      ":function :matches(VariableDeclarator, FunctionDeclaration)[id.name=/^[A-Z]/]:has(Identifier[name=/^use(State|Reducer|Ref|(Layout)?Effect)$/], JSXOpeningElement[name.name=/^(input|select|text(area|field|input))$/i])",
  },
  react("jsx-no-duplicate-props", "a prop that overwrites an earlier one", "<Item a={$x} a={$y} />"),
  {
    ...typed("no-non-null-asserted-optional-chain", "a `!` that denies what `?.` allows", "$x?.y!"),
    guardsOnly,
  },
  {
    ...typed("no-duplicate-enum-values", "two members of an enum with one value", "enum $E { A = 1, B = 1 }"),
    guardsOnly,
  },
  jest("no-focused-tests", "a test that switches the others off", "it.only($$args)"),
  jest("valid-expect", "an assertion that checks nothing", "expect($x);"),
  vitest("no-focused-tests", "a test that switches the others off", "it.only($$args)"),
  vitest("valid-expect", "an assertion that checks nothing", "expect($x);"),
  promise("valid-params", "a promise method with too few or too many arguments", "$promise.catch()"),
];
