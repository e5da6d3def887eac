// What a test file gets in place of its framework: groups are entered, and no hook is run.
// A test is run only if it hands cases to a rule tester.

type Callback = (...args: unknown[]) => unknown;

/** Takes any call and has any member. */
export const inert: Callback = new Proxy(function () {}, {
  get: (_, name) => (name === "then" ? undefined : name === Symbol.toPrimitive ? () => "" : inert),
  apply: () => inert,
  construct: () => inert,
});

type Enter = (body: Callback, row: unknown[]) => void;

/** `describe` or `it`, with its modifiers. */
function block(enter: Enter, rows: unknown[][] = [[inert]]): Callback {
  return new Proxy(function () {}, {
    apply(_, __, args: unknown[]) {
      const body = args.findLast((each): each is Callback => typeof each === "function");
      for (const row of body ? rows : []) enter(body as Callback, row);
    },
    get(_, name) {
      if (name === "each" || name === "for")
        return (table: unknown[]) =>
          block(
            enter,
            table.map((row) => (name === "each" && Array.isArray(row) ? row : [row])),
          );
      if (name === "skipIf" || name === "runIf")
        return (condition: unknown) => (Boolean(condition) === (name === "runIf") ? block(enter) : inert);
      return name === "only" || name === "concurrent" || name === "sequential" ? block(enter) : inert;
    },
  });
}

export const isTestFramework = (specifier: string): boolean =>
  /^(vitest|vite-plus\/test|@jest\/globals|node:test|bun:test|mocha|ava|tape?|uvu)$/.test(specifier);

const GROUPS = ["describe", "suite", "context"];
const TESTS = ["it", "test"];
const OTHER_GLOBALS = "expect jest vi before after beforeAll afterAll beforeEach afterEach xit xdescribe";

/** A test that expects an error gives a case on which the rule throws on purpose. */
const handsOverCases = (text: string): boolean =>
  /tester(\(.*\))?\.run\(|\b(in)?valid\(\s*[{"'`]/i.test(text) &&
  !/\.(throws?|rejects|toThrow\w*)\b|\bcatch\s*[({][^`'"]*expect/.test(text);

/** What its callbacks give back is added to `pending`. */
export function testFramework(pending: unknown[]): {
  module: object;
  globals: Record<string, unknown>;
  startFile(): void;
} {
  const group = block((body, row) => pending.push(body.apply(inert, row)));
  let hasCleanUp = false;
  const test = block((body, row) => {
    if (!handsOverCases(String(body))) return;
    // It runs after its group, and may fail for want of its hooks.
    const running = Promise.resolve().then(() => hasCleanUp || body.apply(inert, row));
    pending.push(running.catch(() => undefined));
  });
  // A stub that only a hook takes away would stay, and mislead every rule.
  const cleanUp = block(() => void (hasCleanUp = true));
  const member = (name: unknown): unknown =>
    GROUPS.includes(name as string)
      ? group
      : TESTS.includes(name as string)
        ? test
        : /^after/.test(String(name))
          ? cleanUp
          : inert;
  const module: object = new Proxy(inert, {
    get: (_, name) => (name === "__esModule" || name === "then" ? undefined : member(name)),
  });
  const names = [...GROUPS, ...TESTS, ...OTHER_GLOBALS.split(" ")];
  return {
    module,
    globals: Object.fromEntries(names.map((name) => [name, member(name)])),
    startFile: () => void (hasCleanUp = false),
  };
}
