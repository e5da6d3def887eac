import { forEachChild, parse, type Command, type SyntaxNode } from "unbash";
import { folderAfter, isKnown, UNKNOWN, type Place, type Step } from "./steps.ts";
import { expandWord, textOf, type WordContext } from "./words.ts";

export interface ShellSetUp extends Omit<WordContext, "folder"> {
  place: Place;
}

interface State extends WordContext {
  variables: Map<string, string>;
  exported: Set<string>;
  functions: Map<string, SyntaxNode>;
}

/** The commands that a shell script could run, on any of its branches. Nothing is run. */
export async function commandsIn(text: string, { place, ...setUp }: ShellSetUp): Promise<Step[]> {
  const script = parse(text.replaceAll("\r\n", "\n"));
  if (script.errors?.length) return [];
  const variables = new Map([...setUp.variables, ...Object.entries(place.env)]);
  return walk(script, {
    ...setUp,
    folder: place.folder,
    variables,
    exported: new Set(Object.keys(place.env)),
    functions: new Map(),
  });
}

const forked = (state: State): State => ({
  ...state,
  variables: new Map(state.variables),
  exported: new Set(state.exported),
  functions: new Map(state.functions),
});

async function walk(node: SyntaxNode, state: State): Promise<Step[]> {
  const steps: Step[] = [];
  if (node.type === "Command") return run(node, state);
  if (node.type === "Function") state.functions.set(node.name.value, node.body);
  if (node.type === "Word" || node.type === "Function") return [];
  if (node.type === "For") {
    const values = await Promise.all((node.wordlist ?? []).map((word) => expandWord(word, state)));
    for (const value of values.flat()) {
      state.variables.set(node.name.value, value);
      steps.push(...(await walk(node.body, state)));
    }
    return steps;
  }
  const isOwnProcess = node.type === "Subshell" || (node.type === "Statement" && node.background);
  const inner = isOwnProcess ? forked(state) : state;
  const children: SyntaxNode[] = [];
  forEachChild(node, (child) => void children.push(child));
  for (const child of children) steps.push(...(await walk(child, inner)));
  return steps;
}

async function run(command: Command, state: State): Promise<Step[]> {
  const assigned = command.prefix.flatMap((item): [string, string][] =>
    item.type === "Assignment"
      ? [[item.name, item.value.type === "Word" ? textOf(item.value, state) : UNKNOWN]]
      : [],
  );
  if (!command.name) {
    for (const [name, value] of assigned) state.variables.set(name, value);
    return [];
  }
  const expanded = [command.name, ...command.args].map(async (word) => {
    if (word.type === "Word") return expandWord(word, state);
    return `${word.name}=${word.value.type === "Word" ? textOf(word.value, state) : UNKNOWN}`;
  });
  const words = (await Promise.all(expanded)).flat();
  if (changesState(words, state)) return [];
  const [name = ""] = words;
  const body = state.functions.get(name);
  if (body) {
    const inner = { ...forked(state), args: [state.args[0] ?? "", ...words.slice(1)] };
    // A function that calls itself would never end.
    inner.functions.delete(name);
    return walk(body, inner);
  }
  const exported = [...state.variables].filter(([variable]) => state.exported.has(variable));
  const env = Object.fromEntries([...exported, ...assigned].filter(([, value]) => isKnown(value)));
  return [{ kind: "command", place: { folder: state.folder, env }, words }];
}

function changesState([name, ...args]: string[], state: State): boolean {
  if (name === "cd" || name === "pushd" || name === "popd") {
    const last = name === "popd" ? "-" : args.at(-1);
    const target = (last === "-" ? state.variables.get("OLDPWD") : last) ?? UNKNOWN;
    state.variables.set("OLDPWD", state.folder);
    state.folder = folderAfter(state.folder, target);
    return true;
  }
  if (name === "read") for (const variable of args) state.variables.set(variable, UNKNOWN);
  if (name !== "export" && name !== "local" && name !== "readonly") return false;
  for (const arg of args) {
    const [, variable = arg, value] = /^(\w+)=(.*)/s.exec(arg) ?? [];
    if (value !== undefined) state.variables.set(variable, value);
    if (name === "export") state.exported.add(variable);
  }
  return true;
}
