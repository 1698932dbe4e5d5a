/** Runs `constexpr` functions during constant evaluation. */
import { directCallee, type CallExpr, type Expr } from "../../model/expressions.ts";
import type { Stmt, SwitchStmt } from "../../model/statements.ts";
import type { FunctionSymbol } from "../../model/symbols.ts";
import { isReference, isScalar } from "../../model/types.ts";
import type { Evaluator } from "../constants/evaluate.ts";
import { libraryValue } from "../constants/library.ts";
import { CONSTEXPR } from "../declarations/specifiers.ts";
import {
  asInteger,
  asPlace,
  integer,
  isTrue,
  newPlace,
  notConstant,
  type Place,
  type Value,
} from "../constants/values.ts";
import { read, write } from "../constants/memory.ts";
import { functions } from "./entities.ts";
import { ensureDefined } from "./declarations/usage.ts";

const MOST_STEPS = 2 ** 22;

type Ending = "break" | "continue" | "return" | undefined;

function runSwitch(evaluator: Evaluator, { value, cases, body }: SwitchStmt, result: Place | undefined): Ending {
  const chosen = asInteger(evaluator.value(value));
  const label =
    cases.find(({ range }) => range && range[0] <= chosen && chosen <= range[1]) ?? cases.find(({ range }) => !range);
  if (!label) return undefined;
  const start = body.kind === "block" ? body.statements.indexOf(label) : -1;
  if (start < 0 || body.kind !== "block") notConstant();
  const ending = runAll(evaluator, body.statements.slice(start), result);
  return ending === "break" ? undefined : ending;
}

function runLoop(
  evaluator: Evaluator,
  loop: Stmt & { kind: "for" | "while" | "do" },
  result: Place | undefined,
): Ending {
  if (loop.kind === "for") runAll(evaluator, loop.init, result);
  for (
    let skipTest = loop.kind === "do";
    skipTest || !loop.condition || isTrue(evaluator.value(loop.condition));
    skipTest = false
  ) {
    const ending = run(evaluator, loop.body, result);
    if (ending === "break" || ending === "return") return ending === "return" ? ending : undefined;
    if (loop.kind === "for" && loop.step) evaluator.discard(loop.step);
  }
  return undefined;
}

function run(evaluator: Evaluator, statement: Stmt, result: Place | undefined): Ending {
  if (++evaluator.steps > MOST_STEPS) notConstant();
  switch (statement.kind) {
    case "block":
      return evaluator.withCleanups(() => runAll(evaluator, statement.statements, result));
    case "declaration": {
      const { variable, initializer, cleanup } = statement;
      if (variable.storage !== "automatic") return evaluator.sema.constants.has(variable) ? undefined : notConstant();
      const place = (variable.isResult && result) || newPlace();
      evaluator.locals.set(variable, place);
      if (initializer) evaluator.build(initializer, place);
      if (cleanup) evaluator.cleanups.push(() => evaluator.discard(cleanup));
      return undefined;
    }
    case "expression":
      evaluator.discard(statement.expr);
      return undefined;
    case "if": {
      const arm = isTrue(evaluator.value(statement.condition)) ? statement.then : statement.otherwise;
      return arm && run(evaluator, arm, result);
    }
    case "for":
    case "while":
    case "do":
      return evaluator.withCleanups(() => runLoop(evaluator, statement, result));
    case "switch":
      return evaluator.withCleanups(() => runSwitch(evaluator, statement, result));
    case "return":
      if (statement.value?.type.kind === "void") evaluator.discard(statement.value);
      else if (statement.value) evaluator.build(statement.value, result ?? notConstant());
      return "return";
    case "break":
    case "continue":
      return statement.kind;
    case "try":
      return run(evaluator, statement.body, result);
    case "case":
    case "guard":
      return undefined;
    default:
      return notConstant();
  }
}

export function runAll(evaluator: Evaluator, statements: readonly Stmt[], result?: Place): Ending {
  for (const statement of statements) {
    const ending = run(evaluator, statement, result);
    if (ending) return ending;
  }
  return undefined;
}

/** Evaluates a call of a function that is not `constexpr`: one of the C library's, or an allocation function. */
function withoutBody(evaluator: Evaluator, symbol: FunctionSymbol, call: CallExpr): Value {
  const { sema, allocated } = evaluator;
  if (!sema.cpp || !symbol.fromSystemHeader) notConstant();
  const given = (): Value[] => call.arguments.map((argument) => evaluator.value(argument));
  if (!/^operator (?:new|delete)/.test(symbol.name))
    return libraryValue(symbol.linkName, call.type, given, evaluator.isRequired);
  if (!sema.isCpp20) notConstant();
  const [first, second] = given();
  if (symbol.name.includes("delete"))
    return allocated.delete(asPlace(first).storage) || !isTrue(first) ? first : notConstant();
  if (second?.kind === "place") return second;
  const place = newPlace();
  allocated.add(place.storage);
  return place;
}

/** Runs a call, and builds its result in `result`. The result for a reference is the address. */
export function invoke(evaluator: Evaluator, call: CallExpr, result: Place): void {
  const symbol = directCallee(call) ?? asPlace(evaluator.value(call.callee)).storage?.target;
  if (symbol?.kind !== "function") notConstant();
  if (!((functions.get(symbol)?.flags ?? 0) & CONSTEXPR)) {
    const value = withoutBody(evaluator, symbol, call);
    return symbol.type.result.kind === "void" ? undefined : write(result, call.signature.result, value);
  }
  const argumentPlaces = call.arguments.map((argument: Expr) => evaluator.place(argument));
  ensureDefined(evaluator.sema, symbol, call.span);
  const { parameters, body } = symbol.definition ?? notConstant();
  const { locals, held } = evaluator;
  evaluator.locals = new Map(parameters.map((parameter, at) => [parameter, argumentPlaces[at]]));
  evaluator.held = new Map();
  if (run(evaluator, body, result) !== "return" && call.signature.result.kind !== "void") notConstant();
  evaluator.locals = locals;
  evaluator.held = held;
}

/** Runs a call, and returns its scalar result. The result for a reference is the address. */
export function callResult(evaluator: Evaluator, call: CallExpr): Value {
  const place = newPlace();
  const { result } = call.signature;
  invoke(evaluator, call, place);
  return isScalar(result) || isReference(result) ? read(place, result) : integer(0n);
}
