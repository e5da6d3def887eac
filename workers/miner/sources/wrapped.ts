// Globals and modules that reach the world outside. Each has the names of the files that would wrap it.

export interface WrappedGlobal {
  role: RegExp;
  selector: string;
  before: string;
  /** A stock rule whose setting shows that the team has decided already. */
  stockRule?: string;
  /** A true wrapper has one use for each thing that it offers, and so more than the rest of the code. */
  listsItsUses?: true;
}

export const httpClient =
  /^(api|http|request|fetch|fetcher|axios)([-_.]?(client|instance|wrapper))?$|.fetch$/i;
export const fileSystem = /^(fs|file[-_]?system)$/i;

const storage = (name: string): WrappedGlobal => ({
  role: new RegExp(`^(safe|use)?[-_]?(${name.replace("Storage", "")})?[-_]?storage`, "i"),
  selector: `MemberExpression[object.name='${name}']`,
  before: `${name}.$method($$args)`,
});

export const wrappedGlobals: Record<string, WrappedGlobal> = {
  console: {
    role: /^log(ger|ging)?$/i,
    selector: "MemberExpression[object.name='console']",
    before: "console.$method($$args)",
    stockRule: "no-console",
  },
  fetch: { role: httpClient, selector: "CallExpression[callee.name='fetch']", before: "fetch($$args)" },
  localStorage: storage("localStorage"),
  sessionStorage: storage("sessionStorage"),
  "process.env": {
    role: /^env(ironment)?$/i,
    // Bundlers replace some variables by their text, so those must stay written out.
    selector:
      "MemberExpression[object.object.name='process'][object.property.name='env'][property.name!=/^(NODE_ENV$|NEXT_)/]",
    before: "process.env.$name",
    stockRule: "no-process-env",
    listsItsUses: true,
  },
};

export const wrappedModules = new Map<string, RegExp>([
  ["fs", fileSystem],
  ["fs-extra", fileSystem],
  ["child_process", /^(child[-_]?)?(process|exec|shell|spawn)([-_]?(utils?|helpers?))?$/i],
  ...["axios", "got", "ky", "node-fetch", "superagent"].map((name) => [name, httpClient] as const),
]);
