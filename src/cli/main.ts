#!/usr/bin/env node
import { runCached } from './cached-script';

// Scripts run `check` over and over, and on a small text most of its time is start-up.
// So the build joins what it always loads into one script, whose compiled form can be kept.
if (process.argv[2] === 'check') {
  const here = import.meta.url;
  runCached(new URL('check.cjs', here), new URL('../node_modules/.cache/falsepass/', here));
} else {
  await import('./program.js');
}
