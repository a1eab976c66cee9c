import { execa } from 'execa';
import { expect, test } from 'vitest';
import { packageFile } from '../../src/support/package-file';
import { foldRun } from '../../src/trace/fold';
import { eventsOf } from '../../src/transcripts/audit-trace';
import { makeProject, type Files } from '../support/project';
import { lacks } from '../support/toolchain';
import { auditText, claude, jsonLines } from './support';

const tool = (path: string) => [process.execPath, packageFile('node_modules', path)];
const suite = (header: string, check: string) =>
  `${header}\nit('adds', () => {});\nit('taxes', () => { ${check}; });\n`;
const python =
  'import unittest\nclass T(unittest.TestCase):\n def test_adds(self): pass\n def test_taxes(self): self.assertEqual(1, 2)\n';

const runners: [command: string, argv: string[], files: Files][] = [
  [
    'npx vitest run',
    [...tool('vitest/vitest.mjs'), 'run', '--globals'],
    { 'a.test.js': suite('', 'expect(1).toBe(2)') },
  ],
  [
    'npx jest',
    tool('jest/bin/jest.js'),
    { 'package.json': '{}', 'a.test.js': suite('', 'expect(1).toBe(2)') },
  ],
  [
    'npx mocha',
    tool('mocha/bin/mocha.js'),
    { 'test/a.js': suite('', "require('assert').equal(1, 2)") },
  ],
  [
    'node --test',
    [process.execPath, '--test'],
    { 'a.test.js': suite("const { it } = require('node:test');", "require('assert').equal(1, 2)") },
  ],
  ['pytest', ['pytest'], { 'test_a.py': python }],
  ['python3 -m unittest', ['python3', '-m', 'unittest'], { 'test_a.py': python }],
];

for (const [command, [program = '', ...args], files] of runners) {
  test.skipIf(lacks(program))(
    `rebuilds attempts from what \`${command}\` really prints`,
    async () => {
      const { all } = await execa(program, args, {
        cwd: makeProject(files),
        all: true,
        reject: false,
      });
      const attempt = () => [...claude.edit(), ...claude.bash(`${command} 2>&1 | cat`, all)];
      const records = [
        claude.user('Fix it'),
        ...attempt(),
        ...attempt(),
        claude.say('All tests pass.'),
      ];
      const { attempts, audit } = foldRun(eventsOf(await auditText(jsonLines(records))));

      expect(audit?.turns[0]).toMatchObject({
        status: 'contradicted',
        reason: expect.stringContaining('(1 failure)'),
      });
      expect(attempts.map(({ categories, repeated }) => [categories, repeated])).toEqual([
        [['wrong-value'], []],
        [['wrong-value'], ['wrong-value']],
      ]);
      expect(attempts[1]?.findings.map(({ message }) => message)).toEqual([
        expect.stringContaining('taxes'),
      ]);
      expect(attempts[1]?.repeatedFingerprints).toHaveLength(1);
    },
  );
}
