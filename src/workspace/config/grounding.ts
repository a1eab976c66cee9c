export const groundingSettings = {};
