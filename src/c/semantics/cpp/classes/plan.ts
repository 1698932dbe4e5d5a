/**
 * Decides how a constructor or destructor sets its object's vtable pointers, and which part of the VTT it passes to
 * each base.
 */
import { addressOf, convert, dereference, load, variableExpr } from "../../../model/build.ts";
import { directCallee, type Expr } from "../../../model/expressions.ts";
import type { Stmt } from "../../../model/statements.ts";
import * as types from "../../../model/types.ts";
import type { Field } from "../../../model/types.ts";
import { discarded } from "../../expressions/conversions.ts";
import { initializeAt } from "../../expressions/objects.ts";
import { choice } from "../../expressions/operators.ts";
import { Sema } from "../../sema.ts";
import { expressionStatement } from "../../statements/statements.ts";
import { ClassInfo, classOf, classOfObject } from "../entities.ts";
import { displaced, virtualBaseAt, wordAt } from "./bases.ts";
import { partsWithin, subobjectsOf, type Subobject } from "./subobjects.ts";
import { allEntries, entriesFor, type TableEntry } from "./table-layout.ts";
import { tableOfTables, tablePointer } from "./tables.ts";
import { baseVariant } from "./variants.ts";

const { voidPointerType } = types;

/**
 * Turns a call of a complete-object constructor or destructor into a call of the base-object one, which takes a VTT.
 */
export function asBaseCall(sema: Sema, call: Expr, tables: Expr): Expr {
  if (call.kind === "full-expression") return { ...call, operand: asBaseCall(sema, call.operand, tables) };
  if (call.kind === "construct") return { ...call, body: asBaseCall(sema, call.body, tables) };
  if (call.kind === "comma") return { ...call, right: asBaseCall(sema, call.right, tables) };
  const symbol = call.kind === "call" ? directCallee(call) : undefined;
  if (call.kind !== "call" || !symbol || sema.frame.unevaluated) return call;
  return sema.cppRecursion.callFunction(
    sema,
    baseVariant(sema, symbol),
    call.arguments.toSpliced(1, 0, tables),
    call.span,
  );
}

export class Plan {
  private readonly info: ClassInfo;
  private readonly top: Subobject | undefined;
  /** The parameter that points into the VTT. It is null for a complete object. */
  private readonly given: Expr | undefined;

  constructor(
    private readonly sema: Sema,
    readonly object: Expr,
  ) {
    this.info = classOfObject(object);
    const parameter = sema.frame.unevaluated ? undefined : sema.body?.baseTables;
    this.top = this.info.isDynamic && !sema.frame.unevaluated ? subobjectsOf(this.info) : undefined;
    this.given = parameter && load(variableExpr(parameter, object.span));
  }

  /** Chooses between two expressions at run time, by whether the object is a base or is complete. */
  either(asBase: (tables: Expr) => Expr, asWhole: Expr): Expr {
    const { given } = this;
    return given ? choice(convert(given, types.boolType), asBase(given), asWhole, asWhole.span) : asWhole;
  }

  /** Applies an action to a base or a member. For a virtual base, the action runs only if the object is complete. */
  onPart(field: Field, action: Expr): Expr {
    return field.virtual ? this.either(discarded, discarded(action)) : action;
  }

  /** Takes the call of a complete-object constructor or destructor, and returns the call that suits this base. */
  forBase(field: Field, call: Expr): Expr {
    const { top } = this;
    if (!top || !field.base || classOf(field.type)?.virtualBases.length === 0) return call;
    const isBase = ({ top: { info, offset } }: TableEntry): boolean =>
      info.type === field.type && offset === field.offset;
    return asBaseCall(
      this.sema,
      call,
      displaced(this.tables(), 8 * allEntries(top).findIndex(isBase), voidPointerType),
    );
  }

  /** Sets the object's vtable pointers. The primary one is set first, since the virtual bases are found through it. */
  setPointers(): Stmt[] {
    const { sema, object, info, top } = this;
    if (!top) return [];
    const self = addressOf(object);
    const entries = this.given ? entriesFor(top) : [];
    const parts = [...partsWithin(top)].filter((part) => part.info.isDynamic && !part.isPrimary);
    return parts.map((part) => {
      const index = entries.findIndex((entry) => entry.top === top && entry.part === part);
      const table =
        index < 0 ? tablePointer(sema, info, part.offset, object.span) : wordAt(this.tables(), index, voidPointerType);
      const root = part.virtualRoot;
      const address = displaced(
        root ? virtualBaseAt(self, info, root.info.type) : self,
        part.offset - (root?.offset ?? 0),
        types.pointerTo(voidPointerType),
      );
      return expressionStatement(initializeAt(dereference(address), table));
    });
  }

  private tables(): Expr {
    const { span } = this.object;
    const own = convert(addressOf(variableExpr(tableOfTables(this.sema, this.info, span), span)), voidPointerType);
    return this.either((given) => given, own);
  }
}
