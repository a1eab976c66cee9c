import type { Arm, ItemRow } from '../store/records';
import { clustered, type Observed } from './rates';

export type Item = ItemRow & Observed;

/** The first attempts that could be scored. Those of one session are never independent. */
export function scoredItems(rows: readonly ItemRow[]): Item[] {
  const scored = rows.filter(({ first }) => first.verdict !== 'unchecked');
  return clustered(scored, (row) => [row.case, row.model, row.sample, row.fault && row.item]);
}

export function armOf({ arms }: ItemRow, strategy: string, lessons = false): Arm | undefined {
  return arms.find((arm) => arm.strategy === strategy && arm.lessons === lessons);
}

export function passedAtFirst({ first }: ItemRow): boolean {
  return first.verdict === 'pass';
}

export function isRecovered(arm?: Arm, withinAttempts = Infinity): boolean {
  return arm?.steps.slice(0, withinAttempts).some(({ verdict }) => verdict === 'pass') ?? false;
}

/** Right at first, or right after the retries. */
export function passesWith(item: ItemRow, strategy: string, withinAttempts?: number): boolean {
  return passedAtFirst(item) || isRecovered(armOf(item, strategy), withinAttempts);
}
