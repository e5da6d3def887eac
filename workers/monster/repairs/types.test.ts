import { expect, test } from "vitest";
import { fixCases, tsconfig, typeScriptConfig, type FixCase } from "../../../testing/fix-cases.ts";

const on = (...rules: string[]): object =>
  Object.fromEntries(rules.map((rule) => [`@typescript-eslint/${rule}`, "error"]));

const shared = `export interface User { id: number; name: string }
export type Status = "on" | "off";
export declare const user: User;
export declare const users: User[];
export declare const status: Status | null;
export declare function setStatus(status: Status): void;
export declare function show(text: string): void;
export declare function keep(value: unknown, note?: string): void;
export declare function mutate<E = Error>(options: { onError(error: E): void }): void;
export declare function useState<T>(first: T): [T, (next: T) => void];
`;
const head = `import { user, users, status, show, keep, mutate, useState } from "./shared";\n`;

/** The code stands below an import of the shared names. `[[a|b]]` is `a` before the fix and `b` after it. */
function inFiles(cases: Record<string, string>): FixCase[] {
  return Object.entries(cases).map(([name, code]) => {
    const text = `${code.includes("./shared") ? "" : head}${code}\n`;
    const choice = /\[\[([^|]*)\|(.*?)\]\](?!\])/gs;
    return [name.includes(".") ? name : `${name}.ts`, text.replace(choice, "$1"), text.replace(choice, "$2")];
  });
}

async function expectFixes(
  rules: object,
  cases: Record<string, string>,
  others: Record<string, string>,
): Promise<void> {
  const { actual, expected } = await fixCases(inFiles(cases), {
    "eslint.config.mjs": typeScriptConfig(rules),
    "tsconfig.json": tsconfig(),
    "shared.ts": shared,
    ...others,
  });
  expect(actual).toEqual(expected);
}

test("any gives way to the type that the code shows, and stays where none is true", () =>
  expectFixes(
    on("no-explicit-any"),
    {
      cast: `show([[(user as any)|user]].name); show((user as any).missing); show(user.id as any);`,
      castOfAny: `export const a = JSON.parse("1") as any;`,
      notGenerated: `import { Client, type Row } from "./generated"; import { user, users } from "./shared"; const db = new Client();
        db.save({ data: (user as any) || {} }); export const row: Row = user as any; export const put = (data: any) => db.save(data);
        users.forEach((each: any) => each.id); try { db.save(); } catch (e[[: any|]]) { String(e); } try { db.save(); } catch (e: any) { db.log(e); }`,
      doubleCast: `export const a = user as [[any|unknown]] as string;`,
      chain: `[[(users as any[])|users]].forEach((each[[: any|]]) => show(each.name));`,
      callbackOfAny: `JSON.parse("[]").map((each: any) => each.name);`,
      genericCallback: `mutate({ onError: (error[[: any|]]) => show(error.message) });`,
      initialiser: `const a[[: any|]] = { id: 1 }; keep(a.id); const b: [[any|{ id?: string }]] = {}; b.id = ""; show(b.id);`,
      parsed: `const a: any = JSON.parse("1"); show(a.name); const b: [[any|unknown]] = JSON.parse("1"); keep(b);`,
      callers: `import { user, show[[|, User]] } from "./shared";\nfunction f(a: [[any|User]]) { show(a.name); } f(user);`,
      expectsMore: `function f(a: any) { keep(typeof a === "object" ? a : a.trim()); } f("a");`,
      callersDiffer: `function f(a: any) { keep(a.length); } f("a"); f(users);`,
      callerIsAny: `function f(a: any) { keep(a.length); } f("a"); f(JSON.parse("1"));`,
      opaque: `function f(a: [[any|unknown]]) { return typeof a === "string"; } f("a");`,
      handedOn: `function g(a: any) { a.run(); } export function f(a: any) { g(a); }`,
      listHandedOn: `function g(a: any[]) { a[0].run(); } export function f(a: any[]) { g(a); }`,
      record: `export function f(a: Record<string, [[any|unknown]]>) { return Object.keys(a); }`,
      filled: `const a: [[any|{ id?: number }]] = {}; a.id = 1; keep(a);`,
      filledByKey: `const a: [[any|Record<string, unknown>]] = {}; a[user.name] = 1; keep(a);`,
      looseRows: `declare const rows: { id: ReturnType<JSON["parse"]> }[]; rows.map((row[[: any|]]) => row.id);`,
      narrowed: `import { user, setStatus } from "./shared";\nsetStatus(user.name as any); setStatus("broken" as any);`,
      castOfData: `declare function load(all: typeof users): void; load(JSON.parse("[]") as any);`,
      lacking: `declare function greet(to: { name: string; greeting: string }): void; greet(user as any);`,
      extra: `keep((new Error() as any).code ?? 0); keep((user as any).age ?? 0); keep((status as any).age || "unknown");`,
      element: `const rows = [{ user, owner: user, a: 1, b: 2, c: 3 }]; const f = (row: [[any|(typeof rows)[number]]]) => row.a; rows.map((each) => f(each));`,
      fetched: `async function load() { return { user, owner: user, a: 1, b: 2, c: 3 }; }\nconst [a, set] = useState<[[any|Awaited<ReturnType<typeof load>> | null]]>(null); set(await load()); keep(a?.b);`,
      ownValues: `let a: [[any|string]][] = []; a = [user.name]; a = a.slice(1); show(a[0]);`,
      partial: `declare const data: Record<string, number>; const [a, set] = useState<any>(null); set({ id: 1, ...data }); keep(a?.id);`,
      counted: `users.reduce((all: [[any|Record<string, number>]], { name }) => { all[name] = (all[name] || 0) + 1; return all; }, {});`,
      byKey: `const labels = { on: "On", off: "Off" }; show((labels as [[any|Record<string, string>]])[user.name]);`,
      stored: `const put = (key: string, value: [[any|number]]) => keep({ [key]: value }); [1].forEach((each[[: any|]]) => put("a", each));`,
      sameShape: `export interface Move { from: number; to: number; by: string; at: Date; isLast: boolean }
const steps: [[any|Move]][] = []; steps.push({ from: 1, to: 2, by: "", at: new Date(), isLast: true }); keep(steps);`,
      unset: `let a: [[any|string | undefined]]; if (user.id) a = user.name; keep(a?.length);`,
      onlyRead: `JSON.parse("[]").filter((row: any) => row.kind === "a" && row.cost > 0);`,
      halfSignature: `export function f(result: any, code: any) { keep(code); result.run(); }`,
      onlyCounted: `export const f = (workers: any[]) => workers.length, g = (values: [[any|unknown]][]) => keep(values);`,
      joined: `users.reduce((all: any, { name }) => { all[name] = (all[name] || "") + name; return all; }, {});`,
      namesake: `interface Order { total: number } export const f = (order: any) => order.total;`,
      partlyKnown: `import { user } from "./shared";\nfunction f(a: any) { a.name.trim(); } f(user); f(JSON.parse(""));`,
      handedBack: `export function f(a: any) { keep(a); return a; }`,
      intoField: `export class A { value: any = JSON.parse(""); f(a: any) { this.value = a; this.value.run(); } }`,
      "props.tsx": `[[|interface CardProps {\n  title: string;\n  count?: number;\n  onClose: () => void;\n  children?: React.ReactNode;\n}\n\n]]/** A card. */
function Card({ title, count = 0, onClose, children }: [[any|CardProps]]) { onClose(); return [title, count, children]; }
keep([<Card title="a" onClose={() => 1} />, <Card title="b" count={1} onClose={() => {}}>text</Card>]);`,
      "spreadProps.tsx": `function Card({ title }: any) { return title; } keep([<Card title="a" />, <Card {...user} />]);`,
      simple: `function f(a: [[any|string | number]]) { show(a.toString()); } f("a"); f(1);`,
      long: `export function f()[[: any|]] { return { a: user, b: user, c: user, d: user, e: user }; }`,
      defaulted: `interface Box<T = [[any|unknown]]> { value: T } export const f = (box: Box) => keep(box.value);`,
      aliased: `type Bag = Record<string, any>; export const f = (bag: Bag) => show(bag.name);`,
      data: `interface Row { at: any } const a: Row = { at: "" }; keep((JSON.parse("") as Row).at.length, a.at);`,
      explained: `// The cast is for older versions.\nshow((user as any).name);`,
      newImport: `import { first } from "./importer";[[|\nimport type { User } from "./shared";]]\nconst f = (a: [[any|User]]) => a.name; f(first);`,
      field: `class A { #id: [[any|number]]; constructor(id: [[any|number]]) { this.#id = id + id.valueOf(); } f() { this.#id.toFixed(); } } new A(1);`,
      behindAny: `const a: any[] = JSON.parse("[]"); a.map((each: any) => each.name);`,
      literal: `const a: any = { self: JSON.parse("1") }; keep(a);`,
      pushed: `const a: [[any|string]][] = []; a.push(user.name); show(a[0]);`,
      returned: `export async function f(): Promise<[[any|number]]> { return user.id; }`,
      state: `const [a, set] = useState<[[any|string | null]]>(null); set(user.name); keep(a?.length);`,
      caught: `try { show(""); } catch (e[[: any|]]) { keep(e); } try { show(""); } catch (e: any) { show(e.code); }`,
      message: `try { show(""); } catch (e[[: any|]]) { show([[e.message|e instanceof Error ? e.message : String(e)]]); }`,
      fallback: `async function load() { if (user.id) throw new RangeError(""); }
try { await load(); } catch (e[[: any|]]) { keep(e); show([[e?.message|(e instanceof Error && e.message)]] || "Failed"); }`,
      messages: `try {\n  show("");\n} catch (e[[: any|]]) { [[|\n  const message = e instanceof Error ? e.message : String(e);]]\n  keep({ [[message: e.message|message]] }, [[e.message?.|message.]]trim());\n}`,
      thrownObject: `async function load() { throw user; } try { await load(); } catch (e: any) { show(e.message); }`,
      "client/returned.ts": `import { signIn, query } from "@supabase/auth-js";\nimport { show } from "../shared";
export async function f() {
try { const { error } = await signIn(); if (error) throw error; } catch (e[[: any|]]) { show([[e.message|e instanceof Error ? e.message : String(e)]]); }
const own = async () => ({ error: { message: "" } as NonNullable<Awaited<ReturnType<typeof signIn>>["error"]> });
try { const { error } = await own(); if (error) throw error; } catch (e: any) { show(e.message); }
try { const { error } = await query(); if (error) throw error; } catch (e: any) { show(e.message); } }`,
      rejected: `declare function load(): Promise<void>; try { await load(); } catch (e: any) { show(e.message); }`,
      inlineMember: `const rows: { id: [[any|number]] }[] = [{ id: 1 }, { id: user.id }]; rows.map((row) => row.id.toFixed());`,
      parsedMember: `let row: { id: any } = { id: 1 }; row = JSON.parse(""); row.id.toFixed();`,
      icon: `import { Home[[|, Icon]] } from "./icons";\ninterface Link { icon: [[any|Icon]] } const link: Link = { icon: Home }; link.icon({});`,
      recordCast: `declare const row: Record<string, ReturnType<JSON["parse"]>>; keep([[(row as any)|row]].id);`,
      schema: `import { order } from "@/schema-types";\nimport { useState } from "./shared";[[|\nimport type { Shop } from "@/shop";]]
const [a, set] = useState<[[any|Shop["tables"]["orders"] | null]]>(null); set(order); a?.id.toFixed();`,
      ref: `declare function useRef<T>(first: T): { current: T };
const a = useRef<[[any|number | null]]>(null), b = useRef<any>(null); a.current = b.current = user.id; a.current?.toFixed(); b.current.run(b);`,
      "choices.tsx": `import { setStatus, useState[[|, Status]] } from "./shared";
type Change = { target: { value: string } }; const [tab, set] = useState<"first" | "second">("first");
<select onChange={(e: Change) => setStatus(e.target.value as any)}><option value="on" /><option value="idle" /></select>;
<select onChange={(e: Change) => setStatus(e.target.value as any)}><option value="on" /><option>Idle</option></select>;
<input onChange={(e: Change) => setStatus(e.target.value as any)}><option value="on" /></input>;
<select onChange={(e: Change) => setStatus(e.target.value as [[any|Status]])}> <option value="on">On</option> </select>;
<select onChange={(e: Change) => set(e.target.value as [[any|typeof tab]])}><option value="first" /></select>;`,
      "client/tabs.tsx": `import { Tabs, TabsTrigger } from "@radix-ui/react-tabs";\nimport { setStatus[[|, Status]] } from "../shared";
<Tabs onValueChange={(v) => setStatus(v as [[any|Status]])}><p><TabsTrigger value="on" /></p></Tabs>;
<Tabs onValueChange={(v: [[any|Status]]) => setStatus(v)}><TabsTrigger value="off" /></Tabs>;
<Tabs onValueChange={(v: any) => setStatus(v)}><TabsTrigger value="idle" /></Tabs>;
<Tabs onValueChange={(v) => setStatus(v as any)}><TabsTrigger value="on" /><Tabs /></Tabs>;`,
      table: `import { setStatus } from "./shared";
const tabs = [{ id: "on" }, { id: "off" }][[| as const]]; tabs.map((tab) => setStatus([[tab.id as any|tab.id]]));
export const a = ["on", "idle"].map((id) => setStatus(id as any)), b = [[["on"]|(["on"] as const)]].map((id) => setStatus([[id as any|id]]));`,
      asked: `interface Style { wrap?: "yes" | "no"; size?: number } declare function paint(style: Style): void;
const a: [[any|Style]] = { wrap: "yes" }, b: any = { wrap: "maybe" }; paint(a); paint({ ...a, size: 1 }); paint(b);`,
      "spread.tsx": `export const Tick = (props: [[any|React.ComponentProps<"svg">]]) => <svg {...props} />;
const Odd = (props: any) => <svg {...props} />; keep([<Tick width={1} />, <Odd width="wide" />]);`,
      lookup: `const a: Record<string, [[any|number]]> = { on: 1 }, b: Record<string, any> = { on: 1 };
a[user.name] = user.id; b[user.name] = JSON.parse(""); a[user.name].toFixed(); b[user.name].toFixed();`,
      later: `const [a, set] = useState<[[any|(typeof rows)[number] | null]]>(null);
const rows = [{ user, owner: user, a: 1, b: 2, c: 3 }]; rows.map((row) => set(row)); keep(a?.b);`,
      row: `import { customer } from "./database";\nimport { show } from "./shared";[[|\nimport type { Tables } from "./tables";]]
function f(a: [[any|Tables<"customers">]]) { show(a.name); } f(customer);`,
      "awaited.tsx": `function Form({ onSave }: [[any|{ onSave: () => Promise<number> }]]) { return async () => { await onSave(); }; } keep(<Form onSave={async () => user.id} />);`,
      "client/vitest.ts": `import { vi[[|, Mock]] } from "vitest";\nimport "../shared";\ndeclare function load(): { id: number };
[[(load as any)|vi.mocked(load)]].mockReturnValue({ id: 1 })
[[;(load as any)|vi.mocked(load)]].mockReturnValue({ id: 2 });\n(load as [[any|Mock]]).mockReturnValue({});`,
      jest: `declare namespace jest { interface Mock { (text: string): void; mockClear(): void } function mock(): void }
jest.mock();\n(show as [[any|jest.Mock]]).mockClear();`,
      merged: `const a: any = {}; a.id = 1; Object.assign(a, { id: "" }); a.id.toFixed();`,
      excess: `function save(a: { id: number }) { keep(a); } save({ id: 1, more: 2 } as any);`,
      placeholder: `const [a, set] = useState<any>(null); set(JSON.parse("")); keep(a);`,
      condition: `export type IsList<T> = T extends (...all: any[]) => void ? 1 : 0;`,
      ignored: `const a: any = user;\n// @ts-ignore\nshow(a.id);`,
      exported: `export const a: any = user;`,
      calledFromScript: `export function named(a: any) { show(a.name); } named(user);`,
    },
    {
      "importer.ts": `import { a } from "./exported";\nimport { user, type User } from "./shared";\nexport const b: number = a;\nexport const first: User = user;\n`,
      "client/node_modules/vitest/index.d.ts": `export interface Mock<T = ReturnType<JSON["parse"]>> { (): T; mockReturnValue(value: T): void }
export declare const vi: { mocked<T>(item: () => T): Mock<T> };`,
      "client/node_modules/@supabase/auth-js/index.d.ts": `import type { QueryError } from "../postgrest-js";\ndeclare class AuthError extends Error {}
export function signIn(): Promise<{ error: AuthError | null }>;\nexport function query(): Promise<{ error: QueryError | null }>;\n`,
      "client/node_modules/@supabase/postgrest-js/index.d.ts": `export class QueryError extends Error {}\n`,
      "client/node_modules/@radix-ui/react-tabs/index.d.ts": `export function Tabs(props: { onValueChange?(value: string): void; children?: unknown }): null;
export function TabsTrigger(props: { value: string }): null;\n`,
      "client/package.json": "{}",
      "tables.ts": `export type Database = { public: { Tables: { customers: { Row: { name: string; a: 1; b: 1; c: 1; d: 1 } } } } };
export type Tables<T extends "customers"> = Database["public"]["Tables"][T] extends { Row: infer R } ? R : never;\n`,
      "database.ts": `import type { Database } from "./tables";\nexport declare const customer: Database["public"]["Tables"]["customers"]["Row"];\n`,
      "icons.ts": `interface Drawn<P> { (props: P): void }\nexport type Icon = Drawn<{ size?: number }>;\nexport declare const Home: Drawn<{ size?: number }>;\n`,
      "shop.ts": `export interface Empty {}\nexport interface Shop { tables: { orders: { id: number; a: 1; b: 1; c: 1; d: 1 } } }\n`,
      "schema-types.ts": `import type { Shop } from "./shop";\nexport declare const order: { [K in keyof Shop["tables"]["orders"]]: Shop["tables"]["orders"][K] };\n`,
      "tsconfig.json": tsconfig({ jsx: "preserve", paths: { "@/*": ["./*"] } }),
      "react.d.ts": `declare namespace React { type ReactNode = unknown; type ComponentProps<Tag> = { width?: number }; function createElement(): void }\ndeclare namespace JSX { interface ElementChildrenAttribute { children: object } }\n`,
      "script.js": `import { named } from "./calledFromScript";\nnamed({ name: 1 });\n`,
    },
  ));

test("without strict, no any becomes implicit, and a library keeps its API (slow)", () =>
  expectFixes(
    on("no-explicit-any", "no-non-null-assertion", "explicit-function-return-type"),
    {
      caught: `try { show(""); } catch (e: [[any|unknown]]) { keep(e); }`,
      lookup: `keep((user as any)[user.name]); const a: any = { id: 1 }; show(a[user.name]);`,
      widened: `const a: any = { id: null }; show(a.id);`,
      asserted: `show(user!.name);`,
      api: `export interface Options { data: any } export const a: any = user;`,
      widerApi: `export function f(a: [[any|unknown]]): void { keep(a); show([[(user as any)|user]].name); }`,
      nullable: `export function f(a: number)[[|: string | null]] { return a ? "a" + a : null; }`,
    },
    { "tsconfig.json": tsconfig({ strict: false }), "package.json": `{ "name": "a", "types": "api.d.ts" }` },
  ));

test("missing types are written, and needless comments, assertions and loose types go", () =>
  expectFixes(
    on(
      "explicit-function-return-type",
      "ban-ts-comment",
      "no-non-null-assertion",
      "no-unsafe-function-type",
      "no-empty-object-type",
    ),
    {
      returns: `export async function f()[[|: Promise<void>]] {} export class A { m()[[|: number[]]] { return [1]; } p = ()[[|: this]] => this; }`,
      imported: `import { status[[|, Status]] } from "./shared";\nexport const f = ()[[|: Status | null]] => status;`,
      unwritable: `export const f = () => JSON.parse(""); export const g = (a: unknown) => typeof a === "string";`,
      needless: `[[// @ts-ignore\n|]]show("");\n[[// @ts-expect-error\n|]]show("");`,
      needed: `// [[@ts-ignore|@ts-expect-error]] ids are shown too\nshow(1);\n// @ts-ignore\nshow(2);`,
      unchecked: `[[// @ts-nocheck\n|]]import { show } from "./shared";\nshow("");`,
      broken: `// @ts-nocheck\nimport { show } from "./shared";\nshow(1);`,
      asserted: `show(user[[!|]].name); keep(1, users.at(0)?.name[[!|]]); show(status!);`,
      called: `export function f(done: [[Function|(id: number) => void]]): void { done(user.id); }`,
      uncalled: `export function f(done: Function): void { keep(done); }`,
      alias: `import type { User } from "./shared";\nexport [[interface A extends User {}|type A = User;]]\nexport interface B {}`,
      defaulted: `type View<P = {}> = (props: P) => void; export let a: View[[<{}>|]];`,
    },
    {},
  ));

test("no edit rests on types in a file that reaches a module whose types are missing", async () => {
  const code = (from: string): string => `import { user, type User } from "./${from}";
const copy = user as User;\n// @ts-ignore\nString((copy as any).name);\n`;
  const fixed = `import { user, type User } from "./whole";\nconst copy = user;\nString(copy.name);\n`;
  const exporting = (line: string): string => `${line}\nexport * from "./shared";\n`;
  const rules = on("no-unnecessary-type-assertion", "no-explicit-any", "ban-ts-comment");
  const { actual, expected } = await fixCases(
    [
      ["a.ts", code("whole"), fixed],
      ["b.ts", code("unbuilt")],
      ["client/c.ts", code("ungenerated")],
      ["client/d.ts", code("stubbed")],
    ],
    {
      "eslint.config.mjs": typeScriptConfig(rules, { projectService: true }),
      "tsconfig.json": tsconfig(),
      "shared.ts": shared,
      "whole.ts": exporting(`import logo from "./logo.svg";\nimport fs from "node:fs";`),
      "unbuilt.ts": exporting(`export type { Base } from "@team/system";`),
      "client/ungenerated.ts": `import { Row } from "orm";\nexport * from "../shared";\n`,
      "client/stubbed.ts": `import { Client } from "stub";\nexport * from "../shared";\n`,
      "client/node_modules/stub/index.d.ts": `export declare const Client: any;\n`,
      "client/node_modules/orm/index.d.ts": `export * from ".orm/client";\n`,
    },
  );
  expect(actual).toEqual(expected);
});
