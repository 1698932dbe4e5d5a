/** Proves that the iterations of a loop touch different memory, or says why that cannot be shown. */
import { libraryFunction } from "../../../openacc/library.ts";
import * as acc from "../../../dialects/acc/index.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { decode } from "../../../source/text.ts";
import { accessesWithin, isDefinedWithin, makesCopy, type Access } from "../../analysis/accesses.ts";
import { sourceName } from "../../analysis/source-names.ts";
import { calledSymbol, enclosingValues, variableName, type Identity } from "../../analysis/variables.ts";
import type { Loop } from "../loops.ts";
import { areApart, isCall, isLoadedPointer, mayAlias, referenceOf } from "./references.ts";
import { Subscripts } from "./subscripts.ts";

export function nameForMessage(address: Value): string {
  const base = enclosingValues(address).at(-1)!;
  const holder = base.definingOp?.definition.roles.reads ? base.definingOp.operands[0] : address;
  const name = variableName(address) || variableName(holder);
  return name ? `'${decode(name)}'` : "a variable";
}

export class DependenceTest {
  private readonly harmless = new Map<Operation, boolean>();

  constructor(private readonly symbols: ReadonlyMap<string, Operation>) {}

  /** `settled` are the scalars that will be given a clause. Undefined if the first `levels` levels are independent. */
  obstacle(
    loop: Loop,
    levels: number,
    within: ReadonlyMap<Identity, Access[]>,
    settled: ReadonlySet<Identity>,
  ): string | undefined {
    let call: Operation | undefined;
    loop.walk((op) => void (call ??= isCall(op) && !this.onlyReadsArguments(op) ? op : undefined));
    if (call)
      return `it calls ${calledSymbol(call) ? `'${sourceName(calledSymbol(call)!)}'` : "a procedure"}, which may have effects`;

    const subscripts = new Subscripts(loop, within);
    const own = new Set<Identity>([...loop.fields.privateOperands, ...loop.fields.reductionOperands, ...settled]);
    const references = [...within]
      .flatMap(([variable, accesses]) => (own.has(variable) || isLocal(variable, loop) ? [] : accesses))
      .map((access) => referenceOf(access, subscripts));
    // A scalar's copies would hide its changes from a pointer to it. An address that varies is an array's.
    const fixed = references.filter(
      ({ path, access }) => path.length === 0 || subscripts.key(access.address) !== undefined,
    );
    for (const variable of settled) {
      const scalar = referenceOf(within.get(variable)![0], subscripts);
      const alias = fixed.find((other) => mayAlias(scalar, other));
      if (alias) return `${nameForMessage(scalar.access.address)} may overlap ${nameForMessage(alias.access.address)}`;
    }
    for (const written of references.filter(({ writes }) => writes)) {
      const name = nameForMessage(written.access.address);
      for (const other of references) {
        if (written.access.kind === "atomic" && other.access.kind === "atomic") continue;
        if (written.baseKey !== undefined && written.baseKey === other.baseKey) {
          if (!areApart(written, other, levels, subscripts)) return `iterations may share elements of ${name}`;
        } else if (written === other || mayAlias(written, other)) {
          return `${name} may overlap ${written === other ? "itself" : nameForMessage(other.access.address)}`;
        }
      }
    }
    return undefined;
  }

  private onlyReadsArguments(call: Operation): boolean {
    const name = calledSymbol(call);
    const callee = this.symbols.get(name ?? "");
    if (!callee?.body) return name !== undefined && libraryFunction(name)?.effects === "none";
    if (this.harmless.has(callee)) return this.harmless.get(callee)!;
    this.harmless.set(callee, false);
    let harmless = [...accessesWithin(callee)].every(([variable, accesses]) => {
      const isFixed =
        typeof variable === "string" ? this.symbols.get(variable)?.fields.constant : variable.owner === callee.body;
      const isOwnRead = ({ kind, op, address }: Access): boolean =>
        (kind === "read" || isCall(op)) && !enclosingValues(address).some(isLoadedPointer);
      return isLocal(variable, callee) || (isFixed && accesses.every(isOwnRead));
    });
    callee.walk((op) => void (harmless &&= !op.is(acc.LoopOp) && (!isCall(op) || this.onlyReadsArguments(op))));
    this.harmless.set(callee, harmless);
    return harmless;
  }
}

/** Whether a variable is made anew within an op. */
function isLocal(variable: Identity, scope: Operation): boolean {
  if (typeof variable === "string" || !isDefinedWithin(variable, scope)) return false;
  const op = variable.definingOp;
  return op !== undefined && (op.has("alloca") || makesCopy(op) || /\.(?:associate|allocmem)$/.test(op.name));
}
