import * as z from 'zod';
import { anything, isFields, maybeNumber } from '../reading/fields';

const changeSchema = z.object({
  kind: z.literal([1, 2, 3]),
  k: z.array(z.union([z.string(), z.number().int().nonnegative()])).min(1),
  v: anything,
  i: maybeNumber,
});

/** Applies one line of VS Code's change log to the session, and says whether it could. */
export function applyChange(session: unknown, record: unknown): boolean {
  const change = changeSchema.safeParse(record).data;
  const key = change?.k.at(-1);
  if (!change || key === undefined || change.k.includes('__proto__')) return false;
  const parent = change.k.slice(0, -1).reduce(childOf, session);
  if (typeof parent !== 'object' || parent === null) return false;
  // A far index or a new length would make an array that takes for ever to walk.
  if (Array.isArray(parent) && !(typeof key === 'number' && key <= parent.length)) return false;
  if (change.kind === 1) return Reflect.set(parent, key, change.v);
  if (change.kind === 3) return Reflect.deleteProperty(parent, key);

  const existing = childOf(parent, key);
  const list: unknown[] = Array.isArray(existing) ? existing : [];
  if (typeof change.i === 'number') list.splice(change.i);
  for (const item of Array.isArray(change.v) ? change.v : []) list.push(item);
  return Reflect.set(parent, key, list);
}

function childOf(parent: unknown, key: string | number): unknown {
  const isContainer = isFields(parent) || Array.isArray(parent);
  return isContainer && Object.hasOwn(parent, key) ? Reflect.get(parent, key) : undefined;
}
