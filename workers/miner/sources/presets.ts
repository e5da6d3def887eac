// A config's text does not show what its presets turn on, so the well-known ones are described here.
import js from "@eslint/js";
import type { LintConfig } from "../tree/lint-config.ts";
import { stockCatalogue, type StockRule } from "./stock-rules.ts";

/** Shared configs that turn on nearly all of the catalogue, or whose contents the text does not show. */
const broadPreset =
  /airbnb|standard|\bxo\b|antfu|configs\.all\b|eslint:all|react-app|eslint-config(?!-(prettier|next|turbo)|\/|-flat)|extends["']?\s*:\s*(\[[^\]]*)?["']@[\w-]+["']/;
export const recommendedPreset =
  /eslint:recommended|@eslint\/js[^]*(?<!ts\w*|typescript\w*)(js|eslint)\w*\.configs\.recommended|js\/recommended|@nuxt|\.nuxt/i;
/** Presets that bring React's plugin with them. */
export const loadsReact =
  /extends["']?\s*[:(][^\])]*["'](next|react-app)["']|next\/core-web-vitals|eslint-config-next/;

const typedPreset = /type-?check/i;

export function isInPreset({ preset, recommendedSince = Infinity }: StockRule, config: LintConfig): boolean {
  if (preset) return preset.test(config.text);
  return recommendedPreset.test(config.text) && recommendedSince <= (config.majorOf("eslint") ?? 9);
}

/** What two common shared configs lack of the catalogue, by their package. */
const gaps: [RegExp, string[]][] = [
  [
    /^eslint-config-airbnb/,
    ["no-constant-binary-expression", "no-unmodified-loop-condition", "no-new-native-nonconstructor"],
  ],
  [
    /^eslint-config-standard$/,
    ["no-constant-binary-expression", "no-unsafe-optional-chaining", "no-dupe-else-if", "for-direction"],
  ],
];

/** Whether a shared config may have a rule. Of one that is not described here, that is every rule. */
export function mayBeShared({ id }: StockRule, { sharedConfigs, text }: LintConfig): boolean {
  const lacksIt = (name: string): boolean =>
    gaps.some(([preset, rules]) => preset.test(name) && rules.includes(id));
  return sharedConfigs.length > 0 ? !sharedConfigs.every(lacksIt) : broadPreset.test(text);
}

/** Whether the config sets a rule, or extends a preset that has it. The name is without its plugin's prefix. */
export function isSet(name: string, config: LintConfig): boolean {
  if (config.sets(name)) return true;
  if (/^no-(floating|misused)-promises$/.test(name)) return typedPreset.test(config.text);
  if (name in js.configs.recommended.rules)
    return (
      recommendedPreset.test(config.text) || broadPreset.test(config.text) || config.sharedConfigs.length > 0
    );
  return stockCatalogue.some((rule) => rule.id.endsWith(`/${name}`) && isInPreset(rule, config));
}
