/** The module being emitted, and its symbols. Each is declared when it is first used, and defined later. */
import * as acc from "../../dialects/acc/index.ts";
import * as cir from "../../dialects/cir/index.ts";
import { cirHost } from "../../hosts/cir/index.ts";
import { unit } from "../../ir/attributes.ts";
import { Builder } from "../../ir/builder.ts";
import type { Attribute } from "../../ir/entity.ts";
import { createModule } from "../../ir/module.ts";
import { Block, type Operation } from "../../ir/operation.ts";
import { AccModule } from "../../openacc/emit/index.ts";
import type { CpuTarget } from "../../source/cpu-targets.ts";
import type { Diagnostics } from "../../source/diagnostic.ts";
import { known } from "../../source/invariant.ts";
import { remembered } from "../../source/maps.ts";
import type { Span } from "../../source/text.ts";
import type { StringExpr } from "../model/expressions.ts";
import { alignOf, sizeOf } from "../model/layout.ts";
import type { FunctionSymbol, Label, Linkage, TranslationUnit, Variable } from "../model/symbols.ts";
import { isVariablySized, RESTRICT } from "../model/types.ts";
import { walk } from "../model/walk.ts";
import { staticValue, stringValue } from "./static-data.ts";
import { Throwing } from "./throwing.ts";
import { TypeLowering } from "./types.ts";

export type GlobalSymbol = Variable | FunctionSymbol;

/** C's inline definition is given to this unit alone, so that a device, or a build that does not inline, has it. */
const definedLinkages: Record<Linkage, cir.Linkage> = {
  none: "internal",
  internal: "internal",
  external: "external",
  weak: "weak",
  shared: "linkonce_odr",
  "inline-only": "internal",
};

/** On our targets, `internal` promises nothing more than `hidden`. */
const visibilities = { default: undefined, hidden: "hidden", protected: "protected", internal: "hidden" } as const;

function isDefined(symbol: GlobalSymbol): boolean {
  return (symbol.alias ?? (symbol.kind === "function" ? symbol.definition : symbol.data)) !== undefined;
}

function inlineKindOf(symbol: FunctionSymbol): "no_inline" | "always_inline" | "inline_hint" | undefined {
  if (symbol.noInline) return "no_inline";
  if (symbol.alwaysInline) return "always_inline";
  return symbol.linkage === "shared" || symbol.linkage === "inline-only" ? "inline_hint" : undefined;
}

export class UnitEmitter {
  readonly module: Operation;
  readonly acc: AccModule;
  readonly types: TypeLowering;
  readonly throwing = new Throwing();
  /** The symbols that have been declared and have a definition to emit. */
  readonly pending: GlobalSymbol[] = [];
  /** This builder's block holds the symbols until all are known. */
  private readonly builder = new Builder(new Block());
  private readonly ops = new Map<string, Operation>();
  /** Maps each link name to the one symbol that stands for all those with that name. */
  private readonly chosen = new Map<string, GlobalSymbol>();
  private readonly literals = new Map<Attribute, Operation>();
  private readonly labelNames = new Map<Label, string>();
  private readonly labelCounts = new Map<string, number>();

  constructor(
    readonly model: TranslationUnit,
    readonly diagnostics: Diagnostics,
    private readonly hasExceptions: boolean,
  ) {
    this.types = new TypeLowering(model.target);
    this.module = createModule();
    this.acc = new AccModule(this.module, cirHost, diagnostics);
    for (const symbol of model.symbols) {
      const rival = this.chosen.get(symbol.linkName);
      // An inline definition that shares its name is a wrapper of the library's function, and would call itself.
      const wins = !rival || rival.linkage === "inline-only" || (isDefined(symbol) && symbol.linkage !== "inline-only");
      // A weak reference stays weak unless its target is used by its own name too.
      const isWeaker = symbol.linkage === "weak" && rival && !isDefined(rival) && !rival.used;
      if (wins || isWeaker) this.chosen.set(symbol.linkName, symbol);
    }
  }

  /** Returns a symbol's `cir.func` or `cir.global`, whose type need not be that of this declaration. */
  symbolOp(named: GlobalSymbol): Operation {
    let op = this.ops.get(named.linkName);
    if (op) return op;
    const symbol = this.chosen.get(named.linkName) ?? named;
    this.builder.location = symbol.span;
    op = symbol.kind === "function" ? this.declareFunction(symbol) : this.declareVariable(symbol);
    this.ops.set(symbol.linkName, op);
    if (isDefined(symbol)) this.pending.push(symbol);
    return op;
  }

  prototypeOf(symbol: FunctionSymbol): cir.Prototype {
    return known(cir.prototypeOf(this.symbolOp(symbol)), "a function's prototype");
  }

  /** Returns the op of a symbol whose address is taken. The address of an inline definition is that of the external one. */
  exposedOp(symbol: GlobalSymbol): Operation {
    const op = this.symbolOp(symbol);
    const inline = (this.chosen.get(symbol.linkName) ?? symbol).linkage === "inline-only";
    if (inline && op.is(cir.FuncOp) && op.fields.linkage === "internal") op.set({ linkage: "available_externally" });
    return op;
  }

  /** Under `-fno-exceptions`, only a function that has a `try` block does anything about an exception. */
  unwindsIn({ definition }: FunctionSymbol): boolean {
    if (this.model.language !== "c++") return false;
    if (this.hasExceptions || !definition) return this.hasExceptions;
    let catches = false;
    walk(definition.body, (node) => {
      catches ||= node.kind === "try";
    });
    return catches;
  }

  requireNamed(linkName: string): void {
    const symbol = this.chosen.get(linkName);
    if (symbol) this.symbolOp(symbol);
  }

  stringOp(expr: StringExpr): Operation {
    return this.literalOp(stringValue(expr.bytes, this.types.of(expr.type)), alignOf(expr.type), expr.span);
  }

  /** Returns the private constant global that has a value. */
  literalOp(initial_value: Attribute, alignment: number, span: Span): Operation {
    let op = this.literals.get(initial_value);
    if (op) return op;
    const sym_name = this.literals.size === 0 ? ".str" : `.str.${this.literals.size}`;
    const sym_type = cir.typeOfConstant(initial_value);
    this.builder.location = span;
    const fields = { sym_name, sym_type, initial_value, alignment, sym_visibility: "private", constant: true };
    op = this.builder.create(cir.GlobalOp, { ...fields, linkage: "cir_private" }).untyped;
    this.literals.set(initial_value, op);
    return op;
  }

  labelName(label: Label): string {
    return remembered(this.labelNames, label, () => this.newLabel(label.name));
  }

  newLabel(wanted: string): string {
    const count = this.labelCounts.get(wanted) ?? 0;
    this.labelCounts.set(wanted, count + 1);
    return count === 0 ? wanted : `${wanted}.${count}`;
  }

  /** Moves the symbols into the module: the literals, then the rest in the order of the source. */
  placeSymbols(): void {
    const { body } = this.module;
    for (const op of this.literals.values()) body.insert(op);
    for (const name of this.chosen.keys()) {
      const op = this.ops.get(name);
      if (op) body.insert(op);
    }
    for (const op of this.builder.block.ops) body.insert(op);
    this.module.location = body.last?.location;
    this.builder.moveTo(body);
  }

  private placement(symbol: GlobalSymbol): { sym_name: string; linkage: cir.Linkage } & Record<string, unknown> {
    const defined = isDefined(symbol);
    const undefinedLinkage = symbol.linkage === "weak" ? "extern_weak" : "external";
    const definedLinkage = symbol.kind === "variable" && symbol.common ? "common" : definedLinkages[symbol.linkage];
    const linkage = defined ? definedLinkage : undefinedLinkage;
    return {
      sym_name: symbol.linkName,
      sym_visibility: defined ? undefined : "private",
      linkage,
      global_visibility: linkage === "internal" ? undefined : visibilities[symbol.visibility ?? "default"],
      used: defined && symbol.retained,
      section: symbol.section,
      aliasee: symbol.alias,
    };
  }

  private declareFunction(symbol: FunctionSymbol): Operation {
    const { definition } = symbol;
    const source = definition?.type ?? symbol.type;
    const type = this.types.of(source);
    const isOldStyle = definition && !source.prototyped;
    return this.builder.create(cir.FuncOp, {
      ...this.placement(symbol),
      function_type: isOldStyle ? cir.FunctionType.get({ ...type.cast(cir.FunctionType), variadic: false }) : type,
      inline_kind: inlineKindOf(symbol),
      alignment: symbol.alignment,
      sret: this.types.usesResultRegister(source),
      lambda: symbol.lambda,
      noreturn: symbol.noReturn,
      returns_twice: symbol.returnsTwice,
      global_ctor_priority: definition && symbol.constructorPriority,
      global_dtor_priority: definition && symbol.destructorPriority,
    }).untyped;
  }

  private declareVariable(symbol: Variable): Operation {
    const { location } = this.builder;
    const initial_value = symbol.data && symbol.alias === undefined ? staticValue(this, symbol) : undefined;
    this.builder.location = location;
    const op = this.builder.create(cir.GlobalOp, {
      ...this.placement(symbol),
      sym_type: initial_value ? cir.typeOfConstant(initial_value) : this.types.of(symbol.type),
      initial_value,
      constant: symbol.readOnly && !symbol.common,
      tls: symbol.storage === "thread",
      alignment: variableAlignment(symbol, this.model.target),
    });
    if (symbol.name && symbol.name !== symbol.linkName)
      op.setAttribute(acc.VarNameAttr.name, acc.VarNameAttr.get(symbol.name));
    if (symbol.type.qualifiers & RESTRICT) op.setAttribute(acc.RESTRICT, unit);
    return op.untyped;
  }
}

/** The psABI gives an array of 16 bytes or more an alignment of 16. */
export function variableAlignment({ type, alignment }: Variable, target: CpuTarget): number {
  const isLarge = type.kind === "array" && (isVariablySized(type) || sizeOf(type) >= 16);
  return alignment ?? Math.max(alignOf(type), isLarge ? target.largeArrayAlignment : 1);
}
