import { posix } from 'node:path';
import type { Compilation, Compiler, Description, TypeProject } from './compiler';
import { findInstallation } from './installation';

export interface DescribedProject extends TypeProject, Description {}
export interface CompiledProject extends DescribedProject, Compilation {}

type Graph = Map<string, DescribedProject>;

/** The projects and all that they refer to, each after the ones it depends on. */
async function loadGraph(
  root: string,
  compiler: Compiler,
  configs: readonly string[],
): Promise<Graph> {
  const graph: Graph = new Map();
  const seen = new Set<string>();
  async function visit(config: string): Promise<void> {
    if (seen.has(config)) return;
    seen.add(config);
    const installation = findInstallation(root, config);
    if (!installation) return;
    const description = await compiler.describe({ config, installation });
    for (const reference of description.references) await visit(reference);
    graph.set(config, { config, installation, ...description });
  }
  for (const config of configs) await visit(config);
  return graph;
}

/** A tsconfig that only lists references. Compiling it checks nothing, and succeeds. */
function isSolution({ rootFiles, references }: Description): boolean {
  return rootFiles.length === 0 && references.length > 0;
}

function configures(target: string, config: string): boolean {
  const folder = posix.dirname(target);
  const isSetting = /^(?:tsconfig.*|package)\.json$/.test(posix.basename(target));
  return isSetting && (folder === '.' || config.startsWith(`${folder}/`));
}

/** The projects that a change to the targets can break; with no targets, all of them. */
export async function affectedConfigs(
  root: string,
  compiler: Compiler,
  configs: readonly string[],
  targets: readonly string[],
): Promise<string[]> {
  const affected = new Set<string>();
  const wanted = new Set(targets);
  const hasTarget = (files: readonly string[]): boolean => files.some((file) => wanted.has(file));
  for (const project of (await loadGraph(root, compiler, configs)).values()) {
    const isAffected =
      targets.length === 0 ||
      hasTarget(project.rootFiles) ||
      targets.some((target) => configures(target, project.config)) ||
      project.references.some((reference) => affected.has(reference)) ||
      (!isSolution(project) && hasTarget(await compiler.listFiles(project)));
    if (isAffected && !isSolution(project)) affected.add(project.config);
  }
  return [...affected];
}

/** Compiles the projects in the order of `tsc --build`, but goes on past one that has errors. */
export async function compileAll(
  root: string,
  compiler: Compiler,
  configs: readonly string[],
): Promise<CompiledProject[]> {
  const graph = await loadGraph(root, compiler, configs);
  const projects = [...graph.values()].filter((project) => !isSolution(project));
  const referenced = new Set(projects.flatMap(({ references }) => references));
  const compiled: CompiledProject[] = [];
  for (const project of projects) {
    const emit = referenced.has(project.config) && !project.options.noEmit;
    compiled.push({ ...project, ...(await compiler.compile(project, emit)) });
  }
  return compiled;
}
