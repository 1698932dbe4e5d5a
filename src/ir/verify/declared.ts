/** The rules that an op's declaration states: the types of its operands and results, and its traits. */
import { haveTypes, type Constraint, type Fields, type Slot, type ValueSlot } from "../definition.ts";
import { Type } from "../entity.ts";
import { VISIBILITIES } from "../functions.ts";
import { typesOf, type Operation, type Value } from "../operation.ts";
import { typeText } from "../print/entities.ts";
import { resultsOf } from "../slots.ts";

/** The first rule that the op breaks, if any. */
export function brokenDeclaration(op: Operation): string | undefined {
  return missingField(op) ?? wrongOperand(op) ?? wrongResult(op) ?? brokenTrait(op) ?? wrongSuccessor(op);
}

function missingField({ definition, fields }: Operation): string | undefined {
  const { operands, properties } = definition.derived;
  const slot = missingIn(operands, fields) ?? missingIn(properties, fields);
  return slot && `requires '${slot.name}'`;
}

function missingIn(slots: readonly Slot[], fields: Fields): Slot | undefined {
  for (let at = 0; at < slots.length; at++) {
    if (slots[at].arity === "one" && fields[slots[at].name] === undefined) return slots[at];
  }
  return undefined;
}

function allows(constraint: Constraint, type: Type): boolean {
  return constraint instanceof Type ? constraint === type : constraint.test(type);
}

function mismatch(what: string, { arity, constraint }: ValueSlot, { type }: Value): string {
  const description = constraint instanceof Type ? typeDescription(constraint) : constraint.description;
  return `${what} must be ${arity === "variadic" ? "variadic of " : ""}${description}, but got '${typeText(type)}'`;
}

function typeDescription(type: Type): string {
  return typeText(type).replace(/^i(\d+)$/, "$1-bit signless integer");
}

function wrongOperand({ definition: { operands }, firstOperand }: Operation): string | undefined {
  for (let use = firstOperand, position = 0, slot = 0; use; use = use.nextOperand) {
    const { field, value } = use;
    while (operands[slot].name !== field) slot++;
    if (!allows(operands[slot].constraint, value.type)) return mismatch(`operand #${position}`, operands[slot], value);
    position++;
  }
  return undefined;
}

function wrongResult(op: Operation): string | undefined {
  const slots = op.definition.results;
  const length = op.resultCount;
  if (length === slots.length && (length === 0 || (length === 1 && allows(slots[0].constraint, op.result.type))))
    return undefined;
  let least = 0;
  let most = 0;
  for (const { arity } of slots) {
    if (arity === "one") least++;
    most += arity === "variadic" ? Infinity : 1;
  }
  if (length < least || length > most) return `requires ${length < least ? least : most} results, but has ${length}`;
  for (const slot of slots) {
    for (const result of slots.length === 1 ? op.results : resultsOf(op, slot)) {
      if (!allows(slot.constraint, result.type)) return mismatch(`result #${op.results.indexOf(result)}`, slot, result);
    }
  }
  return undefined;
}

function brokenTrait(op: Operation): string | undefined {
  if (op.has("sameType") || op.has("sameOperandType")) {
    const { uses, results } = op;
    const type = uses[0]?.value.type;
    const same = uses.every(({ value }) => value.type === type);
    if (!op.has("sameType")) return same ? undefined : "requires all operands to have the same type";
    if (!same || results.some((result) => result.type !== (type ?? result.type))) {
      return "requires the same type for all operands and results";
    }
  }
  if (op.next && op.has("terminator")) return "must be the last operation in the parent block";
  if (op.regions.length > 0 && op.has("singleBlock")) {
    const position = op.regions.findIndex(({ blocks }) => blocks.length > 1);
    if (position >= 0) return `expects region #${position} to have 0 or 1 blocks`;
  }
  if (op.has("symbolTable") && op.regions[0].blocks.length !== 1) return "must have exactly one block";
  if (!op.has("symbol")) return undefined;
  const { sym_visibility: visibility = "public" } = op.fields;
  if (typeof visibility === "string" && !VISIBILITIES.some((each) => each === visibility)) {
    return `visibility expected to be one of ["public", "private", "nested"], but got "${visibility}"`;
  }
  const { parent } = op;
  if (parent && !parent.has("symbolTable") && !parent.has("unknown")) {
    return "symbol's parent must have the SymbolTable trait";
  }
  return undefined;
}

function wrongSuccessor(op: Operation): string | undefined {
  if (op.definition.successors.length === 0) return undefined;
  const { successors } = op;
  if (successors.length > 0 && op.next) return "has block successors, so must terminate its parent block";
  const passed = op.definition.spec.successorOperands?.(op.fields);
  for (const [position, block] of successors.entries()) {
    if (block.region !== op.block?.region) return "refers to a block defined in another region";
    if (block === block.region?.blocks[0]) return "branches to the entry block, which may not have predecessors";
    const [operands, { length }] = [passed?.[position], block.arguments];
    if (!operands || haveTypes(operands, typesOf(block.arguments))) continue;
    if (operands.length === length) return `type mismatch for an argument of successor #${position}`;
    return `branch has ${operands.length} operands for successor #${position}, but target block has ${length}`;
  }
  return undefined;
}
