import { existsSync } from "node:fs";
import { isBuiltin } from "node:module";
import path from "node:path";
import type { TSESTree } from "@typescript-eslint/utils";
import { parse } from "jsonc-parser";
import { foldersUpFrom } from "../../../../checkout/scan/installation.ts";
import { isScriptFile } from "../../../../checkout/source-files.ts";
import type { LintedFile } from "../linted-file.ts";
import { parseScript } from "../parse.ts";
import { compiledScripts } from "../same-program.ts";
import type { Script } from "../script.ts";
import { readText, wordPattern } from "../tracked-files.ts";
import { isInert, type Knowledge } from "./effects.ts";
import type { Call } from "./standard-calls.ts";
import { isFunction } from "./variables.ts";

interface Module {
  /** As written, in order. */
  imports: string[];
  declaresOnly: boolean;
  /** While it loads, it reads a global or an import. */
  readsOthers: boolean;
}

const extensions = ["", ".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs"];
const asset = /\.(json|svg|png|jpe?g|gif|webp|avif|ico)$/;
/** These do not say so themselves. */
const onlyDeclaring = /^(react|prop-types|axios|next\/(link|image|head|script|dynamic|navigation|router))$/;
/** By package, the functions that only wrap or hold what they are given, and call none of it. */
const factories: Record<string, RegExp> = {
  react: /^(createContext|forwardRef|lazy|memo)$/,
  vue: /^(defineAsyncComponent|defineComponent)$/,
  "class-variance-authority": /^cva$/,
};
const modules = new Map<string, Module>();
const resolutions = new WeakMap<object, Map<string, string>>();
/** One file's questions go through the same modules many times. */
const readFor = new WeakMap<LintedFile, Map<string, Module>>();

/**
 * Whether a file can stop loading a module: `earlier` imports have loaded it, or neither it nor anything that it
 * loads does more than declare things. A package must say so itself, with `sideEffects`.
 */
export function loadsNothingNew(specifier: string, earlier: readonly string[], file: LintedFile): boolean {
  const loaded = closureOf(earlier, file.path, file);
  return [...closureOf([specifier], file.path, file)].every(
    (module) => loaded.has(module) || isQuiet(module, file),
  );
}

/**
 * What can be seen of loading these imports in order: each module that does something, and between them those that
 * read what another may have changed.
 */
export function effectsOf(specifiers: readonly string[], file: LintedFile): string {
  const reads = (module: string): boolean => file.tracked.has(module) && read(module, file).readsOthers;
  const closure = closureOf(specifiers, file.path, file);
  // In a cycle through the file, the order depends on where that is entered.
  if (closure.has(file.path))
    return String(
      specifiers.filter((each) =>
        [...closureOf([each], file.path, file)].some((module) => !isQuiet(module, file) || reads(module)),
      ),
    );
  const runs: string[][] = [[]];
  for (const module of closure) {
    if (!isQuiet(module, file)) runs.push([module], []);
    else if (reads(module)) runs.at(-1)?.push(module);
  }
  return JSON.stringify(runs.map((run) => run.sort()));
}

/** All that these imports load, in the order in which it runs. */
function closureOf(specifiers: readonly string[], from: string, file: LintedFile): Set<string> {
  const [entered, done] = [new Set<string>(), new Set<string>()];
  const enter = (module: string): void => {
    if (entered.has(module)) return;
    entered.add(module);
    if (file.tracked.has(module))
      for (const each of read(module, file).imports) enter(resolveModule(each, module, file));
    done.add(module);
  };
  for (const each of specifiers) enter(resolveModule(each, from, file));
  return done;
}

/** Where a cycle is entered decides which of its modules sees another half made. */
function isQuiet(module: string, file: LintedFile): boolean {
  if (!file.tracked.has(module)) return isInertPackage(module, file.path);
  const { declaresOnly, imports } = read(module, file);
  return declaresOnly && !closureOf(imports, module, file).has(module);
}

/** A tracked file, or else the specifier itself. */
export function resolveModule(specifier: string, from: string, file: LintedFile): string {
  const known = resolutions.get(file.tracked) ?? new Map<string, string>();
  resolutions.set(file.tracked, known);
  const key = [specifier, path.dirname(from), file.project?.config.file].join("\0");
  if (!known.has(key)) known.set(key, findModule(specifier, from, file));
  return known.get(key) ?? specifier;
}

function findModule(specifier: string, from: string, { tracked, project }: LintedFile): string {
  const mapped = project?.ts.resolveModuleName(
    specifier,
    from,
    project.config.parsed.options,
    project.ts.sys,
  ).resolvedModule;
  const base = path.resolve(path.dirname(from), specifier);
  const places = specifier.startsWith(".")
    ? [base, path.join(base, "index")].flatMap((stem) => extensions.map((end) => stem + end))
    : [];
  const sources =
    mapped && !mapped.extension.startsWith(".d.") ? [path.normalize(mapped.resolvedFileName)] : [];
  return [...places, ...sources].find((each) => tracked.has(each)) ?? (places.length > 0 ? base : specifier);
}

function isInertPackage(specifier: string, from: string): boolean {
  if (isBuiltin(specifier) || onlyDeclaring.test(specifier)) return true;
  const name = /^(@[^/]+\/)?[^/.][^/]*/.exec(specifier)?.[0];
  if (!name || /\.(css|s[ac]ss|less)$/.test(specifier)) return false;
  const manifest = foldersUpFrom(path.dirname(from))
    .map((folder) => path.join(folder, "node_modules", name, "package.json"))
    .find(existsSync);
  return manifest !== undefined && parse(readText(manifest))?.sideEffects === false;
}

function read(module: string, file: LintedFile): Module {
  const known = readFor.get(file) ?? new Map<string, Module>();
  readFor.set(file, known);
  const found = known.get(module) ?? analyse(module, file);
  known.set(module, found);
  return found;
}

/** Whether a call is of a package's factory, by the imports at the top of a compiled module. */
function isFactory({ callee }: Call, body: readonly TSESTree.Node[]): boolean {
  const [local, member] = callee.type === "MemberExpression" ? [callee.object, callee.property] : [callee];
  const nameOf = (node?: TSESTree.Node): string => (node?.type === "Identifier" ? node.name : "");
  return body.some(
    (node) =>
      node.type === "ImportDeclaration" &&
      Object.hasOwn(factories, node.source.value) &&
      node.specifiers.some(
        (each) =>
          each.local.name === nameOf(local) &&
          factories[node.source.value]?.test(
            nameOf(each.type === "ImportSpecifier" ? each.imported : member),
          ),
      ),
  );
}

function analyse(module: string, { emitOptions }: LintedFile): Module {
  const text = isScriptFile(module) || module.endsWith(".vue") ? readText(module) : "";
  const key = `${module}\0${text}`;
  let found = modules.get(key);
  if (!found) {
    const scripts = text ? compiledScripts(module, text, emitOptions) : undefined;
    const declared = new Set(["module", "exports"]);
    let readsOthers = false;
    const declares = ({ compiled = "" }: Script): boolean => {
      const body = parseScript("a.mjs", compiled).program.body as unknown as TSESTree.Node[];
      const isOwn = (name: string): boolean =>
        name === "undefined" ||
        new RegExp(
          `^(export )?(async )?(const|let|var|function|class) ${wordPattern(name).source}`,
          "m",
        ).test(compiled);
      readsOthers ||= /\bclass\b[^{]*\bextends\b/.test(compiled);
      const known: Knowledge = {
        isGlobal: () => false,
        isReadable({ name }) {
          readsOthers ||= !isOwn(name);
          return true;
        },
        isPrimitive: ({ type }) => type === "Literal",
        isPlainRead: ({ computed }) => !computed,
        isQuery: () => false,
        isFactory: (call) => isFactory(call, body),
      };
      return body.every((node) => onlyDeclares(node, declared, known));
    };
    // A component's style applies to the whole page unless it is scoped.
    const hasStyle = !isScriptFile(module) && /<style(?![^>]*\bscoped)|:global|@import/.test(text);
    const inert = scripts ? !hasStyle && scripts.every(declares) : asset.test(module);
    const imports = scripts?.flatMap((script) => script.imports()) ?? [];
    modules.set(key, (found = { imports, declaresOnly: inert, readsOthers }));
  }
  return found;
}

/** Adds the functions that it declares to `declared`. */
function onlyDeclares(node: TSESTree.Node | null, declared: Set<string>, known: Knowledge): boolean {
  const named =
    node?.type === "VariableDeclaration"
      ? node.declarations.filter(
          ({ init }) =>
            isFunction(init ?? undefined) || (init?.type === "CallExpression" && known.isFactory?.(init)),
        )
      : [node];
  for (const each of named)
    if (each && "id" in each && each.id?.type === "Identifier") declared.add(each.id.name);
  if (!node || /^(Import|ExportAll|Function)Declaration$|^EmptyStatement$/.test(node.type)) return true;
  if (node.type === "ExportNamedDeclaration" || node.type === "ExportDefaultDeclaration")
    return onlyDeclares(node.declaration, declared, known);
  if (node.type === "VariableDeclaration")
    return node.declarations.every(({ id, init }) => id.type === "Identifier" && isInert(init, known));
  const assignment =
    node.type === "ExpressionStatement" && node.expression.type === "AssignmentExpression" && node.expression;
  if (assignment) {
    // Such as `Card.propTypes = …`, on something that the module has declared itself.
    const { left, right } = assignment;
    const isOwn =
      left.type === "MemberExpression" && left.object.type === "Identifier" && declared.has(left.object.name);
    return isOwn && isInert(right, known);
  }
  return isInert(node.type === "ExpressionStatement" ? node.expression : node, known);
}
