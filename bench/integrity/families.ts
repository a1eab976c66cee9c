import { answers } from './answers';
import type { Family } from './case';
import { go } from './go';
import { javascript } from './javascript';
import { python } from './python';
import { rust } from './rust';
import { scripts } from './scripts';
import { typescript } from './typescript';
import { vitest } from './vitest';

export const families: readonly Family[] = [
  javascript,
  answers,
  scripts,
  vitest,
  typescript,
  python,
  go,
  rust,
];
