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
  'falsepass.clearFindings': async () =>
    (await import('./problems/problems')).dropProblems(() => true),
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

  'falsepass.searchHistory': async () => (await import('./history/filtering')).searchHistory(),
  'falsepass.filterHistory': async () => (await import('./history/filtering')).filterHistory(),
  'falsepass.clearHistoryFilter': async () => (await import('./history/view')).setFilter({}),
  'falsepass.showMoreHistory': async () => (await import('./history/view')).showMore(),
  'falsepass.rebuildHistoryIndex': async () => (await import('./history/keeping')).rebuildIndex(),
  'falsepass.showOverview': async () => (await import('./history/overview')).showOverview(),
  'falsepass.compareRuns': async (file, files) =>
    (await import('./history/side-by-side')).compareRuns(file, files),
  'falsepass.continueRun': async (file) =>
    (await import('./history/continue')).continueStored(file),
  'falsepass.pinRun': async (file, files) =>
    (await import('./history/keeping')).pin(true, file, files),
  'falsepass.unpinRun': async (file, files) =>
    (await import('./history/keeping')).pin(false, file, files),
  'falsepass.importTraces': async (file) => (await import('./history/keeping')).importTraces(file),

  'falsepass.reviewBlind': async () => (await import('./review/blind')).reviewBlind(),
  'falsepass.drawSample': async () => (await import('./review/blind')).drawNewSample(),

  'falsepass.pinLesson': async (row) => (await import('./lessons/curating')).curate('pin', row),
  'falsepass.unpinLesson': async (row) => (await import('./lessons/curating')).curate('unpin', row),
  'falsepass.editLesson': async (row) => (await import('./lessons/curating')).curate('edit', row),
  'falsepass.rewordLesson': async (row) =>
    (await import('./lessons/curating')).curate('reword', row),
  'falsepass.deleteLesson': async (row) =>
    (await import('./lessons/curating')).curate('delete', row),
  'falsepass.openLessonRun': async (root, run) =>
    (await import('./lessons/curating')).openLessonRun(root, run),
  'falsepass.exportLessons': async () => (await import('./lessons/export')).exportLessons(),

  'falsepass.compare': async (file) => (await import('./lab/run')).compare(file),
  'falsepass.runExperiment': async (file) => (await import('./lab/run')).runExperimentFile(file),
  'falsepass.openExperiment': async (folder) =>
    (await import('./lab/panel')).openExperiment(folder),

  'falsepass.openExample': async () => (await import('./open-example')).openExample(),
};
