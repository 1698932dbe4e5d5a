/** What a rule knows of a construct's surroundings, and the questions that several rules ask of them. */
import type { DeviceType } from "../../dialects/acc/attributes.ts";
import type { Diagnostics, Note } from "../../source/diagnostic.ts";
import { known } from "../../source/invariant.ts";
import { clausesFor, namedDevices } from "../devices.ts";
import { directives, type ComputeKind } from "../directives.ts";
import { parallelClauses } from "../levels.ts";
import { dataOperands } from "../outline.ts";
import type { Construct, Container, Conventions, DataOperand, Definition, Variable } from "../outline.ts";

export interface ConstructContext {
  readonly conventions: Conventions;
  readonly diagnostics: Diagnostics;
  readonly definition: Definition;
  /** The nodes around the construct, outermost first. */
  readonly around: readonly Container[];
  /** The constructs among those. */
  readonly enclosing: readonly Construct[];
  /** What the file's `declare` directives name, and where they first do. */
  readonly declared: ReadonlyMap<Variable, DataOperand>;
  /** The names of the data that the file puts on the device for longer than a construct. */
  readonly mapped: ReadonlySet<string>;
}

export type ConstructRule = (construct: Construct, context: ConstructContext) => void;

/** A procedure's directives, each with what stands around it. */
export interface ProcedureConstructs {
  readonly definition: Definition;
  readonly constructs: readonly (readonly [Construct, readonly Container[]])[];
}

export function computeKind({ directive }: Construct): ComputeKind | undefined {
  return directives[directive.name].compute;
}

export function isLoopConstruct({ directive }: Construct): boolean {
  return directives[directive.name].appliesTo === "loop";
}

/** The innermost compute construct among these, and those inside it. All of them if there is none. */
export function fromCompute(constructs: readonly Construct[]): readonly Construct[] {
  return constructs.slice(Math.max(0, constructs.findLastIndex(computeKind)));
}

/** `none`, for the defaults, and each device that one of these directives names. */
export function devicesOf(constructs: readonly Construct[]): DeviceType[] {
  return [...new Set<DeviceType>(["none", ...constructs.flatMap(({ directive }) => namedDevices(directive))])];
}

/**
 * How a loop's iterations may be shared, on the device where they are shared most. It is `stated` if a clause asks for
 * it, and `implied` if they are independent only because that is the default in `parallel` (OpenACC 2.9.6).
 */
export type Sharing = "seq" | "auto" | "implied" | "stated";

const leastSharedFirst: readonly Sharing[] = ["seq", "auto", "implied", "stated"];

export function sharingOf(loop: Construct, enclosing: readonly Construct[]): Sharing {
  const kind = computeKind(fromCompute([...enclosing, loop])[0]);
  const byDevice = devicesOf([loop]).map((device): Sharing => {
    const has = (name: string): boolean => clausesFor(loop.directive, device).some((clause) => clause.name === name);
    if (has("seq")) return "seq";
    if (has("auto")) return "auto";
    if (has("independent") || parallelClauses(loop.directive, device).length > 0) return "stated";
    return kind === "parallel" ? "implied" : "auto";
  });
  return known(
    leastSharedFirst.findLast((sharing) => byDevice.includes(sharing)),
    "the sharing of a loop",
  );
}

/** Whether a loop's iterations may run at the same time because the program says so. */
export function racesIn(construct: Construct, enclosing: readonly Construct[]): boolean {
  if (!isLoopConstruct(construct) || !construct.directive.valid || !construct.loop?.counters.length) return false;
  const [outermost] = fromCompute([...enclosing, construct]);
  const sharing = sharingOf(construct, enclosing);
  return computeKind(outermost) !== "serial" && (sharing === "stated" || sharing === "implied");
}

/** The variables in some of a directive's clauses, or in any. */
export function namedIn({ directive }: Construct, clauses?: readonly string[]): Variable[] {
  const operands = dataOperands(directive).filter(({ clause }) => clauses?.includes(clause.name) ?? true);
  return operands.flatMap(({ reference }) => reference.variables);
}

export function noteOn({ directive }: Construct, message = `the '${directive.name}' construct is here`): Note[] {
  return [{ span: directive.span, message }];
}
