export const msPerDay = 86_400_000;

/** The longest that a timer can wait. */
export const maxTimerMs = 2 ** 31 - 1;
