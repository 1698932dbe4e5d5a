/** The nodes of the grammar `cpp`. `npm run build:parsers` generated this from the sources 945ce612849069ce. */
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
  | "constexpr"
  | "constraint"
  | "declarator"
  | "default"
  | "designator"
  | "element"
  | "end"
  | "field"
  | "final"
  | "function"
  | "global"
  | "initializer"
  | "input"
  | "item"
  | "keyword"
  | "label"
  | "left"
  | "length"
  | "lower"
  | "member"
  | "message"
  | "name"
  | "noexcept"
  | "operand"
  | "operator"
  | "output"
  | "pack"
  | "parameters"
  | "placement"
  | "range"
  | "right"
  | "scope"
  | "scoped"
  | "size"
  | "start"
  | "target"
  | "template"
  | "type"
  | "underlying"
  | "update"
  | "value"
  | "virtual"
  | "width";
export interface Nodes {
  access_specifier: AccessSpecifier;
  alias_declaration: AliasDeclaration;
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
  base_list: BaseList;
  base_specifier: BaseSpecifier;
  binary_expression: BinaryExpression;
  binding_list: BindingList;
  break_statement: BreakStatement;
  call_expression: CallExpression;
  capture: Capture;
  case_label: CaseLabel;
  cast_expression: CastExpression;
  catch_clause: CatchClause;
  char_literal: CharLiteral;
  comma_expression: CommaExpression;
  complex_specifier: ComplexSpecifier;
  compound_literal_expression: CompoundLiteralExpression;
  compound_requirement: CompoundRequirement;
  compound_statement: CompoundStatement;
  concatenated_string: ConcatenatedString;
  concept_definition: ConceptDefinition;
  conditional_expression: ConditionalExpression;
  construct_expression: ConstructExpression;
  continue_statement: ContinueStatement;
  conversion_name: ConversionName;
  declaration: Declaration;
  declaration_list: DeclarationList;
  decltype: Decltype;
  delete_expression: DeleteExpression;
  destructor_name: DestructorName;
  do_statement: DoStatement;
  ellipsis: Ellipsis;
  enum_specifier: EnumSpecifier;
  enumerator: Enumerator;
  enumerator_list: EnumeratorList;
  explicit_specifier: ExplicitSpecifier;
  expression_statement: ExpressionStatement;
  field_designator: FieldDesignator;
  field_expression: FieldExpression;
  for_range_loop: ForRangeLoop;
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
  keyword_literal: KeywordLiteral;
  keyword_operation: KeywordOperation;
  label: Label;
  label_address: LabelAddress;
  label_declaration: LabelDeclaration;
  lambda_default_capture: LambdaDefaultCapture;
  lambda_expression: LambdaExpression;
  linkage_specification: LinkageSpecification;
  marked_statement: MarkedStatement;
  member_initializer: MemberInitializer;
  member_initializers: MemberInitializers;
  member_list: MemberList;
  named_cast: NamedCast;
  namespace_alias_definition: NamespaceAliasDefinition;
  namespace_definition: NamespaceDefinition;
  nested_requirement: NestedRequirement;
  new_expression: NewExpression;
  noexcept: Noexcept;
  number_literal: NumberLiteral;
  offsetof_expression: OffsetofExpression;
  operator_name: OperatorName;
  pack_declarator: PackDeclarator;
  pack_expansion: PackExpansion;
  pack_size: PackSize;
  parameter_declaration: ParameterDeclaration;
  parameter_list: ParameterList;
  parenthesized_declarator: ParenthesizedDeclarator;
  parenthesized_expression: ParenthesizedExpression;
  pointer_declarator: PointerDeclarator;
  pragma: Pragma;
  primitive_type: PrimitiveType;
  qualified_name: QualifiedName;
  record_specifier: RecordSpecifier;
  ref_qualifier: RefQualifier;
  requires_clause: RequiresClause;
  requires_expression: RequiresExpression;
  return_statement: ReturnStatement;
  section_expression: SectionExpression;
  simple_requirement: SimpleRequirement;
  sizeof_expression: SizeofExpression;
  skipped_body: SkippedBody;
  statement_attribute: StatementAttribute;
  statement_expression: StatementExpression;
  static_assertion: StaticAssertion;
  storage_class_specifier: StorageClassSpecifier;
  string_literal: StringLiteral;
  subscript_designator: SubscriptDesignator;
  subscript_expression: SubscriptExpression;
  subscript_range_designator: SubscriptRangeDesignator;
  switch_statement: SwitchStatement;
  template_argument_list: TemplateArgumentList;
  template_declaration: TemplateDeclaration;
  template_id: TemplateId;
  template_instantiation: TemplateInstantiation;
  template_parameter_list: TemplateParameterList;
  this: This;
  throw_expression: ThrowExpression;
  throw_specifier: ThrowSpecifier;
  trailing_return_type: TrailingReturnType;
  trait_expression: TraitExpression;
  trait_name: TraitName;
  translation_unit: TranslationUnit;
  try_statement: TryStatement;
  type_descriptor: TypeDescriptor;
  type_parameter: TypeParameter;
  type_qualifier: TypeQualifier;
  type_requirement: TypeRequirement;
  type_trait: TypeTrait;
  typename_specifier: TypenameSpecifier;
  typeof_specifier: TypeofSpecifier;
  unary_expression: UnaryExpression;
  update_expression: UpdateExpression;
  using_declaration: UsingDeclaration;
  va_arg_expression: VaArgExpression;
  variadic_parameter: VariadicParameter;
  virtual_specifier: VirtualSpecifier;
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
      | "->*"
      | "."
      | ".*"
      | "..."
      | "/"
      | "/="
      | "::"
      | "<"
      | "<<"
      | "<<="
      | "<="
      | "<=>"
      | "="
      | "=="
      | ">"
      | ">="
      | ">>"
      | ">>="
      | "]"
      | "^"
      | "^="
      | "_Alignof"
      | "__alignof"
      | "__alignof__"
      | "__imag"
      | "__imag__"
      | "__real"
      | "__real__"
      | "alignof"
      | "class"
      | "constexpr"
      | "default"
      | "delete"
      | "enum"
      | "final"
      | "namespace"
      | "noexcept"
      | "sizeof"
      | "struct"
      | "typeid"
      | "typename"
      | "union"
      | "virtual"
      | "|"
      | "|="
      | "||"
      | "~"
    >;
export type AbstractDeclarator = DefinedDeclarator | ParenthesizedDeclarator;
export type AnyExpression = Expression | CommaExpression;
export type Argument = Initializer | PackExpansion;
export type BareStatement =
  | AsmStatement
  | BreakStatement
  | CompoundStatement
  | ContinueStatement
  | DoStatement
  | ExpressionStatement
  | ForRangeLoop
  | ForStatement
  | GotoStatement
  | IfStatement
  | ReturnStatement
  | SwitchStatement
  | TryStatement
  | WhileStatement;
export type BlockItem = BareStatement | Marker | CommonDeclaration | Declaration | NamespaceAliasDefinition;
export type Body = CompoundStatement | SkippedBody;
export type CommonDeclaration = AliasDeclaration | StaticAssertion | UsingDeclaration;
export type Constraint =
  Name | BinaryExpression | KeywordLiteral | ParenthesizedExpression | RequiresExpression | TraitExpression;
export type Declarator = DirectDeclarator | PointerDeclarator;
export type DefinedDeclarator = ArrayDeclarator | FunctionDeclarator | PointerDeclarator;
export type DefinitionOrTemplate = Declaration | FunctionDefinition | TemplateDeclaration;
export type Designator = FieldDesignator | SubscriptDesignator | SubscriptRangeDesignator;
export type DirectDeclarator =
  ValueName | ArrayDeclarator | FunctionDeclarator | PackDeclarator | ParenthesizedDeclarator;
export type FunctionSuffix =
  Qualifier | Noexcept | RefQualifier | RequiresClause | ThrowSpecifier | TrailingReturnType | VirtualSpecifier;
export type Initializer = Expression | InitializerList;
export type Marker = CaseLabel | Label | LabelDeclaration | Pragma | StatementAttribute;
export type MemberName = SpecialName | OperatorName;
export type Modifier = Qualifier | AlignasSpecifier | ComplexSpecifier | ExplicitSpecifier | StorageClassSpecifier;
export type Name = Identifier | QualifiedName | TemplateId;
export type Qualifier = AttributeSpecifier | TypeQualifier;
export type Requirement = CompoundRequirement | NestedRequirement | SimpleRequirement | TypeRequirement;
export type SimpleType = Decltype | PrimitiveType | TypeTrait | TypenameSpecifier;
export type SpecialName = Name | ConversionName | DestructorName;
export type String = ConcatenatedString | StringLiteral;
export type TemplateArgument = Argument | TypeDescriptor;
export type TypeKeyword = SimpleType | AtomicSpecifier | EnumSpecifier | RecordSpecifier | TypeofSpecifier;
export type TypeName = Identifier | QualifiedName | TemplateId;
export type ValueName = Name | OperatorName;
export type Expression =
  | Constraint
  | String
  | AssignmentExpression
  | CallExpression
  | CastExpression
  | CharLiteral
  | CompoundLiteralExpression
  | ConditionalExpression
  | ConstructExpression
  | DeleteExpression
  | Ellipsis
  | FieldExpression
  | GenericExpression
  | KeywordOperation
  | LabelAddress
  | LambdaExpression
  | NamedCast
  | NewExpression
  | NumberLiteral
  | OffsetofExpression
  | OperatorName
  | PackSize
  | SectionExpression
  | SizeofExpression
  | StatementExpression
  | SubscriptExpression
  | This
  | ThrowExpression
  | UnaryExpression
  | UpdateExpression
  | VaArgExpression;
export type Statement = BareStatement | Declaration | MarkedStatement | StaticAssertion;
export interface AccessSpecifier extends Node<"access_specifier", []> {}
export interface AliasDeclaration extends Node<
  "alias_declaration",
  [Identifier, AttributeSpecifier | TypeDescriptor, ...(AttributeSpecifier | TypeDescriptor)[]],
  { name: Identifier; type: TypeDescriptor }
> {}
export interface AlignasSpecifier extends Node<
  "alignas_specifier",
  [TemplateArgument],
  { operand: TemplateArgument }
> {}
export interface ArgumentList extends Node<"argument_list", Argument[]> {}
export interface ArrayDeclarator extends Node<
  "array_declarator",
  (Expression | AbstractDeclarator | PackDeclarator | TypeQualifier)[],
  { declarator: Declarator | undefined; size: Expression | undefined }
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
  [Expression, Token<"%=" | "&=" | "*=" | "+=" | "-=" | "/=" | "<<=" | "=" | ">>=" | "^=" | "|=">, Initializer],
  {
    left: Expression;
    operator: Token<"%=" | "&=" | "*=" | "+=" | "-=" | "/=" | "<<=" | "=" | ">>=" | "^=" | "|=">;
    right: Initializer;
  }
> {}
export interface AtomicSpecifier extends Node<"atomic_specifier", [TypeDescriptor]> {}
export interface Attribute extends Node<
  "attribute",
  [Identifier] | [Identifier, ArgumentList | Identifier] | [Identifier, Identifier, ArgumentList],
  { arguments: ArgumentList | undefined; name: Identifier }
> {}
export interface AttributeSpecifier extends Node<"attribute_specifier", Attribute[]> {}
export interface BaseList extends Node<"base_list", [BaseSpecifier, ...BaseSpecifier[]]> {}
export interface BaseSpecifier extends Node<
  "base_specifier",
  [
    Name | AccessSpecifier | Decltype | TypeTrait | Token<"virtual">,
    ...(Name | AccessSpecifier | Decltype | TypeTrait | Token<"..." | "virtual">)[],
  ],
  { name: Name | Decltype | TypeTrait; pack: Token<"..."> | undefined; virtual: Token<"virtual"> | undefined }
> {}
export interface BinaryExpression extends Node<
  "binary_expression",
  [
    Expression,
    Token<
      | "!="
      | "%"
      | "&"
      | "&&"
      | "*"
      | "+"
      | "-"
      | "->*"
      | ".*"
      | "/"
      | "<"
      | "<<"
      | "<="
      | "<=>"
      | "=="
      | ">"
      | ">="
      | ">>"
      | "^"
      | "|"
      | "||"
    >,
    Expression,
  ],
  {
    left: Expression;
    operator: Token<
      | "!="
      | "%"
      | "&"
      | "&&"
      | "*"
      | "+"
      | "-"
      | "->*"
      | ".*"
      | "/"
      | "<"
      | "<<"
      | "<="
      | "<=>"
      | "=="
      | ">"
      | ">="
      | ">>"
      | "^"
      | "|"
      | "||"
    >;
    right: Expression;
  }
> {}
export interface BindingList extends Node<
  "binding_list",
  [Identifier | Token<"&" | "&&">, ...Identifier[]],
  { operator: Token<"&" | "&&"> | undefined }
> {}
export interface BreakStatement extends Node<"break_statement", []> {}
export interface CallExpression extends Node<
  "call_expression",
  [Expression | ConversionName, ArgumentList],
  { arguments: ArgumentList; function: Expression | ConversionName }
> {}
export interface Capture extends Node<
  "capture",
  [Identifier | This | Token<"&" | "*" | "...">, ...(Initializer | ArgumentList | Token<"...">)[]],
  {
    arguments: ArgumentList | InitializerList | undefined;
    name: Identifier | This;
    operator: Token<"&" | "*"> | undefined;
    pack: Token<"..."> | undefined;
    value: Initializer | undefined;
  }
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
export interface CatchClause extends Node<
  "catch_clause",
  [ParameterList, CompoundStatement],
  { body: CompoundStatement; parameters: ParameterList }
> {}
export interface CharLiteral extends Node<"char_literal", []> {}
export interface CommaExpression extends Node<"comma_expression", [Expression, Expression, ...Expression[]]> {}
export interface ComplexSpecifier extends Node<"complex_specifier", []> {}
export interface CompoundLiteralExpression extends Node<
  "compound_literal_expression",
  [TypeDescriptor, InitializerList],
  { type: TypeDescriptor; value: InitializerList }
> {}
export interface CompoundRequirement extends Node<
  "compound_requirement",
  [AnyExpression] | [AnyExpression, Name | Token<"noexcept">] | [AnyExpression, Token<"noexcept">, Name],
  { constraint: Name | undefined; noexcept: Token<"noexcept"> | undefined; value: AnyExpression }
> {}
export interface CompoundStatement extends Node<"compound_statement", BlockItem[]> {}
export interface ConcatenatedString extends Node<
  "concatenated_string",
  [StringLiteral, StringLiteral, ...StringLiteral[]]
> {}
export interface ConceptDefinition extends Node<
  "concept_definition",
  [Identifier, Expression | AttributeSpecifier, ...(Expression | AttributeSpecifier)[]],
  { name: Identifier; value: Expression }
> {}
export interface ConditionalExpression extends Node<
  "conditional_expression",
  [Expression, Expression] | [Expression, AnyExpression, Expression]
> {}
export interface ConstructExpression extends Node<
  "construct_expression",
  [SimpleType | Name, ArgumentList | InitializerList],
  { arguments: ArgumentList | InitializerList; type: SimpleType | Name }
> {}
export interface ContinueStatement extends Node<"continue_statement", []> {}
export interface ConversionName extends Node<"conversion_name", [TypeDescriptor]> {}
export interface Declaration extends Node<
  "declaration",
  [TypeKeyword | Modifier | Name | InitDeclarator, ...(TypeKeyword | Modifier | Name | InitDeclarator)[]],
  { constraint: Name | undefined; type: Name | undefined }
> {}
export interface DeclarationList extends Node<
  "declaration_list",
  (
    | CommonDeclaration
    | DefinitionOrTemplate
    | AsmStatement
    | LinkageSpecification
    | NamespaceAliasDefinition
    | NamespaceDefinition
    | Pragma
    | TemplateInstantiation
  )[]
> {}
export interface Decltype extends Node<
  "decltype",
  [AnyExpression | PrimitiveType],
  { operand: AnyExpression | PrimitiveType }
> {}
export interface DeleteExpression extends Node<
  "delete_expression",
  [Expression] | [Token<"::">, Expression],
  { argument: Expression; global: Token<"::"> | undefined }
> {}
export interface DestructorName extends Node<"destructor_name", [Identifier | TemplateId]> {}
export interface DoStatement extends Node<
  "do_statement",
  | [Statement, AnyExpression | Declaration]
  | [Statement, Declaration | ExpressionStatement, AnyExpression | Declaration],
  {
    body: Statement;
    condition: AnyExpression | Declaration;
    initializer: Declaration | ExpressionStatement | undefined;
  }
> {}
export interface Ellipsis extends Node<"ellipsis", []> {}
export interface EnumSpecifier extends Node<
  "enum_specifier",
  [
    Name | AttributeSpecifier | EnumeratorList | TypeDescriptor | Token<"class" | "struct">,
    ...(Name | AttributeSpecifier | EnumeratorList | TypeDescriptor)[],
  ],
  {
    body: EnumeratorList | undefined;
    name: Name | undefined;
    scoped: Token<"class" | "struct"> | undefined;
    underlying: TypeDescriptor | undefined;
  }
> {}
export interface Enumerator extends Node<
  "enumerator",
  [Identifier, ...(Expression | AttributeSpecifier)[]],
  { name: Identifier; value: Expression | undefined }
> {}
export interface EnumeratorList extends Node<"enumerator_list", Enumerator[]> {}
export interface ExplicitSpecifier extends Node<
  "explicit_specifier",
  [] | [Expression],
  { condition: Expression | undefined }
> {}
export interface ExpressionStatement extends Node<"expression_statement", [] | [AnyExpression]> {}
export interface FieldDesignator extends Node<"field_designator", [Identifier]> {}
export interface FieldExpression extends Node<
  "field_expression",
  [Expression, Token<"->" | ".">, MemberName],
  { argument: Expression; field: MemberName; operator: Token<"->" | "."> }
> {}
export interface ForRangeLoop extends Node<
  "for_range_loop",
  [Declaration | ExpressionStatement, Initializer | Declaration, Initializer | Statement, ...Statement[]],
  {
    body: Statement;
    element: Declaration;
    initializer: Declaration | ExpressionStatement | undefined;
    range: Initializer;
  }
> {}
export interface ForStatement extends Node<
  "for_statement",
  [Declaration | ExpressionStatement, AnyExpression | Statement, ...(AnyExpression | Statement)[]],
  {
    body: Statement;
    condition: AnyExpression | Declaration | undefined;
    initializer: Declaration | ExpressionStatement;
    update: AnyExpression | undefined;
  }
> {}
export interface FunctionDeclarator extends Node<
  "function_declarator",
  [
    Declarator | ConversionName | DestructorName | ParameterList,
    ...(FunctionSuffix | ParameterList | StorageClassSpecifier)[],
  ],
  { declarator: Declarator | ConversionName | DestructorName | undefined; parameters: ParameterList }
> {}
export interface FunctionDefinition extends Node<
  "function_definition",
  [
    TypeKeyword | Modifier | Name | FunctionDeclarator,
    TypeKeyword | Modifier | DefinedDeclarator | Name | Body | MemberInitializers | TryStatement,
    ...(TypeKeyword | Modifier | DefinedDeclarator | Name | Body | MemberInitializers | TryStatement)[],
  ],
  { body: Body | TryStatement; constraint: Name | undefined; declarator: DefinedDeclarator; type: Name | undefined }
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
  [
    AnyExpression | Declaration | ExpressionStatement | Token<"constexpr">,
    AnyExpression | Statement,
    ...(AnyExpression | Statement)[],
  ],
  {
    alternative: Statement | undefined;
    condition: AnyExpression | Declaration;
    consequence: Statement;
    constexpr: Token<"constexpr"> | undefined;
    initializer: Declaration | ExpressionStatement | undefined;
  }
> {}
export interface InitDeclarator extends Node<
  "init_declarator",
  [
    Expression | AbstractDeclarator | BindingList | PackDeclarator,
    ...(Initializer | AlignasSpecifier | ArgumentList | AsmLabel | AttributeSpecifier | Token<"default" | "delete">)[],
  ],
  {
    arguments: ArgumentList | InitializerList | undefined;
    declarator: Declarator | BindingList | undefined;
    value: Initializer | Token<"default" | "delete"> | undefined;
    width: Expression | undefined;
  }
> {}
export interface InitializerList extends Node<"initializer_list", (Argument | InitializerPair)[]> {}
export interface InitializerPair extends Node<
  "initializer_pair",
  [FieldDesignator, Initializer],
  { designator: FieldDesignator; value: Initializer }
> {}
export interface KeywordLiteral extends Node<"keyword_literal", []> {}
export interface KeywordOperation extends Node<
  "keyword_operation",
  [Token<"noexcept" | "typeid">, AnyExpression | TypeDescriptor],
  { operand: AnyExpression | TypeDescriptor; operator: Token<"noexcept" | "typeid"> }
> {}
export interface Label extends Node<"label", [Identifier]> {}
export interface LabelAddress extends Node<"label_address", [Identifier]> {}
export interface LabelDeclaration extends Node<"label_declaration", [Identifier, ...Identifier[]]> {}
export interface LambdaDefaultCapture extends Node<"lambda_default_capture", []> {}
export interface LambdaExpression extends Node<
  "lambda_expression",
  [
    Body | AttributeSpecifier | Capture | FunctionDeclarator | LambdaDefaultCapture | TemplateParameterList,
    ...(
      | Body
      | AttributeSpecifier
      | Capture
      | FunctionDeclarator
      | LambdaDefaultCapture
      | RequiresClause
      | TemplateParameterList
    )[],
  ],
  { body: Body; declarator: FunctionDeclarator | undefined; template: TemplateParameterList | undefined }
> {}
export interface LinkageSpecification extends Node<
  "linkage_specification",
  [StringLiteral, DefinitionOrTemplate | DeclarationList | NamespaceDefinition],
  { body: DefinitionOrTemplate | DeclarationList | NamespaceDefinition; value: StringLiteral }
> {}
export interface MarkedStatement extends Node<"marked_statement", [Marker, ...(BareStatement | Marker)[]]> {}
export interface MemberInitializer extends Node<
  "member_initializer",
  [Name | Decltype, ArgumentList | InitializerList] | [Name | Decltype, ArgumentList | InitializerList, Token<"...">],
  { arguments: ArgumentList | InitializerList; name: Name | Decltype; pack: Token<"..."> | undefined }
> {}
export interface MemberInitializers extends Node<"member_initializers", [MemberInitializer, ...MemberInitializer[]]> {}
export interface MemberList extends Node<
  "member_list",
  (CommonDeclaration | DefinitionOrTemplate | AccessSpecifier | Pragma)[]
> {}
export interface NamedCast extends Node<"named_cast", [TypeDescriptor, AnyExpression]> {}
export interface NamespaceAliasDefinition extends Node<
  "namespace_alias_definition",
  [Identifier, Name],
  { name: Identifier; value: Name }
> {}
export interface NamespaceDefinition extends Node<
  "namespace_definition",
  [AttributeSpecifier | DeclarationList | Identifier, ...(AttributeSpecifier | DeclarationList | Identifier)[]],
  { body: DeclarationList; name: Identifier | undefined }
> {}
export interface NestedRequirement extends Node<"nested_requirement", [Expression]> {}
export interface NewExpression extends Node<
  "new_expression",
  [ArgumentList | TypeDescriptor | Token<"::">, ...(Initializer | ArgumentList | TypeDescriptor | Token<"]">)[]],
  {
    arguments: ArgumentList | InitializerList | undefined;
    global: Token<"::"> | undefined;
    length: Expression | Token<"]"> | undefined;
    placement: ArgumentList | undefined;
    type: TypeDescriptor;
  }
> {}
export interface Noexcept extends Node<"noexcept", [] | [Expression]> {}
export interface NumberLiteral extends Node<"number_literal", []> {}
export interface OffsetofExpression extends Node<
  "offsetof_expression",
  [TypeDescriptor, Identifier, ...Designator[]]
> {}
export interface OperatorName extends Node<"operator_name", [] | [StringLiteral] | [StringLiteral, Identifier]> {}
export interface PackDeclarator extends Node<
  "pack_declarator",
  [] | [Identifier],
  { declarator: Identifier | undefined }
> {}
export interface PackExpansion extends Node<"pack_expansion", [Initializer | TypeDescriptor]> {}
export interface PackSize extends Node<"pack_size", [Identifier]> {}
export interface ParameterDeclaration extends Node<
  "parameter_declaration",
  [
    TypeKeyword | Modifier | Name,
    ...(Initializer | TypeKeyword | Modifier | AbstractDeclarator | PackDeclarator | TypeDescriptor)[],
  ],
  {
    constraint: Name | undefined;
    declarator: Declarator | undefined;
    default: Initializer | TypeDescriptor | undefined;
    type: Name | undefined;
  }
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
  [Decltype | Identifier | TemplateId | Token<"&" | "&&" | "*" | "::">, ...(Declarator | Qualifier | Token<"*">)[]],
  {
    declarator: Declarator | undefined;
    global: Token<"::"> | undefined;
    member: Token<"*"> | undefined;
    operator: Token<"&" | "&&" | "*"> | undefined;
    scope: Decltype | Identifier | TemplateId | undefined;
  }
> {}
export interface Pragma extends Node<"pragma", []> {}
export interface PrimitiveType extends Node<"primitive_type", []> {}
export interface QualifiedName extends Node<
  "qualified_name",
  [
    Decltype | Identifier | TemplateId | Token<"::">,
    ConversionName | DestructorName | Identifier | OperatorName | TemplateId,
    ...(ConversionName | DestructorName | Identifier | OperatorName | TemplateId)[],
  ],
  {
    global: Token<"::"> | undefined;
    name: ConversionName | DestructorName | Identifier | OperatorName | TemplateId;
    scope: Decltype | Identifier | TemplateId | undefined;
  }
> {}
export interface RecordSpecifier extends Node<
  "record_specifier",
  [
    Token<"class" | "struct" | "union">,
    Name | AlignasSpecifier | AttributeSpecifier | BaseList | MemberList | SkippedBody | Token<"final">,
    ...(Name | AlignasSpecifier | AttributeSpecifier | BaseList | MemberList | SkippedBody | Token<"final">)[],
  ],
  {
    body: MemberList | SkippedBody | undefined;
    final: Token<"final"> | undefined;
    keyword: Token<"class" | "struct" | "union">;
    name: Name | undefined;
  }
> {}
export interface RefQualifier extends Node<"ref_qualifier", []> {}
export interface RequiresClause extends Node<"requires_clause", [Constraint], { condition: Constraint }> {}
export interface RequiresExpression extends Node<
  "requires_expression",
  (Requirement | ParameterList)[],
  { parameters: ParameterList | undefined }
> {}
export interface ReturnStatement extends Node<"return_statement", [] | [AnyExpression | InitializerList]> {}
export interface SectionExpression extends Node<
  "section_expression",
  [Expression] | [Expression, Expression] | [Expression, Expression, Expression],
  { length: Expression | undefined; lower: Expression | undefined }
> {}
export interface SimpleRequirement extends Node<"simple_requirement", [AnyExpression]> {}
export interface SizeofExpression extends Node<
  "sizeof_expression",
  [Token<"_Alignof" | "__alignof" | "__alignof__" | "alignof" | "sizeof">, Expression | TypeDescriptor],
  {
    operand: Expression | TypeDescriptor;
    operator: Token<"_Alignof" | "__alignof" | "__alignof__" | "alignof" | "sizeof">;
  }
> {}
export interface SkippedBody extends Node<"skipped_body", []> {}
export interface StatementAttribute extends Node<"statement_attribute", []> {}
export interface StatementExpression extends Node<"statement_expression", [CompoundStatement]> {}
export interface StaticAssertion extends Node<
  "static_assertion",
  [Expression] | [Expression, String],
  { condition: Expression; message: String | undefined }
> {}
export interface StorageClassSpecifier extends Node<"storage_class_specifier", []> {}
export interface StringLiteral extends Node<"string_literal", []> {}
export interface SubscriptDesignator extends Node<"subscript_designator", [Expression]> {}
export interface SubscriptExpression extends Node<
  "subscript_expression",
  [Expression, AnyExpression | InitializerList]
> {}
export interface SubscriptRangeDesignator extends Node<
  "subscript_range_designator",
  [Expression, Expression],
  { end: Expression; start: Expression }
> {}
export interface SwitchStatement extends Node<
  "switch_statement",
  | [AnyExpression | Declaration, Statement]
  | [Declaration | ExpressionStatement, AnyExpression | Declaration, Statement],
  {
    body: Statement;
    condition: AnyExpression | Declaration;
    initializer: Declaration | ExpressionStatement | undefined;
  }
> {}
export interface TemplateArgumentList extends Node<"template_argument_list", TemplateArgument[]> {}
export interface TemplateDeclaration extends Node<
  "template_declaration",
  | [TemplateParameterList, DefinitionOrTemplate | AliasDeclaration | ConceptDefinition]
  | [TemplateParameterList, RequiresClause, DefinitionOrTemplate | AliasDeclaration | ConceptDefinition],
  { item: DefinitionOrTemplate | AliasDeclaration | ConceptDefinition; parameters: TemplateParameterList }
> {}
export interface TemplateId extends Node<
  "template_id",
  [Identifier | OperatorName, TemplateArgumentList],
  { arguments: TemplateArgumentList; name: Identifier | OperatorName }
> {}
export interface TemplateInstantiation extends Node<"template_instantiation", [Declaration], { item: Declaration }> {}
export interface TemplateParameterList extends Node<
  "template_parameter_list",
  (ParameterDeclaration | TypeParameter)[]
> {}
export interface This extends Node<"this", []> {}
export interface ThrowExpression extends Node<"throw_expression", [] | [Expression]> {}
export interface ThrowSpecifier extends Node<"throw_specifier", TypeDescriptor[]> {}
export interface TrailingReturnType extends Node<"trailing_return_type", [TypeDescriptor]> {}
export interface TraitExpression extends Node<"trait_expression", [TraitName, ...TemplateArgument[]]> {}
export interface TraitName extends Node<"trait_name", []> {}
export interface TranslationUnit extends Node<
  "translation_unit",
  (
    | AnyExpression
    | BlockItem
    | FunctionDefinition
    | InitializerList
    | LinkageSpecification
    | MemberList
    | NamespaceDefinition
    | TemplateDeclaration
    | TemplateInstantiation
    | TypeDescriptor
  )[]
> {}
export interface TryStatement extends Node<
  "try_statement",
  [CompoundStatement | MemberInitializers, CatchClause | CompoundStatement, ...CatchClause[]],
  { body: CompoundStatement }
> {}
export interface TypeDescriptor extends Node<
  "type_descriptor",
  [TypeKeyword | Modifier | Name, ...(TypeKeyword | Modifier | AbstractDeclarator | Name)[]],
  { constraint: Name | undefined; declarator: AbstractDeclarator | undefined; type: Name | undefined }
> {}
export interface TypeParameter extends Node<
  "type_parameter",
  (Identifier | TemplateParameterList | TypeDescriptor | Token<"...">)[],
  {
    default: TypeDescriptor | undefined;
    name: Identifier | undefined;
    pack: Token<"..."> | undefined;
    parameters: TemplateParameterList | undefined;
  }
> {}
export interface TypeQualifier extends Node<"type_qualifier", []> {}
export interface TypeRequirement extends Node<"type_requirement", [Name]> {}
export interface TypeTrait extends Node<"type_trait", [TraitName, TemplateArgument, ...TemplateArgument[]]> {}
export interface TypenameSpecifier extends Node<"typename_specifier", [QualifiedName]> {}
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
export interface UsingDeclaration extends Node<
  "using_declaration",
  [Name | PackExpansion | Token<"enum" | "namespace" | "typename">, ...(Name | PackExpansion)[]],
  { keyword: Token<"enum" | "namespace" | "typename"> | undefined; name: Name | PackExpansion }
> {}
export interface VaArgExpression extends Node<"va_arg_expression", [Expression, TypeDescriptor]> {}
export interface VariadicParameter extends Node<"variadic_parameter", []> {}
export interface VirtualSpecifier extends Node<"virtual_specifier", []> {}
export interface WhileStatement extends Node<
  "while_statement",
  | [AnyExpression | Declaration, Statement]
  | [Declaration | ExpressionStatement, AnyExpression | Declaration, Statement],
  {
    body: Statement;
    condition: AnyExpression | Declaration;
    initializer: Declaration | ExpressionStatement | undefined;
  }
> {}
