import { declaredNames, freeNames, isDeclared, platformGlobals, referencesOf } from "../syntax/names.ts";
import type { Source } from "../syntax/nodes.ts";
import { eachFix, quote } from "./oracle.ts";

export const unbindingFix = eachFix(({ before }, after) => {
  const wasFree = freeNames(before);
  const fresh = [...freeNames(after)].filter((name) => !wasFree.has(name) && !platformGlobals.has(name));
  const declared = fresh.length > 0 ? declaredNames(before) : undefined;
  const unbound = fresh.find((name) => declared?.has(name));
  return unbound && `leaves ${quote(unbound)} without its declaration`;
});

export const capturedName = eachFix(({ before }, after) => {
  const hidden = (source: Source): string[] =>
    referencesOf(source)
      .filter((reference) => platformGlobals.has(reference.identifier.name) && isDeclared(reference))
      .filter(({ resolved }) => resolved?.defs.some(({ type }) => type === "Parameter"))
      .map(({ identifier }) => identifier.name);
  const captured = hidden(after).find(
    (name) => !hidden(before).includes(name) && declaredNames(before).has(name),
  );
  return captured && `writes ${quote(captured)}, which is a local variable here and not the global`;
});
