/** The acc ops that stand directly in a module: recipes, routines, and the constructors of declared globals. */
import * as acc from "../../dialects/acc/index.ts";
import type { Host } from "../../hosts/host.ts";
import { Builder } from "../../ir/builder.ts";
import { nameOf } from "../../ir/module.ts";
import { Block, Region, type Operation } from "../../ir/operation.ts";
import type { Diagnostics } from "../../source/diagnostic.ts";
import { known } from "../../source/invariant.ts";
import { decode } from "../../source/text.ts";
import type { Level } from "../levels.ts";
import { expressionOf, type Argument, type Clause, type Directive } from "../model.ts";
import { actionNameOf, dataClauseOf, hasExit } from "./data.ts";
import { enterDeclared, exitDeclared, markDeclared } from "./declare.ts";
import { Recipes } from "./recipes.ts";
import { implicitRoutineFields, routineFields, type RoutineFields } from "./routine.ts";
import type { SourceEmitter } from "./source.ts";

export class AccModule {
  readonly recipes: Recipes;
  private readonly namedRoutines = new Block();
  private routineCount = 0;
  private readonly constructors = new Set<string>();

  constructor(
    private readonly module: Operation,
    readonly host: Host,
    readonly diagnostics: Diagnostics,
  ) {
    this.recipes = new Recipes(module);
  }

  /**
   * Applies a `routine` directive to a function that is in the module. The op of an unnamed one follows the function;
   * those of named ones end the module. `symbolOf` gives the symbol of a procedure that `bind` names.
   */
  routine<E>(directive: Directive<E>, func: Operation, symbolOf: (procedure: E) => string): void {
    const builder = directive.target ? new Builder(this.namedRoutines) : Builder.after(func);
    builder.location = directive.span;
    this.addRoutine(builder, func, routineFields(directive, symbolOf));
  }

  /** Gives each function the implicit `routine` that `levels` has for its name, if any. */
  implicitRoutines(levels: ReadonlyMap<string, Level>): void {
    for (const func of levels.size > 0 ? this.module.body.ops : []) {
      const level = levels.get(decode(nameOf(func) ?? ""));
      if (level !== undefined) this.addRoutine(Builder.after(func), func, implicitRoutineFields(level));
    }
  }

  private addRoutine(builder: Builder, func: Operation, fields: RoutineFields): void {
    const sym_name = `acc_routine_${this.routineCount++}`;
    builder.create(acc.RoutineOp, { sym_name, func_name: [known(nameOf(func), "the name of a routine")], ...fields });
    const earlier = func.attributes?.get(acc.ROUTINE_INFO)?.as(acc.RoutineInfoAttr) ?? [];
    func.setAttribute(acc.ROUTINE_INFO, acc.RoutineInfoAttr.get([...earlier, sym_name]));
  }

  /**
   * Gives each global of a `declare` directive a constructor and a destructor, at the module's end. `sourceAt` makes
   * an emitter for code outside any procedure; the `definition` of each of its references must be the global's op.
   */
  declareGlobals<E>(directive: Directive<E>, sourceAt: (builder: Builder) => SourceEmitter<E>): void {
    for (const clause of directive.clauses) {
      for (const argument of clause.arguments) {
        this.globalAction("ctor", clause, argument, sourceAt);
        if (hasExit(actionNameOf(clause.name))) this.globalAction("dtor", clause, argument, sourceAt);
      }
    }
  }

  /** Call this once all else is in the module. */
  finish(): void {
    for (const routine of this.namedRoutines.ops) this.module.body.insert(routine);
  }

  private globalAction<E>(
    kind: "ctor" | "dtor",
    clause: Clause<E>,
    argument: Argument<E>,
    sourceAt: (builder: Builder) => SourceEmitter<E>,
  ): void {
    const region = new Region();
    const builder = new Builder(region.append(), undefined, argument.span);
    const source = sourceAt(builder);
    const references = source.data(expressionOf(argument), clause.name);
    const isAsClang = source.clang !== undefined;
    if (references.length === 0) return;
    for (const reference of references) {
      const action = actionNameOf(clause.name);
      const entry =
        kind === "ctor" && reference.described && action !== "link"
          ? enterDeclared(builder, "copyin", reference, { implicit: true, dataClause: dataClauseOf(clause) })
          : (kind === "ctor" ? enterDeclared : exitDeclared)(builder, action, reference, {
              isAsClang,
              modifiers: clause.modifiers,
            });
      const address = isAsClang ? undefined : reference.variable.definingOp;
      markDeclared(entry, reference.definition, address?.definition.roles.addressOf ? address : undefined);
    }
    builder.create(acc.TerminatorOp, {});
    const sym_name = `${nameOf(known(references[0].definition, "the definition of a global"))}_acc_${kind}`;
    if (this.constructors.has(sym_name)) return;
    this.constructors.add(sym_name);
    builder.moveTo(this.module.body);
    if (kind === "ctor") builder.create(acc.GlobalCtorOp, { sym_name }, [], [region]);
    else builder.create(acc.GlobalDtorOp, { sym_name }, [], [region]);
  }
}
