/** The nodes of the grammar `fortran`. `npm run build:parsers` generated this from the sources e1fbcdbf34f1d774. */
/* eslint @typescript-eslint/no-empty-object-type: off -- Aliases this recursive would be too deep for TypeScript. */
import type { SyntaxNode } from "../../syntax/tree.ts";
import type { TypedNode } from "../../syntax/typed.ts";

interface Grammar {
  readonly nodes: Nodes;
  readonly role: Role;
}

type Node<Kind extends string, Children extends SyntaxNode[], Fields extends object = object> = TypedNode<
  Grammar,
  Kind,
  Children,
  Fields
>;

export type Token<Kind extends string> = Node<Kind, []>;

export type Role =
  | "ancestor"
  | "arguments"
  | "attribute"
  | "bare"
  | "cobounds"
  | "code"
  | "condition"
  | "controls"
  | "dummies"
  | "entity"
  | "extent"
  | "format"
  | "header"
  | "initial"
  | "interface"
  | "item"
  | "keyword"
  | "label"
  | "length"
  | "letters"
  | "limit"
  | "locality"
  | "lower"
  | "mask"
  | "name"
  | "nature"
  | "object"
  | "only"
  | "operator"
  | "parameters"
  | "parent"
  | "prefix"
  | "quiet"
  | "selector"
  | "specific"
  | "stride"
  | "suffix"
  | "target"
  | "type"
  | "unit"
  | "upper"
  | "values"
  | "variable";
export interface Nodes {
  allocation: Allocation;
  any_rank: AnyRank;
  arguments: Arguments;
  arithmetic_if: ArithmeticIf;
  array: Array;
  assign: Assign;
  assigned_goto: AssignedGoto;
  assignment: Assignment;
  associate: Associate;
  attribute: Attribute;
  attribute_statement: AttributeStatement;
  binary: Binary;
  block: Block;
  block_data: BlockData;
  boz: Boz;
  call: Call;
  case: Case;
  coindexed: Coindexed;
  computed_goto: ComputedGoto;
  construct_name: ConstructName;
  contains: Contains;
  continue: Continue;
  cosubscripts: Cosubscripts;
  data: Data;
  data_set: DataSet;
  data_values: DataValues;
  declaration: Declaration;
  defined_operator: DefinedOperator;
  derived_type: DerivedType;
  digits: Digits;
  directive: Directive;
  do: Do;
  do_concurrent: DoConcurrent;
  do_while: DoWhile;
  else: Else;
  else_if: ElseIf;
  else_where: ElseWhere;
  end: End;
  entity: Entity;
  entry: Entry;
  enum: Enum;
  enumerator: Enumerator;
  equivalence: Equivalence;
  final: Final;
  forall: Forall;
  forall_statement: ForallStatement;
  format: Format;
  generic: Generic;
  generic_spec: GenericSpec;
  goto: Goto;
  group: Group;
  group_name: GroupName;
  if_statement: IfStatement;
  if_then: IfThen;
  image_construct: ImageConstruct;
  image_control: ImageControl;
  implicit: Implicit;
  implicit_none: ImplicitNone;
  implicit_rule: ImplicitRule;
  import: Import;
  integer: Integer;
  interface: Interface;
  io: Io;
  jump: Jump;
  keyword: Keyword;
  label: Label;
  logical: Logical;
  member: Member;
  module: Module;
  module_procedure: ModuleProcedure;
  name: Name;
  named: Named;
  only: Only;
  parameter: Parameter;
  parenthesized: Parenthesized;
  passing: Passing;
  pointer_assignment: PointerAssignment;
  prefix: Prefix;
  procedure: Procedure;
  program: Program;
  range: Range;
  real: Real;
  reduce: Reduce;
  reference: Reference;
  rename: Rename;
  repeated: Repeated;
  return: Return;
  return_label: ReturnLabel;
  select: Select;
  sequence: Sequence;
  source: Source;
  star: Star;
  stop: Stop;
  string: String;
  submodule: Submodule;
  subprogram: Subprogram;
  type_is: TypeIs;
  type_spec: TypeSpec;
  typed_arguments: TypedArguments;
  unary: Unary;
  use: Use;
  where: Where;
  where_statement: WhereStatement;
}
export type AnyNode =
  | Nodes[keyof Nodes]
  | Token<
      | "*"
      | "**"
      | "+"
      | "-"
      | ".and."
      | ".eq."
      | ".eqv."
      | ".ge."
      | ".gt."
      | ".le."
      | ".lt."
      | ".ne."
      | ".neqv."
      | ".not."
      | ".or."
      | ".xor."
      | "/"
      | "//"
      | "/="
      | "<"
      | "<="
      | "<>"
      | "=="
      | ">"
      | ">="
      | "read"
      | "type"
    >;
export type Action =
  | Allocation
  | ArithmeticIf
  | Assign
  | AssignedGoto
  | Call
  | ComputedGoto
  | Continue
  | ForallStatement
  | Goto
  | ImageControl
  | Io
  | Jump
  | Return
  | Stop
  | WhereStatement;
export type Argument = Expression | AnyRank | Named | Passing | Range | ReturnLabel | Star;
export type AnyAssignment = Assignment | PointerAssignment;
export type DataValue = Primary | Unary;
export type Designator = Coindexed | Member | Name | Reference | String;
export type Expression = DataValue | Binary;
export type GenericName = GenericSpec | Name;
export type Primary = Designator | Array | Boz | Integer | Logical | Parenthesized | Real;
export type Statement =
  | Action
  | AnyAssignment
  | Associate
  | AttributeStatement
  | Block
  | BlockData
  | Case
  | Contains
  | Data
  | Declaration
  | DerivedType
  | Directive
  | Do
  | DoConcurrent
  | DoWhile
  | Else
  | ElseIf
  | ElseWhere
  | End
  | Entry
  | Enum
  | Enumerator
  | Equivalence
  | Final
  | Forall
  | Format
  | Generic
  | Group
  | IfStatement
  | IfThen
  | ImageConstruct
  | Implicit
  | ImplicitNone
  | Import
  | Interface
  | Module
  | ModuleProcedure
  | Parameter
  | Procedure
  | Program
  | Select
  | Sequence
  | Submodule
  | Subprogram
  | TypeIs
  | Use
  | Where;
export interface Allocation extends Node<
  "allocation",
  [Keyword, TypedArguments],
  { arguments: TypedArguments; keyword: Keyword }
> {}
export interface AnyRank extends Node<"any_rank", []> {}
export interface Arguments extends Node<"arguments", Argument[]> {}
export interface ArithmeticIf extends Node<"arithmetic_if", [Expression, Digits, ...Digits[]]> {}
export interface Array extends Node<"array", Expression[], { type: Expression | undefined }> {}
export interface Assign extends Node<"assign", [Digits, Name]> {}
export interface AssignedGoto extends Node<
  "assigned_goto",
  [Name, ...Digits[]],
  { label: Digits | undefined; selector: Name }
> {}
export interface Assignment extends Node<"assignment", [Designator, Expression]> {}
export interface Associate extends Node<"associate", [Arguments]> {}
export interface Attribute extends Node<
  "attribute",
  [Name] | [Name, Arguments | Cosubscripts] | [Name, Arguments, Cosubscripts],
  { arguments: Arguments | undefined; cobounds: Cosubscripts | undefined; name: Name }
> {}
export interface AttributeStatement extends Node<
  "attribute_statement",
  [Keyword, ...(Arguments | Entity | GenericSpec | GroupName | Parenthesized)[]],
  {
    arguments: Arguments | undefined;
    entity: Entity | GenericSpec | GroupName | Parenthesized | undefined;
    keyword: Keyword;
  }
> {}
export interface Binary extends Node<
  "binary",
  [
    Expression,
    (
      | DefinedOperator
      | Token<
          | "*"
          | "**"
          | "+"
          | "-"
          | ".and."
          | ".eq."
          | ".eqv."
          | ".ge."
          | ".gt."
          | ".le."
          | ".lt."
          | ".ne."
          | ".neqv."
          | ".or."
          | ".xor."
          | "/"
          | "//"
          | "/="
          | "<"
          | "<="
          | "<>"
          | "=="
          | ">"
          | ">="
        >
    ),
    Expression,
  ],
  {
    operator:
      | DefinedOperator
      | Token<
          | "*"
          | "**"
          | "+"
          | "-"
          | ".and."
          | ".eq."
          | ".eqv."
          | ".ge."
          | ".gt."
          | ".le."
          | ".lt."
          | ".ne."
          | ".neqv."
          | ".or."
          | ".xor."
          | "/"
          | "//"
          | "/="
          | "<"
          | "<="
          | "<>"
          | "=="
          | ">"
          | ">="
        >;
  }
> {}
export interface Block extends Node<"block", []> {}
export interface BlockData extends Node<"block_data", [] | [Name], { name: Name | undefined }> {}
export interface Boz extends Node<"boz", []> {}
export interface Call extends Node<"call", [Designator]> {}
export interface Case extends Node<
  "case",
  [Keyword] | [Keyword, Arguments | Name] | [Keyword, Arguments, Name],
  { arguments: Arguments | undefined; keyword: Keyword; name: Name | undefined }
> {}
export interface Coindexed extends Node<"coindexed", [Designator, Cosubscripts]> {}
export interface ComputedGoto extends Node<
  "computed_goto",
  [Digits, Expression | Digits, ...(Expression | Digits)[]],
  { label: Digits; selector: Expression }
> {}
export interface ConstructName extends Node<"construct_name", [Name]> {}
export interface Contains extends Node<"contains", []> {}
export interface Continue extends Node<"continue", []> {}
export interface Cosubscripts extends Node<"cosubscripts", [Argument, ...Argument[]]> {}
export interface Data extends Node<"data", [DataSet, ...DataSet[]]> {}
export interface DataSet extends Node<
  "data_set",
  [Designator | Parenthesized, Designator | DataValues | Parenthesized, ...(Designator | DataValues | Parenthesized)[]],
  { object: Designator | Parenthesized; values: DataValues }
> {}
export interface DataValues extends Node<"data_values", [DataValue | Repeated, ...(DataValue | Repeated)[]]> {}
export interface Declaration extends Node<
  "declaration",
  [TypeSpec, Attribute | Entity, ...(Attribute | Entity)[]],
  { attribute: Attribute | undefined; entity: Entity | undefined; type: TypeSpec }
> {}
export interface DefinedOperator extends Node<"defined_operator", []> {}
export interface DerivedType extends Node<
  "derived_type",
  [Attribute | Name, ...(Arguments | Attribute | Name)[]],
  { attribute: Attribute | undefined; name: Name; parameters: Arguments | undefined }
> {}
export interface Digits extends Node<"digits", []> {}
export interface Directive extends Node<"directive", []> {}
export interface Do extends Node<
  "do",
  (Expression | Digits)[],
  { label: Digits | undefined; limit: Expression | undefined; variable: Name | undefined }
> {}
export interface DoConcurrent extends Node<
  "do_concurrent",
  [Digits | TypedArguments, ...(Attribute | Reduce | TypedArguments)[]],
  { header: TypedArguments; label: Digits | undefined; locality: Attribute | Reduce | undefined }
> {}
export interface DoWhile extends Node<
  "do_while",
  [Expression] | [Digits, Expression],
  { condition: Expression; label: Digits | undefined }
> {}
export interface Else extends Node<"else", [] | [Name], { name: Name | undefined }> {}
export interface ElseIf extends Node<"else_if", [Expression] | [Expression, Name], { name: Name | undefined }> {}
export interface ElseWhere extends Node<
  "else_where",
  [] | [Expression] | [Expression, Name],
  { mask: Expression | undefined; name: Name | undefined }
> {}
export interface End extends Node<
  "end",
  [] | [Keyword] | [Keyword, GenericName | Arguments] | [Keyword, Arguments, GenericName],
  { keyword: Keyword | undefined; name: GenericName | undefined }
> {}
export interface Entity extends Node<
  "entity",
  [Name, ...(Expression | Arguments | Cosubscripts | DataValues | Digits)[]],
  {
    arguments: Arguments | undefined;
    cobounds: Cosubscripts | undefined;
    initial: Expression | undefined;
    length: Arguments | Digits | undefined;
    name: Name;
    target: Expression | undefined;
    values: DataValues | undefined;
  }
> {}
export interface Entry extends Node<
  "entry",
  [Name, ...(Arguments | Attribute)[]],
  { dummies: Arguments | undefined; name: Name; suffix: Attribute | undefined }
> {}
export interface Enum extends Node<"enum", [Attribute]> {}
export interface Enumerator extends Node<"enumerator", [Entity, ...Entity[]], { entity: Entity }> {}
export interface Equivalence extends Node<"equivalence", [Arguments, ...Arguments[]]> {}
export interface Final extends Node<"final", [Name, ...Name[]]> {}
export interface Forall extends Node<"forall", [TypedArguments]> {}
export interface ForallStatement extends Node<"forall_statement", [TypedArguments, AnyAssignment]> {}
export interface Format extends Node<"format", []> {}
export interface Generic extends Node<
  "generic",
  [GenericName | Attribute, GenericName, ...Name[]],
  { attribute: Attribute | undefined; name: GenericName; specific: Name }
> {}
export interface GenericSpec extends Node<"generic_spec", []> {}
export interface Goto extends Node<"goto", [Digits]> {}
export interface Group extends Node<
  "group",
  [Keyword, Attribute | GroupName, ...(Attribute | GroupName)[]],
  { keyword: Keyword }
> {}
export interface GroupName extends Node<"group_name", [] | [Name]> {}
export interface IfStatement extends Node<"if_statement", [Expression, Action | AnyAssignment]> {}
export interface IfThen extends Node<"if_then", [Expression]> {}
export interface ImageConstruct extends Node<
  "image_construct",
  [Keyword] | [Keyword, Arguments],
  { keyword: Keyword }
> {}
export interface ImageControl extends Node<"image_control", [Keyword] | [Keyword, Arguments], { keyword: Keyword }> {}
export interface Implicit extends Node<"implicit", [ImplicitRule, ...ImplicitRule[]]> {}
export interface ImplicitNone extends Node<"implicit_none", [] | [Arguments]> {}
export interface ImplicitRule extends Node<
  "implicit_rule",
  [TypeSpec] | [TypeSpec, Arguments],
  { letters: Arguments | undefined; type: TypeSpec }
> {}
export interface Import extends Node<"import", Name[], { extent: Name | undefined; item: Name | undefined }> {}
export interface Integer extends Node<"integer", []> {}
export interface Interface extends Node<
  "interface",
  [Keyword] | [Keyword, GenericName],
  { keyword: Keyword; name: GenericName | undefined }
> {}
export interface Io extends Node<
  "io",
  [Keyword | Token<"read" | "type">, Expression | Arguments | Star, ...Expression[]],
  {
    controls: Arguments | undefined;
    format: Expression | Star | undefined;
    item: Expression | undefined;
    keyword: Keyword | Token<"read" | "type">;
    unit: Expression | undefined;
  }
> {}
export interface Jump extends Node<"jump", [Keyword] | [Keyword, Name], { keyword: Keyword; name: Name | undefined }> {}
export interface Keyword extends Node<"keyword", []> {}
export interface Label extends Node<"label", []> {}
export interface Logical extends Node<"logical", []> {}
export interface Member extends Node<"member", [Designator, Name]> {}
export interface Module extends Node<"module", [Name], { name: Name }> {}
export interface ModuleProcedure extends Node<"module_procedure", [Entity, ...Entity[]], { entity: Entity }> {}
export interface Name extends Node<"name", []> {}
export interface Named extends Node<"named", [Name, Expression | Range | Star]> {}
export interface Only extends Node<"only", []> {}
export interface Parameter extends Node<"parameter", [Arguments | Named, ...Named[]], { bare: Named | undefined }> {}
export interface Parenthesized extends Node<
  "parenthesized",
  [Expression | Named, ...(Expression | Named)[]],
  { type: Expression | undefined }
> {}
export interface Passing extends Node<"passing", [Name, Expression]> {}
export interface PointerAssignment extends Node<"pointer_assignment", [Designator, Expression]> {}
export interface Prefix extends Node<"prefix", []> {}
export interface Procedure extends Node<
  "procedure",
  [Arguments | Attribute | Entity, ...(Attribute | Entity)[]],
  { attribute: Attribute | undefined; entity: Entity | undefined; interface: Arguments | undefined }
> {}
export interface Program extends Node<"program", [Name], { name: Name }> {}
export interface Range extends Node<
  "range",
  [] | [Expression | Star] | [Expression | Star, Expression | Star] | [Expression, Expression | Star, Expression],
  { lower: Expression | undefined; stride: Expression | undefined; upper: Expression | Star | undefined }
> {}
export interface Real extends Node<"real", []> {}
export interface Reduce extends Node<"reduce", [Keyword, Name, ...Name[]], { item: Name; operator: Keyword }> {}
export interface Reference extends Node<"reference", [Designator, Arguments]> {}
export interface Rename extends Node<"rename", [GenericName, GenericName]> {}
export interface Repeated extends Node<"repeated", [Primary, DataValue]> {}
export interface Return extends Node<"return", [] | [Expression]> {}
export interface ReturnLabel extends Node<"return_label", [Digits]> {}
export interface Select extends Node<"select", [Keyword, Arguments], { arguments: Arguments; keyword: Keyword }> {}
export interface Sequence extends Node<"sequence", []> {}
export interface Source extends Node<"source", (Statement | Expression | ConstructName | Label)[]> {}
export interface Star extends Node<"star", []> {}
export interface Stop extends Node<
  "stop",
  [Keyword] | [Keyword, Expression | Named] | [Keyword, Expression, Named],
  { code: Expression | undefined; keyword: Keyword; quiet: Named | undefined }
> {}
export interface String extends Node<"string", []> {}
export interface Submodule extends Node<
  "submodule",
  [Name, Name] | [Name, Name, Name],
  { ancestor: Name; name: Name; parent: Name | undefined }
> {}
export interface Subprogram extends Node<
  "subprogram",
  [
    Keyword | Prefix | TypeSpec,
    Keyword | Name | Prefix | TypeSpec,
    ...(Arguments | Attribute | Keyword | Name | Prefix | TypeSpec)[],
  ],
  {
    dummies: Arguments | undefined;
    keyword: Keyword;
    name: Name;
    prefix: Prefix | undefined;
    suffix: Attribute | undefined;
    type: TypeSpec | undefined;
  }
> {}
export interface TypeIs extends Node<
  "type_is",
  [Expression] | [Expression, Name],
  { name: Name | undefined; type: Expression }
> {}
export interface TypeSpec extends Node<
  "type_spec",
  [Keyword] | [Keyword | Token<"type">, Arguments | Digits],
  { arguments: Arguments | undefined; keyword: Keyword | Token<"type">; length: Arguments | Digits | undefined }
> {}
export interface TypedArguments extends Node<
  "typed_arguments",
  [Expression | Named, ...(Expression | Named)[]],
  { type: Expression | undefined }
> {}
export interface Unary extends Node<
  "unary",
  [DefinedOperator | Token<"+" | "-" | ".not.">, Expression],
  { operator: DefinedOperator | Token<"+" | "-" | ".not."> }
> {}
export interface Use extends Node<
  "use",
  [Name, ...(GenericName | Only | Rename)[]],
  { item: GenericName | Rename | undefined; name: Name; nature: Name | undefined; only: Only | undefined }
> {}
export interface Where extends Node<"where", [Expression]> {}
export interface WhereStatement extends Node<"where_statement", [Expression, AnyAssignment]> {}
