/** The nodes of the grammar `c`. `npm run build:parsers` generated this from the sources 7f62ebccb5f0c689. */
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
  | "alternative"
  | "argument"
  | "arguments"
  | "body"
  | "clobber"
  | "condition"
  | "consequence"
  | "constraint"
  | "declarator"
  | "designator"
  | "end"
  | "field"
  | "function"
  | "initializer"
  | "input"
  | "keyword"
  | "label"
  | "left"
  | "length"
  | "lower"
  | "message"
  | "name"
  | "operand"
  | "operator"
  | "output"
  | "parameter"
  | "parameters"
  | "right"
  | "size"
  | "start"
  | "target"
  | "template"
  | "type"
  | "underlying"
  | "update"
  | "value"
  | "width";
export interface Nodes {
  alignas_specifier: AlignasSpecifier;
  argument_list: ArgumentList;
  array_declarator: ArrayDeclarator;
  asm_label: AsmLabel;
  asm_operand: AsmOperand;
  asm_statement: AsmStatement;
  assignment_expression: AssignmentExpression;
  atomic_specifier: AtomicSpecifier;
  attribute: Attribute;
  attribute_specifier: AttributeSpecifier;
  binary_expression: BinaryExpression;
  break_statement: BreakStatement;
  call_expression: CallExpression;
  case_label: CaseLabel;
  cast_expression: CastExpression;
  char_literal: CharLiteral;
  comma_expression: CommaExpression;
  complex_specifier: ComplexSpecifier;
  compound_literal_expression: CompoundLiteralExpression;
  compound_statement: CompoundStatement;
  concatenated_string: ConcatenatedString;
  conditional_expression: ConditionalExpression;
  continue_statement: ContinueStatement;
  declaration: Declaration;
  do_statement: DoStatement;
  enum_specifier: EnumSpecifier;
  enumerator: Enumerator;
  enumerator_list: EnumeratorList;
  expression_statement: ExpressionStatement;
  field_designator: FieldDesignator;
  field_expression: FieldExpression;
  for_statement: ForStatement;
  function_declarator: FunctionDeclarator;
  function_definition: FunctionDefinition;
  generic_association: GenericAssociation;
  generic_expression: GenericExpression;
  goto_statement: GotoStatement;
  identifier: Identifier;
  if_statement: IfStatement;
  init_declarator: InitDeclarator;
  initializer_list: InitializerList;
  initializer_pair: InitializerPair;
  label: Label;
  label_address: LabelAddress;
  label_declaration: LabelDeclaration;
  marked_statement: MarkedStatement;
  member_list: MemberList;
  number_literal: NumberLiteral;
  offsetof_expression: OffsetofExpression;
  parameter_declaration: ParameterDeclaration;
  parameter_list: ParameterList;
  parenthesized_declarator: ParenthesizedDeclarator;
  parenthesized_expression: ParenthesizedExpression;
  pointer_declarator: PointerDeclarator;
  pragma: Pragma;
  primitive_type: PrimitiveType;
  record_specifier: RecordSpecifier;
  return_statement: ReturnStatement;
  section_expression: SectionExpression;
  sizeof_expression: SizeofExpression;
  statement_expression: StatementExpression;
  static_assertion: StaticAssertion;
  storage_class_specifier: StorageClassSpecifier;
  string_literal: StringLiteral;
  subscript_designator: SubscriptDesignator;
  subscript_expression: SubscriptExpression;
  subscript_range_designator: SubscriptRangeDesignator;
  switch_statement: SwitchStatement;
  trait_expression: TraitExpression;
  trait_name: TraitName;
  translation_unit: TranslationUnit;
  type_descriptor: TypeDescriptor;
  type_qualifier: TypeQualifier;
  typeof_specifier: TypeofSpecifier;
  unary_expression: UnaryExpression;
  update_expression: UpdateExpression;
  va_arg_expression: VaArgExpression;
  variadic_parameter: VariadicParameter;
  while_statement: WhileStatement;
}
export type AnyNode =
  | Nodes[keyof Nodes]
  | Token<
      | "!"
      | "!="
      | "%"
      | "%="
      | "&"
      | "&&"
      | "&="
      | "*"
      | "*="
      | "+"
      | "++"
      | "+="
      | "-"
      | "--"
      | "-="
      | "->"
      | "."
      | "/"
      | "/="
      | "<"
      | "<<"
      | "<<="
      | "<="
      | "="
      | "=="
      | ">"
      | ">="
      | ">>"
      | ">>="
      | "^"
      | "^="
      | "_Alignof"
      | "__alignof"
      | "__alignof__"
      | "__imag"
      | "__imag__"
      | "__real"
      | "__real__"
      | "sizeof"
      | "struct"
      | "union"
      | "|"
      | "|="
      | "||"
      | "~"
    >;
export type AbstractDeclarator = ArrayDeclarator | FunctionDeclarator | ParenthesizedDeclarator | PointerDeclarator;
export type AnyExpression = Expression | CommaExpression;
export type BareStatement =
  | AsmStatement
  | BreakStatement
  | CompoundStatement
  | ContinueStatement
  | DoStatement
  | ExpressionStatement
  | ForStatement
  | GotoStatement
  | IfStatement
  | ReturnStatement
  | SwitchStatement
  | WhileStatement;
export type BlockItem = BareStatement | Marker | Declaration | FunctionDefinition | StaticAssertion;
export type Declarator = AbstractDeclarator | Identifier;
export type Designator = FieldDesignator | SubscriptDesignator | SubscriptRangeDesignator;
export type Initializer = Expression | InitializerList;
export type Marker = CaseLabel | Label | LabelDeclaration | Pragma;
export type Modifier = Qualifier | AlignasSpecifier | ComplexSpecifier | StorageClassSpecifier;
export type Qualifier = AttributeSpecifier | TypeQualifier;
export type String = ConcatenatedString | StringLiteral;
export type TypeKeyword = AtomicSpecifier | EnumSpecifier | PrimitiveType | RecordSpecifier | TypeofSpecifier;
export type Expression =
  | String
  | AssignmentExpression
  | BinaryExpression
  | CallExpression
  | CastExpression
  | CharLiteral
  | CompoundLiteralExpression
  | ConditionalExpression
  | FieldExpression
  | GenericExpression
  | Identifier
  | LabelAddress
  | NumberLiteral
  | OffsetofExpression
  | ParenthesizedExpression
  | SectionExpression
  | SizeofExpression
  | StatementExpression
  | SubscriptExpression
  | TraitExpression
  | UnaryExpression
  | UpdateExpression
  | VaArgExpression;
export type Statement = BareStatement | MarkedStatement;
export interface AlignasSpecifier extends Node<
  "alignas_specifier",
  [AnyExpression | TypeDescriptor],
  { operand: AnyExpression | TypeDescriptor }
> {}
export interface ArgumentList extends Node<"argument_list", Expression[]> {}
export interface ArrayDeclarator extends Node<
  "array_declarator",
  (Expression | AbstractDeclarator | StorageClassSpecifier | TypeQualifier | Token<"*">)[],
  { declarator: Declarator | undefined; size: Expression | Token<"*"> | undefined }
> {}
export interface AsmLabel extends Node<"asm_label", [String]> {}
export interface AsmOperand extends Node<
  "asm_operand",
  [String, AnyExpression] | [Identifier, String, AnyExpression],
  { constraint: String; name: Identifier | undefined; value: AnyExpression }
> {}
export interface AsmStatement extends Node<
  "asm_statement",
  [
    String | StorageClassSpecifier | TypeQualifier,
    ...(String | AsmOperand | Identifier | StorageClassSpecifier | TypeQualifier)[],
  ],
  {
    clobber: String | undefined;
    input: AsmOperand | undefined;
    label: Identifier | undefined;
    output: AsmOperand | undefined;
    template: String;
  }
> {}
export interface AssignmentExpression extends Node<
  "assignment_expression",
  [Expression, Token<"%=" | "&=" | "*=" | "+=" | "-=" | "/=" | "<<=" | "=" | ">>=" | "^=" | "|=">, Expression],
  {
    left: Expression;
    operator: Token<"%=" | "&=" | "*=" | "+=" | "-=" | "/=" | "<<=" | "=" | ">>=" | "^=" | "|=">;
    right: Expression;
  }
> {}
export interface AtomicSpecifier extends Node<"atomic_specifier", [TypeDescriptor]> {}
export interface Attribute extends Node<
  "attribute",
  [Identifier] | [Identifier, ArgumentList | Identifier] | [Identifier, Identifier, ArgumentList],
  { arguments: ArgumentList | undefined; name: Identifier }
> {}
export interface AttributeSpecifier extends Node<"attribute_specifier", Attribute[]> {}
export interface BinaryExpression extends Node<
  "binary_expression",
  [
    Expression,
    Token<
      "!=" | "%" | "&" | "&&" | "*" | "+" | "-" | "/" | "<" | "<<" | "<=" | "==" | ">" | ">=" | ">>" | "^" | "|" | "||"
    >,
    Expression,
  ],
  {
    left: Expression;
    operator: Token<
      "!=" | "%" | "&" | "&&" | "*" | "+" | "-" | "/" | "<" | "<<" | "<=" | "==" | ">" | ">=" | ">>" | "^" | "|" | "||"
    >;
    right: Expression;
  }
> {}
export interface BreakStatement extends Node<"break_statement", []> {}
export interface CallExpression extends Node<
  "call_expression",
  [Expression, ArgumentList],
  { arguments: ArgumentList; function: Expression }
> {}
export interface CaseLabel extends Node<
  "case_label",
  [] | [Expression] | [Expression, Expression],
  { end: Expression | undefined; value: Expression | undefined }
> {}
export interface CastExpression extends Node<
  "cast_expression",
  [TypeDescriptor, Expression],
  { type: TypeDescriptor; value: Expression }
> {}
export interface CharLiteral extends Node<"char_literal", []> {}
export interface CommaExpression extends Node<"comma_expression", [Expression, Expression, ...Expression[]]> {}
export interface ComplexSpecifier extends Node<"complex_specifier", []> {}
export interface CompoundLiteralExpression extends Node<
  "compound_literal_expression",
  [TypeDescriptor, InitializerList],
  { type: TypeDescriptor; value: InitializerList }
> {}
export interface CompoundStatement extends Node<"compound_statement", BlockItem[]> {}
export interface ConcatenatedString extends Node<
  "concatenated_string",
  [StringLiteral, StringLiteral, ...StringLiteral[]]
> {}
export interface ConditionalExpression extends Node<
  "conditional_expression",
  [Expression, Expression] | [Expression, AnyExpression, Expression],
  { alternative: Expression; condition: Expression; consequence: AnyExpression | undefined }
> {}
export interface ContinueStatement extends Node<"continue_statement", []> {}
export interface Declaration extends Node<
  "declaration",
  [Modifier | TypeKeyword | Identifier, ...(Modifier | TypeKeyword | Identifier | InitDeclarator)[]],
  { type: Identifier | undefined }
> {}
export interface DoStatement extends Node<
  "do_statement",
  [Statement, AnyExpression],
  { body: Statement; condition: AnyExpression }
> {}
export interface EnumSpecifier extends Node<
  "enum_specifier",
  [
    AttributeSpecifier | EnumeratorList | Identifier | TypeDescriptor,
    ...(AttributeSpecifier | EnumeratorList | Identifier | TypeDescriptor)[],
  ],
  { body: EnumeratorList | undefined; name: Identifier | undefined; underlying: TypeDescriptor | undefined }
> {}
export interface Enumerator extends Node<
  "enumerator",
  [Identifier, ...(Expression | AttributeSpecifier)[]],
  { name: Identifier; value: Expression | undefined }
> {}
export interface EnumeratorList extends Node<"enumerator_list", Enumerator[]> {}
export interface ExpressionStatement extends Node<"expression_statement", [] | [AnyExpression]> {}
export interface FieldDesignator extends Node<"field_designator", [Identifier]> {}
export interface FieldExpression extends Node<
  "field_expression",
  [Expression, Token<"->" | ".">, Identifier],
  { argument: Expression; field: Identifier; operator: Token<"->" | "."> }
> {}
export interface ForStatement extends Node<
  "for_statement",
  [Declaration | ExpressionStatement, AnyExpression | Statement, ...(AnyExpression | Statement)[]],
  {
    body: Statement;
    condition: AnyExpression | undefined;
    initializer: Declaration | ExpressionStatement;
    update: AnyExpression | undefined;
  }
> {}
export interface FunctionDeclarator extends Node<
  "function_declarator",
  [ParameterList] | [Declarator, ParameterList],
  { declarator: Declarator | undefined; parameters: ParameterList }
> {}
export interface FunctionDefinition extends Node<
  "function_definition",
  [
    Modifier | TypeKeyword | FunctionDeclarator | Identifier | PointerDeclarator,
    Declarator | Modifier | TypeKeyword | CompoundStatement | Declaration,
    ...(Declarator | Modifier | TypeKeyword | CompoundStatement | Declaration)[],
  ],
  { body: CompoundStatement; declarator: Declarator; parameter: Declaration | undefined; type: Identifier | undefined }
> {}
export interface GenericAssociation extends Node<
  "generic_association",
  [Expression] | [TypeDescriptor, Expression],
  { type: TypeDescriptor | undefined; value: Expression }
> {}
export interface GenericExpression extends Node<
  "generic_expression",
  [Expression, GenericAssociation, ...GenericAssociation[]]
> {}
export interface GotoStatement extends Node<
  "goto_statement",
  [Expression],
  { label: Identifier | undefined; target: Expression | undefined }
> {}
export interface Identifier extends Node<"identifier", []> {}
export interface IfStatement extends Node<
  "if_statement",
  [AnyExpression, Statement] | [AnyExpression, Statement, Statement],
  { alternative: Statement | undefined; condition: AnyExpression; consequence: Statement }
> {}
export interface InitDeclarator extends Node<
  "init_declarator",
  [Expression | AbstractDeclarator, ...(Initializer | AsmLabel | AttributeSpecifier)[]],
  { declarator: Declarator | undefined; value: Initializer | undefined; width: Expression | undefined }
> {}
export interface InitializerList extends Node<"initializer_list", (Initializer | InitializerPair)[]> {}
export interface InitializerPair extends Node<
  "initializer_pair",
  [Designator | Identifier, Initializer | Designator, ...(Initializer | Designator)[]],
  { designator: Designator | Identifier; value: Initializer }
> {}
export interface Label extends Node<"label", [Identifier]> {}
export interface LabelAddress extends Node<"label_address", [Identifier]> {}
export interface LabelDeclaration extends Node<"label_declaration", [Identifier, ...Identifier[]]> {}
export interface MarkedStatement extends Node<"marked_statement", [Marker, ...(BareStatement | Marker)[]]> {}
export interface MemberList extends Node<"member_list", (Declaration | Pragma | StaticAssertion)[]> {}
export interface NumberLiteral extends Node<"number_literal", []> {}
export interface OffsetofExpression extends Node<
  "offsetof_expression",
  [TypeDescriptor, Identifier, ...Designator[]]
> {}
export interface ParameterDeclaration extends Node<
  "parameter_declaration",
  [Modifier | TypeKeyword | Identifier, ...(Declarator | Modifier | TypeKeyword)[]],
  { declarator: Declarator | undefined; type: Identifier | undefined }
> {}
export interface ParameterList extends Node<"parameter_list", (ParameterDeclaration | VariadicParameter)[]> {}
export interface ParenthesizedDeclarator extends Node<
  "parenthesized_declarator",
  [Declarator],
  { declarator: Declarator }
> {}
export interface ParenthesizedExpression extends Node<"parenthesized_expression", [AnyExpression]> {}
export interface PointerDeclarator extends Node<
  "pointer_declarator",
  [Token<"*">, ...(Declarator | Qualifier)[]],
  { declarator: Declarator | undefined; operator: Token<"*"> }
> {}
export interface Pragma extends Node<"pragma", []> {}
export interface PrimitiveType extends Node<"primitive_type", []> {}
export interface RecordSpecifier extends Node<
  "record_specifier",
  [
    Token<"struct" | "union">,
    AttributeSpecifier | Identifier | MemberList,
    ...(AttributeSpecifier | Identifier | MemberList)[],
  ],
  { body: MemberList | undefined; keyword: Token<"struct" | "union">; name: Identifier | undefined }
> {}
export interface ReturnStatement extends Node<"return_statement", [] | [AnyExpression]> {}
export interface SectionExpression extends Node<
  "section_expression",
  [Expression] | [Expression, Expression] | [Expression, Expression, Expression],
  { length: Expression | undefined; lower: Expression | undefined }
> {}
export interface SizeofExpression extends Node<
  "sizeof_expression",
  [Token<"_Alignof" | "__alignof" | "__alignof__" | "sizeof">, Expression | TypeDescriptor],
  { operand: Expression | TypeDescriptor; operator: Token<"_Alignof" | "__alignof" | "__alignof__" | "sizeof"> }
> {}
export interface StatementExpression extends Node<"statement_expression", [CompoundStatement]> {}
export interface StaticAssertion extends Node<
  "static_assertion",
  [Expression] | [Expression, String],
  { condition: Expression; message: String | undefined }
> {}
export interface StorageClassSpecifier extends Node<"storage_class_specifier", []> {}
export interface StringLiteral extends Node<"string_literal", []> {}
export interface SubscriptDesignator extends Node<"subscript_designator", [Expression]> {}
export interface SubscriptExpression extends Node<"subscript_expression", [Expression, AnyExpression]> {}
export interface SubscriptRangeDesignator extends Node<
  "subscript_range_designator",
  [Expression, Expression],
  { end: Expression; start: Expression }
> {}
export interface SwitchStatement extends Node<
  "switch_statement",
  [AnyExpression, Statement],
  { body: Statement; condition: AnyExpression }
> {}
export interface TraitExpression extends Node<
  "trait_expression",
  [TraitName, Expression | TypeDescriptor, ...(Expression | TypeDescriptor)[]]
> {}
export interface TraitName extends Node<"trait_name", []> {}
export interface TranslationUnit extends Node<
  "translation_unit",
  (AnyExpression | BlockItem | InitializerList | TypeDescriptor)[]
> {}
export interface TypeDescriptor extends Node<
  "type_descriptor",
  [Modifier | TypeKeyword | Identifier, ...(Declarator | Modifier | TypeKeyword)[]],
  { declarator: AbstractDeclarator | undefined; type: Identifier | undefined }
> {}
export interface TypeQualifier extends Node<"type_qualifier", []> {}
export interface TypeofSpecifier extends Node<
  "typeof_specifier",
  [AnyExpression | TypeDescriptor],
  { operand: AnyExpression | TypeDescriptor }
> {}
export interface UnaryExpression extends Node<
  "unary_expression",
  [Token<"!" | "&" | "*" | "+" | "-" | "__imag" | "__imag__" | "__real" | "__real__" | "~">, Expression],
  {
    argument: Expression;
    operator: Token<"!" | "&" | "*" | "+" | "-" | "__imag" | "__imag__" | "__real" | "__real__" | "~">;
  }
> {}
export interface UpdateExpression extends Node<
  "update_expression",
  [Expression | Token<"++" | "--">, Expression | Token<"++" | "--">],
  { argument: Expression; operator: Token<"++" | "--"> }
> {}
export interface VaArgExpression extends Node<"va_arg_expression", [Expression, TypeDescriptor]> {}
export interface VariadicParameter extends Node<"variadic_parameter", []> {}
export interface WhileStatement extends Node<
  "while_statement",
  [AnyExpression, Statement],
  { body: Statement; condition: AnyExpression }
> {}
