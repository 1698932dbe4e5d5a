/** The argument of an option that is a regular expression. */
import { InvalidArgumentError } from "commander";
import { messageOf } from "../source/errors.ts";

export function pattern(text: string): RegExp {
  try {
    return new RegExp(text);
  } catch (error) {
    throw new InvalidArgumentError(messageOf(error));
  }
}
