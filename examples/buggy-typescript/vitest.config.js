// Without a configuration of its own, Vitest would use that of an enclosing folder.
export default { test: { include: ['src/**/*.test.ts'] } };
