/**
 * Gives each variable that a compute construct uses a data clause on that construct (OpenACC 2.6.2).
 *
 *                                                 %d = acc.copyin varPtr(%a) implicit(true)
 *     acc.parallel { memref.load %a[%i] }   ->    acc.parallel dataOperands(%d) { memref.load %d[%i] }
 *                                                 acc.copyout accPtr(%d) to varPtr(%a)
 */
import * as acc from "../../dialects/acc/index.ts";
import type { ComputeOp, EntryOp } from "../../dialects/acc/index.ts";
import { POINTER_VARIABLE } from "../../hosts/flat-storage.ts";
import { hostOf, hosts } from "../../hosts/index.ts";
import { unit } from "../../ir/attributes.ts";
import { Builder } from "../../ir/builder.ts";
import { spanOf, symbolsOf } from "../../ir/module.ts";
import type { Operation, Use, Value } from "../../ir/operation.ts";
import { isPointerLike } from "../../ir/types.ts";
import { syntaxOf } from "../../ir/versions.ts";
import { Recipes } from "../../openacc/emit/recipes.ts";
import type { Diagnostics } from "../../source/diagnostic.ts";
import { Interned } from "../../source/maps.ts";
import { decode } from "../../source/text.ts";
import { computeConstructs } from "../analysis/device-code.ts";
import { Effects } from "../analysis/effects.ts";
import {
  enclosingIdentities,
  enclosingValues,
  identityOf,
  isDescriptorAddress,
  isVariable,
} from "../analysis/variables.ts";
import { usesFromOutside, variableName, viewsOf, type Identity } from "../analysis/variables.ts";
import { conditionalClauses, entriesOf, VisibleClauses, visibleDefault } from "../analysis/visible-clauses.ts";
import { definePass } from "../pass.ts";
import { appendOperands, replaceUsesWithin } from "../rewrite.ts";
import { repeatTargets } from "./conditional-targets.ts";
import { decide, overwrittenIn, type Decision, type LiveVariable, type Surroundings } from "./implicit-attributes.ts";

export const implicitData = definePass("acc-implicit-data", {
  summary: "Gives a data clause to each variable that a compute construct uses without one.",
  description: `A scalar is \`firstprivate\`, or \`copy\` in \`kernels\`; a pointer is always \`firstprivate\`, and
\`acc-return-pointers\` copies it back. Anything else is
\`copy\`, or \`present\` under \`default(present)\`. A constant is \`copyin\`. A variable in a visible data clause, or in a
\`declare\` directive, is \`present\` with that clause's section; if the clause is under an \`if\`, it is \`copy\`. Run \`acc-implicit-declare\` first, so that the globals
that a construct addresses are seen.`,
  options: {
    "enable-implicit-reduction-copy": { summary: "copy a scalar that only loops' reductions use", initial: true },
    "enable-combined-loop-implicit-firstprivate": {
      summary: "put a combined construct's implicit `firstprivate` on its loop, in the syntax `main` alone",
      initial: true,
    },
    "ignore-default-none": { summary: "give clauses under `default(none)` too", initial: false },
    "copy-in-unwritten": { summary: "do not copy back what the construct cannot have changed", initial: false },
  },
  run(module, { options, diagnostics }) {
    const memory = new Effects(symbolsOf(module));
    const overwritten = new Interned((construct: Operation) => overwrittenIn(construct, memory));
    const visible = new VisibleClauses();
    const recipes = new Recipes(module);
    const isMain = syntaxOf(module) === "main";
    const isForLoops = options["enable-combined-loop-implicit-firstprivate"] && isMain;
    for (const construct of computeConstructs(module)) {
      const given = visibleDefault(construct);
      if (given === "none" && !options["ignore-default-none"]) continue;
      const conditional = conditionalClauses(construct);
      repeatTargets(construct, conditional, memory.symbols);
      const clauses = visible.of(construct);
      // An `attach` clause does not say whether the pointer itself is present.
      const mapping = clauses.filter(({ definition }) => definition !== acc.entryOps.attach).reverse();
      const around: Surroundings = {
        construct,
        clauses: new Map(mapping.map((clause) => [identityOf(clause.fields.var), clause])),
        conditional: new Set(conditional),
        defaultPresent: given === "present",
        memory,
        overwritten: () => overwritten.of(construct),
        copyReductions: options["enable-implicit-reduction-copy"],
        copyInUnwritten: options["copy-in-unwritten"],
        copyInUnwrittenScalars: isMain,
      };
      const writer = new ClauseWriter(construct, clauses, recipes, diagnostics);
      for (const variable of liveVariables(construct)) writer.add(variable, decide(variable, around));
      writer.finish(isForLoops ? combinedLoopOf(construct) : undefined);
    }
  },
});

function combinedLoopOf(construct: ComputeOp): Operation | undefined {
  return construct.fields.combined
    ? construct.body?.ops.find((op) => op.is(acc.LoopOp) && op.fields.combined)
    : undefined;
}

/**
 * Returns the variables that need a clause. Views of one variable with the same type count once, so that they share a
 * copy.
 */
function liveVariables(construct: ComputeOp): LiveVariable[] {
  describeOpaqueViews(construct);
  const { privateOperands, firstprivateOperands, reductionOperands } = construct.fields;
  const copies = entriesOf([...privateOperands, ...firstprivateOperands, ...reductionOperands]);
  replaceUsesWithin(construct, new Map(copies.map(({ fields, result }) => [fields.var, result])));
  const variables = new Map<Identity, (LiveVariable & { uses: Use[] })[]>();
  for (const [value, uses] of usesFromOutside(construct)) {
    if (!isVariable(value)) continue;
    if (uses.every(({ owner }) => owner.definition === acc.entryOps.private)) continue;
    if (enclosingValues(value).some(({ definingOp }) => acc.isEntryOp(definingOp))) continue;
    const host = hostOf(value.type);
    const varType = host?.variableType(value);
    if (!host || !varType) continue;
    const identity = identityOf(value);
    const views = variables.get(identity) ?? [];
    const same = views.find((view) => isInterchangeable(view.value, value));
    if (same) same.uses = same.uses.concat(uses);
    else variables.set(identity, [...views, { value, varType, host, uses }]);
  }
  return [...variables.values()].flat();
}

/** Views of one variable have one address, unless they come through descriptors, which can change. */
function isInterchangeable(first: Value, second: Value): boolean {
  return first.type === second.type && [...viewsOf(first), ...viewsOf(second)].every(({ type }) => isPointerLike(type));
}

/**
 * Handles the values that refer to a variable but that no data op can take. Each is passed in as a descriptor and
 * rebuilt inside the construct.
 */
function describeOpaqueViews(construct: ComputeOp): void {
  const before = Builder.before(construct);
  for (const [value, uses] of usesFromOutside(construct)) {
    if (isVariable(value) || enclosingValues(value).some(({ definingOp }) => acc.isEntryOp(definingOp))) continue;
    const [described] = hosts.flatMap((host) => host.describe?.(before, value) ?? []);
    if (!described) continue;
    const restored = described.restore(Builder.atStart(construct.body, construct.location), described.descriptor);
    for (const use of uses) use.set(restored);
  }
}

const lowerings = {
  copy: { entry: "copyin", exit: "copyout", clause: "acc_copy" },
  copyin: { entry: "copyin", exit: "delete", clause: "acc_copyin" },
  present: { entry: "present", exit: "delete", clause: "acc_present" },
  no_create: { entry: "nocreate", exit: "delete", clause: "acc_no_create" },
  deviceptr: { entry: "deviceptr", exit: undefined, clause: "acc_deviceptr" },
  firstprivate: { entry: "firstprivate", exit: undefined, clause: "acc_firstprivate" },
} as const;

const explanations = {
  clause: "",
  condition: ", in case the 'if' of its data construct is false",
  default: ", by default(present)",
  reduction: ", for its reduction",
};

/** Adds data ops to one construct. A variable is mapped before its members are, and unmapped after them. */
class ClauseWriter {
  private readonly own: EntryOp[];
  /** The construct's data operands, in the order that they take effect. */
  private readonly order: Set<Value>;
  private readonly firstprivates: Value[] = [];

  constructor(
    private readonly construct: ComputeOp,
    private readonly visible: readonly EntryOp[],
    private readonly recipes: Recipes,
    private readonly diagnostics: Diagnostics,
  ) {
    this.own = entriesOf(construct.fields.dataClauseOperands);
    this.order = new Set(construct.fields.dataClauseOperands);
  }

  add(variable: LiveVariable, decision: Decision): void {
    const { value, varType, host, uses } = variable;
    const builder = Builder.before(this.construct);
    const name = variableName(value);
    const section = decision.bounds?.length ? decision.bounds : undefined;
    const whole = (): readonly Value[] | undefined =>
      host.wholeBounds && decision.action !== "deviceptr" ? host.wholeBounds(builder, value, varType) : [];
    // Under a false `if`, the section may not have been evaluated, so it is used only where the variable's size is
    // unknown.
    const bounds = decision.reason === "condition" ? (whole() ?? section) : (section ?? whole());
    // Data of unknown size cannot be copied, but can be looked up with `present`.
    if (!bounds && decision.action !== "no_create") decision = { ...decision, action: "present" };
    const { action, reason } = decision;
    const { entry, exit, clause } = lowerings[action];
    const shared = { bounds, name, implicit: true, dataClause: clause };
    const op = builder.create(acc.entryOps[entry], {
      ...shared,
      var: value,
      varType,
      dataClause: reason === "reduction" ? "acc_reduction" : clause,
      recipe: action === "firstprivate" ? this.recipeFor(variable) : undefined,
    });
    if (reason === "default") op.setAttribute(acc.FROM_DEFAULT, unit);
    for (const use of uses) use.set(op.result);
    if (reason !== "clause")
      this.remark(decision, name || symbolNameOf(value), host.category(value, varType) === "pointer");
    if (action === "firstprivate") {
      this.firstprivates.push(op.result);
      return;
    }

    this.order.add(op.result);
    const members = reason === "clause" ? [] : this.visible.filter((clause) => isMemberOf(clause, identityOf(value)));
    const isPart = (member: EntryOp): boolean => !member.fields.varPtrPtr && !isDescriptorAddress(member.fields.var);
    if (members.some((member) => isPart(member) && this.own.includes(member))) op.setAttribute(acc.REST, unit);
    const after = Builder.after(this.lastExitOf(members));
    if (exit === "delete") after.create(acc.exitOps.delete, { ...shared, accVar: op.result });
    if (exit === "copyout") after.create(acc.exitOps.copyout, { ...shared, accVar: op.result, var: value, varType });
    for (const member of members) this.mapAfterwards(member);
  }

  /** Sets the construct's operands. A `firstprivate` copy that only the body of `loop` uses goes on that loop instead. */
  finish(loop: Operation | undefined): void {
    const construct: Operation = this.construct;
    construct.set({ dataClauseOperands: [...this.order] });
    const isInLoop = ({ users }: Value): boolean => users.every((user) => loop?.contains(user.parent));
    const inner = loop ? this.firstprivates.filter(isInLoop) : [];
    const outer = this.firstprivates.filter((copy) => !inner.includes(copy));
    appendOperands(construct, "firstprivateOperands", outer);
    if (loop) appendOperands(loop, "firstprivateOperands", inner);
  }

  private recipeFor({ value, varType, host }: LiveVariable): string | undefined {
    const storage = host.storage(value, varType, 0);
    if (storage) return this.recipes.get({ purpose: "firstprivate", host, storage, type: value.type, rank: 0 });
    this.diagnostics.unsupported(spanOf(this.construct), `an implicit copy of '${decode(variableName(value))}'`);
    return undefined;
  }

  /** Returns the last exit op of these clauses that follows the construct, or the construct itself if there is none. */
  private lastExitOf(members: readonly EntryOp[]): Operation {
    let last: Operation = this.construct;
    for (let op = last.next; members.length > 0 && acc.isExitOp(op); op = op.next) {
      const { accVar } = op.fields;
      if (members.some(({ result }) => result === accVar)) last = op;
    }
    return last;
  }

  /** A pointer member is attached only if its variable is mapped first, so this moves the member's clause or adds an `attach`. */
  private mapAfterwards(member: EntryOp): void {
    const { construct } = this;
    const { varPtrPtr, name } = member.fields;
    if (this.own.includes(member)) {
      const movable = member.result.users.every((user) => construct.contains(user) || acc.isExitOp(user));
      if (movable && member.block === construct.block) Builder.before(construct).insert(member);
      this.order.delete(member.result);
      this.order.add(member.result);
    } else if (varPtrPtr) {
      const shared = { name, implicit: true, dataClause: "acc_attach" } as const;
      const pointer = member.fields.var.type;
      const attach = { ...shared, var: varPtrPtr, varType: varPtrPtr.type === pointer ? POINTER_VARIABLE : pointer };
      const accVar = Builder.before(construct).value(acc.entryOps.attach, attach);
      Builder.after(construct).create(acc.exitOps.detach, { ...shared, accVar });
      this.order.add(accVar);
    }
  }

  private remark({ action, reason }: Decision, name: string, isPointer: boolean): void {
    const why = explanations[reason ?? "clause"];
    const message = `implicit ${action}${name ? `(${decode(name)})` : " of an unnamed variable"}${isPointer && action === "firstprivate" ? ", the pointer and not its data" : why}`;
    this.diagnostics.report({ rule: "implicit-data", severity: "remark", span: spanOf(this.construct), message });
  }
}

function symbolNameOf(value: Value): string {
  const identity = identityOf(value);
  return typeof identity === "string" ? identity : "";
}

/** Whether a clause names a member of the variable, or the target of a pointer that is one. */
function isMemberOf({ fields }: EntryOp, variable: Identity): boolean {
  return enclosingIdentities(fields.varPtrPtr ?? fields.var).includes(variable, fields.varPtrPtr ? 0 : 1);
}
