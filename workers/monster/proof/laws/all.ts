import { attributeOrder } from "./attribute-order.ts";
import { caseBlock } from "./case-block.ts";
import { declarationKind } from "./declaration-kind.ts";
import { functionForm } from "./function-form.ts";
import { importOrder } from "./import-order.ts";
import type { Law } from "./law.ts";
import { nullishDefault, optionalChain } from "./nullish.ts";
import { overwrittenValue } from "./overwritten-value.ts";
import { regexSpelling } from "./regex-spelling.ts";
import { standardAlias } from "./standard-alias.ts";
import { strictEquality } from "./strict-equality.ts";
import { template } from "./template.ts";
import { unusedName } from "./unused/unused-name.ts";
import { voidResult } from "./void-result.ts";

export const laws: readonly Law[] = [
  attributeOrder,
  caseBlock,
  declarationKind,
  functionForm,
  importOrder,
  nullishDefault,
  optionalChain,
  overwrittenValue,
  regexSpelling,
  standardAlias,
  strictEquality,
  template,
  unusedName,
  voidResult,
];
