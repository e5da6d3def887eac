import { distinct } from "../../tally.ts";
import type { Candidate } from "../convention.ts";
import { judgePatterns } from "../filters/judge.ts";
import { isCompoundName } from "../rule/names.ts";
import { wordsOf } from "../syntax/parse.ts";
import { isPattern } from "../syntax/term.ts";
import type { Export } from "../tree/facts.ts";
import type { Modules } from "../tree/modules.ts";
import type { Source } from "./source.ts";

const advice =
  /\b(?:use|prefer|favou?r of|replaced (?:by|with)|renamed to|see)\s+(?:the\s+)?(`)?([\w$]+)(?![\w$]|\.\w)(\(|\s+instead|\.?$)?/i;

/** Uses of an export that is tagged `@deprecated`. */
export const deprecations: Source = {
  name: "deprecated",
  find(context) {
    const { modules } = context;
    const tagged = modules.namedExports().filter(({ deprecation }) => deprecation !== undefined);
    return judgePatterns(
      tagged.flatMap((one) => deprecatedCandidate(one.file, one, modules) ?? []),
      context,
    );
  },
};

function deprecatedCandidate(
  file: string,
  { name, line, arity, deprecation = "" }: Export,
  modules: Modules,
): Candidate | undefined {
  const { origin, users } = modules.usage(file, name);
  if (users.length === 0 || !isPattern(name)) return undefined;
  const [, tick, word = "", end] = advice.exec(deprecation) ?? [];
  // A plain word in a sentence is prose, even if some export has that name.
  const advised = tick || end !== undefined || isCompoundName(word) ? word : undefined;
  const homes = wordsOf(advised ?? "")
    .filter((word) => !/^(this|default)$/.test(word))
    .flatMap((word) => modules.definitions(word))
    // A successor of another shape, such as a class for a function, cannot simply take the old name's place.
    .filter((one) => one.deprecation === undefined && one.arity === arity);
  // Where the tag offers a choice, the first name is not right for every use.
  const choices = distinct(deprecation.match(/(?<=`)[\w$]+(?=[`(])/g) ?? []).filter(
    (one) => one !== name && modules.definitions(one).length > 0,
  );
  const nearest = homes.length === 1 ? homes[0] : homes.find((one) => one.file === file);
  const successor = choices.length > 1 ? undefined : nearest;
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
