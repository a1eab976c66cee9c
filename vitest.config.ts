import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.{ts,tsx}'],
    exclude: ['test/fixtures/**'],
    globalSetup: 'test/support/build-once.ts',
    // The default spares a core, which on a small machine is half of them.
    maxWorkers: '100%',
    // Generous, because tests start real compilers and editors. Speed is measured in bench/.
    testTimeout: 180_000,
    hookTimeout: 300_000,
  },
});
