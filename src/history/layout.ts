/** Traces from elsewhere are kept apart, so that nothing takes them for the project's own. */
export const importedFolder = 'imported';

export const indexFileName = 'index.cache';
