// A game may bring a file of this name, to add to the display.

/** Called on each connection, with the host's greeting and the robots' `colours`. */
export function setUpExtras() {}

/** Called with each snapshot, which has `display`, and in the simulator `arena`. */
export function showExtras() {}
