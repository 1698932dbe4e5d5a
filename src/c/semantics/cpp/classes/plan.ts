/** How a constructor or destructor sets its object's table pointers, and which tables it gives those of its bases. */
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
import { ClassInfo, classOf } from "../entities.ts";
import { callFunction } from "../expressions/calls.ts";
import { displaced } from "../expressions/casts.ts";
import { partsWithin, subobjectsOf, type Subobject } from "./subobjects.ts";
import { allEntries, entriesFor, type TableEntry } from "./table-layout.ts";
import { tableOfTables, tablePointer, virtualBaseAt, wordAt } from "./tables.ts";
import { baseVariant } from "./variants.ts";

const { voidPointerType } = types;

/** A call of a whole object's constructor or destructor, as a call of the base's with these tables. */
export function asBaseCall(sema: Sema, call: Expr, tables: Expr): Expr {
  if (call.kind === "full-expression") return { ...call, operand: asBaseCall(sema, call.operand, tables) };
  if (call.kind === "construct") return { ...call, body: asBaseCall(sema, call.body, tables) };
  if (call.kind === "comma") return { ...call, right: asBaseCall(sema, call.right, tables) };
  const symbol = call.kind === "call" ? directCallee(call) : undefined;
  if (call.kind !== "call" || !symbol || sema.frame.unevaluated) return call;
  return callFunction(sema, baseVariant(sema, symbol), call.arguments.toSpliced(1, 0, tables), call.span);
}

export class Plan {
  private readonly info: ClassInfo;
  private readonly top: Subobject | undefined;
  /** The parameter that has the tables, which is null in a whole object. */
  private readonly given: Expr | undefined;

  constructor(
    private readonly sema: Sema,
    readonly object: Expr,
  ) {
    this.info = classOf(object.type)!;
    const parameter = sema.frame.unevaluated ? undefined : sema.body?.baseTables;
    this.top = this.info.isDynamic && !sema.frame.unevaluated ? subobjectsOf(this.info) : undefined;
    this.given = parameter && load(variableExpr(parameter, object.span));
  }

  /** One of two things, by whether the object is a base or whole. */
  either(asBase: (tables: Expr) => Expr, asWhole: Expr): Expr {
    const { given } = this;
    return given ? choice(convert(given, types.boolType), asBase(given), asWhole, asWhole.span) : asWhole;
  }

  /** Does something to a base or a member; to a virtual base, only if the object is whole. */
  onPart(field: Field, action: Expr): Expr {
    return field.virtual ? this.either(discarded, discarded(action)) : action;
  }

  /** Takes the call of a constructor or destructor for a whole object, and gives the one for this base. */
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

  /** The primary one is first, so the others may be found through it. */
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
