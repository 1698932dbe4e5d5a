/** C++'s declarations, classes and templates. */
const { commaSep, commaSep1, parenthesized, words } = require("../c/helpers.js");
const c = require("../c/rules.js");
const { angled } = require("./marks.js");

const declarator = (rule) => field("declarator", rule);

module.exports = {
  translation_unit: ($) =>
    choice(
      repeat($._top_level_item),
      seq(/\x10/, choice($._any_expression, $.initializer_list)),
      seq(/\x11/, $._block_item),
      seq(/\x12/, $.type_descriptor),
      seq(/\x13/, $.declaration),
      seq(/\x14/, $.member_list),
    ),

  _common_declaration: ($) => choice($.static_assertion, $.alias_declaration, $.using_declaration),

  _definition_or_template: ($) =>
    choice($.function_definition, alias($._special_declaration, $.declaration), $.template_declaration),

  _top_level_item: ($) =>
    choice(
      ...[$.declaration, $._definition_or_template, $._common_declaration, $.template_instantiation],
      ...[
        $.namespace_definition,
        $.namespace_alias_definition,
        $.linkage_specification,
        $.asm_statement,
        $.pragma,
        ";",
      ],
    ),

  _member: ($) =>
    choice(
      alias($.field_declaration, $.declaration),
      ...[$._definition_or_template, $._common_declaration, seq($.access_specifier, ":"), $.pragma, ";"],
    ),

  declaration_list: ($) => seq("{", repeat($._top_level_item), "}"),
  linkage_specification: ($) =>
    seq(
      $._extern,
      field("value", $.string_literal),
      field(
        "body",
        choice(
          $.declaration_list,
          $.declaration,
          $.function_definition,
          $.template_declaration,
          $.namespace_definition,
        ),
      ),
    ),

  namespace_definition: ($) =>
    seq(
      optional($._inline),
      "namespace",
      repeat($.attribute_specifier),
      optional(
        seq(
          field("name", $.identifier),
          repeat(seq("::", optional($._inline), field("name", $.identifier))),
          repeat($.attribute_specifier),
        ),
      ),
      field("body", $.declaration_list),
    ),

  namespace_alias_definition: ($) => seq("namespace", field("name", $.identifier), "=", field("value", $._name), ";"),
  using_declaration: ($) =>
    seq(
      "using",
      optional(field("keyword", choice("namespace", "typename", "enum"))),
      commaSep1(field("name", choice($._name, $._pack_of_names))),
      ";",
    ),
  _pack_of_names: ($) => alias($._name_expansion, $.pack_expansion),
  _name_expansion: ($) => seq($._name, "..."),
  alias_declaration: ($) =>
    seq(
      "using",
      field("name", $.identifier),
      repeat($.attribute_specifier),
      "=",
      field("type", $.type_descriptor),
      ";",
    ),

  static_assertion: ($) =>
    seq(
      choice("static_assert", "_Static_assert"),
      parenthesized(field("condition", $.expression), optional(seq(",", field("message", $._string)))),
      ";",
    ),

  // Names

  _name: ($) => choice($.identifier, $.template_id, $.qualified_name),
  _value_name: ($) => choice($._name, $.operator_name),
  _type_name: ($) => $._name,

  template_id: ($) =>
    seq(field("name", choice($.identifier, $.operator_name)), field("arguments", $.template_argument_list)),
  template_argument_list: ($) => angled(commaSep($._template_argument)),
  _template_argument: ($) =>
    choice($._initializer, $.pack_expansion, $.type_descriptor, alias($._type_expansion, $.pack_expansion)),
  _type_expansion: ($) => seq($.type_descriptor, "..."),
  destructor_name: ($) => prec(1, seq("~", choice($.identifier, $.template_id))),
  _qualifier_list: ($) => {
    const scope = prec(2, seq(field("scope", choice($.identifier, $.template_id)), "::"));
    const first = choice(field("global", "::"), scope, prec(2, seq(field("scope", $.decltype), "::")));
    return choice(first, prec(2, seq($._qualifier_list, optional("template"), scope)));
  },

  qualified_name: ($) =>
    seq(
      $._qualifier_list,
      optional("template"),
      field("name", choice($.identifier, $.template_id, $.operator_name, $.destructor_name, $.conversion_name)),
    ),

  operator_name: ($) => {
    const symbols =
      "+ - * / % ^ & | ~ ! = < > += -= *= /= %= ^= &= |= << >> >>= <<= == != <= >= <=> && || ++ -- , ->* ->";
    const allocation = prec.right(seq(choice("new", "delete"), optional(seq("[", "]"))));
    const suffix = seq($.string_literal, optional($.identifier));
    return prec.right(seq("operator", choice(...symbols.split(" "), seq("(", ")"), seq("[", "]"), allocation, suffix)));
  },

  conversion_name: ($) => seq("operator", alias($._bare_type, $.type_descriptor)),
  _bare_type: ($) =>
    prec.right(seq($._declaration_specifiers, optional(declarator(alias($._bare_pointer, $.pointer_declarator))))),
  _bare_pointer: ($) => prec.right(seq($._pointer, optional(declarator(alias($._bare_pointer, $.pointer_declarator))))),

  // Declarations. A constructor, destructor, conversion function or deduction guide has no type before its name.

  declaration: ($) =>
    choice(seq($._declaration_specifiers, commaSep($.init_declarator), ";"), seq(repeat1($.attribute_specifier), ";")),

  init_declarator: ($) =>
    seq(
      declarator(choice($._declarator, $.binding_list)),
      optional($._declarator_attributes),
      optional(choice($._equals_initializer, field("arguments", choice($._declared_arguments, $.initializer_list)))),
    ),

  _declarator_attributes: ($) => repeat1(choice($.attribute_specifier, $.alignas_specifier, $.asm_label)),
  _declared_arguments: ($) => alias($._nonempty_arguments, $.argument_list),
  _nonempty_arguments: ($) => prec.dynamic(-4, seq(choice("(", /\x02/), commaSep1($._argument), ")")),
  _equals_initializer: ($) => seq("=", field("value", choice($._initializer, "default", "delete"))),
  binding_list: ($) => seq(optional(field("operator", choice("&", "&&"))), "[", commaSep1($.identifier), "]"),

  field_declaration: ($) =>
    seq($._declaration_specifiers, commaSep(alias($._field_declarator, $.init_declarator)), ";"),
  _field_declarator: ($) =>
    choice(
      c._field_declarator($),
      seq(
        declarator($._declarator),
        repeat($.attribute_specifier),
        choice($._equals_initializer, field("arguments", $.initializer_list)),
      ),
    ),

  _special_declaration: ($) => seq(optional($._modifiers), alias($._special_declarator, $.init_declarator), ";"),
  _special_declarator: ($) => seq($._special_function, repeat($.attribute_specifier), optional($._equals_initializer)),
  _special_function: ($) => declarator(alias($._special_function_declarator, $.function_declarator)),
  _special_function_declarator: ($) => seq(declarator($._special_name), $._parameters),
  _special_name: ($) => choice($._name, $.destructor_name, $.conversion_name),

  function_definition: ($) => {
    const special = seq(optional($._modifiers), $._special_function);
    const ordinary = seq($._declaration_specifiers, declarator($._defined_declarator));
    return choice(
      seq(choice(ordinary, seq(special, optional($.member_initializers))), field("body", $._body)),
      seq(choice(ordinary, special), field("body", alias($._function_try_block, $.try_statement))),
    );
  },

  _function_try_block: ($) =>
    seq("try", optional($.member_initializers), field("body", $.compound_statement), repeat1($.catch_clause)),

  // Braces after a function's declarator are its body. After an array's they are one only if they cannot be its initializer.
  _defined_declarator: ($) =>
    choice(
      prec(2, choice($.function_declarator, alias($._defined_pointer, $.pointer_declarator))),
      prec.dynamic(-3, $.array_declarator),
    ),
  _defined_pointer: ($) => seq($._pointer, declarator($._defined_declarator)),
  _body: ($) => choice($.compound_statement, $.skipped_body),
  skipped_body: () => /\x05[^\x06]*\x06/,

  member_initializers: ($) => seq(":", commaSep1($.member_initializer)),
  member_initializer: ($) =>
    seq(
      field("name", choice($._name, $.decltype)),
      field("arguments", choice($.argument_list, $.initializer_list)),
      optional(field("pack", "...")),
    ),

  // Specifiers

  _modifier: ($) =>
    choice(
      c._modifier($),
      $.explicit_specifier,
      ...[$._extern, $._inline].map((word) => alias(word, $.storage_class_specifier)),
    ),
  _extern: () => "extern",
  _inline: () => "inline",
  _auto: ($) => alias("auto", $.primitive_type),
  explicit_specifier: ($) => prec.right(seq("explicit", optional(parenthesized(field("condition", $.expression))))),
  _type_specifiers: ($) =>
    choice(
      c._type_specifiers($),
      prec.right(1, seq(field("constraint", $._type_name), choice($._auto, $.decltype), repeat($._modifier))),
    ),
  _type_keyword: ($) => choice(c._type_keyword($), $._auto, $.decltype, $.typename_specifier, $.type_trait),
  type_trait: ($) => seq(alias(/\x0f\w*/, $.trait_name), parenthesized(commaSep1($._template_argument))),
  storage_class_specifier: () =>
    words(
      "typedef static register __inline __inline__ _Noreturn thread_local __thread constexpr consteval constinit virtual friend mutable",
    ),
  primitive_type: () =>
    words(
      "void char short int long float double signed __signed __signed__ unsigned bool _Bool __int128 wchar_t char8_t char16_t char32_t",
    ),
  alignas_specifier: ($) => seq(choice("alignas", "_Alignas"), parenthesized(field("operand", $._template_argument))),
  decltype: ($) =>
    seq(choice("decltype", "__decltype"), parenthesized(field("operand", choice($._any_expression, $._auto)))),
  typename_specifier: ($) => seq("typename", $.qualified_name),

  record_specifier: ($) => {
    const name = field("name", $._name);
    const body = seq(
      optional(field("final", "final")),
      optional($.base_list),
      field("body", choice($.member_list, $.skipped_body)),
    );
    const attributes = repeat(choice($.attribute_specifier, $.alignas_specifier));
    return prec.right(
      seq(field("keyword", choice("struct", "union", "class")), attributes, choice(name, seq(optional(name), body))),
    );
  },

  base_list: ($) => seq(":", commaSep1($.base_specifier)),
  base_specifier: ($) =>
    seq(
      repeat(choice($.access_specifier, field("virtual", "virtual"))),
      field("name", choice($._name, $.decltype, $.type_trait)),
      optional(field("pack", "...")),
    ),

  enum_specifier: ($) => {
    const name = field("name", $._name);
    const underlying = seq(":", field("underlying", alias($._underlying_type, $.type_descriptor)));
    const body = field("body", $.enumerator_list);
    return prec.right(
      seq(
        "enum",
        optional(field("scoped", choice("class", "struct"))),
        repeat($.attribute_specifier),
        choice(seq(name, optional(underlying), optional(body)), seq(optional(underlying), body)),
      ),
    );
  },
  _underlying_type: ($) =>
    prec.right(choice(field("type", $._name), $.typename_specifier, $.decltype, repeat1($.primitive_type))),

  // Declarators

  _declarator: ($) => choice($._direct_declarator, $.pointer_declarator),
  // In `T *p(x)`, the parentheses may hold parameters or an initializer, so both readings must stay alive.
  _direct_declarator: ($) =>
    choice($._value_name, $.array_declarator, $.function_declarator, $.parenthesized_declarator, $.pack_declarator),
  function_declarator: ($) => seq(declarator($._direct_declarator), $._parameters),
  array_declarator: ($) => prec(1, seq(declarator($._direct_declarator), $._bounds)),
  pack_declarator: ($) => prec.right(-2, seq("...", optional(declarator($.identifier)))),

  _pointer: ($) =>
    prec.right(
      seq(
        choice(field("operator", choice("*", "&", "&&")), seq($._qualifier_list, field("member", "*"))),
        repeat($._qualifier),
      ),
    ),

  _bounds: ($) => seq("[", repeat($.type_qualifier), optional(field("size", $.expression)), "]"),

  _parameters: ($) => prec.right(seq(field("parameters", $.parameter_list), repeat($._function_suffix))),
  _function_suffix: ($) =>
    choice(
      $.type_qualifier,
      $.attribute_specifier,
      $.ref_qualifier,
      $.noexcept,
      $.throw_specifier,
      $.trailing_return_type,
      $.virtual_specifier,
      $.requires_clause,
    ),
  parameter_list: ($) =>
    seq(
      choice("(", /\x01/),
      commaSep(choice($.parameter_declaration, $.variadic_parameter)),
      optional(alias(/\x15\.\./, $.variadic_parameter)),
      ")",
    ),

  parameter_declaration: ($) =>
    prec.right(
      seq(
        $._declaration_specifiers,
        optional(seq(declarator(choice($._declarator, $._abstract_declarator)), repeat($.attribute_specifier))),
        optional(seq("=", field("default", choice($._initializer, $.type_descriptor)))),
      ),
    ),

  type_descriptor: ($) =>
    prec.dynamic(-2, prec.right(seq($._declaration_specifiers, optional(declarator($._abstract_declarator))))),

  // Templates

  template_declaration: ($) =>
    seq(
      "template",
      field("parameters", $.template_parameter_list),
      optional($.requires_clause),
      field("item", choice($.declaration, $._definition_or_template, $.alias_declaration, $.concept_definition)),
    ),
  concept_definition: ($) =>
    seq("concept", field("name", $.identifier), repeat($.attribute_specifier), "=", field("value", $.expression), ";"),
  requires_clause: ($) => prec.right(seq("requires", field("condition", $._constraint))),
  _constraint: ($) =>
    prec.right(
      choice(
        ...[$._name, $.parenthesized_expression, $.keyword_literal, $.requires_expression, $.trait_expression],
        alias($._constraint_operation, $.binary_expression),
      ),
    ),
  _constraint_operation: ($) => {
    const operation = (level, operator) =>
      prec.left(level, seq(field("left", $._constraint), field("operator", operator), field("right", $._constraint)));
    return choice(operation(1, choice("||", alias("or", "||"))), operation(2, choice("&&", alias("and", "&&"))));
  },

  template_instantiation: ($) =>
    seq(
      optional($._extern),
      "template",
      field("item", choice($.declaration, alias($._special_declaration, $.declaration))),
    ),

  template_parameter_list: ($) => angled(commaSep(choice($.type_parameter, $.parameter_declaration))),

  type_parameter: ($) =>
    prec.dynamic(
      2,
      seq(
        optional(seq("template", field("parameters", $.template_parameter_list))),
        choice("typename", "class"),
        optional(field("pack", "...")),
        optional(field("name", $.identifier)),
        optional(seq("=", field("default", $.type_descriptor))),
      ),
    ),
};
