/** Emits GNU inline assembly, rewriting its template and constraints into LLVM's notation. */
import * as cir from "../../dialects/cir/index.ts";
import type { Value } from "../../ir/operation.ts";
import type { CpuTarget } from "../../source/cpu-targets.ts";
import type { AsmOperand, AsmStmt } from "../model/statements.ts";
import { emitAddress, load, store, type Place } from "./access.ts";
import { unsupported, type FunctionEmitter } from "./function.ts";
import { emitPlace } from "./places.ts";
import { isAggregate } from "./types.ts";
import { emitValue } from "./values.ts";

type Syntax = CpuTarget["assembly"];

/** The constraints that LLVM spells otherwise than GCC on every target. */
const letters: Readonly<Record<string, string>> = { g: "imr", ",": "|" };

/** LLVM's spellings of the marks that choose among assembler dialects. */
const dialectMarks: Readonly<Record<string, string>> = { "{": "$(", "|": "$|", "}": "$)" };

function positionOf(statement: AsmStmt, name: string): number {
  const position = [...statement.outputs, ...statement.inputs].findIndex((operand) => operand.name === name);
  return position >= 0 ? position : unsupported(statement, `the unknown assembly operand '${name}'`);
}

function templateOf(statement: AsmStmt, { hasDialects }: Syntax): string {
  const { template, outputs, inputs, clobbers } = statement;
  const hasOperands = outputs.length + inputs.length + clobbers.length > 0 || template.includes("%%");
  return template.replace(/\$|%[%={|}]|%([a-zA-Z]?)(?:(\d+)|\[(\w+)\])|[{|}]/g, (match, modifier, digits, name) => {
    if (match === "$") return "$$";
    if (!hasOperands) return match;
    if (match.length === 1 && !hasDialects) return match;
    if (match.length === 1) return dialectMarks[match];
    if (modifier === undefined) return match === "%=" ? "${:uid}" : match[1];
    return `\${${digits ?? positionOf(statement, name)}${modifier && `:${modifier}`}}`;
  });
}

function constraintOf(statement: AsmStmt, { constraint }: AsmOperand, syntax: Syntax): string {
  const flag = /@cc\w+/.exec(constraint);
  if (flag) return `{${flag[0]}}`;
  const spellings = { ...letters, ...syntax.constraints };
  return constraint
    .replace(/[=+*?!\s]/g, "")
    .replace(/\[(\w+)\]|./g, (match, name) =>
      name ? String(positionOf(statement, name)) : (spellings[match] ?? match),
    );
}

export function emitAsm(f: FunctionEmitter, statement: AsmStmt): void {
  const syntax = f.unit.model.target.assembly;
  const memory = new RegExp(`^[=+&%]*[${syntax.memoryConstraints}]+$`);
  const onlyMemory = ({ constraint }: AsmOperand): boolean => memory.test(constraint);
  const constraints: string[] = [];
  const operands: Value[] = [];
  const written: [Place, AsmOperand][] = [];
  const alsoRead: [constraint: string, Value][] = [];
  for (const operand of [...statement.outputs, ...statement.inputs]) {
    if (!onlyMemory(operand) && isAggregate(operand.expr.type)) unsupported(operand.expr, "a record in a register");
  }
  statement.outputs.forEach((output, position) => {
    const text = constraintOf(statement, output, syntax);
    const place = emitPlace(f, output.expr);
    const isRead = output.constraint.includes("+");
    constraints.push(onlyMemory(output) ? `=*${text}` : `=${text.replace(/m/g, "")}`);
    if (onlyMemory(output)) operands.push(place.address);
    else written.push([place, output]);
    if (isRead)
      alsoRead.push(
        onlyMemory(output)
          ? [`*${text.replace("&", "")}`, place.address]
          : [String(position), load(f, place, output.expr)],
      );
  });
  const inputs = statement.inputs.map((input): [string, Value] => {
    const text = constraintOf(statement, input, syntax);
    return onlyMemory(input) ? [`*${text}`, emitAddress(f, input.expr)] : [text, emitValue(f, input.expr)];
  });
  const inRegister = (type: Value["type"]): Value["type"] => (type === cir.bool ? cir.u8i : type);
  for (const [constraint, value] of [...inputs, ...alsoRead]) {
    constraints.push(constraint);
    operands.push(f.fit(value, inRegister(value.type)));
  }
  for (const name of [...statement.clobbers, ...syntax.clobbers]) constraints.push(`~{${name.replace("%", "")}}`);
  const fields = { asm_string: templateOf(statement, syntax), constraints: constraints.join(","), operands };
  const types = written.map(([{ type }]) => inRegister(f.type(type)));
  const { results } = f.at(statement).create(cir.AsmOp, fields, types);
  written.forEach(([place, { expr }], at) => store(f, place, results[at], expr));
}
