import type { Candidate, Origin } from "../convention.ts";
import { judgePatterns } from "../filters/judge.ts";
import { flatten, isPattern, namesOf, parseTerm } from "../syntax/term.ts";
import type { Export } from "../tree/facts.ts";
import type { Modules } from "../tree/modules.ts";
import type { Tree } from "../tree/tree.ts";
import type { Source } from "./source.ts";

/** An exported one-line helper whose body is written out elsewhere. */
export const helpers: Source = {
  name: "helper",
  find(context) {
    const { tree, modules } = context;
    const candidates = modules
      .namedExports()
      .flatMap((one) => helperCandidate(one.file, one, tree, modules) ?? []);
    return judgePatterns(candidates, context);
  },
};

function helperCandidate(
  file: string,
  { name, line, body, deprecation }: Export,
  tree: Tree,
  modules: Modules,
): Candidate | undefined {
  if (
    !body ||
    deprecation !== undefined ||
    // A hook may not be called everywhere that its body can stand.
    /^use[A-Z]/.test(name) ||
    tree.containing([name]).length < 2 ||
    !isPattern(body.pattern) ||
    !isPattern(name)
  )
    return undefined;
  const pattern = parseTerm(body.pattern);
  if (!isIdiom(body.pattern) || namesOf(pattern).includes(name)) return undefined;
  const from = Object.entries(body.origins).map(([word, origin]): [string, Origin] => {
    const home = origin.kind === "import" ? modules.fileOf(origin.modules[0] ?? "") : undefined;
    const isExport = home && origin.kind === "import" && origin.name !== "*";
    return [word, isExport ? modules.usage(home, origin.name).origin : origin];
  });
  return {
    evidence: { source: "helper", name, file, line, takesOwnTypes: body.takesOwnTypes },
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
