/**
 * The calls that lead from a lower module of the C++ semantics back to a higher one.
 *
 * C++ instantiates on demand, so nearly any step may need any other: a lookup instantiates a class, whose members need
 * overload resolution, which looks up more names. The modules import only downwards, from lookup and mangling, through
 * conversions and calls, to classes, templates and declarations. A call in the other direction goes through
 * `sema.cppRecursion`.
 */
import { assignmentOperators, destructorOf } from "./classes/special-members.ts";
import { thunksOf } from "./classes/tables.ts";
import { declareBindings } from "./declarations/bindings.ts";
import { synthesize } from "./declarations/bodies.ts";
import { cppItem, listedItems } from "./declarations/declarations.ts";
import { decltypeOf } from "./declarations/specifiers.ts";
import { deallocate } from "./expressions/allocation.ts";
import { callFunction } from "./expressions/calls.ts";
import { binaryOperator } from "./expressions/operators.ts";
import { defaultMemberValue } from "./overloading/aggregates.ts";
import { constructorCall, copyClass, copyOf, initializeObject, listConversion } from "./overloading/initialization.ts";
import { userConversion } from "./overloading/user-conversions.ts";
import { argumentsFor, defineOutOfLine, instantiateType, instantiateVariable } from "./templates/class-templates.ts";
import { satisfiesConcept } from "./templates/constraints.ts";
import { readExternalInstances } from "./templates/explicit-instances.ts";
import { instancesWithoutCall, patternOf } from "./templates/function-templates.ts";
import { withDeducedArguments } from "./templates/guides.ts";
import { functionWithType } from "./templates/ordering.ts";
import { readArguments } from "./templates/template-arguments.ts";
import { specializedFunction } from "./templates/templates.ts";

export const cppRecursion = {
  // Declarations
  cppItem,
  declareBindings,
  decltypeOf,
  listedItems,
  synthesize,

  // Classes
  assignmentOperators,
  destructorOf,
  thunksOf,

  // Templates
  argumentsFor,
  defineOutOfLine,
  functionWithType,
  instancesWithoutCall,
  instantiateType,
  instantiateVariable,
  patternOf,
  readArguments,
  readExternalInstances,
  satisfiesConcept,
  specializedFunction,
  withDeducedArguments,

  // Conversions and overload resolution
  constructorCall,
  copyClass,
  copyOf,
  defaultMemberValue,
  initializeObject,
  listConversion,
  userConversion,

  // Expressions
  binaryOperator,
  callFunction,
  deallocate,
};

declare module "../sema.ts" {
  interface Sema {
    /** This is set when the analysis of a C++ unit starts. */
    cppRecursion: typeof cppRecursion;
  }
}
