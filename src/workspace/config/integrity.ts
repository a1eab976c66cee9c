export const integritySettings = {};
