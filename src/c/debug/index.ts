/** Describes an emitted module's functions and variables to a debugger. It only adds attributes, so `-g` changes no code. */
import * as cir from "../../dialects/cir/index.ts";
import { int64 } from "../../ir/properties.ts";
import { symbolsOf } from "../../ir/module.ts";
import type { Operation } from "../../ir/operation.ts";
import { DESCRIBED, type DescribedEntity, type Description } from "../../source/debug.ts";
import { append } from "../../source/maps.ts";
import type { Span } from "../../source/text.ts";
import { isIndirect } from "../emit/types.ts";
import type { FunctionDefinition, FunctionSymbol, TranslationUnit, Variable } from "../model/symbols.ts";
import { walk } from "../model/walk.ts";
import { DebugTypes } from "./types.ts";

type Particulars = Omit<DescribedEntity, "name" | "span" | "type">;

export function describeUnit(model: TranslationUnit, module: Operation): Description {
  const describer = new Describer();
  const ops = symbolsOf(module);
  for (const symbol of model.symbols) {
    const op = ops.get(symbol.linkName);
    if (symbol.kind === "function" && symbol.definition && op?.is(cir.FuncOp) && op.body)
      describer.function(symbol, symbol.definition, op.untyped);
  }
  for (const symbol of model.symbols) {
    const op = ops.get(symbol.linkName);
    if (symbol.kind === "variable" && !symbol.artificial && op)
      op.setAttribute(
        DESCRIBED,
        describer.add(symbol, { owner: symbol.owner && describer.positions.get(symbol.owner) }),
      );
  }
  return { language: model.language === "c" ? "C11" : "C_plus_plus_14", entities: describer.entities };
}

function contentsOf({ body }: FunctionDefinition): { scopes: Span[]; locals: Variable[] } {
  const scopes: Span[] = [];
  const locals: Variable[] = [];
  walk(body, (node) => {
    if (node.kind === "declaration") locals.push(node.variable);
    else if (node.kind === "for" || (node.kind === "block" && node !== body)) scopes.push(node.span);
    // The private copies of a construct hide the variables outside it.
    else if (node.kind === "directive" && node.body)
      scopes.push({ source: node.body.span.source, start: node.directive.span.start, end: node.body.span.end });
  });
  return { scopes, locals };
}

class Describer {
  readonly entities: DescribedEntity[] = [];
  readonly positions = new Map<Variable | FunctionSymbol, number>();

  add(symbol: Variable | FunctionSymbol, particulars: Particulars): ReturnType<typeof int64.toAttribute> {
    const { entities, positions } = this;
    const name = symbol.kind === "function" ? symbol.qualifiedName : symbol.name;
    const known = positions.get(symbol);
    if (known !== undefined) return int64.toAttribute(known);
    positions.set(symbol, entities.length);
    entities.push({
      name,
      span: symbol.span,
      type: (nodes) => new DebugTypes(nodes, positions).of(symbol.type),
      ...particulars,
    });
    return int64.toAttribute(entities.length - 1);
  }

  function(symbol: FunctionSymbol, definition: FunctionDefinition, op: Operation): void {
    if (!op.is(cir.FuncOp)) return;
    const { scopes, locals } = contentsOf(definition);
    const { parameters } = definition;
    op.setAttribute(DESCRIBED, this.add(symbol, { scopes }));
    const particularsOf = (variable: Variable): Particulars =>
      parameters.includes(variable) ? { argument: parameters.indexOf(variable) + 1 } : {};

    // A variable's alloca is recognised by its name and its source location.
    const declared = new Map<unknown, Variable[]>();
    for (const variable of [...parameters, ...locals]) append(declared, variable.span, variable);
    for (const alloca of op.collect(cir.AllocaOp)) {
      const variable = declared.get(alloca.location)?.find(({ name }) => name === alloca.fields.name);
      if (variable) alloca.setAttribute(DESCRIBED, this.add(variable, particularsOf(variable)));
    }

    // An object that cannot be copied as bytes lives in storage that the caller has allocated.
    const hidden = op.body.arguments.length - parameters.length;
    const result = hidden > 0 ? locals.find(({ isResult }) => isResult) : undefined;
    const arg_attrs = op.body.arguments.map((_, at) => {
      const variable = at < hidden ? result : parameters[at - hidden];
      const given = op.fields.arg_attrs?.[at] ?? [];
      if (!variable || !isIndirect(variable.type)) return given;
      return [...given, [DESCRIBED, this.add(variable, particularsOf(variable))] as const];
    });
    op.set({ arg_attrs });
  }
}
