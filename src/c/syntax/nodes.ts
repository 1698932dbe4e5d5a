/**
 * The syntax nodes as the semantics that C and C++ share see them.
 *
 * Neither grammar contains the other: only C has old-style parameters and array designators, for example. So each type
 * here is the union of the two grammars' types. A field that only one grammar has is optional in the union.
 */
import type * as C from "./c-nodes.ts";
import type * as Cpp from "./cpp-nodes.ts";

/** Any node or token of either grammar. */
export type Node = C.AnyNode | Cpp.AnyNode;

export type OfKind<Kind extends Node["kind"]> = Extract<Node, { readonly kind: Kind }>;

/** The declarations that only C++ allows in a block. */
export type BlockDeclaration = Cpp.AliasDeclaration | Cpp.UsingDeclaration | Cpp.NamespaceAliasDefinition;

/** A specifier that refers to a type without defining one. */
export type NamedType = C.Identifier | Cpp.Name | Cpp.Decltype | Cpp.TypenameSpecifier | Cpp.TypeTrait;

export type Parameter = OfKind<"parameter_declaration" | "variadic_parameter">;
export type SimpleStatement = OfKind<"declaration" | "expression_statement">;
export type WrappingDeclarator = Extract<Node, { readonly kind: `${string}_declarator` }>;

export type AnyExpression = C.AnyExpression | Cpp.AnyExpression;
export type ArrayDeclarator = C.ArrayDeclarator | Cpp.ArrayDeclarator;
export type AsmOperand = C.AsmOperand | Cpp.AsmOperand;
export type AsmStatement = C.AsmStatement | Cpp.AsmStatement;
export type Attribute = C.Attribute | Cpp.Attribute;
export type AttributeSpecifier = C.AttributeSpecifier | Cpp.AttributeSpecifier;
export type BinaryExpression = C.BinaryExpression | Cpp.BinaryExpression;
export type BlockItem = C.BlockItem | Cpp.BlockItem;
export type CallExpression = C.CallExpression | Cpp.CallExpression;
export type CaseLabel = C.CaseLabel | Cpp.CaseLabel;
export type CompoundLiteralExpression = C.CompoundLiteralExpression | Cpp.CompoundLiteralExpression;
export type ConditionalExpression = C.ConditionalExpression | Cpp.ConditionalExpression;
export type Declaration = C.Declaration | Cpp.Declaration;
export type Designator = C.Designator | Cpp.Designator;
export type EnumSpecifier = C.EnumSpecifier | Cpp.EnumSpecifier;
export type EnumeratorList = C.EnumeratorList | Cpp.EnumeratorList;
export type ExplicitSpecifier = Cpp.ExplicitSpecifier;
export type ForStatement = C.ForStatement | Cpp.ForStatement;
export type FunctionDeclarator = C.FunctionDeclarator | Cpp.FunctionDeclarator;
export type FunctionDefinition = C.FunctionDefinition | Cpp.FunctionDefinition;
export type GenericAssociation = C.GenericAssociation | Cpp.GenericAssociation;
export type GenericExpression = C.GenericExpression | Cpp.GenericExpression;
export type GotoStatement = C.GotoStatement | Cpp.GotoStatement;
export type Identifier = C.Identifier | Cpp.Identifier;
export type IfStatement = C.IfStatement | Cpp.IfStatement;
export type InitDeclarator = C.InitDeclarator | Cpp.InitDeclarator;
export type InitializerList = C.InitializerList | Cpp.InitializerList;
export type Label = C.Label | Cpp.Label;
export type MemberList = C.MemberList | Cpp.MemberList;
export type OffsetofExpression = C.OffsetofExpression | Cpp.OffsetofExpression;
export type ParameterDeclaration = C.ParameterDeclaration | Cpp.ParameterDeclaration;
export type PointerDeclarator = C.PointerDeclarator | Cpp.PointerDeclarator;
export type Pragma = C.Pragma | Cpp.Pragma;
export type RecordSpecifier = C.RecordSpecifier | Cpp.RecordSpecifier;
export type ReturnStatement = C.ReturnStatement | Cpp.ReturnStatement;
export type SizeofExpression = C.SizeofExpression | Cpp.SizeofExpression;
export type Statement = C.Statement | Cpp.Statement;
export type StatementExpression = C.StatementExpression | Cpp.StatementExpression;
export type StaticAssertion = C.StaticAssertion | Cpp.StaticAssertion;
export type SwitchStatement = C.SwitchStatement | Cpp.SwitchStatement;
export type TraitExpression = C.TraitExpression | Cpp.TraitExpression;
export type TypeDescriptor = C.TypeDescriptor | Cpp.TypeDescriptor;
export type VaArgExpression = C.VaArgExpression | Cpp.VaArgExpression;
