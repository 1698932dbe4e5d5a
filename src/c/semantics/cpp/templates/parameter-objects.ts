/** The constants that stand for template arguments of class or floating type. Equal values share one, in every file. */
import { hashOf } from "../../../../source/hash.ts";
import type { Expr } from "../../../model/expressions.ts";
import type { Variable } from "../../../model/symbols.ts";
import * as types from "../../../model/types.ts";
import { staticValue } from "../../constants/evaluate.ts";
import { frozen } from "../../constants/frozen.ts";
import { initializeStatically } from "../../declarations/variables.ts";
import { Sema } from "../../sema.ts";
import { generatedVariable } from "../generated.ts";
import { mangleType } from "../mangle.ts";

export function parameterObject(sema: Sema, value: Expr): Variable | undefined {
  const constant = frozen(sema, value);
  if (!constant) return undefined;
  const type = types.qualify(value.type, types.CONST);
  const scratch = sema.newVariable("", type, value.span, "static");
  const spelled = (staticValue(sema, scratch, constant) ?? []).flatMap(({ offset, value: part }) => {
    if (part.kind === "bytes")
      return [...part.bytes].flatMap((byte, at) => (byte === "\0" ? [] : `${offset + at}=${byte.charCodeAt(0)}`));
    if (part.kind === "address")
      return `${offset}=${"linkName" in part.target ? part.target.linkName : ""}+${part.offset}`;
    return part.value === 0n
      ? []
      : `${offset}=${typeof part.value === "object" ? Object.values(part.value).join() : part.value}`;
  });
  const { name, internal } = mangleType(sema, value.type.unqualified);
  const label = `x${hashOf(`${name} ${spelled.join()}`)}`;
  return generatedVariable(sema, `_Z${label.length}${label}`, type, value.span, (variable) => {
    variable.linkage = internal ? "internal" : "shared";
    initializeStatically(sema, variable, constant);
    sema.constants.set(variable, constant);
  });
}
