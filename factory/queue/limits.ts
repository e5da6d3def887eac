export const queueLimits = {
  operationsPerCommit: 256,
  payloadBytes: 16 * 1024,
  assignmentBytes: 48 * 1024,
  descriptorBytes: 4 * 1024,
  observationAgeMs: 60_000,
  longestBackoffMs: 3_600_000,
};
