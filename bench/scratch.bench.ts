import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { openProject } from '../src/workspace/project';
import { openScratch } from '../src/workspace/scratch';
import { inFolder } from './folder';
import { median, timeMs, type Benchmark, type Figure } from './measure';

const folders = 1000;
const filesPerFolder = 50;
const attempts = 7;

/** All of it is source: nothing lies in `node_modules`, which would be linked and cost nothing. */
function writeRepository(root: string): void {
  for (let folder = 0; folder < folders; folder++) {
    const path = join(root, `package-${folder % 20}`, `module-${folder}`);
    mkdirSync(path, { recursive: true });
    for (let file = 0; file < filesPerFolder; file++) {
      writeFileSync(join(path, `file-${file}.js`), `export const n = ${file};\n`.repeat(40));
    }
  }
  writeFileSync(join(root, 'package.json'), '{}');
}

export const benchmark: Benchmark = () => inFolder({}, measure);

async function measure(parent: string): Promise<Figure[]> {
  const root = join(parent, 'project');
  writeRepository(root);
  const scratch = openScratch(await openProject(root));
  // Each attempt leaves a new file and a changed one for the next to clean up.
  const attempt = (index: number): Promise<void> =>
    scratch.with(new Map([['package-0/module-0/file-0.js', `// ${index}`]]), async (copy) => {
      await writeFile(join(copy, 'left-behind.log'), '');
      await writeFile(join(copy, 'package-1/module-1/file-1.js'), '');
    });
  try {
    const copyMs = await timeMs(() => cpSync(root, join(parent, 'copy'), { recursive: true }));
    const firstMs = await timeMs(() => attempt(0));
    const times: number[] = [];
    for (let index = 1; index <= attempts; index++) times.push(await timeMs(() => attempt(index)));
    const laterMs = median(times);
    const against = (ms: number): string => `${Math.round(ms)} ms against ${Math.round(copyMs)} ms`;
    return [
      {
        name: 'Preparing a later attempt in 50,000 files, as a share of `fs.cpSync`',
        value: `1/${Math.floor(copyMs / laterMs)} (${against(laterMs)})`,
        target: 'under 1/20',
        met: laterMs < copyMs / 20,
      },
      {
        name: 'Preparing the first attempt, as a multiple of `fs.cpSync`',
        value: `${(firstMs / copyMs).toFixed(2)} (${against(firstMs)})`,
      },
    ];
  } finally {
    await scratch.dispose();
  }
}
