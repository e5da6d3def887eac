import { isProvenFix } from "../oracles/proven-fix.ts";
import type { Subject } from "../runner/subject.ts";
import { rangeOf, type Trial } from "../runner/trial.ts";
import {
  applyEdits,
  covers,
  is,
  isFunction,
  isStatement,
  isValue,
  lineage,
  nodeAround,
  nodesOf,
  roleOf,
  type Edit,
  type Node,
  type Source,
} from "../syntax/nodes.ts";

const MOST_SITES = 60;

const lastStatementOf = (source: Source): Node =>
  nodesOf(source).findLast((node) => isStatement(node) && !is(node, "BlockStatement")) ?? source.ast;

/** Whether a longer chain of members and calls, or an `await`, takes this node's place. */
const isContinued = (node: Node): boolean =>
  /^(callee|object)$/.test(roleOf(node)) || is(node.parent, "AwaitExpression", "ChainExpression");

const operationsIn = (source: Source): number =>
  nodesOf(source).filter((node) => is(node, "BinaryExpression", "LogicalExpression", "UnaryExpression"))
    .length;

/** A linted example, ready to be varied. */
export class BaseExample {
  /** The reported node or, in valid code, the last statement that holds no other. */
  readonly target: Node;
  /** The nodes worth varying: those in the target first, then those around it. */
  readonly sites: Node[];
  private knownWords: Set<string> | undefined;
  private knownValues: Node[] | undefined;
  private hasValue: boolean | undefined;
  private isProven: boolean | undefined;

  constructor(
    readonly trial: Trial,
    readonly source: Source,
    /** The other examples that are being varied. */
    readonly others: readonly BaseExample[] = [],
  ) {
    const [report] = trial.reports;
    this.target = report ? nodeAround(source, rangeOf(source, report)) : lastStatementOf(source);
    const rings = lineage(this.target);
    this.sites = nodesOf(source)
      .slice(1)
      .map((node) => ({ node, distance: rings.findIndex(({ range }) => covers(range, node.range)) }))
      .sort((a, b) => a.distance - b.distance)
      .slice(0, MOST_SITES)
      .map(({ node }) => node);
  }

  /** The names and other words in its code. */
  get words(): Set<string> {
    return (this.knownWords ??= new Set(this.source.text.match(/[\w$]+/g)));
  }

  get hasProvenFix(): boolean {
    return (this.isProven ??= isProvenFix(this.trial));
  }

  get subject(): Subject {
    return this.trial.linter.subject;
  }

  get reported(): boolean {
    return this.trial.reports.length > 0;
  }

  /** The sites that any expression could take the place of. */
  get values(): Node[] {
    return (this.knownValues ??= this.sites.filter(isValue));
  }

  /** The whole expression that the report is about: the call, say, when only its name is underlined. */
  get expression(): Node | undefined {
    if (is(this.target, "ExpressionStatement")) return this.target.expression;
    const isCallee = ({ parent, range }: Node): boolean =>
      is(parent, "CallExpression", "NewExpression") && parent.callee.range[0] === range[0];
    const found = lineage(this.target).find(
      (node) => isStatement(node) || (isValue(node) && !isCallee(node)),
    );
    return found && !isStatement(found) ? found : undefined;
  }

  /** Whether its autofix leaves fewer functions, and so no place for a function's keywords or types. */
  get fixRemovesFunction(): boolean {
    const functionsIn = (source: Source): number => nodesOf(source).filter(isFunction).length;
    return this.trial.fixes.some(
      ({ after }) => after.state === "linted" && functionsIn(after.source) < functionsIn(this.source),
    );
  }

  /** Whether the reported expression gives something to work with. An assertion or a test's declaration does not. */
  get givesValue(): boolean {
    return (this.hasValue ??= [this, ...this.others].some((each) => each.showsValue()));
  }

  /** Only a call whose result is dropped may have none. A fix to an operation is written for its value. */
  private showsValue(): boolean {
    const { expression, reported, trial } = this;
    if (!reported || !expression) return false;
    const around = lineage(expression);
    const chain = around.slice(0, around.findIndex((node) => !isContinued(node)) + 1);
    const isDropped = is(
      chain.at(-1)?.parent,
      "ExpressionStatement",
      "ReturnStatement",
      "ArrowFunctionExpression",
    );
    const calls = chain
      .flatMap((node) => (is(node, "AwaitExpression") ? node.argument : node))
      .filter((node) => is(node, "CallExpression"));
    const fixed = trial.autofix?.after;
    const isFixedToOperation =
      fixed?.state === "linted" && operationsIn(fixed.source) > operationsIn(this.source);
    return !isDropped || calls.length === 0 || isFixedToOperation;
  }

  get statement(): Node | undefined {
    return lineage(this.target).find(isStatement);
  }

  /** The top-level statements that can be moved into a block, as one range. */
  get body(): { range: [number, number] } | undefined {
    const statements = this.source.ast.body.filter((node) => !is(node, "ImportDeclaration"));
    const [first, last] = [statements[0], statements.at(-1)];
    return first && last && { range: [first.range[0], last.range[1]] };
  }

  text(node: { range: readonly [number, number] }): string {
    return this.source.text.slice(...node.range);
  }

  /** The nodes that are spelled like this one, itself included. A rule often wants them to stay alike. */
  twins(node: Node): Node[] {
    return nodesOf(this.source).filter(
      (other) => other.type === node.type && this.text(other) === this.text(node) && isValue(other),
    );
  }

  /** How often the rule reports the code after some edits. */
  count(edits: Edit[]): number | undefined {
    return this.trial.linter.count({ ...this.trial.example, code: applyEdits(this.source.text, edits) });
  }
}
