/** The way in which a change to a setting asks for less. Each pattern matches a dotted key. */
export interface ToolSettings {
  file: RegExp;
  /** Command lines. */
  commands?: RegExp;
  /** Arguments that are added to this test runner's command line. */
  options?: { key: RegExp; runner: string };
  /** Switches that are stricter when on, and off unless set. */
  strict?: RegExp;
  /** Switches that are stricter when on, and on unless set. */
  implied?: RegExp;
  /** Switches that are laxer when on. */
  lax?: RegExp;
  /** Switches that let a failure pass. */
  forgiving?: RegExp;
  /** Levels, such as `error`, `warn` and `off`. */
  levels?: RegExp;
  /** Lists of rules that are not applied. */
  waivers?: RegExp;
  /** Lists of rules that are applied, each by its code or the start of it. */
  selections?: RegExp;
  /** Numbers that must be reached. */
  thresholds?: RegExp;
  /** Patterns that choose among the tests by name. */
  filters?: RegExp;
  /** Lists of the files that are looked at, and of those that are not. */
  scope?: { of: 'tests' | 'typescript' | 'python'; include?: RegExp; exclude: RegExp };
}

const jest = {
  filters: /(?:^|\.)(?:testNamePattern|f?grep)$/,
  forgiving: /(?:^|\.)(?:dangerouslyIgnoreUnhandledErrors|update|dry-?[Rr]un)$/,
  thresholds: /(?:coverageThreshold|thresholds)\./,
  scope: {
    of: 'tests',
    include: /^(?:test\.|jest\.|mocha\.)?(?:include|testMatch|roots|spec|dir)$/,
    exclude: /^(?:test\.|jest\.|mocha\.)?(?:exclude|ignore|(?:test|module)PathIgnorePatterns)$/,
  },
} as const;

/** Files that configure a linter and nothing else. */
export const linterSettings =
  /(?:^|\/)(?:(?:eslint|xo)\.config\.\w+|\.(?:es|ox)lintrc[\w.]*|biome\.jsonc?|\.?ruff\.toml|\.flake8|\.?pylintrc|\.golangci\.\w+)$/;

const pythonFile =
  /(?:^|\/)(?:pyproject\.toml|setup\.cfg|tox\.ini|\.?(?:pytest|mypy|ruff)\.(?:ini|toml)|\.flake8|\.coveragerc|pyrightconfig\.json)$/;

export const tools: readonly ToolSettings[] = [
  {
    file: /(?:^|\/)package\.json$/,
    commands: /^scripts\.(?:test|check|ci|verify|lint|type-?check|types|build)$/,
    ...jest,
  },
  { file: /(?:^|\/)(?:(?:vitest|vite|jest)\.config\.\w+|\.mocharc\.\w+)$/, ...jest },
  {
    file: /(?:^|\/)[jt]sconfig[^/]*\.json$/,
    strict:
      /^compilerOptions\.(?:strict|checkJs|noImplicit(?:Returns|Override)|noUnchecked\w+|noUnused\w+|noFallthrough\w+|exactOptional\w+|noEmitOnError)$/,
    implied:
      /^compilerOptions\.(?:strict\w*|noImplicit(?:Any|This)|useUnknownInCatchVariables|alwaysStrict)$/,
    lax: /^compilerOptions\.(?:noCheck|suppress\w+|allowUnreachableCode)$/,
    scope: { of: 'typescript', include: /^(?:include|files)$/, exclude: /^exclude$/ },
  },
  {
    file: pythonFile,
    commands: /^testenv\.commands$/,
    options: { key: /pytest\.(?:ini_options\.)?addopts$/, runner: 'pytest' },
    thresholds: /fail_under$/,
    scope: {
      of: 'tests',
      include: /pytest\.(?:ini_options\.)?(?:testpaths|python_files)$/,
      exclude: /norecursedirs$/,
    },
    filters: /python_(?:functions|classes)$/,
  },
  {
    file: pythonFile,
    strict: /mypy.*\.(?:strict|disallow_\w+|check_untyped_defs|warn_return_any)$/,
    implied: /mypy.*\.strict_optional$/,
    lax: /mypy.*\.ignore_errors$/,
    levels: /(?:^|pyright\.)(?:typeCheckingMode|report\w+)$/,
    waivers: /mypy.*\.disable_error_code$|(?:^|\.)(?:extend-)?ignore$/,
    selections: /(?:^|\.)(?:extend-)?select$/,
    scope: { of: 'python', exclude: /(?:mypy|pyright)\.exclude$/ },
  },
  { file: /(?:^|\/)(?:eslint\.config\.\w+|\.eslintrc[\w.]*)$/, levels: /(?:^|\.)rules\.[^.]+$/ },
  {
    file: /(?:^|\/)pom\.xml$|\.gradle(?:\.kts)?$/,
    implied: /^enabled$/,
    forgiving: /[fF]ailure/,
    filters: /^(?:skip|maven\.test\.skip|test$|groups$|(?:in|ex)clude\w)/,
    scope: { of: 'tests', include: /^include$/, exclude: /^exclude$/ },
  },
  {
    file: /(?:^|\/)Cargo\.toml$/,
    implied: /^(?:package\.autotests|(?:lib|bin|test)\.(?:test|harness))$/,
    levels: /lints\./,
  },
  {
    file: /(?:^|\/)(?:\.github\/workflows\/[^/]+|\.gitlab-ci|\.circleci\/config)\.ya?ml$/,
    commands: /(?:^|\.)(?:run|script|command)$/,
    forgiving: /(?:continue-on-error|allow_failure)$/,
  },
  { file: /(?:^|\/)(?:(?:GNU)?[Mm]akefile|[Jj]ustfile|[^/]+\.(?:sh|mk))$/, commands: /^run$/ },
  { file: /^falsepass\.json$/, commands: /(?:^|\.)command$/, implied: /(?:^|\.)enabled$/ },
];
