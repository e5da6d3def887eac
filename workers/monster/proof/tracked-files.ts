import { readFileSync, statSync } from "node:fs";
import path from "node:path";
import { parse } from "jsonc-parser";
import { foldersUpFrom } from "../../../checkout/scan/installation.ts";
import { isScriptFile } from "../../../checkout/source-files.ts";

const MOST_BYTES = 2 ** 20;
/** Files that can hold or call scripts. */
const page = /\.(html?|vue|svelte|astro|ejs|hbs|pug|php|erb|jsp|twig|njk|cshtml)$/;
const component = /\.(vue|svelte|astro)$|\.component\.html$/;
const typesOption = /^[^/\n]*"(declaration|composite|extends)": ?[t"[]|--declaration|dts\b|\btsup\b/m;
const getter = /\bget\s+["']?([\w$]+)["']?\s*\(|\bdefine(?:Property|Getter__)\([^,()]*,?\s*["']([\w$]+)/g;

/** What the rest of the repository says about an edit. Paths are absolute, and each answer is worked out once. */
export class TrackedFiles {
  readonly #files: Set<string>;
  #texts: [file: string, text: string][] | undefined;
  #getters: Set<string> | undefined;
  readonly #methods = new Map<string, boolean>();
  #scriptTags: string[] | undefined;
  readonly #automaticJsx = new Map<string, boolean>();
  readonly #packages = new Map<string, boolean>();

  constructor(
    readonly root: string,
    readonly all: readonly string[],
  ) {
    this.#files = new Set(all);
  }

  has(file: string): boolean {
    return this.#files.has(file);
  }

  /** Whether any other script or page holds this word, not counting where it declares its own. */
  mentionedOutside(file: string, name: string): boolean {
    const word = wordPattern(name);
    // Two scripts that share a page cannot both declare a name, unless both use `var`.
    const own = new RegExp(`^(export )?(let|const|class) ${word.source}`, "m");
    const mentions = (text: string): boolean => text.includes(name) && word.test(text) && !own.test(text);
    return this.sources().some(([other, text]) => other !== file && mentions(text));
  }

  /** Whether any object of the repository may run code when this property, or any, is read. */
  hasGetter(name?: string): boolean {
    this.#getters ??= new Set(
      this.sources().flatMap(([, text]) => [...text.matchAll(getter)].map(([, a, b]) => a ?? b ?? "")),
    );
    return name === undefined ? this.#getters.size > 0 : this.#getters.has(name);
  }

  /** Whether any object of the repository may have its own method of this name. */
  definesMethod(name: string): boolean {
    const definition = new RegExp(
      `(?<![\\w$.])${name}\\s*(\\([^()]*\\)\\s*\\{|:\\s*(async|function|\\())|\\.${name}\\s*=[^=]`,
    );
    // `catch (error) {` is no method.
    const defines = ([, text]: [string, string]): boolean =>
      definition.test(text.replaceAll(/\}\s*catch\b/g, ""));
    if (!this.#methods.has(name)) this.#methods.set(name, this.sources().some(defines));
    return this.#methods.get(name) === true;
  }

  /** The folder of the nearest package.json. */
  packageOf(file: string): string {
    const folders = foldersUpFrom(path.dirname(file));
    return folders.find((folder) => this.has(path.join(folder, "package.json"))) ?? this.root;
  }

  /**
   * Whether code that our type check cannot see may rely on what this file exports: the users of a package with
   * an entry point, or components with templates.
   */
  hasUnseenUsers(file: string): boolean {
    const folder = this.packageOf(file);
    if (!this.#packages.has(folder)) {
      const manifest = this.#manifestOf(file);
      // `npm init` gives every application a `main`, which shows no types unless something writes them.
      const writesTypes = (other: string): boolean =>
        /^(package|tsconfig.*)\.json$/.test(path.basename(other)) &&
        path.dirname(other) === folder &&
        typesOption.test(readText(other));
      const hasEntry =
        ["exports", "types", "typings", "module", "files"].some((key) => key in manifest) ||
        ("main" in manifest && (/tsx?$/.test(String(manifest.main)) || this.all.some(writesTypes)));
      const isApplication = manifest.private === true && folder === this.root;
      const hasTemplates = this.all.some(
        (other) => component.test(other) && this.packageOf(other) === folder,
      );
      this.#packages.set(folder, hasTemplates || (hasEntry && !isApplication));
    }
    return this.#packages.get(folder) === true;
  }

  isInModulePackage(file: string): boolean {
    return this.#manifestOf(file).type === "module";
  }

  /** Whether a page has a classic script tag for a file of this name. */
  isLoadedByPage(file: string): boolean {
    this.#scriptTags ??= this.sources()
      .flatMap(([, text]) => text.match(/<script\b[^>]*\bsrc=[^>]*>/gi) ?? [])
      .filter((tag) => !/type=["']?module/.test(tag));
    return this.#scriptTags.some((tag) => tag.includes(path.basename(file)));
  }

  /** Whether another file of the package writes JSX without naming React, which only the automatic runtime allows. */
  usesAutomaticJsx(file: string): boolean {
    const folder = this.packageOf(file);
    const omitsReact = ([other, text]: [string, string]): boolean =>
      /\.[jt]sx$/.test(other) &&
      text.includes("</") &&
      !/\bReact\b|@jsx/.test(text) &&
      this.packageOf(other) === folder;
    if (!this.#automaticJsx.has(folder))
      this.#automaticJsx.set(
        folder,
        "react" in { ...(this.#manifestOf(file).dependencies as object) } && this.sources().some(omitsReact),
      );
    return this.#automaticJsx.get(folder) === true;
  }

  #manifestOf(file: string): Record<string, unknown> {
    const manifest = path.join(this.packageOf(file), "package.json");
    return (this.has(manifest) && parse(readText(manifest))) || {};
  }

  /** Every script and page, with its text. */
  sources(): [string, string][] {
    return (this.#texts ??= this.all
      .filter((file) => isScriptFile(file) || page.test(file))
      .filter((file) => (statSync(file, { throwIfNoEntry: false })?.size ?? Infinity) <= MOST_BYTES)
      .map((file) => [file, readText(file)]));
  }
}

export const readText = (file: string): string => new TextDecoder().decode(readFileSync(file));

export const wordPattern = (name: string, flags = ""): RegExp =>
  new RegExp(`(?<![\\w$])${name.replaceAll("$", "\\$")}(?![\\w$])`, flags);
