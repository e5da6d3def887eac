import path from "node:path";
import type TypeScript from "typescript";
import { shortDigest } from "../../../../plans/hash.ts";
import { inPackages, portablePath, portableText, type Places } from "../../places.ts";
import { Digests, type Vertex } from "../digests.ts";
import {
  augmentedBy,
  declarationsBehind,
  declaresGlobally,
  isModule,
  specifiersOf,
  type Compiler,
} from "./modules.ts";
import { ASSIGNED, outlineOf, type Link, type Outline, type Part } from "./outline.ts";
import { namedReturnType } from "./return-type.ts";
import { JSX, type Code } from "./visible.ts";

type Source = TypeScript.SourceFile;
type Kind = "header" | "name" | "export" | "effects" | "module" | "global" | "uses";

const EVERYWHERE = "";

/** A program that is made anew keeps the objects of its unchanged files. */
const outlines = new WeakMap<Source, Outline>();
const textDigests = new WeakMap<Source, string>();

export function textDigestOf(source: Source): string {
  const digest = textDigests.get(source) ?? shortDigest(source.text);
  textDigests.set(source, digest);
  return digest;
}

/**
 * What each file of a program can see of the others: the declarations that it imports, those that they mention in
 * turn, and all that is global. It goes by source text, since emitted declarations leave out much that rules read.
 */
export class TypeGraph {
  readonly #checker: TypeScript.TypeChecker;
  readonly #vertices = new Map<string, [Kind, Source, string]>();
  readonly #paths = new Map<Source, string>();
  /** Those that have no function body in them, and so are the same with and without `infers`. */
  readonly #expanded = new Map<string, Vertex>();
  readonly #digests = [false, true].map((infers) => new Digests((id) => this.#expandOnce(id, infers)));
  #expanding = { infers: false, hasBody: false };

  constructor(
    private readonly ts: Compiler,
    private readonly program: TypeScript.Program,
    private readonly places: Places,
  ) {
    this.#checker = program.getTypeChecker();
  }

  /** With `infers`, a function's return type stands for its body where it can. That takes type checking. */
  seenFrom(source: Source, infers: boolean): string {
    const digests = this.#digests[Number(infers)] as Digests;
    return shortDigest(digests.of(EVERYWHERE) + digests.of(this.#id("uses", source)));
  }

  #expandOnce(id: string, infers: boolean): Vertex {
    this.#expanding = { infers, hasBody: false };
    const vertex = this.#expanded.get(id) ?? this.#expand(id);
    if (!this.#expanding.hasBody) this.#expanded.set(id, vertex);
    return vertex;
  }

  #id(kind: Kind, source: Source, name = ""): string {
    const file = this.#paths.get(source) ?? portablePath(this.places, path.normalize(source.fileName));
    this.#paths.set(source, file);
    const id = `${kind}\0${file}\0${name}`;
    this.#vertices.set(id, [kind, source, name]);
    return id;
  }

  /** Packages and declaration files count whole, and so does JavaScript, where a body can declare things. */
  #outline(source: Source): Outline | undefined {
    const { fileName, isDeclarationFile } = source;
    const { JavaScriptFile, JsonFile } = this.ts.NodeFlags;
    if (isDeclarationFile || inPackages(fileName) || source.flags & (JavaScriptFile | JsonFile))
      return undefined;
    const outline = outlines.get(source) ?? outlineOf(this.ts, source);
    outlines.set(source, outline);
    return outline;
  }

  #expand(id: string): Vertex {
    const vertex = this.#vertices.get(id);
    if (!vertex) {
      // Their order is that of merged overloads.
      const globals = this.program.getSourceFiles().filter(declaresGlobally);
      const declaring = globals.filter((source) => isModule(source) || !this.#declaresNothing(source));
      return { label: "", edges: declaring.map((source) => this.#id("global", source)) };
    }
    const [kind, source, name] = vertex;
    if (kind === "header") return this.#header(source);
    const outline = this.#outline(source);
    const { label, edges } = outline
      ? this.#ofOutline(kind, source, name, outline)
      : this.#whole(kind, source);
    return { label, edges: [...new Set([this.#id("header", source), ...edges])] };
  }

  #declaresNothing(source: Source): boolean {
    const { names, augmentations } = this.#outline(source) ?? {};
    return names?.size === 0 && augmentations?.length === 0 && !/\bvar\b/.test(source.text);
  }

  /** What holds for all of a file. Rules also ask which package a declaration comes from. */
  #header(source: Source): Vertex {
    const { program } = this;
    const packages = Reflect.get(program, "sourceFileToPackageName") as Map<unknown, string> | undefined;
    const label = JSON.stringify([
      [source.impliedNodeFormat, isModule(source), !source.isDeclarationFile && jsxPragmasIn(source)],
      [program.isSourceFileFromExternalLibrary(source), packages?.get(Reflect.get(source, "path"))],
    ]);
    const implied = specifiersOf(source).filter(({ pos }) => pos < 0);
    return { label, edges: implied.flatMap((specifier) => this.#follow({ specifier })) };
  }

  #whole(kind: Kind, source: Source): Vertex {
    if (kind !== "module") return { label: "", edges: [this.#id("module", source)] };
    const specifiers = [...specifiersOf(source), ...augmentedBy(source)];
    const targets = specifiers.map((specifier) => this.#follow({ specifier }));
    return { label: textDigestOf(source) + JSON.stringify(targets), edges: targets.flat() };
  }

  #ofOutline(kind: Kind, source: Source, name: string, outline: Outline): Vertex {
    const join = (parts: Part[] = [], more: string[] = []): Vertex => {
      const vertices = parts.map((part) => this.#ofPart(source, outline, part));
      const edges = [...vertices.flatMap((one) => one.edges), ...more];
      return { label: JSON.stringify(vertices.map(({ label }) => label)), edges };
    };
    const all = (ofKind: Kind, table: Map<string, unknown>): string[] =>
      Array.from(table.keys(), (key) => this.#id(ofKind, source, key));
    const effects = this.#id("effects", source);

    switch (kind) {
      case "name":
        return join(outline.names.get(name), [effects]);
      case "export": {
        if (outline.exports.has(name)) return join(outline.exports.get(name), [effects]);
        const stars = outline.stars.map((star) => ({ ...star, links: this.#providers(star.links, name) }));
        return join(stars.filter(({ links }) => links.length > 0));
      }
      case "module":
        return join(outline.stars, all("export", outline.exports));
      case "global":
        return join(outline.augmentations, isModule(source) ? [] : [...all("name", outline.names), effects]);
      case "uses":
        return join([{ text: "", names: new Set(), bodies: [], links: outline.uses }]);
      default:
        return join(outline.effects);
    }
  }

  /** Narrows `export *` to one name, so that a file of re-exports does not tie its users to all that it lists. */
  #providers(links: Link[], name: string): Link[] {
    return links.flatMap(({ specifier }) => {
      const module = this.#checker.getSymbolAtLocation(specifier);
      const isOpen = module?.exports?.has(ASSIGNED as TypeScript.__String);
      return module && (isOpen || this.#checker.tryGetMemberInModuleExports(name, module))
        ? { specifier, name }
        : [];
    });
  }

  #ofPart(source: Source, outline: Outline, part: Part): Vertex {
    const ofCode = ({ text, names }: Code): Vertex => {
      const meant = [...names, ...(names.has(JSX) ? this.#jsxNames(source) : [])];
      const local = meant.filter((name) => outline.names.has(name));
      return { label: text, edges: local.map((name) => this.#id("name", source, name)) };
    };
    this.#expanding.hasBody ||= part.bodies.length > 0;
    const pieces = [
      ofCode(part),
      ...part.bodies.map(
        (body) => (this.#expanding.infers && this.#ofReturnType(body.owner)) || ofCode(body),
      ),
      ...part.links.map((link) => this.#follow(link)).map((edges) => ({ label: String(edges), edges })),
    ];
    return {
      label: JSON.stringify(pieces.map(({ label }) => label)),
      edges: pieces.flatMap(({ edges }) => edges),
    };
  }

  #ofReturnType(owner: TypeScript.SignatureDeclaration): Vertex | undefined {
    const type = namedReturnType(this.ts, this.#checker, owner);
    const edges = type?.declarations.map((declaration) => {
      const source = declaration.getSourceFile();
      if (!this.#outline(source)) return this.#id("module", source);
      const { name, parent } = declaration as TypeScript.DeclarationStatement;
      return name && parent === source ? this.#id("name", source, name.text) : undefined;
    });
    if (!type || !edges?.every((edge) => edge !== undefined)) return undefined;
    return { label: portableText(this.places, type.text) + String(edges), edges };
  }

  /** A module that `declare module` makes up has no edge, since it is global. */
  #follow({ specifier, name }: Link): string[] {
    const source = declarationsBehind(this.#checker, specifier).find(this.ts.isSourceFile);
    if (!source) return [];
    const isListed = name && name !== "default" && this.#outline(source)?.exports.has(ASSIGNED) === false;
    return [isListed ? this.#id("export", source, name) : this.#id("module", source)];
  }

  #jsxNames(source: Source): string[] {
    const { jsxFactory, jsxFragmentFactory, reactNamespace } = this.program.getCompilerOptions();
    return `React ${[jsxFactory, jsxFragmentFactory, reactNamespace, jsxPragmasIn(source)]}`.split(/[^\w$]+/);
  }
}

const jsxPragmasIn = ({ text }: Source): string[] => text.match(/@jsx\w*\s+\S+/gi) ?? [];
