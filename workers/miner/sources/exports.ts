import { isDeclarationFile } from "../../../checkout/source-files.ts";
import { hasTestName } from "../../../checkout/test-files.ts";
import type { Candidate, Origin } from "../convention.ts";
import { wordsOf } from "../syntax/parse.ts";
import { flatten, isHoleName, isPattern, namesOf, parseTerm } from "../syntax/term.ts";
import type { Export } from "../tree/facts.ts";
import type { Modules } from "../tree/modules.ts";
import type { Tree } from "../tree/tree.ts";

/** Candidates from today's exports: helpers that could be written out by mistake, and deprecated exports. */
export function treeCandidates(tree: Tree, modules: Modules): Candidate[] {
  const couldOffer = (file: string): boolean =>
    !hasTestName(file) && !isDeclarationFile(file) && /\bexports?\b/.test(tree.text(file));
  return tree.own.filter(couldOffer).flatMap((file) =>
    modules
      .facts(file)
      .exports.filter(
        ({ name }) => /^[A-Za-z_$][\w$]*$/.test(name) && name !== "default" && !isHoleName(name),
      )
      .flatMap(
        (one) =>
          (one.deprecation === undefined
            ? helperCandidate(file, one, tree, modules)
            : deprecatedCandidate(file, one, modules)) ?? [],
      ),
  );
}

function helperCandidate(
  file: string,
  { name, line, body }: Export,
  tree: Tree,
  modules: Modules,
): Candidate | undefined {
  if (!body || tree.containing([name]).length < 2 || !isPattern(body.pattern) || !isPattern(name))
    return undefined;
  const pattern = parseTerm(body.pattern);
  if (!isIdiom(body.pattern) || namesOf(pattern).includes(name)) return undefined;
  const from = Object.entries(body.origins).map(([word, origin]): [string, Origin] => {
    const home = origin.kind === "import" ? modules.fileOf(origin.modules[0] ?? "") : undefined;
    const isExport = home && origin.kind === "import" && origin.name !== "*";
    return [word, isExport ? modules.usage(home, origin.name).origin : origin];
  });
  return {
    evidence: { source: "helper", name, file, line },
    convention: {
      change: { shape: "rewrite", before: body.pattern, after: `${name}(${body.parameters.join(", ")})` },
      from: Object.fromEntries(from),
      to: { [name]: modules.usage(file, name).origin },
      limits: {},
      keepsBehaviour: flatten(pattern).every(({ kind }) => kind !== "arrow"),
    },
  };
}

/** Code that matches a smaller body, such as `a.name` or `f(a)`, need not mean what the helper means. */
function isIdiom(code: string): boolean {
  const parts = flatten(parseTerm(code));
  const [root] = parts;
  if (!root || ["object", "array", "member", "arrow"].includes(root.kind)) return false;
  const fixed = parts.filter(
    ({ kind, text }) => kind === "name" || kind === "member" || text.startsWith('"') || text.startsWith("/"),
  );
  return fixed.length >= 2 || (fixed.length === 1 && parts.length >= 8);
}

function deprecatedCandidate(
  file: string,
  { name, line, deprecation = "" }: Export,
  modules: Modules,
): Candidate | undefined {
  const { origin, users } = modules.usage(file, name);
  if (users.length === 0 || !isPattern(name)) return undefined;
  const advised =
    /\b(?:use|prefer|favou?r of|replaced (?:by|with)|renamed to|see)\s+(?:the\s+)?`?([\w$]+)(?![\w$]|\.\w)/i.exec(
      deprecation,
    )?.[1];
  const homes = wordsOf(advised ?? "")
    .filter((word) => !/^(this|default)$/.test(word))
    .flatMap((word) => modules.definitions(word))
    .filter((one) => one.deprecation === undefined);
  const successor = homes.length === 1 ? homes[0] : homes.find((one) => one.file === file);
  return {
    evidence: { source: "deprecated", name, file, line, note: deprecation.slice(0, 200) },
    convention: {
      change: { shape: "rewrite", before: name, after: successor?.name },
      from: { [name]: origin },
      to: successor ? { [successor.name]: modules.usage(successor.file, successor.name).origin } : {},
      limits: {},
      keepsBehaviour: false,
    },
  };
}
