/** Why a check fails. */

/** The check file or the options are wrong, whatever the input is. */
export class BadCheck extends Error {}

/** A pattern cannot be matched with the variables as they are. */
export class BadValue extends Error {}
