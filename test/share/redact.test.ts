import { expect, it } from 'vitest';
import { redact } from '../../src/share/redact';

const surroundings = {
  env: { MY_API_KEY: 'plain-words-only', TOKEN_LIMIT: '12' },
  home: '/srv/me',
};
const clean = (text: string) => redact({ deep: [text] }, surroundings).deep[0];
// Joined here, so that no scanner takes this file for a leak.
const token = (prefix: string, length: number) => prefix + 'A1B2C3D4'.repeat(8).slice(0, length);

it.each([
  ['sent plain-words-only', 'sent [redacted]'],
  [`key ${token('sk-proj-', 30)}.`, 'key [redacted].'],
  [token('ghp_', 36), '[redacted]'],
  [token('AKIA', 16), '[redacted]'],
  [`${token('eyJ', 12)}.${token('', 20)}.${token('', 20)}`, '[redacted]'],
  [`Authorization: Bearer ${token('', 20)}`, 'Authorization: Bearer [redacted]'],
  ['postgres://app:hunter2@db/x', 'postgres://app:[redacted]@db/x'],
  [`API_KEY=${'0f'.repeat(16)}`, 'API_KEY=[redacted]'],
  ['password: "correcthorse"', 'password: "[redacted]"'],
  ['-----BEGIN RSA PRIVATE KEY-----\nabc\n-----END RSA PRIVATE KEY-----\nnext', '[redacted]\nnext'],
  ['x q7Zp2LmK9vRt4WnB8cYd3HsJ6gFa1XeU y', 'x [redacted] y'],
  ['at /srv/me/app/a.ts', 'at ~/app/a.ts'],
  ['file:///home/ana/a.ts and /Users/bo/b', 'file://~/a.ts and ~/b'],
  ['C:\\Users\\cy\\a.ts', '~\\a.ts'],
])('cleans %j', (text, expected) => {
  expect(clean(text)).toBe(expected);
});

it.each([
  `commit ${'4f2a9c1e'.repeat(5)}`,
  'const token = readToken(source);',
  'handlesUtf8InputWithoutAByteOrderMark2Times',
  'task-description-for-the-agent',
  'src/home/page.ts and /srv/media, 12 tokens',
  '20261225-091500-0a1b2c3d',
])('leaves %j', (text) => {
  expect(clean(text)).toBe(text);
});
