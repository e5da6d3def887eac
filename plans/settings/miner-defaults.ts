/** Apart from the schema, so that reading them loads no validator. */
export const minerDefaults = { commits: 3000, "open-pull-requests": 1 };
