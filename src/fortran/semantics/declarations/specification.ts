/** Reads a specification part. It records what each statement declares, and then resolves it all. */
import { remembered } from "../../../source/maps.ts";
import type { Span } from "../../../source/text.ts";
import type { SyntaxNode } from "../../../syntax/tree.ts";
import { automaticParts, type Generic, type Namelist, type Procedure, type Variable } from "../../model/index.ts";
import { IGNORE_TKR } from "../../source/index.ts";
import { hasKind } from "../../syntax/lines.ts";
import type * as ast from "../../syntax/nodes.ts";
import { isUnit, keywordOf, unitName } from "../../syntax/units.ts";
import type { InterfaceBlock, Item, SubprogramSyntax, TypeDefinition, UnitSyntax } from "../../syntax/units.ts";
import { declarativeDirective, isDeclarative } from "../acc/directives.ts";
import { isCallable } from "../calls/procedures.ts";
import { genericName } from "../expressions/operators.ts";
import { findOrDeclare, undeclared } from "../lookup.ts";
import { openMpDeclaration } from "../openmp/constructs.ts";
import { checkSpecificationExpressions } from "../restrictions.ts";
import { once, type Names } from "../scope.ts";
import { DataValues } from "./data.ts";
import { declareEnumerators, defineType } from "./derived-types.ts";
import { addAttribute, addDeclaration, addEntity, newDraft, readAttribute, type Draft, type Drafts } from "./drafts.ts";
import { defineEntity } from "./entities.ts";
import { entriesOf, isSeparate } from "./headings.ts";
import type { Subprogram } from "./procedures.ts";
import { asStatementFunction, defineStatementFunction } from "./statement-functions.ts";
import { layOutStorage, type GroupSyntax, type StorageSyntax } from "./storage.ts";
import { readImplicit, readImplicitNone, readImport, readUse } from "./use.ts";

/** These statements may stand among declarations, but are read with the executable statements. */
const PASSED_OVER = new Set<Item["kind"]>(["format", "entry"]);

/** The type of `newSubprogram`, which is passed in because `procedures.ts` imports this file. */
type SubprogramFactory = (
  syntax: SubprogramSyntax,
  linkage: Procedure["linkage"],
  isInterface: boolean,
  host: Names,
) => Subprogram;

export class Specification {
  /** The position of the first executable statement. */
  end = 0;
  /** The subprograms that follow `contains`. */
  readonly subprograms: (() => Subprogram)[] = [];
  readonly data: DataValues;
  readonly drafts = new Map<string, Draft>();

  private readonly storage: StorageSyntax = { commons: new Map(), equivalences: [], attributes: [] };
  private readonly dataStatements: ast.Data[] = [];
  private readonly directives: ast.Directive[] = [];
  private readonly betweenSubprograms: ast.Directive[] = [];
  private readonly namelists = new Map<string, GroupSyntax>();
  private readonly specifics = new Map<string, readonly ast.Name[]>();

  constructor(
    readonly scope: Names,
    private readonly newSubprogram: SubprogramFactory,
  ) {
    this.data = new DataValues(scope);
  }

  readonly draft: Drafts = (name) => {
    const { text } = name;
    const earlier = this.drafts.get(text);
    if (earlier) return earlier;
    const draft = newDraft(text, name);
    this.drafts.set(text, draft);
    this.declare(text, name, () => this.define(draft));
    return draft;
  };

  /** Reads a unit's declarations, and declares its subprograms. */
  readUnit(syntax: UnitSyntax): void {
    const { scope } = this;
    const { start } = (syntax.heading ?? syntax.items[0] ?? syntax.end).node;
    if (scope.kind !== "interface")
      scope.incomplete ||= scope.hasGap(start, (syntax.contains.find(isUnit)?.heading ?? syntax.end).node.start);
    this.read(syntax.items, 0);
    if (syntax.contains.length > 0) scope.unreadNames = once(() => variableNames(syntax.items.slice(this.end)));
    for (const member of syntax.contains) {
      if (isUnit(member)) this.declareSubprogram(member);
      else this.betweenSubprograms.push(member.node);
    }
  }

  /** Reads up to the first executable statement. */
  read(items: readonly Item[], start: number): void {
    for (this.end = start; this.end < items.length && this.accept(items[this.end]);) this.end++;
  }

  /** Resolves the declarations. In a module file, it resolves only those that cannot wait for a lookup. */
  complete(): void {
    const { scope } = this;
    for (const [name, { attributes }] of this.drafts) {
      if (attributes.has("private") || attributes.has("public")) scope.access.set(name, attributes.has("public"));
    }
    if (!scope.lazy) {
      this.checkAgainstUsed();
      scope.resolveUpTo();
      for (const name of scope.generics.keys()) scope.findLocal(name);
    }
    layOutStorage(this.storage, scope);
    scope.savesAll ||= this.savesByOption();
    for (const variable of scope.savesAll ? scope.variables : []) {
      variable.saved ||= variable.role === "local" && !variable.crayPointer && automaticParts(variable).length === 0;
    }
    for (const { name, initializer, span } of scope.lazy ? [] : this.drafts.values()) {
      if (initializer?.kind === "data_values") this.data.initialize(name, span, initializer);
    }
    for (const node of scope.lazy ? [] : this.dataStatements) this.data.read(node, scope);
    if (!scope.lazy && /^(subprogram|interface|block)$/.test(scope.kind)) checkSpecificationExpressions(scope);
    for (const node of this.directives) declarativeDirective(node, scope);
    for (const node of this.betweenSubprograms) declarativeDirective(node, scope, false);
  }

  /** Whether `-fno-automatic` saves the local variables. It spares procedures that may be running twice at once. */
  private savesByOption(): boolean {
    const { kind, analysis, procedures } = this.scope;
    if (!analysis.context.options.savesLocals || kind !== "subprogram") return false;
    const { recursive, pure } = procedures[0]?.type.signature ?? {};
    return !recursive && !pure && !this.directives.some(({ text }) => /^!\$acc *routine *(?![ (])/.test(text));
  }

  /** Reads one statement, and returns false if it does not belong to the specification part. */
  private accept(item: Item): boolean {
    const { scope, draft } = this;
    const { kind, node } = item;
    switch (kind) {
      case "use":
        readUse(node, scope);
        break;
      case "import":
        readImport(node, scope);
        break;
      case "implicit_none":
        readImplicitNone(node, scope);
        break;
      case "implicit":
        readImplicit(node, scope);
        break;
      case "declaration":
      case "procedure":
        addDeclaration(node, draft, scope);
        break;
      case "attribute_statement":
        this.readAttributeStatement(node);
        break;
      case "parameter":
        this.readParameters(node);
        break;
      case "group":
        this.readGroups(node);
        break;
      case "equivalence":
        for (const { children: objects } of node.children) {
          for (const object of objects) draft(baseName(object));
          this.storage.equivalences.push(objects);
        }
        break;
      case "data":
        this.dataStatements.push(node);
        break;
      case "derived_type":
        this.readType(item);
        break;
      case "enum":
        declareEnumerators(item, scope);
        break;
      case "interface":
        this.readInterface(item);
        break;
      case "generic":
        this.addSpecifics(node.field("name"), node.fields("specific"), node);
        break;
      case "directive":
        return this.readDirective(node);
      case "openmp_declaration":
        openMpDeclaration(item, scope);
        break;
      case "assignment": {
        const syntax = asStatementFunction(node, this.drafts, scope);
        if (!syntax) return false;
        draft(syntax.name).statementFunction = syntax;
        break;
      }
      case "error":
        scope.incomplete = true;
        break;
      default:
        return PASSED_OVER.has(kind);
    }
    return true;
  }

  private declare(name: string, span: Span, resolve: () => void): void {
    const { scope } = this;
    if (scope.pending.has(name) || scope.symbols.has(name))
      scope.fault(span, `'${name}' is already declared`, "redeclared");
    scope.declare(name, resolve);
  }

  private define(draft: Draft): void {
    const { scope } = this;
    if (draft.statementFunction) return defineStatementFunction(draft, draft.statementFunction, scope);
    const body = draft.body?.();
    if (!body) return defineEntity(draft, scope);
    const [procedure] = body.procedures;
    scope.interfaces.push(procedure);
    if (draft.role === "local" && !draft.attributes.has("pointer")) scope.define(procedure);
    else defineEntity(draft, scope, procedure.type);
    body.specify();
  }

  private checkAgainstUsed(): void {
    const { scope } = this;
    if (scope.used.size === 0 && scope.imports.size === 0) return;
    for (const { name, span, attributes, role } of this.drafts.values()) {
      const other = scope.imported(name).find((symbol) => symbol?.kind === "variable" || symbol?.kind === "type");
      if (!other || attributes.has("intrinsic")) continue;
      const module = `the module '${other.scope.name}'`;
      if (role === "dummy") scope.diagnostics.extension(span, `the argument '${name}' hides that name of ${module}`);
      else scope.fault(span, `'${name}' is already declared in ${module}`, "redeclared");
    }
  }

  private declareSubprogram(syntax: SubprogramSyntax): void {
    const { scope } = this;
    const linkage = scope.kind === "module" || scope.kind === "submodule" ? "module" : "internal";
    const subprogram = once(() => this.newSubprogram(syntax, linkage, false, scope));
    this.subprograms.push(subprogram);
    const { heading } = syntax;
    if (heading.kind === "error") scope.incomplete = true;
    // The interface of a separate module procedure stands for it.
    const hasInterface = isSeparate(syntax) && (scope.kind === "submodule" || this.drafts.has(unitName(syntax)));
    if (heading.kind !== "subprogram" || hasInterface) return;
    [heading.node, ...entriesOf(syntax)].forEach((node, position) => {
      const name = node.field("name");
      this.declare(name.text, name, () => {
        scope.define(subprogram().procedures[position]);
        subprogram().specify();
      });
    });
  }

  private readAttributeStatement(node: ast.AttributeStatement): void {
    const { scope, draft } = this;
    const keyword = keywordOf(node);
    const entities = node.fields("entity");
    if (keyword === "public" || keyword === "private") {
      const names = entities.map((entity) => genericName(entity.kind === "entity" ? entity.first : entity));
      for (const name of names.length > 0 ? names : [""]) scope.access.set(name, keyword === "public");
      return;
    }
    if (keyword === "save" && entities.length === 0) scope.savesAll = true;
    for (const entity of entities) {
      if (entity.kind === "group_name") {
        this.storage.attributes.push({ name: entity, bind: node.field("arguments") });
      } else if (entity.kind === "parenthesized" && keyword === "pointer") {
        this.readCrayPointer(entity);
      } else if (entity.kind !== "entity") {
        scope.fault(entity, "expected a name", "syntax");
      } else if (!this.appliesToOuter(entity.first.text, keyword)) {
        addAttribute(addEntity(entity, draft, scope), keyword, node.field("arguments") ?? node);
      }
    }
  }

  /**
   * Applies `volatile` or `asynchronous` to a variable of a module or of the host, and returns whether the name is one.
   */
  private appliesToOuter(name: string, attribute: string): boolean {
    if ((attribute !== "volatile" && attribute !== "asynchronous") || this.drafts.has(name)) return false;
    const symbol = this.scope.find(name);
    if (symbol?.kind === "variable") symbol[attribute] = true;
    return symbol !== undefined;
  }

  private readCrayPointer(pair: ast.Parenthesized): void {
    const [pointer, pointee] = pair.children;
    if (pointer.kind !== "name" || !pointee)
      return void this.scope.fault(pair, "expected '(pointer, pointee)'", "syntax");
    this.draft(pointer).attributes.set("cray", pair);
    const draft = this.draft(baseName(pointee));
    draft.crayPointer = pointer;
    if (pointee.kind === "reference") draft.dimensions = pointee.children[1];
  }

  private readParameters(statement: ast.Parameter): void {
    const { scope } = this;
    const { first } = statement;
    const isBare = first.kind === "named";
    if (isBare) scope.diagnostics.extension(statement, "the standard wants parentheses around these constants");
    for (const node of isBare ? statement.children : first.children) {
      if (node.kind !== "named") {
        scope.fault(node, "expected 'name = value'", "syntax");
        continue;
      }
      const [name, value] = node.children;
      const draft = this.draft(name);
      draft.attributes.set("parameter", node);
      draft.initializer = value;
      draft.isBareParameter = isBare;
    }
  }

  private readGroups(node: ast.Group): void {
    const [keyword, ...parts] = node.children;
    const isCommon = keyword.text === "common";
    const groups = isCommon ? this.storage.commons : this.namelists;
    let group: ast.Keyword | ast.Name = keyword;
    for (const part of parts) {
      if (part.kind === "group_name") {
        group = part.first ?? keyword;
        continue;
      }
      const name = group === keyword ? "" : group.text;
      const span = group;
      const syntax = remembered(groups, name, () => ({ span, members: [] }));
      if (!isCommon && syntax.members.length === 0) this.declare(name, span, () => this.defineNamelist(name, syntax));
      syntax.members.push(part.first);
      if (isCommon) addEntity(part, this.draft, this.scope);
    }
  }

  private defineNamelist(name: string, { span, members: names }: GroupSyntax): void {
    const { scope } = this;
    const { members } = scope.define<Namelist>({ kind: "namelist", name, span, scope, members: [] });
    for (const member of names) {
      const variable = findOrDeclare(member.text, member, scope);
      if (variable.kind === "variable" && variable.role !== "constant") members.push({ name: member.text, variable });
      else if (variable.kind !== "unknown") scope.fault(member, `'${member.text}' is not a variable`);
    }
  }

  private readType(item: TypeDefinition): void {
    const name = item.node.field("name");
    this.declare(name.text, name, () => defineType(item, this.scope));
    this.readAccess(name.text, item.node);
  }

  private readAccess(name: string, statement: ast.DerivedType | ast.Generic | ast.Interface): void {
    for (const [attribute] of statement.fields("attribute").map(readAttribute)) {
      if (attribute === "public" || attribute === "private") this.scope.access.set(name, attribute === "public");
    }
  }

  private readInterface({ node, members }: InterfaceBlock): void {
    const { scope } = this;
    const names: ast.Name[] = [];
    for (const member of members) {
      if (isUnit(member) && member.heading.kind === "subprogram") {
        const name = member.heading.node.field("name");
        const concrete = isSeparate(member) ? "module" : "external";
        const linkage = keywordOf(node) === "interface" ? concrete : "abstract";
        const draft = this.draft(name);
        if (draft.body || draft.type) scope.fault(name, `'${unitName(member)}' is already declared`, "redeclared");
        draft.body = () => this.newSubprogram(member, linkage, true, scope);
        names.push(name);
      } else if (isUnit(member) || member.kind === "error") {
        scope.incomplete = true;
      } else if (member.kind === "module_procedure" || member.kind === "procedure") {
        names.push(...member.node.fields("entity").map((entity) => entity.first));
      } else if (member.kind !== "directive" || !this.readDirective(member.node)) {
        scope.fault(
          member.node,
          "this cannot stand in an interface block",
          member.kind === "directive" ? "misplaced-directive" : "syntax",
        );
      }
    }
    const generic = node.field("name");
    if (generic) this.addSpecifics(generic, names, node);
  }

  private addSpecifics(
    span: ast.GenericName,
    names: readonly ast.Name[],
    statement: ast.Generic | ast.Interface,
  ): void {
    const name = genericName(span);
    this.specifics.set(name, [...(this.specifics.get(name) ?? []), ...names]);
    this.scope.generics.set(
      name,
      once(() => this.defineGeneric(name, span)),
    );
    this.scope.forgetLookups();
    this.readAccess(name, statement);
  }

  private defineGeneric(name: string, span: Span): Generic {
    const { scope } = this;
    const generic: Generic = { kind: "generic", name, span, scope, specifics: [], incomplete: false };
    for (const node of this.specifics.get(name) ?? []) {
      const specific = findSpecific(node.text, scope);
      if (specific) generic.specifics.push(specific);
      else generic.incomplete = true;
      const other =
        specific || node.text === name ? undefined : (scope.find(node.text) ?? undeclared(node.text, node, scope));
      if (other && other.kind !== "unknown") scope.fault(node, `'${node.text}' is not a procedure`);
    }
    return generic;
  }

  /** Reads a directive, and returns false if it does not belong to the specification part. */
  private readDirective(node: ast.Directive): boolean {
    if (!node.text.startsWith(IGNORE_TKR)) {
      const belongs = isDeclarative(node);
      if (belongs) this.directives.push(node);
      return belongs;
    }
    const items = [...node.text.slice(IGNORE_TKR.length).matchAll(/(?:\( *([a-z]+) *\) *)?([a-z][\w$]*)/g)];
    const all = [...this.drafts.values()].filter(({ role }) => role === "dummy");
    for (const draft of all) {
      const item = items.length === 0 ? [] : items.find(([, , name]) => name === draft.name);
      if (item) draft.ignores = item[1]?.replace("a", "tkr") ?? "tkr";
    }
    return true;
  }
}

/** The name that a designator starts with. */
function baseName(node: SyntaxNode): SyntaxNode {
  while (node.first) node = node.first;
  return node;
}

/**
 * The names in some statements, other than those of components and keyword arguments. It reads statements with syntax
 * errors too.
 */
function variableNames(items: readonly Item[]): Set<string> {
  const names = new Set<string>();
  const pending = items.map<SyntaxNode>(({ node }) => node);
  for (let node = pending.pop(); node; node = pending.pop()) {
    if (hasKind(node, "name")) names.add(node.text);
    for (const child of node.children.slice(hasKind(node, "named") ? 1 : 0, hasKind(node, "member") ? 1 : undefined))
      pending.push(child);
  }
  return names;
}

/** The procedure of this name, even if a generic name hides it. */
function findSpecific(name: string, scope: Names | undefined): Procedure | Variable | undefined {
  if (!scope) return undefined;
  const candidates = [scope.own(name), ...scope.imported(name)].flatMap((symbol) =>
    symbol?.kind === "generic" ? symbol.specifics.filter((specific) => specific.name === name) : (symbol ?? []),
  );
  return candidates.length > 0 ? candidates.find(isCallable) : findSpecific(name, scope.hostFor(name));
}
