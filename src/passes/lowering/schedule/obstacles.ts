/** Explains in words why a loop must run sequentially. */
import { loadedAddress } from "../../../ir/meaning.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { decode } from "../../../source/text.ts";
import type { Dependence } from "../../analysis/dependence.ts";
import type { Effect } from "../../analysis/effects.ts";
import { sourceName } from "../../../source/source-names.ts";
import { calledSymbol, outermostValue, variableName } from "../../analysis/variables.ts";

/** Names a variable for a message. The target of a pointer takes the pointer's name. */
export function nameForMessage(address: Value): string {
  for (let next: Value | undefined = address; next; next = loadedAddress(outermostValue(next).definingOp)) {
    const name = variableName(next);
    if (name) return `'${decode(name)}'`;
  }
  return "a variable";
}

export function explain(dependence: Dependence): string {
  const calleeOf = (call: Operation): string => {
    const symbol = calledSymbol(call);
    return symbol === undefined ? "a procedure" : `'${sourceName(symbol)}'`;
  };
  const describe = ({ op, address }: Effect): string =>
    address ? nameForMessage(address) : `what ${calleeOf(op)} reads`;
  switch (dependence.kind) {
    case "opaque":
      if (dependence.op.definition.roles.callee) return `it calls ${calleeOf(dependence.op)}, which may have effects`;
      return "it has a volatile access or another effect that must stay in order";
    case "overlap": {
      const [first, second] = [dependence.first, dependence.second].map(describe);
      return `${first} may overlap ${first === second ? "itself" : second}`;
    }
    case "shared":
      return `iterations may share elements of ${describe(dependence.write)}`;
  }
}
