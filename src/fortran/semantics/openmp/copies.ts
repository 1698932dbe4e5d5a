/** The private copies of one OpenMP construct, and the statements that set them up and combine them with their originals. */
import type { ReductionOperator } from "../../../dialects/acc/attributes.ts";
import type { Listed, OpenMpDirective } from "../../../openmp/parse.ts";
import * as sharing from "../../../openmp/sharing.ts";
import { spanText, type Span } from "../../../source/text.ts";
import { describeType, isPolymorphic, variableRef } from "../../model/index.ts";
import type { Expr, Locality, Scalar, Scope, Statement, Type, Variable } from "../../model/index.ts";
import { intrinsicFunction } from "../calls/intrinsics.ts";
import { constant } from "../constants/index.ts";
import { binaryOperation } from "../expressions/operators.ts";
import { findOrDeclare, noteUse } from "../lookup.ts";
import { localCopy, Names } from "../scope.ts";

/** Fortran's operator or intrinsic function for each reduction operator. */
const SPELLINGS: Readonly<Partial<Record<ReductionOperator, string>>> = {
  ...{ add: "+", mul: "*", land: ".and.", lor: ".or.", eqv: ".eqv.", neqv: ".neqv." },
  ...{ max: "max", min: "min", iand: "iand", ior: "ior", xor: "ieor" },
};

const LARGEST_SINGLE = 3.4028234663852886e38;

/** The identity element of a reduction operator. */
function identity(operator: ReductionOperator, type: Type): Scalar | undefined {
  const number = operator === "mul" ? 1 : 0;
  if (type.category === "logical") return operator === "land" || operator === "eqv";
  if (type.category === "complex") return { re: number, im: 0 };
  if (type.category === "real") {
    const largest = type.kind === 4 ? LARGEST_SINGLE : Number.MAX_VALUE;
    if (operator === "max") return -largest;
    return operator === "min" ? largest : number;
  }
  if (type.category !== "integer") return undefined;
  const limit = 1n << BigInt(8 * type.kind - 1);
  if (operator === "max") return -limit;
  if (operator === "min") return limit - 1n;
  return operator === "iand" ? -1n : BigInt(number);
}

/** Describes what keeps a variable from having a private copy, if anything does. */
function obstacleToCopy(variable: Variable): string | undefined {
  if (variable.optional) return "an optional argument";
  if (variable.form === "assumed-size" || variable.form === "assumed-rank") return "an array of unknown size";
  if (isPolymorphic(variable.type) && !variable.pointer && !variable.allocatable) return "polymorphic";
  const isCray = variable.crayPointer ?? variable.scope.variables.find(({ crayPointer }) => crayPointer === variable);
  return isCray ? "a Cray pointer or pointee" : undefined;
}

/** The scopes of all constructs, and whether each starts a team. */
const constructScopes = new WeakMap<Scope, boolean>();

function isNeverCopied(variable: Variable): boolean {
  const { name, scope, storage, role, form, type, pointer } = variable;
  if (role === "constant" || form === "assumed-size" || variable.crayPointer) return true;
  if (type.category === "unknown" || (type.category === "procedure" && !pointer)) return true;
  if (role === "construct") return !constructScopes.has(scope);
  const names = scope instanceof Names ? scope.neverCopied : undefined;
  return names !== undefined && (names.has(name) || names.has(`/${storage?.block.name}/`));
}

export class Copies {
  /** The scope of the construct's body. */
  readonly scope: Names;
  readonly locals: Locality[] = [];
  readonly before: Statement[] = [];
  readonly after: Statement[] = [];
  private readonly listed = new Map<Variable, Listed["sharing"]>();

  constructor(
    private readonly directive: OpenMpDirective,
    private readonly outer: Names,
  ) {
    this.scope = new Names("construct", "", outer);
    constructScopes.set(this.scope, sharing.startsTeam(directive));
    const copied = new Set(sharing.listedCopies(directive));
    for (const item of sharing.byPrecedence(directive)) {
      for (const variable of this.variablesIn(item.span, copied.has(item))) {
        this.listed.set(variable, item.sharing);
        if (copied.has(item) && variable.role !== "constant") this.add(item, variable);
      }
    }
    if (sharing.startsTask(directive)) this.scope.privatize = (variable) => this.addImplicit(variable);
  }

  isListed(variable: Variable): boolean {
    return this.listed.has(variable);
  }

  /**
   * Resolves an item of a clause to a variable, or to the members of a common block. Part of a variable is an error if
   * it needs a copy.
   */
  private variablesIn(span: Span, needsCopy: boolean): Variable[] {
    const { outer } = this;
    const [, blockName, name] = /^(?:\/ *([\w$]+) *\/|([\w$]+))$/.exec(spanText(span)) ?? [];
    let names = name === undefined ? undefined : [name];
    for (let scope: Names | undefined = outer; scope && blockName !== undefined; scope = scope.parent) {
      const block = scope.storageBlocks.find((each) => each.kind === "common" && each.name === blockName);
      names ??= block?.members.map((member) => member.name);
    }
    if (!names && needsCopy) outer.unsupported(span, "an OpenMP copy of anything but a whole variable or common block");
    return (names ?? []).flatMap((each) => {
      const symbol = findOrDeclare(each, span, outer);
      if (symbol.kind === "variable") return symbol;
      if (symbol.kind !== "unknown" && needsCopy) outer.fault(span, `'${each}' is not a variable`, "operand-form");
      return [];
    });
  }

  private isSharedAround({ scope: home, saved }: Variable): boolean {
    for (let scope: Names | undefined = this.outer; scope && scope !== home; scope = scope.parent) {
      if (constructScopes.get(scope)) return true;
    }
    return saved || home.kind === "program";
  }

  private addImplicit(variable: Variable): Variable | undefined {
    if (isNeverCopied(variable)) return undefined;
    const { pointer, allocatable, target, form, type } = variable;
    const isScalar = form === "scalar" && "kind" in type && type.category !== "character";
    let category: sharing.Facts["category"] = isScalar ? "scalar" : "aggregate";
    if (pointer || allocatable) category = pointer ? "pointer" : "allocatable";
    const copy = sharing.implicitCopy(this.directive, {
      listed: this.listed.get(variable),
      category,
      passedByValue: category === "scalar" && !target,
      sharedAround: this.isSharedAround(variable),
    });
    // A variable that cannot be changed needs no copy.
    if (!copy || (variable.intent === "in" && !pointer)) return undefined;
    return this.add({ span: this.directive.span, sharing: copy }, variable);
  }

  private add({ span, sharing: kind, operator }: Listed, outer: Variable): Variable {
    const { scope } = this;
    const fault = operator && outer.pointer ? "a pointer in a reduction" : obstacleToCopy(outer);
    if (fault) scope.unsupported(span, `an OpenMP copy of '${outer.name}', which is ${fault},`);
    noteUse(outer, scope);
    const variable = localCopy(outer, span, scope);
    const keepsValue = kind === "firstprivate";
    this.locals.push({ kind: keepsValue && !outer.allocatable ? "local_init" : "local", variable, outer });
    const [original, copy] = [variableRef(outer, span), variableRef(variable, span)];
    if (outer.allocatable) {
      const condition = intrinsicFunction("allocated", [{ value: original }], span, scope);
      const items = [{ object: copy, bounds: [] }];
      const allocation: Statement = { kind: "allocate", span, items, [keepsValue ? "source" : "mold"]: original };
      this.before.push({ kind: "if", span, branches: [{ span, condition, body: [allocation] }] });
    }
    if (operator) this.reduce(operator, original, copy);
    return variable;
  }

  private reduce(operator: ReductionOperator, original: Expr, copy: Expr): void {
    const { scope } = this;
    const { type, span } = original;
    const [first, spelled] = [identity(operator, type), SPELLINGS[operator]];
    if (type.category === "unknown") return;
    if (first === undefined || spelled === undefined)
      return void scope.unsupported(span, `an OpenMP reduction of ${describeType(type)}`);
    const value = /^[a-z]/.test(spelled)
      ? intrinsicFunction(spelled, [{ value: original }, { value: copy }], span, scope)
      : binaryOperation(spelled, original, copy, span, scope);
    this.before.push({ kind: "assignment", span, target: copy, value: constant(type, first, span) });
    this.after.push({ kind: "assignment", span, target: original, value });
  }
}
