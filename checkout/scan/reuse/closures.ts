import { createRequire } from "node:module";
import type { Runtime, Session } from "node:inspector";

type Variables = Record<string, unknown>;

export interface Surroundings {
  /** As they are now, innermost first and without the global scope. */
  scopes: Variables[];
  script: string;
  /** The innermost is that of an ES module, and so the same for all such functions of the script. */
  isModule: boolean;
}

const SLOT = "eslint-factory-inspected";
const slot = `globalThis[Symbol.for("${SLOT}")]`;

/** Reads the variables that functions have closed over, through V8's inspector. It opens no port. */
export class Closures {
  readonly #session: Session = new (createRequire(import.meta.url)("node:inspector").Session)();
  readonly #handles = new WeakMap<object, string | undefined>();

  constructor() {
    this.#session.connect();
  }

  scopesOf(closure: object): Surroundings {
    if (!this.#handles.has(closure)) {
      Reflect.set(globalThis, Symbol.for(SLOT), closure);
      const { result } = this.#ask<Runtime.EvaluateReturnType>("Runtime.evaluate", { expression: slot });
      this.#handles.set(closure, result.objectId);
    }
    const { internalProperties = [] } = this.#ask<Runtime.GetPropertiesReturnType>("Runtime.getProperties", {
      objectId: this.#handles.get(closure),
      ownProperties: true,
    });
    const internal = (name: string): Runtime.RemoteObject | undefined =>
      internalProperties.find((property) => property.name === `[[${name}]]`)?.value;
    const [objectId, location] = [internal("Scopes")?.objectId, internal("FunctionLocation")?.value];
    if (!objectId || !location) throw new Error("A native or bound function shows no variables.");
    this.#ask("Runtime.callFunctionOn", { objectId, functionDeclaration: `function () { ${slot} = this; }` });
    const listed = Array.from(
      Reflect.get(globalThis, Symbol.for(SLOT)) as { description: string; object: Variables }[],
    );
    return {
      script: String(location.scriptId),
      isModule: listed[0]?.description === "Module",
      scopes: listed.filter(({ description }) => description !== "Global").map(({ object }) => object),
    };
  }

  /** A session with its own thread answers at once. */
  #ask<Answer>(method: string, parameters: object): Answer {
    let reply: { error: Error | null; answer: unknown } | undefined;
    this.#session.post(method, parameters, (error, answer) => (reply = { error, answer }));
    if (!reply || reply.error)
      throw new Error(`The inspector did not answer ${method}.`, { cause: reply?.error });
    return reply.answer as Answer;
  }
}
