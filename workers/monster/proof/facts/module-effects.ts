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
import { readText } from "../tracked-files.ts";
import { isInert, type Knowledge } from "./effects.ts";
import { isFunction } from "./variables.ts";

interface Module {
  /** As written, in order. */
  imports: string[];
  isInert: boolean;
}

const extensions = ["", ".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs"];
const asset = /\.(json|svg|png|jpe?g|gif|webp|avif|ico)$/;
/** These do not say so themselves. */
const onlyDeclaring = /^(react|prop-types|axios|next\/(link|image|head|script|dynamic|navigation|router))$/;
const modules = new Map<string, Module>();

/**
 * Whether a file can stop loading a module: `earlier` imports have loaded it, or neither it nor anything that it
 * loads does more than declare things. A package must say so itself, with `sideEffects`.
 */
export function loadsNothingNew(specifier: string, earlier: readonly string[], file: LintedFile): boolean {
  const closureOf = (specifiers: readonly string[], from = file.path): Set<string> => {
    const found = new Set(specifiers.map((each) => resolveModule(each, from, file)));
    for (const module of found)
      if (file.tracked.has(module))
        for (const each of read(module, file).imports) found.add(resolveModule(each, module, file));
    return found;
  };
  const loaded = closureOf(earlier);
  const added = [...closureOf([specifier])].filter((module) => !loaded.has(module));
  const own = added.filter((module) => file.tracked.has(module));
  // Where a cycle is entered decides which of its modules sees another half made.
  const isInCycle = (module: string): boolean => closureOf(read(module, file).imports, module).has(module);
  return (
    added.every((module) =>
      file.tracked.has(module) ? read(module, file).isInert : isInertPackage(module, file.path),
    ) && !own.some(isInCycle)
  );
}

/** A tracked file, or else the specifier itself. */
export function resolveModule(specifier: string, from: string, { tracked, project }: LintedFile): string {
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

const nothingKnown: Knowledge = {
  isGlobal: () => false,
  isReadable: () => true,
  isPrimitive: ({ type }) => type === "Literal",
  isPlainRead: ({ computed }) => !computed,
  isQuery: () => false,
};

function read(module: string, { emitOptions }: LintedFile): Module {
  const text = isScriptFile(module) || module.endsWith(".vue") ? readText(module) : "";
  const key = `${module}\0${text}`;
  let found = modules.get(key);
  if (!found) {
    const scripts = text ? compiledScripts(module, text, emitOptions) : undefined;
    const declared = new Set(["module", "exports"]);
    const declares = ({ compiled = "" }: Script): boolean =>
      (parseScript("a.mjs", compiled).program.body as unknown as TSESTree.Node[]).every((node) =>
        onlyDeclares(node, declared),
      );
    // A component's style applies to the whole page unless it is scoped.
    const hasStyle = !isScriptFile(module) && /<style(?![^>]*\bscoped)|:global|@import/.test(text);
    const inert = scripts ? !hasStyle && scripts.every(declares) : asset.test(module);
    const imports = scripts?.flatMap((script) => script.imports()) ?? [];
    modules.set(key, (found = { imports, isInert: inert }));
  }
  return found;
}

/** Adds the functions that it declares to `declared`. */
function onlyDeclares(node: TSESTree.Node | null, declared: Set<string>): boolean {
  const named =
    node?.type === "VariableDeclaration"
      ? node.declarations.filter(({ init }) => isFunction(init ?? undefined))
      : [node];
  for (const each of named)
    if (each && "id" in each && each.id?.type === "Identifier") declared.add(each.id.name);
  if (!node || /^(Import|ExportAll|Function)Declaration$|^EmptyStatement$/.test(node.type)) return true;
  if (node.type === "ExportNamedDeclaration" || node.type === "ExportDefaultDeclaration")
    return onlyDeclares(node.declaration, declared);
  if (node.type === "VariableDeclaration")
    return node.declarations.every(({ id, init }) => id.type === "Identifier" && isInert(init, nothingKnown));
  const assignment =
    node.type === "ExpressionStatement" && node.expression.type === "AssignmentExpression" && node.expression;
  if (assignment) {
    // Such as `Card.propTypes = …`, on something that the module has declared itself.
    const { left, right } = assignment;
    const isOwn =
      left.type === "MemberExpression" && left.object.type === "Identifier" && declared.has(left.object.name);
    return isOwn && isInert(right, nothingKnown);
  }
  return isInert(node.type === "ExpressionStatement" ? node.expression : node, nothingKnown);
}
