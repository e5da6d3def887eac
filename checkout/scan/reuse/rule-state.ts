import { types } from "node:util";
import { shortDigest } from "../../../plans/hash.ts";
import { requireFromLintRoot } from "../installation.ts";
import { portableText, type Places } from "../places.ts";
import { Closures, type Surroundings } from "./closures.ts";

/** The state is read after every file, so beyond these it is cheaper to run the rules again. */
const MOST_VALUES = 4000;
const MOST_SCOPES = 25;

const statelessBuiltIns = [
  "assert",
  "child_process",
  "crypto",
  "fs",
  "fs/promises",
  "module",
  "os",
  "path",
  "url",
  "util",
];
const statelessPackage =
  /node_modules[\\/](eslint|eslint-utils|@eslint-community[\\/][\w-]+|@typescript-eslint[\\/][\w-]+|typescript|ts-api-utils|tsutils|esutils|estraverse|esquery|jsx-ast-utils|minimatch|micromatch|picomatch|semver)[\\/](?!.*node_modules)/;
const standardClasses = [Object, Array, Map, Set, RegExp, String, Number, Function, Symbol, Error];
/** Code with these can keep things where no closure shows them. */
const outOfSight = /\b(globalThis|global\s*[.[]|eval\s*\()|\.#\w/;

interface Code {
  digest: string;
  words: Set<string>;
  /** The variables around it that it mentions, once its scopes have been read. */
  variables?: string[];
  /** Whether scopes that were read for another function are this one's too. */
  shares?(other: Surroundings): boolean;
}

/**
 * The trace shows what a rule reads, but not what it remembers from one file for the next. This digests everything that
 * a rule's code can reach, so two equal digests mean that a file left nothing behind.
 */
export class RuleState {
  readonly #closures = new Closures();
  readonly #code = new WeakMap<object, Code>();
  readonly #stateless = new Set<unknown>([process, console, Math, JSON, Reflect]);

  constructor(private readonly places: Places) {
    const load = requireFromLintRoot();
    const packaged = Object.entries(load.cache).flatMap(([file, module]) =>
      statelessPackage.test(file) ? [module?.exports] : [],
    );
    const standard = standardClasses.flatMap((one) => [one, one.prototype]);
    for (const exported of [...statelessBuiltIns.map((name) => load(name)), ...packaged, ...standard]) {
      this.#stateless.add(exported);
      for (const { value } of Object.values(Object.getOwnPropertyDescriptors(exported ?? {})))
        this.#stateless.add(value);
    }
  }

  /** Null if some of it cannot be seen, or there is too much of it. `settings` counts if the code mentions it. */
  digestOf(rules: Iterable<object>, settings: unknown): string | null {
    try {
      return shortDigest(portableText(this.places, this.#write(rules, settings).join("\0")));
    } catch {
      return null;
    }
  }

  #write(rules: Iterable<object>, settings: unknown): string[] {
    const written: string[] = [];
    const numbers = new Map<unknown, number>();
    const read: Surroundings[] = [];

    const writeFunction = (closure: object): void => {
      const code = this.#codeOf(closure);
      written.push(code.digest);
      if (code.words.has("settings")) write(settings);
      if (code.variables?.length === 0) return;
      let found = code.shares && read.find(code.shares);
      if (!found) {
        found = this.#closures.scopesOf(closure);
        code.shares ??= sharingTest(closure, found);
        if (!read.some(code.shares) && read.push(found) > MOST_SCOPES)
          throw new RangeError("Too many scopes.");
      }
      const { scopes } = found;
      code.variables ??= scopes.flatMap(Object.keys).filter((name) => code.words.has(name));
      for (const name of code.variables) write(name, scopes.find((scope) => name in scope)?.[name]);
    };
    const write = (...values: unknown[]): void => {
      for (const value of values) {
        if (written.length > MOST_VALUES) throw new RangeError("Too many values.");
        if (Object(value) !== value) written.push(typeof value + String(value));
        else if (numbers.has(value)) written.push(`#${numbers.get(value)}`);
        else {
          numbers.set(value, numbers.size);
          if (this.#isStateless(value as object)) written.push("library");
          else {
            write(...contentsOf(value as object), "end");
            if (typeof value === "function") writeFunction(value);
          }
        }
      }
    };
    // A rule's `meta` is large, and only ESLint reads it.
    for (const rule of rules)
      write(
        ...(typeof rule === "function"
          ? [rule]
          : Object.entries(rule)
              .filter(([key]) => key !== "meta")
              .flat()),
      );
    return written;
  }

  /** Compiled code imports a module as a copy that has the module for its `default`. */
  #isStateless(value: object): boolean {
    if (this.#stateless.has(value)) return true;
    const isImport = types.isModuleNamespaceObject(value) || Object.hasOwn(value, "__esModule");
    const main: unknown = isImport && Object.getOwnPropertyDescriptor(value, "default")?.value;
    return Object(main) === main && this.#stateless.has(main);
  }

  #codeOf(closure: object): Code {
    const known = this.#code.get(closure);
    if (known) return known;
    const text = Function.prototype.toString.call(closure);
    if (outOfSight.test(text)) throw new TypeError("The code can keep things out of sight.");
    const code = { digest: shortDigest(text), words: new Set(text.match(/[\p{ID_Continue}$]+/gu)) };
    this.#code.set(closure, code);
    return code;
  }
}

/** To read scopes is slow. Outside an ES module, a helper's are known by the variable that holds the helper itself. */
function sharingTest(
  closure: object,
  { scopes, script, isModule }: Surroundings,
): (other: Surroundings) => boolean {
  if (isModule) return (other) => other.isModule && other.script === script;
  const namesIn = (all: Surroundings["scopes"]): string => all.map(Object.keys).join(";");
  const names = namesIn(scopes);
  const own = Object.entries(scopes[0] ?? {}).find(([, value]) => value === closure)?.[0];
  return (other) =>
    own !== undefined &&
    other.scopes[0]?.[own] === closure &&
    other.script === script &&
    namesIn(other.scopes) === names;
}

/** All that an object holds. Getters are not called. */
function contentsOf(value: object): unknown[] {
  const isPlain = /^\[object (Object|Array|Map|Set|RegExp|Module|Function)\]$/.test(
    Object.prototype.toString.call(value),
  );
  if (types.isProxy(value) || !isPlain) throw new TypeError("The object's contents cannot be listed.");
  const inner = value instanceof Map || value instanceof Set ? [...value.entries()].flat() : [];
  const properties = Reflect.ownKeys(value).flatMap((key) => {
    const { value: held, get, set } = Object.getOwnPropertyDescriptor(value, key) ?? {};
    return get || set ? [key, get, set] : [key, held];
  });
  return [Object.getPrototypeOf(value), value instanceof RegExp && String(value), ...inner, ...properties];
}
