/** The command's exit statuses. */

export const exitStatus = { success: 0, badInput: 1, badCall: 2, bug: 70 } as const;
