/**
 * Copies back to the host the new value of a pointer that `kernels` assigns, since a scalar is `copy` there (OpenACC
 * 2.6.2).
 *
 *     kernels firstprivate(p) {            last = p
 *       p++                        ->      kernels firstprivate(p) copyout(last) {
 *     }                                      local = p; local++; last = local
 *                                          }
 *                                          p = last
 */
import * as acc from "../../dialects/acc/index.ts";
import type { ComputeOp, EntryOp } from "../../dialects/acc/index.ts";
import { Integers } from "../../dialects/integers.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import * as scf from "../../dialects/scf.ts";
import { unit } from "../../ir/attributes.ts";
import { Builder } from "../../ir/builder.ts";
import { symbolsOf } from "../../ir/module.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import { i64 } from "../../ir/types.ts";
import { Recipes } from "../../openacc/emit/recipes.ts";
import { variableOf } from "../analysis/accesses.ts";
import { computeConstructs } from "../analysis/device-code.ts";
import { Effects } from "../analysis/effects.ts";
import { LiveOut } from "../analysis/scalars.ts";
import { entriesOf } from "../analysis/visible-clauses.ts";
import { requireHost } from "../host-access.ts";
import { HOST_ADDRESS } from "../lowering/data/map-types.ts";
import { changedPointers, localizePointer } from "../lowering/kernels/variables.ts";
import { stackOf } from "../lowering/stack.ts";
import { definePass } from "../pass.ts";
import { appendOperands } from "../rewrite.ts";

export const returnPointers = definePass("acc-return-pointers", {
  summary: "Copies back each C pointer that a `kernels` construct changes, if the host may read it afterwards.",
  description: `It runs after \`acc-implicit-data\`, which makes such a pointer \`firstprivate\` so that it starts as a device address. The
runtime turns its last value into the host's address, unless it is in a \`deviceptr\` clause. A pointer in \`present\` is treated so
too, unless the pointer itself has a device copy.`,
  options: { "shared-memory": { summary: "the device uses the host's memory", initial: false } },
  run(module, { options }) {
    const symbols = symbolsOf(module);
    const liveOut = new LiveOut(new Effects(symbols));
    const needsReturn = (construct: ComputeOp, { definition, fields }: EntryOp): boolean => {
      const variable = variableOf(fields.var);
      const global = typeof variable === "string" ? symbols.get(variable) : undefined;
      if (global?.fields.constant) return false;
      if (definition === acc.entryOps.present)
        return !options["shared-memory"] && !global?.attributes?.has(acc.DECLARE);
      const isByValue =
        definition === acc.entryOps.firstprivate ? fields.implicit : definition === acc.entryOps.deviceptr;
      return isByValue && liveOut.isReadAfter(construct, fields.var);
    };
    const wanted = computeConstructs(module)
      .filter((construct) => construct.is(acc.KernelsOp))
      .flatMap((construct) => {
        const { firstprivateOperands, dataClauseOperands } = construct.fields;
        const isUsed = ({ users }: Value): boolean => users.some((user) => construct.contains(user.parent));
        const clauses = entriesOf([...firstprivateOperands, ...dataClauseOperands].filter(isUsed));
        const pointers = changedPointers(construct, clauses).filter((pointer) => needsReturn(construct, pointer));
        return pointers.map((pointer) => new PointerReturn(construct, pointer));
      });
    const recipes = new Recipes(module);
    for (const each of wanted) each.write(recipes);
  },
});

class PointerReturn {
  private readonly before: Builder;

  constructor(
    private readonly construct: ComputeOp,
    private readonly pointer: EntryOp,
  ) {
    this.before = Builder.before(construct);
  }

  write(recipes: Recipes): void {
    const { construct, pointer } = this;
    const mayHaveCopy = pointer.definition === acc.entryOps.present;
    const last = this.mapLast(mayHaveCopy);
    const first = mayHaveCopy ? (builder: Builder) => this.firstValue(builder, recipes) : undefined;
    const local = localizePointer(construct, pointer, first);
    for (const { terminator } of construct.regions[0].blocks) {
      if (!terminator?.is(acc.TerminatorOp)) continue;
      const end = Builder.before(terminator);
      const storeIn = (address: Value) => () => store(end, load(end, local), address);
      if (mayHaveCopy) scf.buildIf(end, this.hasCopy(end), storeIn(pointer.result), storeIn(last));
      else storeIn(last)();
    }
  }

  /**
   * Maps a temporary for the pointer's final value, and returns its device address. With `keepsOld`, the construct need
   * not store to it.
   */
  private mapLast(keepsOld: boolean): Value {
    const { construct, pointer, before } = this;
    const { var: variable, name } = pointer.fields;
    // The temporary has an array type, so that later passes do not take it for a pointer whose target the construct
    // uses.
    const varType = llvm.arrayType(1, llvm.ptr);
    const last = requireHost(variable).allocate(stackOf(construct), varType);
    store(before, load(before, variable), last);
    const dataClause = keepsOld ? "acc_copy" : "acc_copyout";
    const shared = { var: last, varType, name, implicit: true, dataClause } as const;
    const entry = before.create(keepsOld ? acc.entryOps.copyin : acc.entryOps.create, shared);
    if (pointer.definition !== acc.entryOps.deviceptr) entry.setAttribute(HOST_ADDRESS, unit);
    appendOperands(construct, "dataClauseOperands", [entry.result]);

    // The exit ops of the other clauses still need the pointer's old value.
    let lastExit: Operation = construct;
    while (acc.isExitOp(lastExit.next)) lastExit = lastExit.next;
    const after = Builder.after(lastExit);
    after.create(acc.exitOps.copyout, { ...shared, accVar: entry.result });
    store(after, load(after, last), variable);
    return entry.result;
  }

  /**
   * Emits a test of whether the pointer itself has a device copy. If it has none, `present` yields the host's address.
   */
  private hasCopy(inside: Builder): Value {
    const onHost = this.before.value(llvm.casts.ptrtoint, { arg: this.pointer.fields.var }, i64);
    const onDevice = inside.value(llvm.casts.ptrtoint, { arg: this.pointer.result }, i64);
    return new Integers(inside).compare("ne", onDevice, onHost);
  }

  /**
   * Emits the initial value of a pointer in `present`: what its device copy holds, or else the device address of its
   * target.
   */
  private firstValue(inside: Builder, recipes: Recipes): Value {
    const { var: variable, varType, name } = this.pointer.fields;
    const host = requireHost(variable);
    const storage = host.storage(variable, varType, 0);
    if (!storage) throw new Error("a pointer's dialect cannot copy it");
    const recipe = recipes.get({ purpose: "firstprivate", host, storage, type: variable.type, rank: 0 });
    const fields = { var: variable, varType, name, recipe, implicit: true, dataClause: "acc_firstprivate" } as const;
    const translated = this.before.value(acc.entryOps.firstprivate, fields);
    appendOperands(this.construct, "firstprivateOperands", [translated]);
    const from = (address: Value) => () => load(inside, address);
    return scf.choose(inside, this.hasCopy(inside), llvm.ptr, from(this.pointer.result), from(translated));
  }
}

function load(builder: Builder, address: Value): Value {
  return requireHost(address).load(builder, address, llvm.ptr);
}

function store(builder: Builder, value: Value, address: Value): void {
  requireHost(address).store(builder, value, address);
}
