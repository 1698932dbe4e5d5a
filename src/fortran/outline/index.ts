/** The outline of a Fortran source file, for the OpenACC rules. */
import type { Conventions, Definition, Outline, OutlineDirective } from "../../openacc/outline.ts";
import type { SourceFile } from "../../source/text.ts";
import type { Program, ProgramUnit, Scope } from "../model/index.ts";
import { directiveSyntax } from "../syntax/directives.ts";
import { outlineBody } from "./statements.ts";
import { Symbols } from "./symbols.ts";

const arithmetic = ["add", "mul"] as const;
const ordered = [...arithmetic, "max", "min"] as const;

const conventions: Conventions = {
  syntax: directiveSyntax,
  sentinel: "!$acc",
  indents: true,
  loopKeyword: "do",
  faultsAtDirective: true,
  privateCounters: true,
  typedPointers: false,
  conditions: ["logical"],
  toleratedConditions: ["integer"],
  reductions: {
    integer: [...ordered, "iand", "ior", "xor"],
    real: ordered,
    complex: arithmetic,
    logical: ["land", "lor", "eqv", "neqv"],
  },
  membersAreVariables: true,
  toleratesLocalLinks: true,
  toleratesStatics: true,
};

export function outlineProgram(program: Program, file: SourceFile, fixedForm: boolean): Outline {
  const symbols = new Symbols();
  const definitions: Definition[] = [];
  const directives: OutlineDirective[] = [];

  function addOuterDirectives(scope: Scope): void {
    for (const directive of symbols.directivesIn(scope)) {
      if (directive.name !== "routine" || !directive.target || scope.kind === "file") directives.push(directive);
    }
  }

  function addUnit(unit: ProgramUnit): void {
    const procedure = symbols.ownerOf(unit.scope);
    if (procedure) {
      const stray = unit.scope.directives.filter(
        (directive) =>
          directive.name === "routine" && !directive.target && !unit.procedure?.routines.includes(directive),
      );
      directives.push(...stray.map((directive) => symbols.directive(directive)));
      const body = outlineBody(unit, symbols);
      definitions.push({ procedure, isMain: unit.kind === "program", body });
      for (const entry of unit.entries) {
        // An entry runs its subprogram's statements, so it needs them wherever it is needed itself.
        const shared = { kind: "call", callee: procedure, span: entry.span, address: "pointer" } as const;
        definitions.push({ procedure: symbols.procedures.of(entry), isMain: false, body: [shared] });
      }
    } else if (unit.kind !== "subprogram") {
      addOuterDirectives(unit.scope);
    }
    for (const inner of unit.contains) addUnit(inner);
  }

  symbols.addOwners(program.units);
  addOuterDirectives(program.scope);
  for (const unit of program.units) addUnit(unit);
  return {
    conventions: fixedForm ? { ...conventions, indents: false } : conventions,
    definitions,
    procedures: [...new Set([...symbols.procedures.values(), ...definitions.map(({ procedure }) => procedure)])],
    directives,
    exports: program.units.flatMap(({ kind, scope }) =>
      kind === "module" ? scope.variables.map((each) => symbols.variables.of(each)) : [],
    ),
    lookalikes: lookalikesIn(file),
    incomplete: false,
    mentions: () => symbols.mentions(),
    declarationIn(module, name) {
      const scope = program.units.find((unit) => unit.name === module)?.scope;
      const components = scope?.types.flatMap((type) => type.components);
      return (scope?.symbols.get(name) ?? components?.find((component) => component.name === name))?.span;
    },
  };
}

/** A comment mark, then something near `$acc`; the rest runs to a comment or a continuation mark. */
const LOOKALIKE = /^([ \t]*)((?:!|^[c*])(?:[ \t]*[$#%&][ \t]*)?(?:open|o)?a{1,2}c{1,3})([ \t]+[a-z][^!&\r\n]*)/gim;

function lookalikesIn(source: SourceFile): Outline["lookalikes"] {
  const found = [];
  for (const match of source.text.matchAll(LOOKALIKE)) {
    const [, indent, sentinel, rest] = match;
    if (sentinel.slice(1).toLowerCase() === "$acc") continue;
    const start = match.index + indent.length;
    const end = start + sentinel.length;
    found.push({
      sentinel: { source, start, end },
      meant: "!$acc",
      rest: { source, start: end, end: end + rest.length },
    });
  }
  return found;
}
