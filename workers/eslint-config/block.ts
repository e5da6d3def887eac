import path from "node:path";

/** Source text that goes into a flat config as it is, such as `globals.node`. */
export class Code {
  constructor(readonly text: string) {}
}

/** What to add to a config. Patterns are flat-config globs from the repository's root. */
export interface ConfigBlock {
  /** One line, written above the block where the format has comments. */
  comment?: string;
  files?: string[];
  /** In a block that has nothing else, these are ignored by every rule. */
  ignores?: string[];
  globals?: Record<string, "readonly" | "writable" | "off"> | Code;
  /** By rule: a severity, or a severity and options. Options replace those of earlier blocks. */
  rules?: Record<string, unknown>;
  /** An eslintrc cannot hold these, nor any other `Code`. */
  plugins?: Record<string, Code>;
  /** Default imports that the block's code needs. Those that the config has are not repeated. */
  imports?: { name: string; source: string }[];
  /** Statements that the block's code needs. They follow the imports. */
  declarations?: string[];
  /** No other block sets its rules. It need not be last, where it would conflict with another open pull request. */
  isIndependent?: boolean;
}

export interface ConfigFile {
  /** From the repository's root. */
  file: string;
  text: string;
  /** The folder that its patterns start from, if not its own: ESLint's working folder, under `--config`. */
  base?: string;
}

export const isEslintrc = (file: string): boolean => /(eslintrc[^/]*|\.json|\.ya?ml)$/.test(file);

export const onlyIgnores = ({ files, ignores, globals, rules, plugins }: ConfigBlock): boolean =>
  Boolean(ignores) && !files && !globals && !rules && !plugins;

/** The block, with patterns as this config must write them. */
export function seenFrom({ file, base }: ConfigFile, block: ConfigBlock): ConfigBlock {
  const home = base ?? path.posix.dirname(file);
  const relative = (pattern: string): string => {
    const [, negation = "", glob = ""] = /^(!?)(.*)$/s.exec(pattern) ?? [];
    return glob.startsWith(`${home}/`) ? negation + glob.slice(home.length + 1) : pattern;
  };
  return { ...block, files: block.files?.map(relative), ignores: block.ignores?.map(relative) };
}

/** The pattern that matches this path alone, even if it is `app/[id]/(shop)/page.tsx`. */
export const patternFor = (file: string): string => file.replace(/[\\*?[\]{}()]|^[!#]/g, "\\$&");

/** A value as JavaScript on one line. Properties that are undefined are left out. */
export function sourceOf(value: unknown): string {
  if (value instanceof Code) return value.text;
  if (Array.isArray(value)) return `[${value.map(sourceOf).join(", ")}]`;
  if (!value || typeof value !== "object") return JSON.stringify(value);
  const entries = Object.entries(value).filter(([, inner]) => inner !== undefined);
  return `{ ${entries.map(([key, inner]) => `${JSON.stringify(key)}: ${sourceOf(inner)}`).join(", ")} }`;
}
