/** Emits statements. */
import * as cir from "../../dialects/cir/index.ts";
import type { Region, Value } from "../../ir/operation.ts";
import { known } from "../../source/invariant.ts";
import { sizeExpr } from "../model/build.ts";
import type { Expr } from "../model/expressions.ts";
import type { CaseStmt, DeclarationStmt, ForStmt, IfStmt, ReturnStmt, Stmt, SwitchStmt } from "../model/statements.ts";
import { isVariablySized } from "../model/types.ts";
import { canBeJumpedInto } from "../model/walk.ts";
import { emitDirective } from "./acc/directives.ts";
import { emitAsm } from "./asm.ts";
import { emitBody, emitSequence, type Rest } from "./blocks.ts";
import { emitTry } from "./exceptions.ts";
import { unsupported, type FunctionEmitter } from "./function.ts";
import { initialize } from "./initializers.ts";
import { covers, emitJump, goTo, inScope, leaveScopes } from "./jumps.ts";
import { elementCount } from "./places.ts";
import { variableAlignment } from "./unit.ts";
import { emitEffects, emitTest, emitValue } from "./values.ts";

/** A longer chain of `else if` is emitted with jumps, since tools recurse on nested regions. */
const DEEPEST_ELSE = 32;

export function emitStatement(f: FunctionEmitter, statement: Stmt, rest: Rest): void {
  const builder = f.at(statement);
  switch (statement.kind) {
    case "expression":
      return emitEffects(f, statement.expr);
    case "declaration":
      return emitDeclaration(f, statement, rest);
    case "block":
      if (statement.statements.length === 0) return;
      return f.fill(builder.create(cir.ScopeOp, {}).regions[0], () => emitBody(f, statement));
    case "if":
      return emitIf(f, statement);
    case "for":
      return emitFor(f, statement);
    case "while":
    case "do":
      if (!f.acc?.isInConstruct) return emitWhile(f, statement);
      return f.fill(builder.create(cir.ScopeOp, {}).regions[0], () => emitWhile(f, statement));
    case "switch":
      return emitSwitch(f, statement);
    case "case":
      return emitCase(f, statement, () => {});
    case "label":
      return void builder.create(cir.LabelOp, { label: f.unit.labelName(statement.label) });
    case "goto":
      return emitJump(f, { kind: "goto", label: statement.label });
    case "computed-goto":
      return emitComputedGoto(f, statement, statement.target);
    case "break":
    case "continue":
      return emitJump(f, { kind: statement.kind });
    case "return":
      return emitReturn(f, statement);
    case "guard":
      return void f.scopes.push({ kind: "guard", run: () => emitEffects(f, statement.cleanup) });
    case "try":
      return emitTry(f, statement);
    case "asm":
      return emitAsm(f, statement);
    case "directive":
      return emitDirective(f, statement, rest);
    case "unknown":
      return unsupported(statement, "this statement");
  }
}

function emitDeclaration(f: FunctionEmitter, statement: DeclarationStmt, rest: Rest): void {
  const { variable, initializer, cleanup } = statement;
  if (variable.storage === "static" || variable.storage === "thread") return;
  const { type, name } = variable;
  if (isVariablySized(type)) {
    const dynAllocSize = elementCount(f, type, statement.span);
    const ptr = f.at(statement).value(cir.StackSaveOp, {});
    const run = (): void => void f.builder.create(cir.StackRestoreOp, { ptr });
    f.scopes.push({ kind: "cleanup", nodes: rest, freesStack: true, run });
    const fields = {
      allocaType: f.type(type),
      dynAllocSize,
      name,
      alignment: variableAlignment(variable, f.unit.model.target),
    };
    const dst = f.at(variable).value(cir.AllocaOp, fields);
    f.bind(variable, dst);
    if (initializer?.kind === "aggregate") {
      const len = emitValue(f, sizeExpr(type, statement.span));
      f.builder.create(cir.MemsetOp, { dst, val: cir.number(f.builder, 0, cir.u8i), len });
    }
    if (initializer) initialize(f, dst, initializer);
  } else {
    const address = variable.isResult
      ? known(f.resultAddress, "the address of the result")
      : f.declare(variable, initializer !== undefined);
    if (variable.isResult) f.bind(variable, address);
    if (initializer) initialize(f, { address, type }, initializer);
  }
  if (cleanup) f.scopes.push({ kind: "cleanup", nodes: rest, run: () => emitEffects(f, cleanup) });
}

function emitIf(f: FunctionEmitter, statement: IfStmt, depth = 0): void {
  const { condition: test, then, otherwise } = statement;
  if (depth > DEEPEST_ELSE) return emitLongChain(f, statement);
  const emitOtherwise = (): void =>
    otherwise?.kind === "if" ? emitIf(f, otherwise, depth + 1) : otherwise && emitBody(f, otherwise);
  if (test.kind === "integer" && !canBeJumpedInto(test.value ? otherwise : then)) {
    return test.value ? emitBody(f, then) : emitOtherwise();
  }
  const condition = emitValue(f, test);
  const { regions } = f.at(statement).create(cir.IfOp, { condition });
  f.fill(regions[0], () => emitBody(f, then));
  if (otherwise) f.fill(regions[1], emitOtherwise);
}

function emitLongChain(f: FunctionEmitter, first: IfStmt): void {
  const label = f.unit.newLabel("if.end");
  let next: Stmt | undefined = first;
  for (; next?.kind === "if"; next = next.otherwise) {
    const { then } = next;
    const condition = emitValue(f, next.condition);
    f.fill(f.at(next).create(cir.IfOp, { condition }).regions[0], () => {
      emitBody(f, then);
      goTo(f, label);
    });
  }
  if (next) emitBody(f, next);
  f.builder.create(cir.LabelOp, { label });
}

function emitWhile(f: FunctionEmitter, { kind, condition, body }: Extract<Stmt, { kind: "while" | "do" }>): void {
  const { regions } = kind === "do" ? f.builder.create(cir.DoOp, {}) : f.builder.create(cir.WhileOp, {});
  if (kind === "while") fillTest(f, regions[0], condition);
  fillLoopBody(f, regions[kind === "do" ? 0 : 1], body);
  if (kind === "do") fillTest(f, regions[1], condition);
}

function fillTest(f: FunctionEmitter, region: Region, test: Expr | undefined): void {
  const { builder } = f;
  builder.fill(region, [], () =>
    builder.create(cir.ConditionOp, { condition: test ? emitTest(f, test) : cir.number(builder, 1, cir.bool) }),
  );
}

function fillLoopBody(f: FunctionEmitter, region: Region, body: Stmt): void {
  f.scopes.push({ kind: "loop" });
  f.fill(region, () => emitBody(f, body));
  f.scopes.pop();
}

/** In a construct, a loop has a scope and its body has variables of its own, so that a pass can make it parallel. */
function emitFor(f: FunctionEmitter, loop: ForStmt): void {
  const isScoped = f.acc?.isInConstruct ?? false;
  const inFrame = (emit: () => void): void => (isScoped ? f.inFrame(emit) : emit());
  const emitLoop = (): void =>
    inScope(f, () => {
      emitSequence(f, loop.init, () => [loop.body]);
      const { regions } = f.at(loop).create(cir.ForOp, {});
      fillTest(f, regions[0], loop.condition);
      f.scopes.push({ kind: "loop" });
      const fillBody = (region: Region): void => f.fill(region, () => inFrame(() => emitBody(f, loop.body)));
      if (!isScoped || loop.body.kind !== "block" || loop.body.statements.length === 0) fillBody(regions[1]);
      else f.fill(regions[1], () => fillBody(f.builder.create(cir.ScopeOp, {}).regions[0]));
      f.scopes.pop();
      f.fill(regions[2], () => loop.step && emitEffects(f, loop.step));
    });
  if (isScoped) f.fill(f.builder.create(cir.ScopeOp, {}).regions[0], () => f.inFrame(emitLoop));
  else emitLoop();
}

/**
 * Emits a `switch`. The statements from one case up to the next go in that case's region. A case that is nested in
 * another statement has an empty region.
 */
function emitSwitch(f: FunctionEmitter, statement: SwitchStmt): void {
  const condition = emitValue(f, statement.value);
  const statements = statement.body.kind === "block" ? statement.body.statements : [statement.body];
  const cases = statements.flatMap((label, at) => (label.kind === "case" ? [{ label, at }] : []));
  const { builder, scopes } = f;
  const emitPart = (from: number, to = statements.length): void => {
    emitSequence(f, statements.slice(from, to), () => statements.slice(to));
    if (to === statements.length) leaveScopes(f, depth);
  };
  const depth = scopes.push({ kind: "switch", type: condition.type });
  builder.fill(f.at(statement).create(cir.SwitchOp, { condition }).regions[0], [], () => {
    emitPart(0, cases.at(0)?.at);
    cases.forEach(({ label, at }, index) => emitCase(f, label, () => emitPart(at + 1, cases.at(index + 1)?.at)));
    f.close(() => builder.create(cir.YieldOp, {}));
  });
  scopes.pop();
}

function emitCase(f: FunctionEmitter, label: CaseStmt, emit: () => void): void {
  const innermost = f.scopes.findLast((scope) => scope.kind === "switch");
  const { type } = known(innermost, "the switch of a case");
  const ends = [...new Set(label.range)];
  const kind = (["default", "equal", "range"] as const)[ends.length];
  const value = ends.map((end) => cir.intAttribute(end, type));
  f.fill(f.at(label).create(cir.CaseOp, { kind, value }).regions[0], emit);
}

function emitComputedGoto(f: FunctionEmitter, statement: Stmt, target: Expr): void {
  const addr = emitValue(f, target);
  const labels = known(f.function.definition, "a function's body").labels.filter((label) => label.addressTaken);
  if (f.scopes.some((scope) => scope.kind === "cleanup" && labels.some((label) => !covers(scope, label)))) {
    unsupported(statement, "a computed 'goto' out of the scope of a cleanup");
  }
  f.at(statement).create(cir.IndirectGotoOp, { addr, labels: labels.map((label) => f.unit.labelName(label)) });
  f.startUnreachable();
}

function emitReturn(f: FunctionEmitter, statement: ReturnStmt): void {
  const { value: expr } = statement;
  const { result } = f.unit.prototypeOf(f.function);
  let value: Value | undefined;
  if (expr && f.resultAddress) initialize(f, f.resultAddress, expr);
  else if (expr && result && expr.type.kind !== "void") value = f.fit(emitValue(f, expr), result);
  else if (expr) emitEffects(f, expr);
  if (result && !f.resultAddress) value ??= cir.constant(f.builder, cir.zero(result), result);
  f.at(statement);
  emitJump(f, { kind: "return", value });
}
