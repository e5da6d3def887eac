import { builtinModules } from "node:module";
import {
  freeNames,
  isDeclared,
  platformGlobals,
  referencesOf,
  rootNameOf,
  testGlobals,
  type Reference,
} from "../syntax/names.ts";
import {
  covers,
  is,
  isString,
  isValue,
  nodesOf,
  replace,
  roleOf,
  surround,
  type Edit,
  type Node,
} from "../syntax/nodes.ts";
import type { BaseExample } from "./base-example.ts";
import type { Variation } from "./variation.ts";

const NEUTRAL = "other";

function wordOf(node: Node): string | undefined {
  if (isString(node)) return node.value;
  return is(node, "Identifier") ? node.name : undefined;
}

/** Edits that put one word in place of another, wherever that is a name or a whole string. */
export function rename({ source }: BaseExample, from: string, to: string): Edit[] {
  const named = nodesOf(source).filter((node) => wordOf(node) === from);
  return named.map((node) =>
    isString(node)
      ? replace(node, JSON.stringify(to))
      : replace({ range: [node.range[0], node.range[0] + from.length] }, to),
  );
}

export const wordsIn = (nodes: Node[]): string[] => [...new Set(nodes.flatMap((node) => wordOf(node) ?? []))];

/** Whether the report depends on a word. */
export function isEssential(base: BaseExample, word: string): boolean {
  return (base.count(rename(base, word, NEUTRAL)) ?? Infinity) < base.trial.reports.length;
}

function isImported({ resolved }: Reference): boolean {
  const [{ type, node } = {}] = resolved?.defs ?? [];
  return (
    type === "ImportBinding" ||
    (is(node, "VariableDeclarator") && !!node.init && rootNameOf(node.init) === "require")
  );
}

/** Whether the rule cares which object this is, as it does for a test's `assert`. Such an object is typed, and is there. */
export function isApiObject(base: BaseExample, node: Node): boolean {
  const name = roleOf(node) === "object" ? rootNameOf(node) : "";
  if (referencesOf(base.source).some((each) => each.identifier.name === name && isImported(each)))
    return true;
  // Valid code stays valid under any name, so a reported example decides.
  const shown = [base, ...base.others].find(({ reported, words }) => reported && words.has(name));
  return shown !== undefined && isEssential(shown, name);
}

const isWellKnown = (reference: Reference): boolean =>
  isDeclared(reference)
    ? isImported(reference)
    : platformGlobals.has(reference.identifier.name) || testGlobals.has(reference.identifier.name);

/** The control differs only in the name of a parameter, which a rule about a global should ignore. */
export const shadowing: Variation = {
  name: "shadowed-name",
  rare: true,
  checks: ["extra-report"],
  reason: "Here the name is a parameter, not the global or the import.",
  *vary(base) {
    const { body, source, reported } = base;
    if (!body || !reported) return;
    const known = referencesOf(source).filter(
      (reference) => isWellKnown(reference) && covers(body.range, reference.identifier.range),
    );
    for (const name of new Set(known.map(({ identifier }) => identifier.name))) {
      const hide = (parameter: string): Edit[] => surround(body, `function run(${parameter}) { `, " }");
      const uses = known.map(({ identifier }) => identifier).filter((identifier) => identifier.name === name);
      const usedAs = (other: string): Edit[] => uses.map((identifier) => replace(identifier, other));
      const control = [...hide(NEUTRAL), ...usedAs(NEUTRAL)];
      const reportsTheParameter =
        (base.count([...hide(name), ...usedAs(NEUTRAL)]) ?? 0) > (base.count(control) ?? 0);
      // A rule that goes by a pattern, such as any name that ends in Error, is not about the global at all.
      const goesByPattern = [`My${name}`, `${name}Like`].some(
        (alike) => base.count(usedAs(alike)) === base.trial.reports.length,
      );
      if (!reportsTheParameter && !goesByPattern) yield { edits: hide(name), control, detail: name };
    }
  },
};

const hiddenFromFix: Variation = {
  name: "hidden-global",
  rare: true,
  *vary({ body, source, trial }) {
    const used = freeNames(source);
    const written = trial.fixes.flatMap(({ after }) =>
      after.state === "linted" ? [...freeNames(after.source)] : [],
    );
    for (const name of new Set(written)) {
      if (body && !used.has(name) && platformGlobals.has(name))
        yield { edits: surround(body, `function run(${name}) { `, " }") };
    }
  },
};

const words = (list: string): string[] => list.split(" ");
const numericArrays = words(
  "Int8 Uint8 Uint8Clamped Int16 Uint16 Int32 Uint32 Float32 Float64 BigInt64 BigUint64",
);

/** Names that a rule usually knows from a table, which may have a gap. */
const tables: string[][] = [
  builtinModules.filter((name) => !/^_|^node:|^(sys|constants)$/.test(name)),
  numericArrays.map((prefix) => `${prefix}Array`),
  ["", ...words("Eval Range Reference Syntax Type URI Aggregate")].map((prefix) => `${prefix}Error`),
  words("every some filter find findIndex findLast findLastIndex flatMap map"),
  words("all allSettled any race"),
  words("beforeAll beforeEach afterAll afterEach"),
  words("globalThis window self global"),
  words("log info warn error debug"),
];
const NEARLY_ALL = 0.75;

const tableGap: Variation = {
  name: "sibling-name",
  mostFindings: 4,
  checks: ["missed-report"],
  reason: "Nearly every other name of its family is reported.",
  *vary(base) {
    if (!base.reported) return;
    for (const word of wordsIn(base.sites)) {
      const table = tables.find((names) => names.includes(word));
      if (!table || !isEssential(base, word)) continue;
      const missed: string[] = [];
      for (const name of table) {
        if (base.count(rename(base, word, name)) === 0) missed.push(name);
        if (missed.length > table.length * (1 - NEARLY_ALL)) break;
      }
      if (missed.length > table.length * (1 - NEARLY_ALL)) continue;
      const named = JSON.stringify(base.trial.example.options ?? []);
      for (const name of missed.filter((each) => !named.includes(`"${each}"`)))
        yield { edits: rename(base, word, name), detail: name };
    }
  },
};

/** A table kept in a plain object also holds what every object inherits. Each has a harmless look-alike. */
const inheritedNames = { toString: "toSpring", constructor: "contributor" };

const MOST_LOOKED_UP = 6;

const inheritedName: Variation = {
  name: "inherited-name",
  isNeverMeant: true,
  turns: 2,
  checks: ["extra-report"],
  reason: "The rule finds this name only because every object inherits it.",
  *vary(base) {
    // These names have types of their own, which their look-alikes lack.
    if (base.subject.hasTypes(base.trial.example)) return;
    const places = base.sites.filter((node) => isValue(node) || /^(property|source)$/.test(roleOf(node)));
    const methods = wordsIn(
      places.filter((node) => roleOf(node) === "property" && node.parent && roleOf(node.parent) === "callee"),
    );
    const isOfValue = (word: string): boolean =>
      base.sites.some(
        (node) =>
          is(node, "MemberExpression") && wordOf(node.property) === word && !isApiObject(base, node.object),
      );
    for (const word of [...new Set([...methods, ...wordsIn(places)])].slice(0, MOST_LOOKED_UP)) {
      if (base.reported && !isEssential(base, word)) continue;
      // A table may list `toString` on purpose, but none lists this.
      const countAs = (name: string): number | undefined => base.count(rename(base, word, name));
      if (countAs("isPrototypeOf") === countAs("isProtectedBy")) continue;
      for (const [name, lookAlike] of Object.entries(inheritedNames)) {
        if (!base.subject.sourceText.includes(`"${name}"`))
          yield {
            edits: rename(base, word, name),
            control: rename(base, word, lookAlike),
            // People use these as members of their own values, and not of a library's object.
            rare: name !== "toString" || !methods.includes(word),
            isMistake: !isOfValue(word),
          };
      }
    }
  },
};

const synonyms = [
  ["vi", "vitest"],
  ["it", "test"],
];

const synonym: Variation = {
  name: "synonym",
  checks: ["missed-report"],
  reason: "The two globals are the same function or object.",
  *vary(base) {
    const free = freeNames(base.source);
    for (const pair of synonyms) {
      const [used, other] = pair.toSorted((a, b) => Number(free.has(b)) - Number(free.has(a)));
      // Not every framework has both.
      const isKnown = other && base.others.some(({ words }) => words.has(other));
      if (used && isKnown && free.has(used) && !free.has(other)) yield { edits: rename(base, used, other) };
    }
  },
};

const domains = [
  {
    about: /promise/i,
    marks: words("Promise then catch finally"),
    alsoImpliedBy: /\b(async|await|resolve|reject)|promise/i,
  },
  {
    about: /\bregexp?\b|regular expression/i,
    marks: ["RegExp"],
    alsoImpliedBy: /\/|\.(match|replace|search|split|test|exec)/,
  },
];

const unrelatedApi: Variation = {
  name: "unrelated-api",
  rare: true,
  checks: ["extra-report"],
  reason: "Nothing in this code involves what the rule is about.",
  *vary(base) {
    for (const { about, marks, alsoImpliedBy } of domains) {
      const present = wordsIn(nodesOf(base.source)).filter((word) => marks.includes(word));
      const rest = marks.reduce((text, mark) => text.replaceAll(mark, ""), base.source.text);
      const ruleName = base.subject.about.split("\n", 1).join("");
      if (!base.reported || present.length === 0 || !about.test(ruleName) || alsoImpliedBy.test(rest))
        continue;
      yield { edits: present.flatMap((word) => rename(base, word, "register")), control: "none" };
    }
  },
};

const MOST_WORDS = 40;
const commonWords = words("call apply bind each only skip todo not length prototype __proto__ $ é");

/** The words in a rule's source lead into branches that its examples miss. */
const ruleWords: Variation = {
  name: "other-name",
  turns: 3,
  rare: true,
  *vary(base) {
    const quoted = [...base.subject.sourceText.matchAll(/["']([a-z_$][\w$]*|[A-Z][a-zA-Z]+)["']/g)].map(
      ([, word = ""]) => word,
    );
    const isNodeType = (word: string): boolean => word in base.source.visitorKeys;
    const vocabulary = [...new Set(quoted)].filter(
      (word) => !isNodeType(word) && !base.subject.rule.meta?.messages?.[word],
    );
    const present = wordsIn(base.sites).slice(0, 6);
    const essential = base.reported ? present.filter((word) => isEssential(base, word)) : [];
    // One method in place of another is a call that someone may make. Another function or import seldom is.
    const members = wordsIn(
      base.sites.filter((node) => /^(property|key)$/.test(roleOf(node)) || isString(node)),
    );
    for (const word of [...vocabulary.slice(0, MOST_WORDS), ...commonWords]) {
      for (const old of essential.length > 0 ? essential : present.slice(0, 2))
        yield { edits: rename(base, old, word), isMistake: !members.includes(old) };
    }
  },
};

export const nameForms: Variation[] = [
  shadowing,
  tableGap,
  synonym,
  unrelatedApi,
  inheritedName,
  hiddenFromFix,
  ruleWords,
];
