import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** The editor's tests take longest by far, so they start first and the rest run beside them. */
class EditorFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const isEditor = ({ moduleId }: TestSpecification) => Number(moduleId.includes('/e2e/'));
    return (await super.sort(files)).sort((a, b) => isEditor(b) - isEditor(a));
  }
}

/** Files share a worker and its loaded modules, except those that replace a module. */
const replacingModules = ['test/models/choice.test.ts'];

const everyFile = {
  // No test uses TLS, and parsing a proxy's certificates slows each of the many Node processes.
  env: { NODE_EXTRA_CA_CERTS: '' },
  // Generous, because tests start real compilers and editors. Speed is measured in bench/.
  testTimeout: 180_000,
  hookTimeout: 300_000,
};

export default defineConfig({
  test: {
    globalSetup: 'test/support/build-once.ts',
    // The default spares a core, which on a small machine is half of them.
    maxWorkers: '100%',
    sequence: { sequencer: EditorFirst },
    projects: [
      {
        test: {
          ...everyFile,
          name: 'shared',
          include: ['test/**/*.test.{ts,tsx}'],
          exclude: ['test/fixtures/**', ...replacingModules],
          isolate: false,
        },
      },
      { test: { ...everyFile, name: 'isolated', include: replacingModules } },
    ],
  },
});
