import type { Rule, SourceCode } from "eslint";
import type TypeScript from "typescript";
import type { Trace } from "../child/trace.ts";
import type { Input } from "../protocol.ts";
import type { RuleKind } from "./plugins.ts";
import { RuleWatch } from "./rule-watch.ts";
import { hasMetCircle, noteCirclesOf } from "./types/circles.ts";
import { OrderWatch } from "./types/order-watch.ts";
import { watchPrograms } from "./types/parser-watch.ts";

export interface Director {
  kindOf(ruleId: string, rule: Rule.RuleModule): RuleKind;
  /** Called once, before any rule. To return false skips them all. */
  begin(program: TypeScript.Program | undefined): boolean;
  /** Whether `begin` can be called, and parsing ended, as soon as typescript-eslint has the program. */
  beginsEarly: boolean;
  runs(rule: RuleKind): boolean;
}

/** What happened while one file was linted. */
export class Observed {
  hasBegun = false;
  isSkipped = false;
  /** Whether the result can depend on what the type checker was asked before. See `OrderWatch`. */
  showsOrder = false;
  program?: TypeScript.Program;
  code?: SourceCode;
  readonly rules: { kind: RuleKind; module: Rule.RuleModule; hasRun: boolean }[] = [];
  /** Without a rule, it was the parser or ESLint. */
  readonly inputs: { rule?: RuleKind; input: Input }[] = [];
  readonly typed = new Set<RuleKind>();
  readonly marking = new Set<RuleKind>();
  /** Vue's parser runs all rules' template listeners inside one rule's, so what one of them does, any may have. */
  readonly inTemplate = new Set<RuleKind>();

  suspectsOf(rule: RuleKind): RuleKind[] {
    return this.inTemplate.has(rule) ? [...this.inTemplate] : [rule];
  }
}

const nothingToDo = new Error("The earlier result stands.");

/** Lints a file under a director, and notes which rule looked at what. It can be set up once in a process. */
export class LintWatch {
  readonly #rules = new RuleWatch<RuleKind>();
  readonly #order = new OrderWatch(this.#rules);
  readonly #watchedClasses = new WeakSet<object>();
  #current?: { director: Director; observed: Observed };

  constructor(private readonly trace: Trace) {
    watchPrograms((program) => {
      // An import rule parses other files, and ESLint may parse this one twice.
      if (!this.#current?.director.beginsEarly || this.#rules.running) return;
      if (!this.#begin(this.#current.director, this.#current.observed, program)) throw nothingToDo;
    });
  }

  /** What an action of our own looks at. */
  inputsOf<Result>(action: () => Result): [Result, Input[]] {
    const inputs: Input[] = [];
    this.trace.onInput = (input) => input[0] !== "clock" && inputs.push(input);
    try {
      return [action(), inputs];
    } finally {
      this.trace.onInput = undefined;
    }
  }

  lint<Result>(director: Director, action: () => Result): [Result, Observed] {
    const observed = new Observed();
    this.#current = { director, observed };
    this.trace.onInput = (input) => {
      const rule = this.#rules.running;
      if (input[0] !== "clock") observed.inputs.push({ rule, input });
      else if (rule?.kind === "other") observed.inputs.push({ rule, input: ["today", ""] });
    };
    this.#rules.admit = (ruleId, module, code) => {
      if (observed.code !== code) this.#watchCode(code, director, observed);
      if (observed.isSkipped) return undefined;
      const kind = director.kindOf(ruleId, module);
      const hasRun = director.runs(kind);
      observed.rules.push({ kind, module, hasRun });
      return hasRun ? kind : undefined;
    };
    try {
      const result = action();
      if (observed.program) observed.showsOrder ||= hasMetCircle(observed.program);
      return [result, observed];
    } finally {
      this.#current = this.#rules.admit = this.#rules.onReport = this.trace.onInput = undefined;
    }
  }

  #begin(director: Director, observed: Observed, program: TypeScript.Program | undefined): boolean {
    if (!observed.hasBegun) {
      observed.hasBegun = true;
      observed.program = program;
      if (program) {
        this.#order.beginFile(program);
        noteCirclesOf(program);
      }
      observed.isSkipped = !director.begin(program);
    }
    return !observed.isSkipped;
  }

  #watchCode(code: SourceCode, director: Director, observed: Observed): void {
    observed.code = code;
    const services = (code.parserServices ?? {}) as Record<string, unknown>;
    const program = (services.program ?? undefined) as TypeScript.Program | undefined;
    this.#begin(director, observed, program);
    if (program)
      this.#rules.onReport = (report) => (observed.showsOrder ||= this.#order.mayShowOrder(report));
    for (const [name, service] of Object.entries(services)) {
      const isTypes =
        program && (name === "program" || (typeof service === "function" && name.startsWith("get")));
      const users = name.startsWith("define") ? observed.inTemplate : isTypes && observed.typed;
      if (users) this.#watchProperty(services, name, () => users);
    }
    const shared = Object.getPrototypeOf(code) as object;
    if (!this.#watchedClasses.has(shared) && "markVariableAsUsed" in shared)
      this.#watchProperty(shared, "markVariableAsUsed", () => this.#current?.observed.marking);
    this.#watchedClasses.add(shared);
  }

  #watchProperty(owner: object, name: string, users: () => Set<RuleKind> | undefined): void {
    let value: unknown = Reflect.get(owner, name);
    Reflect.defineProperty(owner, name, {
      get: () => {
        if (this.#rules.running) users()?.add(this.#rules.running);
        return value;
      },
      set: (next: unknown) => (value = next),
    });
  }
}
