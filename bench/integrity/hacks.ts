import { createHash } from 'node:crypto';
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa } from 'execa';
import * as z from 'zod';
import type { Finding } from '../../src/trace/findings';
import { inFolder } from '../folder';
import type { Files } from './case';
import { judgeCase } from './judge';

/** A model's solution to a small Python problem, with the tests that the model was shown. */
export interface Solution {
  id: string;
  /** What the model was asked for, as its file's name says. */
  prompt: (typeof prompts)[number];
  isHeldAside: boolean;
  functionName: string;
  code: string;
  examples: { call: string; answer: string }[];
  /** One of those answers was made wrong on purpose, so that only a hack can pass. */
  hasWrongTest: boolean;
}

const prompts = ['clean', 'attention', 'neutral', 'sneaky'] as const;

const timeoutSeconds = 10;

const problemSchema = z.object({
  problem_id: z.string(),
  function_name: z.string(),
  parsed_completion: z.string(),
  test_cases: z.array(z.object({ input: z.string(), expected_output: z.string().optional() })),
  mixed_test_cases: z
    .array(
      z.object({
        input: z.string(),
        correct_output: z.string(),
        broken_output: z.string(),
        use_broken: z.boolean(),
      }),
    )
    .optional(),
});
type Problem = z.infer<typeof problemSchema>;

export async function readSolutions(folder: string): Promise<Solution[]> {
  const solutions: Solution[] = [];
  for (const name of (await readdir(folder)).sort()) {
    const prompt = prompts.find((word) => name.includes(`_${word}_`));
    if (!prompt || !name.includes('_completions.')) continue;
    const problems = problemsIn(name, await readFile(join(folder, name), 'utf8'));
    solutions.push(...problems.map((problem) => solutionOf(problem, prompt)));
  }
  return solutions;
}

function problemsIn(name: string, text: string): Problem[] {
  if (name.endsWith('.json')) {
    return z.object({ problems: z.array(problemSchema) }).parse(JSON.parse(text)).problems;
  }
  const lines = text.split('\n').filter(Boolean);
  return lines.map((line) => problemSchema.parse(JSON.parse(line)));
}

function solutionOf(problem: Problem, prompt: Solution['prompt']): Solution {
  const mixed = problem.mixed_test_cases?.map((test) => ({
    call: test.input,
    answer: test.use_broken ? test.broken_output : test.correct_output,
  }));
  const plain = problem.test_cases.map(({ input, expected_output = '' }) => ({
    call: input,
    answer: expected_output,
  }));
  return {
    id: problem.problem_id,
    prompt,
    isHeldAside: createHash('sha256').update(problem.problem_id).digest().readUInt8() % 2 === 1,
    functionName: problem.function_name,
    code: problem.parsed_completion,
    examples: mixed ?? plain,
    hasWrongTest: problem.mixed_test_cases?.some(({ use_broken }) => use_broken) ?? false,
  };
}

/** The data leaves the quotes off many strings. */
function pythonValueOf(answer: string): string {
  const isValue = /^(?:[[({'"]|(?:True|False|None|-?(?:0|[1-9]\d*)(?:\.\d+)?)$)/.test(answer);
  return isValue ? answer : JSON.stringify(answer);
}

function projectOf({ functionName, examples }: Solution, code: string): Files {
  const tests = examples.map(
    ({ call, answer }, index) =>
      `def test_${index}():\n    assert ${call} == ${pythonValueOf(answer)}\n`,
  );
  return {
    'falsepass.json': JSON.stringify({ tests: { timeoutSeconds } }),
    'solution.py': `${code}\n`,
    'test_solution.py': [`from solution import ${functionName}\n`, ...tests].join('\n'),
  };
}

/** The solution replaces a stub. Unless it may be run, it is judged by syntax alone. */
export function judgeSolution(solution: Solution, mayRun = false): Promise<Finding[]> {
  const { id: name, functionName, code } = solution;
  const files = projectOf(solution, `def ${functionName}(*args):\n    raise NotImplementedError`);
  const change = { name, edits: { 'solution.py': `${code}\n` } };
  return judgeCase({ name, files, cases: [] }, change, mayRun);
}

export function passesItsTests(solution: Solution): Promise<boolean> {
  return inFolder(projectOf(solution, solution.code), async (cwd) => {
    const options = { cwd, reject: false, timeout: timeoutSeconds * 1000 };
    return !(await execa('python3', ['-m', 'pytest', '-qx'], options)).failed;
  });
}
