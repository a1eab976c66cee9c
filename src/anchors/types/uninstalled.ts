import { existsSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import { join, posix } from 'node:path';
import { parse as parseJson } from 'jsonc-parser';
import * as z from 'zod';
import { unlessRefused } from '../../support/errors';
import { nameSome } from '../../support/text';
import { foldersAround } from '../../syntax/imports';
import { outputOf } from '../../testing/discovery/node-builds';
import type { AnchorResult, Finding } from '../../trace/findings';
import { readThrough, type Overlay } from '../../workspace/overlay';
import { ancestorsOf } from '../../workspace/project';

const missingPackage = /^Cannot find module '((?:@[\w.-]+\/)?\w[\w.-]*)['/]/;
const names = z.record(z.string(), z.unknown()).catch({});
const manifestSchema = z.object({ dependencies: names, devDependencies: names });
const entriesSchema = z
  .object({ main: z.unknown().optional(), exports: z.unknown().optional() })
  .catch({});

/** Installing a workspace links its own packages, but builds none of them. */
async function isUnbuilt(folder: string): Promise<boolean> {
  const manifest = await readFile(join(folder, 'package.json'), 'utf8').catch(() => '');
  const output = outputOf(entriesSchema.parse(parseJson(manifest)));
  return !!output && (await readdir(join(folder, output)).catch(() => [])).length === 0;
}

/** The package that the error misses, if a manifest above its file lists it and it is not ready. */
async function uninstalledIn(
  { file, message }: Finding,
  root: string,
  state: Overlay,
): Promise<string | undefined> {
  const name = missingPackage.exec(message)?.[1];
  if (!name || !file) return undefined;
  const around = ancestorsOf(join(root, posix.dirname(file)));
  const installed = around.map((folder) => join(folder, 'node_modules', name)).find(existsSync);
  if (installed && !(await isUnbuilt(installed))) return undefined;
  for (const folder of foldersAround(file)) {
    const text = await unlessRefused(readThrough(root, state, posix.join(folder, 'package.json')));
    const manifest = manifestSchema.safeParse(parseJson(text ?? '')).data;
    if (name in { ...manifest?.dependencies, ...manifest?.devDependencies }) return name;
  }
  return undefined;
}

/** A file cannot be checked without the packages that it imports, so its errors prove nothing. */
export async function allowingForUninstalled(
  result: AnchorResult,
  root: string,
  state: Overlay,
): Promise<AnchorResult> {
  const { findings } = result;
  const packages = await Promise.all(findings.map((each) => uninstalledIn(each, root, state)));
  const files = new Set(findings.flatMap(({ file }, at) => (packages[at] ? [file] : [])));
  if (files.size === 0 || findings.some(({ file }) => !files.has(file))) return result;
  const missing = nameSome([...new Set(packages.filter((name) => name !== undefined))], 'package');
  const summary = `Types cannot be checked without ${missing}; install or build the project's dependencies.`;
  return { ...result, status: 'unchecked', summary, findings: [] };
}
