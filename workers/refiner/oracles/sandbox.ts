import engine from "@jitl/quickjs-singlefile-mjs-release-sync";
import {
  newQuickJSWASMModuleFromVariant,
  type QuickJSContext,
  type QuickJSWASMModule,
} from "quickjs-emscripten-core";

// QuickJS in WebAssembly. It is given no host function, so code in it can reach no file, network or process.

/**
 * Runs inside the sandbox. `stub` stands in for what a snippet uses and does not define, and logs its calls.
 * `track(x)` gives back `x`, so it adds a side effect and nothing else.
 */
const harness = `
var __observe = (body, sample) => {
  const log = [];
  const names = [];
  const labels = new WeakMap([[globalThis, "globalThis"]]);
  const show = (value, depth = 0) => {
    if (labels.has(value)) return labels.get(value);
    if (typeof value === "string") return JSON.stringify(value);
    if (typeof value === "bigint") return value + "n";
    if (Object.is(value, -0)) return "-0";
    if (Object(value) !== value) return String(value);
    if (depth > 3) return "…";
    const inner = (part) => show(part, depth + 1);
    if (typeof value === "function") return "a function that " + attempt(() => value.call(stub("this"), sample, sample), depth + 2);
    if (Array.isArray(value)) return "[" + value.slice(0, 20).map(inner).join(", ") + "]";
    if (value instanceof RegExp) return "a regular expression";
    if (value instanceof Error) return value.name;
    const tag = Object.prototype.toString.call(value).slice(8, -1);
    if (tag === "Set" || tag === "Map") return tag + inner([...value]);
    const fields = Object.keys(value).sort().map((key) => key + ": " + inner(value[key]));
    return (tag === "Object" ? "" : tag + " ") + "{" + fields.join(", ") + "}";
  };
  const attempt = (work, depth) => {
    try { return "gives " + show(work(), depth); }
    catch (error) { return "throws " + show(error, depth); }
  };
  const stub = (label) => {
    const fields = new Map();
    const call = (args, result) => (log.push(label + "(" + args.map((each) => show(each, 1)).join(", ") + ")"), result);
    const proxy = new Proxy(function () {}, {
      get(_, key) {
        if (key === Symbol.toPrimitive) return () => sample;
        if (typeof key === "symbol" || key === "then") return undefined;
        names.push(key);
        if (!fields.has(key)) fields.set(key, key === "__esModule" || stub(label + "." + key));
        return fields.get(key);
      },
      set: (_, key, value) => (names.push(String(key)), log.push(label + "." + String(key) + " = " + show(value, 1)), fields.set(key, value), true),
      apply: (_, self, args) => call(args, label === "require" ? load(String(args[0]).replace(/^node:/, "")) : label === "track" ? args[0] : sample),
      construct: (_, args) => call(args, stub("new " + label)),
    });
    labels.set(proxy, label);
    return proxy;
  };
  const load = (name) => (names.push(name), stub(name));
  Math.random = () => 0.5;
  Date.now = () => 0;
  const result = attempt(() => new Function("stub", body)(stub), 0);
  return JSON.stringify({ result, calls: log.slice(0, 50), names: [...new Set(names)] });
};`;

export interface Behaviour {
  /** "gives …" or "throws …". */
  result: string;
  calls: string[];
  /** The modules and members that it asked stubs for. */
  names: string[];
}

const MEMORY_BYTES = 32 << 20;
const STACK_BYTES = 128 << 10;
/** QuickJS asks whether to go on after about ten thousand steps. Counting steps, not time, keeps runs repeatable. */
const MOST_POLLS = 10;

let quickJs: QuickJSWASMModule | undefined;
let context: QuickJSContext | undefined;
let polls = 0;

export async function loadSandbox(): Promise<void> {
  quickJs ??= await newQuickJSWASMModuleFromVariant(engine);
}

/** Forgets whatever earlier snippets did to the built-in objects. */
export function resetSandbox(): void {
  context?.dispose();
  context = undefined;
}

/** Runs a function body. Undefined if it runs out of steps or memory. */
export function observe(body: string, sample: string): Behaviour | undefined {
  if (!quickJs) return undefined;
  polls = 0;
  if (!context) {
    context = quickJs.newContext();
    context.runtime.setMemoryLimit(MEMORY_BYTES);
    context.runtime.setMaxStackSize(STACK_BYTES);
    context.runtime.setInterruptHandler(() => ++polls > MOST_POLLS);
    context.evalCode(harness).dispose();
  }
  const run = context.evalCode(`__observe(${JSON.stringify(body)}, ${sample})`);
  const json = run.error ? undefined : context.getString(run.value);
  run.dispose();
  return json === undefined ? undefined : (JSON.parse(json) as Behaviour);
}
