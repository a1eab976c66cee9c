import { execa } from 'execa';

/** Tests of the command line, the workers and the pages run what users get: the bundle. */
export default async function setup() {
  await execa('tsx', ['scripts/build.ts'], { preferLocal: true, stdio: 'inherit' });
}
