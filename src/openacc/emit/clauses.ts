/** Evaluates the clauses of one directive. */
import * as acc from "../../dialects/acc/index.ts";
import type { DeviceType, GangArgument, Group } from "../../dialects/acc/index.ts";
import { indexConstant, integerConstant } from "../../dialects/arith.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Region, Value } from "../../ir/operation.ts";
import { i32, i64 } from "../../ir/types.ts";
import { known } from "../../source/invariant.ts";
import { decode } from "../../source/text.ts";
import { makesCopies, type ClauseName } from "../clauses.ts";
import { clausesNamed, expressionOf, findClause, operatorOf } from "../model.ts";
import type { Argument, Clause, Directive } from "../model.ts";
import { actionNameOf, emitEntry, emitExits, isDataClause, type Entry, type EntryOptions } from "./data.ts";
import type { AccModule } from "./module.ts";
import type { RecipeRequest } from "./recipes.ts";
import type { DataReference, SourceEmitter } from "./source.ts";

/** What `*` becomes in `tile` and `gang(static:)`. */
const ANY_SIZE = -1;

const gangArguments: Readonly<Record<string, GangArgument>> = { num: "Num", dim: "Dim", static: "Static" };

const loopSizes: readonly ClauseName[] = ["gang", "worker", "vector", "tile"];
const integerClauses: readonly ClauseName[] = [
  ...loopSizes,
  ...(["async", "wait", "num_gangs", "num_workers", "vector_length", "device_num", "default_async"] as const),
];

export class ClauseEmitter<E> {
  readonly builder: Builder;
  /** The condition under which operands are wanted, unless they always are. */
  private guard: Value | undefined;
  /** What `evaluateAhead` has made. */
  private readonly values = new Map<Argument<E>, Value>();
  private readonly made = new Map<Clause<E>, Entry[]>();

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

  /**
   * For Clang's form, evaluates the clauses of a directive, or of one part of a combined one, in the order that they
   * are written. But data ops need their queue first, and what may fault needs its `if`.
   */
  evaluateAhead(part: "construct" | "loop", options: EntryOptions = {}): void {
    const { clang } = this.source;
    if (!clang) return;
    const isOfPart = ({ name }: Clause<E>): boolean => loopSizes.includes(name) === (part === "loop");
    const clauses = this.directive.clauses.filter((clause) => isOfPart(clause) && !makesCopies(clause.name));
    const mayFault = ({ name, arguments: given }: Clause<E>): boolean =>
      name !== "if" && given.some(({ operand }) => operand && clang.mayFault(operand.expr));
    if (part === "construct" && this.has("if") && clauses.some(mayFault)) this.guardingCondition();
    // The queues of a `wait` directive come after its clauses.
    for (const clause of clauses.filter(({ name }) => name !== this.directive.name)) {
      const { name } = clause;
      if (isDataClause(clause))
        this.made.set(clause, this.entries({ ...options, async: this.groups("async") }, [clause]));
      else if (name === "if" || name === "self") this.condition(name);
      else if (integerClauses.includes(name)) for (const each of clause.arguments) this.integerOf(each, name);
    }
  }

  emitExits(entries: readonly Entry[]): void {
    emitExits(this.builder, entries, this.source.clang !== undefined);
  }

  /** At the end of a `declare` region, Clang keeps the order of the entries. */
  emitDeclaredExits(entries: readonly Entry[]): void {
    this.emitExits(this.source.clang ? entries.toReversed() : entries);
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
    const argument = findClause(this.directive, name)?.arguments[0];
    const operand = argument?.operand;
    return operand && this.once(argument, () => this.source.condition(operand.expr, this.guard));
  }

  /** The `if` clause. Where it is false, the operands that are asked for after it are not evaluated. */
  guardingCondition(): Value | undefined {
    const condition = this.condition("if");
    this.guard = condition?.constant ? undefined : condition;
    return condition;
  }

  integer(name: ClauseName): Value | undefined {
    const argument = findClause(this.directive, name)?.arguments[0];
    return argument && this.integerOf(argument, name);
  }

  /** Each argument is evaluated once, however many devices share it. */
  groups(name: keyof typeof acc.perDevice): Group[] {
    const groups = clausesNamed(this.directive, name).flatMap(({ arguments: given, devices }) => {
      const values = given.map((argument) => this.integerOf(argument, name));
      const kinds =
        name === "gang"
          ? given.map(({ label }) => gangArguments[known(label, "the label of an argument of 'gang'")])
          : undefined;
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
    const references = this.source.data(expressionOf(argument), clause.name, guard);
    this.builder.location = argument.span;
    const updatesHost = clause.name === "self" || clause.name === "host";
    return updatesHost ? references.filter(({ readOnly }) => !readOnly) : references;
  }

  /** Emits an entry op for each variable of the data clauses, or of the clauses given. */
  entries(options: EntryOptions, clauses = this.directive.clauses.filter(isDataClause)): Entry[] {
    const isAsClang = this.source.clang !== undefined;
    return this.mapVariables(clauses, ({ name, modifiers }, reference) => {
      const copiesBack = name === "copy" || name === "copyout";
      if (copiesBack && reference.readOnly)
        return emitEntry(this.builder, options.exiting ? "delete" : "copyin", reference, options);
      return emitEntry(this.builder, actionNameOf(name), reference, { ...options, modifiers, isAsClang });
    });
  }

  /** Emits an entry op for each variable of a clause that makes copies by a recipe. */
  copies(name: "private" | "firstprivate" | "reduction", options: EntryOptions = {}): Entry[] {
    return this.mapVariables(clausesNamed(this.directive, name), (clause, reference) =>
      this.copy(name === "reduction" ? operatorOf(clause) : name, reference, options),
    );
  }

  copy(purpose: RecipeRequest["purpose"], reference: DataReference, options: EntryOptions): Entry {
    const { host, recipes, diagnostics } = this.module;
    const { variable, varType, bounds, name } = reference;
    const storage = reference.storage ?? host.storage(variable, varType, bounds.length);
    if (!storage)
      diagnostics.unsupported(
        known(this.builder.location, "the location of an operand"),
        `making a private copy of '${decode(name)}'`,
      );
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
    return clauses.flatMap(
      (clause) =>
        this.made.get(clause) ??
        clause.arguments.flatMap((argument) => this.references(clause, argument).map((each) => make(clause, each))),
    );
  }

  private once(argument: Argument<E>, evaluate: () => Value): Value {
    const value = this.values.get(argument) ?? evaluate();
    this.values.set(argument, value);
    return value;
  }

  private integerOf(argument: Argument<E>, name: ClauseName): Value {
    const { operand, kind, span, label } = argument;
    const { builder, source } = this;
    return this.once(argument, () => {
      builder.location = span;
      const size = operand ? operand.constant : ANY_SIZE;
      const isSize = !operand || name === "tile" || (name === "gang" && label === "dim");
      if (source.clang && isSize && size !== undefined) return integerConstant(builder, size, i64);
      if (operand) return source.integer(operand.expr, this.guard);
      return kind === "size" ? integerConstant(builder, ANY_SIZE, i32) : indexConstant(builder, ANY_SIZE);
    });
  }
}

/** Waiting for every queue covers waiting for some, and the dialect allows only one of the two for a device. */
function mergeWaits(groups: readonly Group[]): Group[] {
  const waitsForAll = (device: DeviceType): boolean =>
    groups.some((group) => group.device === device && group.values.length === 0);
  return groups.filter(({ device, values }) => values.length === 0 || !waitsForAll(device));
}
