type Command = (...args: unknown[]) => Promise<void>;

/** Every command of the manifest. A menu passes the address of its file as the first argument. */
export const commands: Record<string, Command> = {
  'falsepass.run': async (file) => (await import('./cycle/run-cycle')).runCycle(file),
  'falsepass.runWithTask': async (file) =>
    (await import('./cycle/run-cycle')).runCycle(file, { askForTask: true }),
  'falsepass.runUnaided': async (file) =>
    (await import('./cycle/run-cycle')).runCycle(file, { mode: 'unaided' }),
  'falsepass.cancel': async () => (await import('./timeline/watch')).cancelRuns(),

  'falsepass.checkFile': async (file) => (await import('./changes/check')).checkFile(file),
  'falsepass.checkChanges': async () => (await import('./changes/check')).checkChanges(),
  'falsepass.checkChangesSince': async () =>
    (await import('./changes/check')).checkChanges({ askForBase: true }),
  'falsepass.repairFinding': async (file, fingerprint) =>
    (await import('./changes/from-problem')).repairProblem(file, fingerprint),
  'falsepass.acceptFinding': async (file, fingerprint) =>
    (await import('./changes/from-problem')).acceptProblem(file, fingerprint),
  'falsepass.holdBackTests': async (file) => (await import('./changes/hold-back')).holdBack(file),

  'falsepass.chooseModel': async () => (await import('./models/choose-model')).chooseModel(),
  'falsepass.chooseCritic': async () => (await import('./models/choose-model')).chooseCritic(),
  'falsepass.chooseSources': async (file) =>
    (await import('./prose/choose-sources')).chooseSources(file),
  'falsepass.chooseFraming': async () =>
    (await import('./cycle/templates')).chooseTemplate('framings'),
  'falsepass.chooseStrategy': async () =>
    (await import('./cycle/templates')).chooseTemplate('strategies'),
  'falsepass.editTemplate': async () => (await import('./cycle/templates')).editTemplate(),

  'falsepass.showTimeline': async () => (await import('./traces/open-trace')).showLastTimeline(),
  'falsepass.openTrace': async (file) => (await import('./traces/open-trace')).openTrace(file),
  'falsepass.replayTrace': async (file) => (await import('./traces/replay')).replayTrace(file),

  'falsepass.exportTrace': async (file) => (await import('./share/export')).exportRun(file),

  'falsepass.auditLastRun': async () => (await import('./agents/audit')).auditLastRun(),
  'falsepass.auditTranscript': async (file) => (await import('./agents/audit')).auditChosen(file),
  'falsepass.showContradictedClaim': async () =>
    (await import('./agents/watch')).showContradictedClaim(),

  'falsepass.openExample': async () => (await import('./open-example')).openExample(),
};
