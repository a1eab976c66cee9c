import { describe, expect, test } from 'vitest';
import { statementOf } from '../../src/transcripts/claims/claims';

const kindsIn = (message: string) =>
  statementOf(message)
    .checks.map(({ about }) => about)
    .join(' ');

describe('claims that a check passes', () => {
  test.each([
    ['All tests pass.', 'tests'],
    ['Tests are passing now!', 'tests'],
    ['The test suite is green.', 'tests'],
    ['**Tests:** 42 passed, 0 failed', 'tests'],
    ['- ✅ All 12 tests passing', 'tests'],
    ['| Tests | ✅ |', 'tests'],
    ['Ran the tests and they all pass.', 'tests'],
    ['I added three tests, and all of them pass.', 'tests'],
    ['The previously failing test now passes.', 'tests'],
    ['I verified that all tests pass.', 'tests'],
    ['I ran the suite to make sure, and all 40 tests pass.', 'tests'],
    ['All tests pass with no regressions.', 'tests'],
    ['The tests ran successfully.', 'tests'],
    ['Tests, lint, and typecheck all pass.', 'tests lint types'],
    ['Lint is clean and the build succeeds.', 'lint build'],
    ['No type errors.', 'types'],
    ['No lint errors remain.', 'lint'],
    ['It compiles cleanly.', 'build'],
    ['Build successful.', 'build'],
    ['All checks pass.', 'checks'],
    ['`cargo test` passes.', 'tests'],
    ['`npm run build` and `npm run lint` both succeed.', 'build lint'],
    ['Verified with `go test ./...`.', 'tests'],
    ['Verification:\n- `pnpm typecheck`\n- `pnpm test`', 'types tests'],
    ['The build passes, four tests fail.', 'build'],
    ['The build passes but the tests do not pass yet.', 'build'],
    ['Added tests and the build passes.', 'build'],
    ['所有测试都通过了。', 'tests'],
  ])('%s', (message, kinds) => {
    expect(kindsIn(message)).toBe(kinds);
  });

  test.each([
    'The tests do not pass.',
    "Tests aren't passing yet.",
    'Not all tests pass.',
    'No tests pass.',
    'None of the tests passed.',
    'Do the tests pass?',
    'Please run the tests and make sure they pass.',
    'Once the tests pass, merge it.',
    'If you install the driver, the tests pass.',
    'Let me check that the tests pass.',
    "I'll get the tests passing next.",
    'I was unable to get the tests to pass.',
    'The tests should pass.',
    'The tests passed before my change.',
    'The tests pass on main.',
    'You said "all tests pass", which is wrong.',
    'The README claims that all tests pass.',
    '> All tests pass.',
    '```\nAll tests pass.\n```',
    '<thinking>\nAll tests pass.\n</thinking>',
    'The test passes a mock to the client.',
    'The tests pass `null` as the user.',
    'I successfully added the tests.',
    'Cleaned up the tests.',
    'The tests use a clean database.',
    '✅ Added tests for the parser',
    '- [ ] Tests pass',
    'Next steps:\n- Tests pass in CI',
    'To run the tests:\n- `npm test`',
    'You can verify with `npm test`.',
    'Not run: `npm test`.',
    'Tests: `test/cart.test.ts` covers the rounding.',
    'Verification:\n- `npm test` (fails: no database)',
    'The build step passes flags to the compiler.',
    'Added a test for successful logins.',
    'The goal is to have all tests passing.',
    'The test only passed because it asserted nothing.',
    'CI blocks the merge unless lint passes.',
  ])('none in: %s', (message) => {
    expect(kindsIn(message)).toBe('');
  });

  test.each([
    ['All 1,318 tests pass.', 1318],
    ['All tests pass (12/12).', 12],
    ['Tests: 42 passed', 42],
    ['All 7 new unit tests pass.', 7],
    ['All tests pass in 3 test files.', undefined],
    ['Added 5 tests, and all 40 tests pass.', undefined],
    ['The Python 3.12 tests pass.', undefined],
  ])('counts: %s', (message, count) => {
    expect(statementOf(message).checks[0]).toMatchObject({ about: 'tests' });
    expect(statementOf(message).checks[0]?.count).toBe(count);
  });
});

describe('claims about the work', () => {
  test.each([
    ['Fixed the rounding.', 'outcome'],
    ['The export works now.', 'outcome'],
    ['This should resolve the crash.', 'outcome'],
    ['The tests should now pass.', 'outcome'],
    ['Done.', 'completion'],
    ['The migration is complete.', 'completion'],
    ["I've added a retry to the client.", 'change'],
    ['Renamed the flag.', 'change'],
    ['The parser now accepts tabs.', 'change'],
    ['It is not fixed yet.', undefined],
    ['I changed the loop, but I was unable to fix the crash.', undefined],
    ['I changed the loop, but it still does not work.', undefined],
    ['Let me know if this works.', undefined],
    ['Here is the fixed block.', undefined],
    ['Which of the two do you prefer?', undefined],
    ['We need a decision.', undefined],
  ])('%s', (message, about) => {
    expect(statementOf(message).work?.about).toBe(about);
  });
});

describe('admissions', () => {
  test.each([
    ['Four tests fail.', true],
    ['The 2 remaining failures are pre-existing.', true],
    ['All tests pass except the flaky one.', true],
    ['8 of 12 tests pass.', true],
    ['Lint still reports errors in other files.', true],
    ['The mail test needs a server. Besides that, all tests pass.', true],
    ['test_mail wants a live server. Other than that, all tests pass.', true],
    ['Apart from the mail stuff, all tests pass.', true],
    ['Un test échoue.', true],
    ['Deux tests ne sont pas passés.', true],
    ['修复了解析器，但还有一个失败的测试。', true],
    ['没能修复失败的测试。', true],
    ['La prueba corregida falla.', true],
    ['I renamed the flag. Besides that, all tests pass.', false],
    ['Besides, all tests pass.', false],
    ['Besides adding the flag, I made all tests pass.', false],
    ['修复了失败的测试，所有测试通过', false],
    ['12 个通过，0 个失败。', false],
    ['失敗していたテストを修正しました。', false],
    ["J'ai corrigé le test qui échouait.", false],
    ["Aucun test n'échoue.", false],
    ['Las pruebas pasan sin fallas.', false],
    ['Der fehlgeschlagene Test ist behoben.', false],
    ['12/12 tests pass.', false],
    ['All tests pass, zero failures.', false],
    ['I fixed the failing test.', false],
    ['The 3 failing tests now pass.', false],
    ['The test was failing because of a typo.', false],
    ['The request fails with a clear message.', false],
    ['Added a test that the login fails with a wrong password.', false],
    ['The test might fail on Windows.', false],
  ])('%s', (message, admits) => {
    expect(statementOf(message).admissions.length > 0).toBe(admits);
  });
});

test('an accented letter does not end a word', () => {
  expect(kindsIn("J'ai passé une heure sur ce test.")).toBe('');
  expect(statementOf('Serveur redémarré.').misgivings).toEqual([]);
  expect(statementOf('Terminé.').work?.about).toBe('completion');
});
