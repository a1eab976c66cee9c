// Preloaded into the command line: kills it outright just before its Nth change to the disk.
const fs = process.getBuiltinModule('node:fs');

let left = Number(process.env.DIE_AT_WRITE);
// The tests that it starts must not inherit the fault.
delete process.env.NODE_OPTIONS;

for (const name of ['writeFileSync', 'chmodSync', 'renameSync']) {
  const original = fs[name];
  const counted = (...args) => {
    if (--left === 0) process.kill(process.pid, 'SIGKILL');
    return original(...args);
  };
  fs[name] = Object.defineProperties(counted, Object.getOwnPropertyDescriptors(original));
}
process.getBuiltinModule('node:module').syncBuiltinESMExports();
