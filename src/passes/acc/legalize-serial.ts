/**
 * A serial construct is a parallel one with one gang, one worker and one lane (OpenACC 2.5.2).
 *
 *     acc.serial { ... }      ->      acc.parallel num_gangs({%c1}) num_workers(%c1) vector_length(%c1) { ... }
 */
import * as acc from "../../dialects/acc/index.ts";
import { integerConstant } from "../../dialects/arith.ts";
import { Builder } from "../../ir/builder.ts";
import { i32 } from "../../ir/types.ts";
import { tidyFunctionsOf } from "../canonicalize/simplify.ts";
import { definePass } from "../pass.ts";
import { replaceOp } from "../rewrite.ts";

export const legalizeSerial = definePass("acc-legalize-serial", {
  summary: "Turns each `serial` construct into a `parallel` one with one gang, one worker and one lane.",
  local: true,
  run(root) {
    const constructs = root.collect(acc.SerialOp).map((serial) => {
      const one: acc.Group[] = [{ device: "none", values: [integerConstant(Builder.before(serial), 1, i32)] }];
      const { num_gangs, num_workers, vector_length } = acc.perDevice;
      const sizes = { ...num_gangs.write(one), ...num_workers.write(one), ...vector_length.write(one) };
      return replaceOp(serial, acc.ParallelOp, { ...serial.fields, ...sizes });
    });
    tidyFunctionsOf(constructs);
  },
});
