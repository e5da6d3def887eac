/** Why an edit is safe, strongest first. `unproven` is for a trusted rule's or an agent's edit. */
export const bases = ["same program", "checked rewrite", "tested", "unproven"] as const;
export type Basis = (typeof bases)[number];

export const weakestFirst = (a: Basis, b: Basis): number => bases.indexOf(b) - bases.indexOf(a);
