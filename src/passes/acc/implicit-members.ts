/** Brings along what a compute construct reaches through the members of its variables, where no clause does. */
import * as acc from "../../dialects/acc/index.ts";
import type { ComputeOp, EntryOp } from "../../dialects/acc/index.ts";
import { hostOf, memoryOf } from "../../hosts/index.ts";
import { unit } from "../../ir/attributes.ts";
import { Builder } from "../../ir/builder.ts";
import { Cloner } from "../../ir/clone.ts";
import { symbolsOf } from "../../ir/module.ts";
import type { Operation, Use, Value } from "../../ir/operation.ts";
import { computeConstructs } from "../analysis/device-code.ts";
import { holderOf, usageOf } from "../analysis/pointers.ts";
import { enclosingValues, isDescriptorAddress, onlyRead, shapeOf, variableName } from "../analysis/variables.ts";
import { visibleDefault } from "../analysis/visible-clauses.ts";
import { definePass } from "../pass.ts";
import { appendOperands } from "../rewrite.ts";
import { addPaths } from "./member-paths.ts";

/** On a data op: it is for a member that no clause names, and does nothing if the program has seen to that member. */
export const UNNAMED_MEMBER = "acc.unnamed_member";

export const implicitMembers = definePass("acc-implicit-members", {
  summary:
    "Copies the allocatable components that a compute construct uses, and attaches the pointer members that it follows.",
  description: `It runs after \`acc-implicit-data\`. It copies the components that are reached from a variable by names alone, as in
\`grid%cells%mass\`, and gives the runtime every other path through pointers as the bounds of an \`acc.attach\`. The runtime skips a
member that is attached already, that another clause names, or that device code has changed.`,
  run(module) {
    const symbols = symbolsOf(module);
    for (const construct of computeConstructs(module)) {
      const copied = visibleDefault(construct) === "present" ? [] : allocatablesUsedIn(construct);
      const loads = new Set(copied.flatMap((member) => member.loads));
      addPaths(
        construct,
        (name) => symbols.get(name)?.regions[0]?.blocks[0],
        (load) => loads.has(load),
      );
      for (const member of copied) addClause(construct, member);
    }
  },
});

/** A member, as the ops that lead to it from a data op's result. */
interface Member {
  readonly entry: EntryOp;
  readonly path: readonly Operation[];
  readonly key: string;
  /** Of its descriptor. */
  readonly loads: Operation[];
}

function nameOf({ entry, path }: Member): string {
  const components = path.flatMap(({ fields }) => (typeof fields.component === "string" ? fields.component : []));
  return [variableName(entry.result), ...components].join("%");
}

/** Undefined unless the host can safely work out the same address. */
function memberAt(address: Value, entries: ReadonlyMap<Value, number>): Member | undefined {
  const chain = enclosingValues(address);
  const root = chain.pop()!;
  const entry = root.definingOp;
  if (!entries.has(root) || !acc.isEntryOp(entry) || entry.definition === acc.entryOps.deviceptr) return undefined;
  const path = chain.map(({ definingOp }) => definingOp!).reverse();
  const isKnown = (op: Operation): boolean => {
    const holder = holderOf(op);
    return op.uses.length === 1 && (!holder || holder === root || memoryOf(holder)?.isAllocatable?.(holder) === true);
  };
  if (!path.some(({ definition }) => definition.roles.partOf) || !path.every(isKnown)) return undefined;
  if (!memoryOf(root) || memoryOf(root)!.mayBeAbsent?.(entry.fields.var)) return undefined;
  return { entry, path, loads: [], key: `${entries.get(root)} ${path.map(shapeOf).join()}` };
}

/** A pointer may point anywhere, so its target is never copied. */
function allocatablesUsedIn(construct: ComputeOp): Member[] {
  const entries = new Map(construct.fields.dataClauseOperands.map((value, at) => [value, at]));
  const members = new Map<string, Member>();
  const changed = new Set<string | undefined>();
  const isKept = ({ owner, field }: Use): boolean => field === owner.definition.roles.reads;
  construct.walk((op) => {
    const holder = holderOf(op);
    const member = holder && memoryOf(holder)?.isAllocatable?.(holder) ? memberAt(holder, entries) : undefined;
    if (member && usageOf(op.result.uses).followed) {
      const known = members.get(member.key) ?? member;
      known.loads.push(op);
      members.set(member.key, known);
    }
    for (const result of op.results) {
      if (isDescriptorAddress(result) && !result.uses.every(isKept)) changed.add(memberAt(result, entries)?.key);
    }
  });
  return [...members.values()].filter(({ key }) => !changed.has(key));
}

/** The host's own address of a member. */
function hostAddressOf(builder: Builder, { entry, path }: Member): Value {
  const cloner = new Cloner(new Map([[entry.result, entry.fields.var]]));
  let parent: Value | undefined;
  for (const op of path) {
    const copy = cloner.op(op);
    builder.insert(copy);
    if (holderOf(copy)) parent = copy.result;
    else if (parent && isDescriptorAddress(copy.result))
      cloner.values.set(op.result, memoryOf(parent)!.unallocatedWithout!(builder, parent, copy.result));
  }
  return cloner.lookup(path.at(-1)!.result);
}

function addClause(construct: ComputeOp, member: Member): void {
  const before = Builder.before(construct);
  const holder = hostAddressOf(before, member);
  const isWritten = !onlyRead(member.loads.flatMap(({ result }) => result.uses));
  const varType = hostOf(holder.type)!.variableType(holder)!;
  const shared = { name: nameOf(member), implicit: true, dataClause: isWritten ? "acc_copy" : "acc_copyin" } as const;
  const entry = before.create(acc.entryOps.copyin, { ...shared, var: holder, varType });
  entry.setAttribute(UNNAMED_MEMBER, unit);
  appendOperands(construct, "dataClauseOperands", [entry.result]);
  const after = Builder.after(construct);
  if (isWritten) after.create(acc.exitOps.copyout, { ...shared, accVar: entry.result, var: holder, varType });
  else after.create(acc.exitOps.delete, { ...shared, accVar: entry.result });
}
