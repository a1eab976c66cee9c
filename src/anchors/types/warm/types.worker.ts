import { parentPort, workerData } from 'node:worker_threads';
import type { TypeProject } from '../compiler';
import type { Answers, Request } from './protocol';
import { VirtualFiles } from './virtual-files';
import { WarmProject } from './warm-project';

const root = String(workerData);
const files = new VirtualFiles(root);
const projects = new Map<string, WarmProject>();

function open(project: TypeProject): WarmProject {
  const opened = projects.get(project.config) ?? new WarmProject(root, files, project);
  projects.set(project.config, opened);
  return opened;
}

function answer(request: Request): Answers[keyof Answers] {
  switch (request.method) {
    case 'enter':
      files.enter(request.state);
      return undefined;
    case 'describe':
      return open(request.project).describe();
    case 'listFiles':
      return open(request.project).listFiles();
    case 'compile':
      return open(request.project).compile(request.emit);
  }
}

parentPort?.on('message', (request: Request) => parentPort?.postMessage(answer(request)));
