import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['test/**/*.test.{ts,tsx}'],
    exclude: ['test/fixtures/**'],
    globalSetup: 'test/support/build-once.ts',
    // Generous, because tests start real compilers and editors. Speed is measured in bench/.
    testTimeout: 180_000,
    hookTimeout: 300_000,
  },
});
