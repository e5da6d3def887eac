/** Autofixes that can change what a program does while it still lints and compiles. */
export const riskyFixes = [
  // Reordering or dropping imports changes which modules run, and when.
  "import*/order",
  "import*/first",
  "import*/no-empty-named-blocks",
  "simple-import-sort/*",
  "unused-imports/*",
  "@typescript-eslint/consistent-type-imports",
  "@typescript-eslint/no-import-type-side-effects",
  // The order of keys and members can be observed.
  "perfectionist/*",
  "sort-keys*/*",
  // The replacement differs for some values.
  "no-implicit-coercion",
  "no-undef-init",
  "@typescript-eslint/no-unnecessary-boolean-literal-compare",
  "@typescript-eslint/no-unnecessary-condition",
  "@typescript-eslint/prefer-optional-chain",
  "unicorn/explicit-length-check",
  "unicorn/no-null",
  "unicorn/no-useless-spread",
  "unicorn/no-useless-undefined",
  "unicorn/prefer-at",
  "unicorn/prefer-dom-node-*",
  "unicorn/prefer-number-properties",
  "unicorn/prefer-query-selector",
  "unicorn/prefer-spread",
  "unicorn/prefer-string-slice",
  // These change when code runs, or how a framework wires it.
  "@typescript-eslint/promise-function-async",
  "react-hooks/exhaustive-deps",
  "@angular-eslint/prefer-standalone*",
];
