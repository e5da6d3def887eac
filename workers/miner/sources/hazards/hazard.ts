import { attribute } from "../../syntax/selector.ts";

/** One misuse of an API. */
export interface Hazard {
  /** Also the rule's name. */
  name: string;
  /** A `bug` is a mistake in any program. A `risk` does harm only when something else goes wrong. */
  kind: "bug" | "risk";
  /** Matches the text of every file that has either form. */
  mentions: RegExp;
  /** Selectors. The unsafe one goes into the config, so it keeps to what an old ESLint understands: no flags on a regular expression. */
  unsafe: string;
  safe: string;
  /** Code that each selector matches. `after` is never shown as the repair, since none suits every place. */
  before: string;
  after: string;
  /** What goes wrong, and what to do. */
  message: string;
  url: string;
  /** A fix removes lines that match the first, and adds lines that match only the second. */
  fix?: [removed: RegExp, added: RegExp];
  /** Stock rules that report it too. */
  stockRules?: string[];
  /** The fault is that nothing waits for a promise, which is harmless in many places. */
  dropsPromises?: true;
  inTests?: true;
}

export const method = (...names: string[]): string =>
  `CallExpression${attribute("callee.property.name", ...names)}`;
export const call = (...names: string[]): string => `CallExpression${attribute("callee.name", ...names)}`;

/** A call of `owner.name`. */
export const member = (owner: string, ...names: string[]): string =>
  method(...names) + attribute("callee.object.name", owner);

/** A module's function, whether it is imported by name or with its module. */
export const exported = (...names: string[]): string =>
  `CallExpression:matches(${attribute("callee.name", ...names)}, ${attribute("callee.property.name", ...names)})`;

/** Where only the truth of a value is asked for. */
export const asCondition = (subject: string): string =>
  `:matches(IfStatement, ConditionalExpression) > ${subject}.test, UnaryExpression[operator='!'] > ${subject}`;

/** Where `await` would parse. */
export const IN_ASYNC =
  ":matches(:function[async=true] *):not(:function[async=true] :function[async=false] *)";

export const mdn = (page: string): string => `https://developer.mozilla.org/docs/Web/${page}`;
export const builtIn = (page: string): string => mdn(`JavaScript/Reference/Global_Objects/${page}`);
export const nodeDocs = (page: string): string => `https://nodejs.org/api/${page}`;
