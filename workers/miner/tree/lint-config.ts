import { parse } from "jsonc-parser";
import { isTestFile } from "../../../checkout/test-files.ts";
import { wordsOf } from "../syntax/parse.ts";
import { isAutomation, isLintConfig, isNamedConfig, type Files } from "./files.ts";

/** What the text of the ESLint configs shows. `mine` runs none of them; a day asks the real ESLint as well. */
export class LintConfig {
  /** The configs, and the repository's own packages of shared config. Empty where there is none. */
  readonly text: string;
  /** Whether the workflows and hooks do not lint or, where there are none, the scripts do not. */
  readonly isNeverRun: boolean;
  /** Whether only tests or examples have a config, so that the code itself is not linted with ESLint. */
  readonly isOnlyForSamples: boolean;
  private readonly manifests: string;

  constructor(files: Files) {
    const texts = (accepts: (file: string) => boolean): string[] =>
      [...files].flatMap(([file, text]) => (accepts(file) ? [text] : []));
    const manifests = texts((file) => file.endsWith("package.json"));
    const embedded = manifests.flatMap(
      (text) => JSON.stringify(parse(text)?.eslintConfig, undefined, 1) ?? [],
    );
    const configs = [...files.keys()].filter((file) => isLintConfig(file) || isNamedConfig(file));
    this.text = [...configs.map((file) => files.get(file)), ...embedded]
      .join("\n")
      // `FlatCompat` is handed these presets whether or not the config extends them.
      .replace(/\b(all|recommended)Config:[^,}]*/g, "");
    const isSample = (file: string): boolean => isTestFile(file) || /(^|\/)(examples?|docs)\//.test(file);
    this.isOnlyForSamples = embedded.length === 0 && configs.length > 0 && configs.every(isSample);
    this.manifests = manifests.join("\n");
    const automation = texts(isAutomation);
    const scripts = manifests.flatMap((text) => Object.entries<string>(parse(text)?.scripts ?? {}));
    const linting = scripts.flatMap(([name, command]) => (/lint/.test(command) ? [name] : []));
    const lints = (text: string): boolean =>
      /lint/i.test(text) ||
      linting.some((name) => new RegExp(`(run|npm|yarn) ${name.replace(/\W/g, ".")}`).test(text));
    const hasHook = automation.some(lints) || /"lint-staged"/.test(this.manifests);
    this.isNeverRun = !hasHook && (automation.length > 0 || (scripts.length > 0 && linting.length === 0));
  }

  /** Whether a rule is set, to anything. If it is off, or commented out, the team decided so. */
  sets(rule: string): boolean {
    return new RegExp(`[/'"\\s]${rule.replace(/.*\//, "")}['"]?\\s*:`).test(this.text);
  }

  /** Whether a `no-restricted-…` rule has all these words. */
  restricts(words: readonly string[]): boolean {
    return (
      words.length > 0 &&
      this.restrictions().some((text) => words.every((word) => wordsOf(text).includes(word)))
    );
  }

  restrictsModule(name: string): boolean {
    return this.restrictions().some((text) => text.split(/['"](?:node:)?/).includes(name));
  }

  private restrictions(): string[] {
    return (
      this.text.match(/no-restricted-[^]*?(?=['"][\w@/-]+['"]\s*:\s*(?:\[\s*)?['"](?:error|warn|off)|$)/g) ??
      []
    );
  }

  /** The shared configs, and linters with their own, that a package installs. Those that turn on few rules are left out. */
  get sharedConfigs(): string[] {
    const shared =
      /(?<=")((@[\w-]+\/)?eslint-config(?!-(prettier|next|turbo|flat))[\w-]*|(semi|neo|ts-)?standard|xo|gts)(?="\s*:)/g;
    return this.manifests.match(shared) ?? [];
  }

  /** The major version that a `package.json` asks for. Undefined if none depends on the package. */
  majorOf(name: string): number | undefined {
    const found = new RegExp(`"${name}"\\s*:\\s*"(?:[~^>=]*(\\d+)|catalog:|workspace:|latest|\\*)`).exec(
      this.manifests,
    );
    return found ? Number(found[1] ?? Infinity) : undefined;
  }
}
