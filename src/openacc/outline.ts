/**
 * What the rules need to know of a source file, in no particular language. Each front end derives it from its typed
 * model. Variables, procedures and labels compare with `===`.
 */
import type { ReductionOperator } from "../dialects/acc/attributes.ts";
import { known } from "../source/invariant.ts";
import type { Span } from "../source/text.ts";
import type { Argument, Clause, Directive, TypeClass } from "./model.ts";
import type { DirectiveSyntax } from "./scanner.ts";

/** Where the standard, or the way to write a directive, differs by base language. */
export interface Conventions {
  readonly syntax: DirectiveSyntax;
  /** `#pragma acc` or `!$acc`. */
  readonly sentinel: string;
  /** Whether a directive's line may be indented. */
  readonly indents: boolean;
  /** What the loop directives apply to: `for` or `do`. */
  readonly loopKeyword: string;
  /** Whether a fault in a loop's form is shown at its directive or at the loop, as the language's compilers show it. */
  readonly faultsAtDirective: boolean;
  /** Whether the variable of every counted loop in a compute construct is private, with a directive or not. */
  readonly privateCounters: boolean;
  /** Whether `deviceptr` and `attach` need an operand of pointer type, and `deviceptr` may name a global. */
  readonly typedPointers: boolean;
  /** The types that a condition may have, and those that it may have as an extension. */
  readonly conditions: readonly TypeClass[];
  readonly toleratedConditions: readonly TypeClass[];
  /** The operators by which each type may be reduced. */
  readonly reductions: Readonly<Partial<Record<TypeClass, readonly ReductionOperator[]>>>;
  /** Whether a member of a composite may be reduced, or be an operand of `use_device`, by the standard's letter. */
  readonly membersAreVariables: boolean;
  /** Whether the language's compilers let `link` name a local variable, for which it does nothing. */
  readonly toleratesLocalLinks: boolean;
  /** Whether they let a routine keep a value between calls, in one variable for all threads. */
  readonly toleratesStatics: boolean;
}

export function spellingOf(operator: ReductionOperator, { syntax }: Conventions): string {
  const spellings = syntax.reductionOperators;
  return known(
    Object.keys(spellings).find((spelling) => spellings[spelling] === operator),
    `a spelling of '${operator}'`,
  );
}

export interface Variable {
  /** Ordinary text, as are all names here. */
  readonly name: string;
  readonly span: Span;
  /** A `static` one belongs to a procedure and outlives its calls. Nothing is asked of a `constant`. */
  readonly storage: "automatic" | "argument" | "static" | "global" | "constant";
  /** Whether it is one number or truth value. */
  readonly arithmetic: boolean;
  /** Whether it is an array of numbers or logicals. */
  readonly numericArray?: boolean;
  /** Whether its value is the address of the data that a clause would move. */
  readonly pointer: boolean;
  /** The procedure in whose scope it is declared. */
  readonly owner?: Procedure;
  /** Whether the caller gets the value that it has when its procedure returns. */
  readonly returned?: boolean;
  /** Whether procedures within its owner use it, by an address that their caller supplies. */
  readonly passedToInner?: boolean;
  /** Set if other files may refer to it, by this name. */
  readonly linkName?: string;
  /** Whether its declaration is in a module file. */
  readonly imported?: boolean;
  /** Whether this file only declares it. */
  readonly external?: boolean;
  /** Whether its last extent is unknown even at run time. */
  readonly assumedSize?: boolean;
  /** Whether a `declare` directive in a file that this one imports names it. */
  readonly declaredElsewhere?: boolean;
  /** The variable that it is another name for, or for part of. */
  readonly aliasOf?: Variable;
}

/** One dimension of a section. What is not constant is left out. */
export interface Range {
  readonly lower?: number;
  readonly length?: number;
  /** The array's own. */
  readonly first?: number;
  readonly extent?: number;
}

/** A clause's operand, if it names data. */
export interface Reference {
  readonly kind: "data";
  /** The variable that it is part of, or the members of a common block. */
  readonly variables: readonly Variable[];
  /** What its last part is. */
  readonly form: "variable" | "member" | "element" | "section" | "common";
  readonly throughMember: boolean;
  /** The types of the scalars in it, once arrays and composites are taken apart. */
  readonly scalars: readonly TypeClass[];
  /** Whether it is an array, a pointer or a part of one. */
  readonly indexable: boolean;
  /** Whether it is a pointer, or can otherwise be attached. */
  readonly attachable: boolean;
  readonly ranges: readonly Range[];
}

/** What an operand refers to. It is undefined for a plain expression, and for anything unknown. */
export type Meaning = Reference | Procedure | undefined;
export type OutlineDirective = Directive<Meaning>;

export interface Procedure {
  readonly kind: "procedure";
  readonly name: string;
  readonly span: Span;
  /** This is the same for all declarations of one procedure, in any language. */
  readonly linkName: string;
  /** Whether other files can call it. */
  readonly exported: boolean;
  /** A `library` procedure comes with the system or with us, and an `unknown` one may be declared where we cannot see. */
  readonly origin: "program" | "library" | "unknown";
  /** Whether a library's header defines it. The outline leaves such bodies out. */
  readonly hasHiddenBody?: boolean;
  /** Whether its declaration is in a module file. */
  readonly imported?: boolean;
  /** Whether it takes its level from what it holds when it has no directive, as a lambda does. */
  readonly infersLevel?: boolean;
  /** The `routine` directives that apply to it. */
  readonly routines: OutlineDirective[];
  /** Starts a line before which a `routine` directive can go for it. */
  readonly directivePlace?: Span;
  /** Whether the directive must name it there. */
  readonly placeNeedsName?: boolean;
}

export interface Definition {
  readonly procedure: Procedure;
  readonly isMain: boolean;
  readonly body: readonly Node[];
}

/** What is not known, or not constant, is left out. */
export interface Subscript {
  readonly span: Span;
  /** The variables that its value depends on. */
  readonly uses?: readonly Variable[];
  /** Its value is the sum of these two. */
  readonly counter?: Variable;
  readonly offset?: number;
  /** The array's own. */
  readonly first?: number;
  readonly extent?: number;
}

export interface Element {
  readonly span: Span;
  readonly subscripts: readonly Subscript[];
}

/** An element of a variable, or of the member with this name. */
export interface Part extends Element {
  readonly member?: string;
}

/** With `escape`, the variable's address is given away, so that it may be read or written. */
export interface Access {
  readonly kind: "access";
  readonly variable: Variable;
  readonly span: Span;
  readonly mode: "read" | "write" | "update" | "escape";
  /** Whether the access is to the variable itself, and not to an element, a member or what it points to. */
  readonly whole: boolean;
  /** For an update that has the form of a reduction. */
  readonly operator?: ReductionOperator;
  /**
   * Returns the subscripts, if nothing else follows the variable. Few rules need them, so they are computed on demand.
   */
  readonly element?: () => Element | undefined;
  /** The elements of arrays on the way to it, such as `s[i]` and `s[i].x[3]`. */
  readonly parts?: () => Part[];
  /** Whether the procedure that an array escapes to gives all of it a value before any is read. */
  readonly isFilled?: boolean;
}

export interface Call {
  readonly kind: "call";
  readonly callee: Procedure;
  readonly span: Span;
  /**
   * If the procedure is not called here but has its address taken, this says how: as a pointer, or in the table of an
   * object that is being constructed.
   */
  readonly address?: "pointer" | "table";
}

/** A call under a condition that is constant and false. No device needs its callee. */
export interface DeadCall {
  readonly kind: "dead-call";
  readonly callee: Procedure;
  readonly span: Span;
}

/** A call whose target is chosen at run time. */
export interface IndirectCall {
  readonly kind: "indirect-call";
  readonly span: Span;
  /** The virtual function or binding, without its class. A call through a pointer has none. */
  readonly method?: string;
  /** Only for a Fortran binding: whether the declared type's own procedure has no `routine` directive. */
  readonly lacksRoutine?: boolean;
}

/** A variable declared among the statements, or a static one. */
export interface Declaration {
  readonly kind: "declaration";
  readonly variable: Variable;
}

/** Stands where the jumps that name it arrive: that of a `break` just after its loop, that of a `continue` last inside. */
export interface Label {
  readonly kind: "label";
}

export interface Jump {
  readonly kind: "jump";
  /** The statement's keyword, such as `break` or `cycle`. */
  readonly verb: string;
  readonly span: Span;
  /** A jump that leaves the procedure has no target. */
  readonly target: Label | undefined;
}

/** Code that may not run. */
export interface Branch {
  readonly kind: "branch";
  readonly body: readonly Node[];
}

export interface Loop {
  readonly kind: "loop";
  readonly span: Span;
  /** A `concurrent` loop has any number of counters. The form is `unknown` if it depends on what we cannot see. */
  readonly form: "counted" | "concurrent" | "irregular" | "conditional" | "unknown";
  /** For an irregular loop: the part that keeps it from being counted. */
  readonly fault?: { readonly span: Span; readonly message: string };
  readonly counters: readonly Variable[];
  /** The least and the greatest value of its one counter, if they are constant and it takes all between them. */
  readonly range?: readonly [number, number];
  /** The variables in a bound or a step that is evaluated anew for each iteration. */
  readonly controls?: readonly Variable[];
  /** What its bounds, or else its condition, evaluate. */
  readonly header: readonly Node[];
  readonly body: readonly Node[];
  /** How many statements the body has, not counting braces and those that do nothing. */
  readonly statements: number;
}

/** A directive in a procedure, with the code that it applies to, if any. */
export interface Construct {
  readonly kind: "construct";
  readonly directive: OutlineDirective;
  readonly body: readonly Node[];
  /** The construct's statement, if that is a loop. */
  readonly loop?: Loop;
  /** Set if it has a statement. */
  readonly statement?: Span;
  /**
   * This is set if the directive is the whole body of an `if` or a loop, or comes after the declarations that it
   * belongs among.
   */
  readonly misplaced?: "as-statement" | "too-late";
}

/** A list of nodes is in the order of evaluation. */
export type Node = Access | Call | DeadCall | IndirectCall | Declaration | Label | Jump | Branch | Loop | Construct;

export interface Outline {
  readonly conventions: Conventions;
  readonly definitions: readonly Definition[];
  /** The procedures that are defined, called or named in a directive. */
  readonly procedures: readonly Procedure[];
  /** The directives outside procedures. A `routine` is among them only if it is out of place. */
  readonly directives: readonly OutlineDirective[];
  /** The variables that this file defines for other files to use. */
  readonly exports: readonly Variable[];
  /** Lines that start with nearly a sentinel: what is there, what it should be, and the text after it. */
  readonly lookalikes: readonly { readonly sentinel: Span; readonly meant: string; readonly rest: Span }[];
  /** Whether the file includes something that we could not read, which may hold directives. */
  readonly incomplete: boolean;
  /** The names in its directives' operands, for an editor. */
  mentions(): Mention[];
  /** Where one of the file's modules declares a name. */
  declarationIn?(module: string, name: string): Span | undefined;
}

export interface Mention {
  /** The span of a member includes the object that it is a member of. */
  readonly span: Span;
  readonly declaration: Span;
  /** Only a procedure has a link name. */
  readonly linkName?: string;
}

/** The expressions of all of a directive's arguments. */
export function operandsIn<E>({ target, clauses }: Directive<E>): E[] {
  const all = [...(target ? [target] : []), ...clauses.flatMap((clause) => clause.arguments)];
  return all.flatMap(({ operand }) => (operand ? [operand.expr] : []));
}

/** Returns the directive with the meaning of each operand in place of the front end's expression. */
export function outlineDirective<E>(directive: Directive<E>, meaningOf: (expr: E) => Meaning): OutlineDirective {
  const outlineArgument = ({ operand, ...argument }: Argument<E>): Argument<Meaning> => {
    const named = argument.kind === "variable" || argument.kind === "procedure";
    return { ...argument, operand: operand && { ...operand, expr: named ? meaningOf(operand.expr) : undefined } };
  };
  return {
    ...directive,
    target: directive.target && outlineArgument(directive.target),
    clauses: directive.clauses.map((clause) => ({ ...clause, arguments: clause.arguments.map(outlineArgument) })),
  };
}

export interface DataOperand {
  readonly clause: Clause<Meaning>;
  readonly span: Span;
  readonly reference: Reference;
}

export function dataOperands(directive: OutlineDirective): DataOperand[] {
  const operands: DataOperand[] = [];
  for (const clause of directive.clauses) {
    for (const { span, operand } of clause.arguments) {
      if (operand?.expr?.kind === "data") operands.push({ clause, span, reference: operand.expr });
    }
  }
  return operands;
}

export type Container = Branch | Loop | Construct;

/** Visits nodes in order, with what stands around each, outermost first. That list is reused, so copy it to keep it. */
export function walkOutline(
  nodes: readonly Node[],
  visit: (node: Node, around: readonly Container[]) => boolean | void,
  around: Container[] = [],
): void {
  for (let at = 0; at < nodes.length; at++) {
    const node = nodes[at];
    if (visit(node, around) === false || node.kind === "access" || !("body" in node)) continue;
    if (node.kind === "loop") walkOutline(node.header, visit, around);
    around.push(node);
    walkOutline(node.body, visit, around);
    around.pop();
  }
}
