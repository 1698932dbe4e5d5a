/** The entry points through which the semantics shared with C reach C++. */
import { classSpecifier, cppEnumSpecifier } from "./classes/classes.ts";
import { declaredMemberPointer } from "./classes/member-pointers.ts";
import { isAggregate, needsDestruction } from "./classes/members.ts";
import { cppItem } from "./declarations/declarations.ts";
import { cppParameters, endsInEllipsis, afterParameters, readSuffix } from "./declarations/parameters.ts";
import { cppTypeSpecifier } from "./declarations/specifiers.ts";
import { useFunction } from "./declarations/usage.ts";
import { containerElements, procedureOperand, routineTargets, prepareLifecycle } from "./directives.ts";
import { passed } from "./expressions/calls.ts";
import { foldedConstant } from "./expressions/captures.ts";
import { cStyleCast } from "./expressions/casts.ts";
import { cppOperand } from "./expressions/expressions.ts";
import { variableValue, soleFunction } from "./expressions/names.ts";
import { binaryOperator, incrementOperator, conditionalOperator } from "./expressions/operators.ts";
import { dropped } from "./expressions/temporaries.ts";
import { callResult } from "./interpret.ts";
import { completeTree } from "./overloading/aggregates.ts";
import { convertOperand } from "./overloading/conversions.ts";
import { listInitialize, copyOf } from "./overloading/initialization.ts";
import { narrows } from "./overloading/narrowing.ts";
import { scalarOf } from "./overloading/user-conversions.ts";
import { cppRecursion } from "./recursion.ts";
import { instantiationTrail } from "./state.ts";
import { iteratorLoop, noteAssociatedLoops } from "./statements/iterator-loops.ts";
import { cppReturn } from "./statements/returns.ts";
import { cppStatement, cppSimpleStatement, hasCppCondition } from "./statements/statements.ts";
import { expandOperands } from "./templates/packs.ts";
import { analyseCpp, lateDiagnostics } from "./unit.ts";
import type { CppSemantics } from "../cpp-semantics.ts";
import { defineAutomatic } from "./declarations/initializers.ts";
import { cppTypeSpelledBy } from "./declarations/specifiers.ts";
import { classOf } from "./entities.ts";
import { implicitConversion } from "./overloading/conversions.ts";
import { withCleanups } from "./expressions/temporaries.ts";
import { expand } from "./templates/packs.ts";
import { invoke, runAll } from "./interpret.ts";
import { CppState } from "./state.ts";

export const cppSemantics: CppSemantics = {
  start(sema) {
    sema.cppState = new CppState();
    sema.cppRecursion = cppRecursion;
  },
  analyseCpp,
  instantiationTrail,
  lateDiagnostics,
  cppItem,
  classSpecifier,
  cppEnumSpecifier,
  cppTypeSpecifier,
  typeSpelledBy: cppTypeSpelledBy,
  cppParameters,
  endsInEllipsis,
  afterParameters,
  readSuffix,
  declaredMemberPointer,
  expand,
  useFunction,
  convertOperand,
  cStyleCast,
  listInitialize,
  initializesWhole: (sema, type, value) =>
    (type.kind === "record" && !isAggregate(sema, classOf(type))) ||
    implicitConversion(sema, value, type) !== undefined,
  completeTree,
  narrows,
  withCleanups,
  scalarOf,
  copyOf,
  passed,
  dropped,
  cppOperand,
  expandOperands,
  variableValue,
  foldedConstant,
  soleFunction,
  binaryOperator,
  incrementOperator,
  conditionalOperator,
  cppStatement,
  cppSimpleStatement,
  hasCppCondition,
  iteratorLoop,
  cppReturn,
  invoke,
  callResult,
  runAll,
  noteAssociatedLoops,
  containerElements,
  procedureOperand,
  routineTargets,
  prepareLifecycle,
  defineCopy: (sema, variable, original, out) =>
    defineAutomatic(sema, variable, () => original && { style: "parentheses", operands: [original] }, out),
  needsCodeToCopy: (type) => needsDestruction(type) || classOf(type)?.nontrivial.has("copy") === true,
};
