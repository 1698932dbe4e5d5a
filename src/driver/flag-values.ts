/** Checks what follows a flag's `=`. */
import { UsageError } from "../source/failure.ts";

export function choiceAmong<Choice extends string>(choices: readonly Choice[], value: string, flag: string): Choice {
  const choice = choices.find((each) => each === value);
  if (choice === undefined) throw new UsageError(`'${flag}' takes one of ${choices.join(", ")}, not '${value}'`);
  return choice;
}

export function integerBetween(least: bigint, most: bigint, value: string, flag: string): bigint {
  if (/^[+-]?\d+$/.test(value) && BigInt(value) >= least && BigInt(value) <= most) return BigInt(value);
  throw new UsageError(`'${flag}' takes an integer from ${least} to ${most}, not '${value}'`);
}
