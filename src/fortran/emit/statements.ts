/** Emits each kind of statement. */
import * as fir from "../../dialects/fir/index.ts";
import * as func from "../../dialects/func.ts";
import type { Value } from "../../ir/operation.ts";
import type * as model from "../model/index.ts";
import { emitDirective } from "./acc/directives.ts";
import { emitImplicitLoop } from "./acc/loops.ts";
import { emitAllocate, emitDeallocate } from "./allocation.ts";
import { emitAssignment } from "./assignment.ts";
import type { BodyContext } from "./body.ts";
import { emitCall, emitDefinedAssignment, emitIntrinsicCall } from "./call-statements.ts";
import { addressOf, lengthOf, storeTo } from "./entity.ts";
import { emitCondition, emitValue, emitVariable } from "./expressions.ts";
import { entryLabel, type Nest } from "./flow.ts";
import { emitForallLoops } from "./forall-loops.ts";
import { emitIo } from "./io/index.ts";
import { emitDoWhile, emitPlainDo, emitPlainDoConcurrent } from "./loops.ts";
import { emitWhereLoops } from "./masked-loops.ts";
import { emitForall, emitWhere } from "./masked.ts";
import { emitNullify, emitPointerAssignment } from "./pointers.ts";
import { callRuntime } from "./runtime/index.ts";
import { emitAssociate, emitBlock } from "./scopes.ts";
import { emitIf, emitSelectCase, emitSelectRank, emitSelectType } from "./selection.ts";
import { reclaimingStack } from "./temporaries.ts";

function emitStop(cx: BodyContext, { verb, code, quiet }: model.Stop): void {
  cx.scoped(() => {
    const text = code?.type.category === "character" ? emitVariable(cx, code) : undefined;
    let given: Value[] = [];
    if (text) given = [addressOf(cx, text), lengthOf(cx, text)];
    else if (code) given = [emitValue(cx, code)];
    if (verb === "pause") {
      const withCode = text ? "PauseStatementText" : "PauseStatementInt";
      callRuntime(cx, code ? withCode : "PauseStatement", given);
      return;
    }
    const error = verb === "error stop";
    const status = code ? given : [Number(error)];
    callRuntime(cx, text ? "StopStatementText" : "StopStatement", [
      ...status,
      error,
      quiet ? emitCondition(cx, quiet) : false,
    ]);
  });
  if (verb !== "pause" && cx.builder.block.region?.owner?.is(func.FuncOp)) cx.builder.create(fir.UnreachableOp, {});
}

function emitReturn(cx: BodyContext, { alternate }: model.Return): void {
  const variable = cx.alternate;
  if (alternate && variable) cx.scoped(() => storeTo(cx, emitValue(cx, alternate), variable));
  cx.jump(cx.returnTarget());
}

function emitConstruct(cx: BodyContext, statement: model.Construct | model.Acc, nest: Nest): void {
  switch (statement.kind) {
    case "if":
      return emitIf(cx, statement, nest);
    case "select-case":
      return emitSelectCase(cx, statement, nest);
    case "select-type":
      return emitSelectType(cx, statement);
    case "select-rank":
      return emitSelectRank(cx, statement, nest);
    case "do":
      return cx.computeFrame ? emitImplicitLoop(cx, statement) : emitPlainDo(cx, statement, nest);
    case "do-while":
      return emitDoWhile(cx, statement);
    case "do-concurrent":
      return cx.computeFrame ? emitImplicitLoop(cx, statement) : emitPlainDoConcurrent(cx, statement, nest);
    case "associate":
      return emitAssociate(cx, statement);
    case "block":
      return emitBlock(cx, statement);
    case "acc":
      return emitDirective(cx, statement, nest);
  }
}

function emitStatement(cx: BodyContext, statement: Exclude<model.Statement, model.Label | model.Entry>): void {
  switch (statement.kind) {
    case "assignment":
      return emitAssignment(cx, statement);
    case "defined-assignment":
      return emitDefinedAssignment(cx, statement);
    case "pointer-assignment":
      return emitPointerAssignment(cx, statement);
    case "call":
      return emitCall(cx, statement);
    case "intrinsic-call":
      return emitIntrinsicCall(cx, statement);
    case "where":
      return emitWhereLoops(cx, statement) ? undefined : emitWhere(cx, statement);
    case "forall":
      return emitForallLoops(cx, statement) ? undefined : emitForall(cx, statement);
    case "allocate":
      return emitAllocate(cx, statement);
    case "deallocate":
      return emitDeallocate(cx, statement);
    case "nullify":
      return statement.objects.forEach((object) => emitNullify(cx, object));
    case "io":
      return emitIo(cx, statement);
    case "stop":
      return emitStop(cx, statement);
    case "return":
      return emitReturn(cx, statement);
    case "goto":
      return cx.jump(cx.label(statement.label));
    case "exit":
    case "cycle":
      return cx.jump(cx.constructTarget(statement.kind, statement.construct));
    case "unknown":
      return cx.unsupported("this statement");
    default:
      return cx.construct(statement, (nest) => emitConstruct(cx, statement, nest));
  }
}

export function emitStatements(cx: BodyContext, body: model.Body): void {
  for (const statement of body) {
    cx.builder.location = statement.span;
    if (statement.kind === "label") cx.enter(cx.label(statement.label).block);
    else if (statement.kind === "entry") cx.enter(cx.label(entryLabel(statement.procedure)).block);
    else {
      cx.reopen();
      reclaimingStack(cx, () => emitStatement(cx, statement));
    }
  }
}
