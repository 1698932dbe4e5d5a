/** Evaluates the clauses of one directive. */
import * as acc from "../../dialects/acc/index.ts";
import type { DeviceType, GangArgument, Group } from "../../dialects/acc/index.ts";
import { indexConstant, integerConstant } from "../../dialects/arith.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Region, Value } from "../../ir/operation.ts";
import { i32 } from "../../ir/types.ts";
import { decode } from "../../source/text.ts";
import { makesCopies, type ClauseName } from "../clauses.ts";
import { clausesNamed, findClause, type Argument, type Clause, type Directive } from "../model.ts";
import { emitEntry, isDataClause, type ActionName, type Entry, type EntryOptions } from "./data.ts";
import type { AccModule } from "./module.ts";
import type { RecipeRequest } from "./recipes.ts";
import type { DataReference, SourceEmitter } from "./source.ts";

/** What `*` becomes in `tile` and `gang(static:)`. */
const ANY_SIZE = -1;

const gangArguments: Readonly<Record<string, GangArgument>> = { num: "Num", dim: "Dim", static: "Static" };

export class ClauseEmitter<E> {
  readonly builder: Builder;
  /** The condition under which operands are wanted, unless they always are. */
  private guard: Value | undefined;

  constructor(
    private readonly module: AccModule,
    readonly source: SourceEmitter<E>,
    readonly directive: Directive<E>,
  ) {
    this.builder = source.builder;
  }

  /** The builder, with the directive as its location. */
  get here(): Builder {
    this.builder.location = this.directive.span;
    return this.builder;
  }

  has(name: ClauseName): boolean {
    return findClause(this.directive, name) !== undefined;
  }

  /** The devices that have the clause, if any do. */
  devices(name: ClauseName): DeviceType[] | undefined {
    const devices = clausesNamed(this.directive, name).flatMap((clause) => clause.devices);
    return devices.length > 0 ? [...new Set(devices)] : undefined;
  }

  word(name: ClauseName): string | undefined {
    return findClause(this.directive, name)?.arguments[0].word;
  }

  condition(name: "if" | "self"): Value | undefined {
    const operand = findClause(this.directive, name)?.arguments[0]?.operand;
    return operand && this.source.condition(operand.expr, this.guard);
  }

  /** The `if` clause. Where it is false, the operands that are asked for after it are not evaluated. */
  guardingCondition(): Value | undefined {
    const condition = this.condition("if");
    this.guard = condition?.constant ? undefined : condition;
    return condition;
  }

  integer(name: ClauseName): Value | undefined {
    const argument = findClause(this.directive, name)?.arguments[0];
    return argument && this.integerOf(argument);
  }

  /** Each argument is evaluated once, however many devices share it. */
  groups(name: keyof typeof acc.perDevice): Group[] {
    const groups = clausesNamed(this.directive, name).flatMap(({ arguments: given, devices }) => {
      const values = given.map((argument) => this.integerOf(argument));
      const kinds = name === "gang" ? given.map(({ label }) => gangArguments[label!]) : undefined;
      return devices.map((device) => ({ device, values, kinds, devnum: given[0]?.label === "devnum" }));
    });
    return name === "wait" ? mergeWaits(groups) : groups;
  }

  /** The fields of an op for the clauses of this name. */
  perDevice(name: keyof typeof acc.perDevice): Record<string, unknown> {
    return this.has(name) ? acc.perDevice[name].write(this.groups(name)) : {};
  }

  references(clause: Clause<E>, argument: Argument<E>): readonly DataReference[] {
    this.builder.location = argument.span;
    // A construct has its private copies on the host too.
    const guard = makesCopies(clause.name) ? undefined : this.guard;
    const references = this.source.data(argument.operand!.expr, clause.name, guard);
    this.builder.location = argument.span;
    const updatesHost = clause.name === "self" || clause.name === "host";
    return updatesHost ? references.filter(({ readOnly }) => !readOnly) : references;
  }

  /** An entry op for each variable of the data clauses, or of those given. */
  entries(options: EntryOptions, clauses = this.directive.clauses.filter(isDataClause)): Entry[] {
    return this.mapVariables(clauses, ({ name, modifiers }, reference) => {
      const copiesBack = name === "copy" || name === "copyout";
      if (copiesBack && reference.readOnly)
        return emitEntry(this.builder, options.exiting ? "delete" : "copyin", reference, options);
      return emitEntry(this.builder, name as ActionName, reference, { ...options, modifiers });
    });
  }

  /** The same, for a clause that makes copies by a recipe. */
  copies(name: "private" | "firstprivate" | "reduction", options: EntryOptions = {}): Entry[] {
    return this.mapVariables(clausesNamed(this.directive, name), (clause, reference) =>
      this.copy(clause.operator ?? (name as "private"), reference, options),
    );
  }

  copy(purpose: RecipeRequest["purpose"], reference: DataReference, options: EntryOptions): Entry {
    const { host, recipes, diagnostics } = this.module;
    const { variable, varType, bounds, name } = reference;
    const storage = reference.storage ?? host.storage(variable, varType, bounds.length);
    if (!storage) diagnostics.unsupported(this.builder.location!, `making a private copy of '${decode(name)}'`);
    const recipe = storage && recipes.get({ purpose, host, storage, type: variable.type, rank: bounds.length });
    const action = purpose === "private" || purpose === "firstprivate" ? purpose : "reduction";
    return emitEntry(this.builder, action, reference, { ...options, recipe });
  }

  /** Fills a construct's region. Within it, the variables of `rebound` are their entry ops' results. */
  fillRegion(region: Region, rebound: readonly Entry[], end: "yield" | "terminator", emit: () => void): void {
    const entry = region.blocks[0] ?? region.append();
    this.guard = undefined;
    this.here.within(entry, () =>
      this.source.inRegion(entry, () => {
        for (const { op, reference } of rebound) reference.rebind(op.result);
        emit();
        if (this.builder.block.terminator) return;
        if (end === "yield") this.here.create(acc.YieldOp, {});
        else this.here.create(acc.TerminatorOp, {});
      }),
    );
  }

  private mapVariables(clauses: readonly Clause<E>[], make: (c: Clause<E>, r: DataReference) => Entry): Entry[] {
    return clauses.flatMap((clause) =>
      clause.arguments.flatMap((argument) => this.references(clause, argument).map((each) => make(clause, each))),
    );
  }

  private integerOf({ operand, kind, span }: Argument<E>): Value {
    this.builder.location = span;
    if (operand) return this.source.integer(operand.expr, this.guard);
    return kind === "size" ? integerConstant(this.builder, ANY_SIZE, i32) : indexConstant(this.builder, ANY_SIZE);
  }
}

/** Waiting for every queue covers waiting for some, and the dialect allows only one of the two for a device. */
function mergeWaits(groups: readonly Group[]): Group[] {
  const waitsForAll = (device: DeviceType): boolean =>
    groups.some((group) => group.device === device && group.values.length === 0);
  return groups.filter(({ device, values }) => values.length === 0 || !waitsForAll(device));
}
