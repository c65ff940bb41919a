import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  // Many tests wait for other processes, so one more than there are cores keeps them all busy.
  test: {
    include: ['test/**/*.test.ts'],
    maxWorkers: availableParallelism() + 1,
    testTimeout: 120_000,
    hookTimeout: 120_000,
  },
});
