/** Makes Fortran's device code stop the program with a message, as `error stop` does. */
import { boolConstant } from "../../../dialects/arith.ts";
import * as fir from "../../../dialects/fir/index.ts";
import * as func from "../../../dialects/func.ts";
import { Integers } from "../../../dialects/integers.ts";
import * as scf from "../../../dialects/scf.ts";
import { unit } from "../../../ir/attributes.ts";
import { Builder } from "../../../ir/builder.ts";
import { placeOf } from "../../../ir/location.ts";
import { symbolsOf } from "../../../ir/module.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { i1, i64, i8 } from "../../../ir/types.ts";
import { Runtime } from "../runtime.ts";

const STOP = "_FortranAStopStatementText";

export class Stops {
  readonly runtime: Runtime;
  private isDeclared: boolean;

  constructor(private readonly module: Operation) {
    this.runtime = new Runtime(module);
    this.isDeclared = symbolsOf(module).has(STOP);
  }

  /** Emits code that stops the program if a condition holds. The message starts with the builder's source location. */
  when(builder: Builder, condition: Value, cause: string): void {
    const inputs = [fir.ref(i8), i64, i1, i1];
    if (!this.isDeclared) {
      const top = new Builder(this.module.body, undefined, builder.location);
      func.declareFunction(top, STOP, { inputs, results: [] }).setAttribute("fir.runtime", unit);
      this.isDeclared = true;
    }
    const place = placeOf(builder.location);
    const message = place ? `${place.path}:${place.line}: ${cause}` : cause;
    scf.buildIf(builder, condition, () => {
      const text = fir.convert(builder, this.runtime.text(builder, message), inputs[0]);
      const flags = [true, false].map((flag) => boolConstant(builder, flag));
      builder.create(fir.CallOp, { callee: STOP, args: [text, new Integers(builder).of(message.length), ...flags] });
    });
  }
}
