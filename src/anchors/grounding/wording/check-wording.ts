import type { Checker, Claim } from '../claims';
import { checkAffirmation, checkNegation } from './check-negations';
import { checkOpposite } from './check-opposites';

/** Statements that follow a source closely but turn it round. Agreement is not counted as a fact. */
export const checkWording: Checker = (comparison) => {
  if (!comparison.isEnglish) return [];
  const claims: Claim[] = [];
  for (const word of comparison.text.words) {
    const claim =
      checkOpposite(comparison, word) ??
      checkNegation(comparison, word) ??
      checkAffirmation(comparison, word);
    if (claim) claims.push(claim);
  }
  return claims;
};
