import { attribute } from "../syntax/selector.ts";

/** Something that helps while debugging, and is not meant to be committed. */
export interface Leftover {
  /** Also the rule's name. */
  name: string;
  selector: string;
  /** Matches the text of every file that has it. */
  mentions: RegExp;
  /** Matches a line that has it. */
  line: RegExp;
  /** Matches the subject of a commit that took it out on purpose. */
  subject: RegExp;
  leastCommits: number;
  before: string;
  after: string;
  message: string;
  /** The stock rule that reports it. With `options` it is ESLint's own, and is proposed in place of the selector. */
  stockRule: string;
  options?: unknown[];
  /** Matches the text of a config whose presets report it. */
  coveredBy: RegExp;
  inTests?: true;
}

const DELIBERATE_OUTPUT = ["info", "warn", "error"];

export const leftoverCatalogue: Leftover[] = [
  {
    name: "no-focused-tests",
    selector: "MemberExpression[object.name=/^(describe|context|it|test)$/][property.name='only']",
    mentions: /\.only\b/,
    line: /\b(describe|context|it|test)\.only\b/,
    subject: /./,
    leastCommits: 2,
    before: "it.only($$args)",
    after: "it($$args)",
    message: "With .only the other tests are skipped, and the run still passes. Remove it before you commit.",
    stockRule: "no-focused-tests",
    coveredBy:
      /only-tests|exclusive-tests|antfu|(jest|vitest|mocha|playwright|ava)\b.{0,30}(recommended|all)/i,
    inTests: true,
  },
  {
    name: "no-console",
    selector: `MemberExpression[object.name='console']:not(${attribute("property.name", ...DELIBERATE_OUTPUT)})`,
    mentions: /\bconsole\b/,
    line: /^\s*console\.log\(/m,
    subject: /\b(remove|rm|delete|drop|clean)\w*\b.*\b(console|debug\w*|logs?)\b/i,
    leastCommits: 3,
    before: "console.log($$args)",
    after: "",
    message: "Reports console.log and the like, which are easily left behind after debugging.",
    stockRule: "no-console",
    options: [{ allow: DELIBERATE_OUTPUT }],
    coveredBy: /airbnb|antfu/,
  },
];

/** The leftovers that a hunk of a diff takes out. */
export const leftoversRemovedBy = (removed: string, added: string): string[] =>
  leftoverCatalogue.flatMap(({ name, line }) => (line.test(removed) && !line.test(added) ? name : []));
