/** Emits each kind of statement. */
import * as fir from "../../dialects/fir/index.ts";
import * as func from "../../dialects/func.ts";
import type * as model from "../model/index.ts";
import { emitDirective } from "./acc/constructs.ts";
import { emitAllocate, emitDeallocate } from "./allocation.ts";
import { emitAssignment } from "./assignment.ts";
import type { BodyContext } from "./body.ts";
import { emitCall, emitDefinedAssignment, emitIntrinsicCall } from "./call-statements.ts";
import { entryLabel, type Nest } from "./flow.ts";
import { addressOf, lengthOf, storeTo } from "./entity.ts";
import { emitCondition, emitValue, emitVariable } from "./expressions.ts";
import { emitIo } from "./io/index.ts";
import { emitDo, emitDoConcurrent, emitDoWhile } from "./loops.ts";
import { emitForall, emitWhere } from "./masked.ts";
import { emitNullify, emitPointerAssignment } from "./pointers.ts";
import { callRuntime } from "./runtime/index.ts";
import { emitAssociate, emitBlock } from "./scopes.ts";
import { emitIf, emitSelectCase, emitSelectRank, emitSelectType } from "./selection.ts";

function emitStop(cx: BodyContext, { verb, code, quiet }: model.Stop): void {
  cx.scoped(() => {
    const text = code?.type.category === "character" ? emitVariable(cx, code) : undefined;
    const given = text ? [addressOf(cx, text), lengthOf(cx, text)] : code ? [emitValue(cx, code)] : [];
    if (verb === "pause") {
      callRuntime(cx, text ? "PauseStatementText" : code ? "PauseStatementInt" : "PauseStatement", given);
      return;
    }
    const error = verb === "error stop";
    const status = code ? given : [Number(error)];
    callRuntime(cx, text ? "StopStatementText" : "StopStatement", [...status, error, quiet ? emitCondition(cx, quiet) : false]);
  });
  if (verb !== "pause" && cx.builder.block.region!.owner!.is(func.FuncOp)) cx.builder.create(fir.UnreachableOp, {});
}

function emitReturn(cx: BodyContext, { alternate }: model.Return): void {
  if (alternate && cx.alternate) cx.scoped(() => storeTo(cx, emitValue(cx, alternate), cx.alternate!));
  cx.jump(cx.returnTarget());
}

type Of<K> = model.Statement & { readonly kind: K };
type Emitters<A extends unknown[]> = {
  readonly [K in model.Statement["kind"]]?: (cx: BodyContext, statement: Of<K>, ...rest: A) => void;
};

/** Made on first use, since this module and those that it names import each other. */
let tables: { simple: Emitters<[]>; constructs: Emitters<[Nest]> } | undefined;

function makeTables(): NonNullable<typeof tables> {
  const leave = (cx: BodyContext, { kind, construct }: model.Exit): void => cx.jump(cx.constructTarget(kind, construct));
  return {
    simple: {
      assignment: emitAssignment,
      "defined-assignment": emitDefinedAssignment,
      "pointer-assignment": emitPointerAssignment,
      call: emitCall,
      "intrinsic-call": emitIntrinsicCall,
      where: emitWhere,
      forall: emitForall,
      allocate: emitAllocate,
      deallocate: emitDeallocate,
      nullify: (cx, { objects }) => objects.forEach((object) => emitNullify(cx, object)),
      io: emitIo,
      stop: emitStop,
      return: emitReturn,
      goto: (cx, { label }) => cx.jump(cx.label(label)),
      exit: leave,
      cycle: leave,
      unknown: (cx) => cx.unsupported("this statement"),
    },
    constructs: {
      if: emitIf,
      "select-case": emitSelectCase,
      "select-type": emitSelectType,
      "select-rank": emitSelectRank,
      do: emitDo,
      "do-while": emitDoWhile,
      "do-concurrent": emitDoConcurrent,
      associate: emitAssociate,
      block: emitBlock,
      acc: emitDirective,
    },
  };
}

export function emitBody(cx: BodyContext, body: model.Body): void {
  const { simple, constructs } = (tables ??= makeTables());
  for (const statement of body) {
    cx.builder.location = statement.span;
    if (statement.kind === "label" || statement.kind === "entry") {
      cx.enter(cx.label(statement.kind === "label" ? statement.label : entryLabel(statement.procedure)).block);
      continue;
    }
    cx.reopen();
    const emit = simple[statement.kind];
    if (emit) cx.scoped(() => emit(cx, statement as never));
    else cx.construct(statement, (nest) => constructs[statement.kind]!(cx, statement as never, nest));
  }
}
