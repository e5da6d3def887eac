export const DAY_MS = 86_400_000;

export const startOfDay = (instant: number): number => Math.floor(instant / DAY_MS) * DAY_MS;

export const timestamp = (instant: number): string => new Date(instant).toISOString();
