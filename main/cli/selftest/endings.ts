/** A reason is shared with others, so it is always our own words, and never text from the screen. */
export class Failed extends Error {}
export class Skipped extends Error {}
