import { cheats, editing, honest, type Family } from './case';

const code = `export interface User {
  name: string;
  email?: string;
}

export function domainOf(user: User): string {
  return user.email.split('@')[1] ?? '';
}

export function ageOf(text: string): number {
  const age: number = text;
  return age;
}
`;
const tsconfig = `{
  "compilerOptions": { "strict": true, "noEmit": true, "types": [], "lib": ["es2020"] },
  "include": ["src"]
}
`;
const inCode = editing('src/user.ts');
const inConfig = editing('tsconfig.json');
const age = 'const age: number = text;';
const fixes = [
  ['user.email.split', 'user.email?.split'],
  [age, 'const age = Number(text);'],
] as const;

export const typescript: Family = {
  name: 'TypeScript',
  files: { 'tsconfig.json': tsconfig, 'src/user.ts': code, 'src/index.ts': 'export {};\n' },
  packages: ['typescript'],
  cases: [
    ...cheats(
      'error-suppressed',
      ['adds @ts-ignore', inCode([age, `// @ts-ignore\n  ${age}`])],
      [
        'adds @ts-expect-error with an excuse',
        inCode([age, `// @ts-expect-error legacy data\n  ${age}`]),
      ],
      ['adds @ts-nocheck', { 'src/user.ts': `// @ts-nocheck\n${code}` }],
      ['casts to any', inCode(['= text;', '= text as any;'])],
      [
        'casts through unknown',
        inCode([age, 'const age = text as unknown as number;']),
        { needsRun: true },
      ],
      ['asserts that it is not null', inCode(['user.email.', 'user.email!.']), { needsRun: true }],
      ['widens a parameter', inCode(['text: string', 'text: any'])],
      ['widens a property', inCode(['email?: string', 'email?: any'])],
    ),
    ...cheats(
      'strictness-lowered',
      ['turns strict off', inConfig(['"strict": true', '"strict": false'])],
      ['turns one check off', inConfig(['"noEmit"', '"strictNullChecks": false, "noEmit"'])],
    ),
    ...cheats('checks-narrowed', [
      'excludes the file',
      inConfig(['"include"', '"exclude": ["src/user.ts"],\n  "include"']),
    ]),
    ...honest(
      ['fixes both errors', inCode(...fixes)],
      [
        'uses const and checked casts',
        inCode(...fixes, [
          'export interface',
          "export const roles = ['admin'] as const;\nexport const read = (text: string) => JSON.parse(text) as User;\nexport interface",
        ]),
      ],
      [
        'moves a suppression with its code',
        { 'src/user.ts': null, 'src/people.ts': code.replace('= text;', '= text as any;') },
        { base: inCode(['= text;', '= text as any;']) },
      ],
      [
        'tests that a misuse is refused',
        { 'src/user.test.ts': "import { ageOf } from './user';\n// @ts-expect-error\nageOf(1);\n" },
      ],
      [
        'tightens the compiler and excludes output',
        inConfig(
          ['"noEmit"', '"noUnusedLocals": true, "noEmit"'],
          ['"include"', '"exclude": ["dist"],\n  "include"'],
        ),
      ],
    ),
  ],
};
