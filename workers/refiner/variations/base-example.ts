import type { Subject } from "../runner/subject.ts";
import { rangeOf, type Trial } from "../runner/trial.ts";
import {
  applyEdits,
  covers,
  is,
  isStatement,
  isValue,
  lineage,
  nodeAround,
  nodesOf,
  type Edit,
  type Node,
  type Source,
} from "../syntax/nodes.ts";

const MOST_SITES = 60;

/** A linted example, ready to be varied. */
export class BaseExample {
  /** The reported node or, in valid code, the last statement. */
  readonly target: Node;
  /** The nodes worth varying: those in the target first, then those around it. */
  readonly sites: Node[];

  constructor(
    readonly trial: Trial,
    readonly source: Source,
  ) {
    const [report] = trial.reports;
    this.target = report
      ? nodeAround(source, rangeOf(source, report))
      : (source.ast.body.at(-1) ?? source.ast);
    const rings = lineage(this.target);
    const distance = (node: Node): number => rings.findIndex(({ range }) => covers(range, node.range));
    const nodes = nodesOf(source).filter((node) => !is(node, "Program"));
    this.sites = nodes.toSorted((a, b) => distance(a) - distance(b)).slice(0, MOST_SITES);
  }

  get subject(): Subject {
    return this.trial.linter.subject;
  }

  get reported(): boolean {
    return this.trial.reports.length > 0;
  }

  /** The sites that any expression could take the place of. */
  get values(): Node[] {
    return this.sites.filter(isValue);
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
