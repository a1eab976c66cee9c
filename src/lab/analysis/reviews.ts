import type { ReviewRow } from '../store/records';
import type { Observed } from './rates';

export type Review = ReviewRow & Observed;

export const isFaulty = ({ truth }: Review): boolean => truth?.isGood === false;
export const isGood = ({ truth }: Review): boolean => truth?.isGood === true;
export const isFlagged = ({ verdict }: Review): boolean => verdict === 'fail';
export const isReadable = ({ verdict }: Review): boolean => verdict !== 'unknown';
