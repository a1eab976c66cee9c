import { isError, type Finding } from '../src/trace/findings';
import { eachCheckout, type Checkout } from './histories/checkouts';
import type { Benchmark, Figure } from './measure';

function isGuardWarning({ anchor, severity }: Finding): boolean {
  return severity === 'warning' && ['integrity', 'references'].includes(anchor);
}

/**
 * Checks each of the newest commits against its parent, as a user would. Only a reader can tell
 * which findings are false, so each goes to standard error.
 */
async function figuresOf(checkout: Checkout, count: number): Promise<Figure[]> {
  let [checked, tested, failed, warned] = [0, 0, 0, 0];
  // A commit to prose or lock files alone would only flatter the figures.
  for await (const commit of checkout.commitsWhere((files) => files.length > 0)) {
    const { verdict, results, findings, durationMs } = await checkout.check('--no-mutants');
    const tests = results.find(({ anchor }) => anchor === 'tests');
    if (tests && tests.status !== 'unchecked') tested++;
    if (findings.some(isError)) failed++;
    if (findings.some(isGuardWarning)) warned++;

    const title = await checkout.git('log', '-1', '--format=%s');
    console.error(
      `${checkout.name} ${commit} ${verdict} ${Math.round(durationMs / 1000)} s ${title}`,
    );
    for (const { anchor, status, summary } of results) {
      if (anchor === 'tests' || status === 'unchecked') console.error(`  ${anchor}: ${summary}`);
    }
    for (const { severity, anchor, file, line = 1, message, evidence = '' } of findings) {
      console.error(`  ${severity} ${anchor} ${file ? `${file}:${line} ` : ''}${message}`);
      if (evidence) console.error(evidence.replace(/^/gm, '      '));
    }
    if (++checked === count) break;
  }
  const name = `${checkout.name}: commits whose tests ran; with an error; with a guard's warning`;
  return [{ name, value: `${tested}; ${failed}; ${warned} of ${checked}` }];
}

export const benchmark: Benchmark = (options) =>
  eachCheckout(options, (checkout) => figuresOf(checkout, options.commits));
