import { callForms } from "./calls.ts";
import { contexts } from "./contexts.ts";
import { embeddedTexts } from "./embedded-text.ts";
import { functionForms } from "./functions.ts";
import { importForms } from "./imports.ts";
import { jsxForms } from "./jsx.ts";
import { layouts } from "./layout.ts";
import { nameForms } from "./names.ts";
import { operands } from "./operands.ts";
import { otherOptions } from "./options.ts";
import { rareSyntax, rareTypeScript } from "./rare-syntax.ts";
import { refactors } from "./refactors.ts";
import { spellings } from "./spellings.ts";
import { structures } from "./structure.ts";
import { typeScriptForms } from "./typescript.ts";
import { unknownValues } from "./unknown-values.ts";
import type { Variation } from "./variation.ts";

/** Among findings of one check, those of earlier variations come first. */
export const variations: Variation[] = [
  ...nameForms,
  ...importForms,
  ...typeScriptForms,
  ...spellings,
  ...jsxForms,
  ...refactors,
  ...contexts,
  ...unknownValues,
  ...operands,
  ...callForms,
  ...functionForms,
  ...structures,
  ...layouts,
  ...embeddedTexts,
  otherOptions,
  rareSyntax,
  rareTypeScript,
];
