import type { AnchorDetector } from '../anchor';

export const detect: AnchorDetector = () => Promise.resolve([]);
