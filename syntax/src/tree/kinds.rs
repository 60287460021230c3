//! What a node is, and which part of its parent. The names are those of tree-sitter-c.

use serde::Deserialize;
use serde::de::IntoDeserializer;
use serde::de::value::{Error, StrDeserializer};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NodeKind {
    TranslationUnit,
    /// Punctuation or a keyword, which its text tells apart.
    Token,
    /// Code that could not be parsed.
    #[serde(rename = "ERROR")]
    Error,

    Identifier,
    FieldIdentifier,
    StatementIdentifier,
    TypeIdentifier,
    CharLiteral,
    NumberLiteral,
    StringLiteral,
    ConcatenatedString,
    /// An operator that a macro is given as an argument.
    Operator,

    AlignofExpression,
    AssignmentExpression,
    BinaryExpression,
    CallExpression,
    CastExpression,
    CommaExpression,
    CompoundLiteralExpression,
    ConditionalExpression,
    ExtensionExpression,
    FieldExpression,
    GenericExpression,
    GnuAsmExpression,
    OffsetofExpression,
    ParenthesizedExpression,
    PointerExpression,
    SizeofExpression,
    SubscriptExpression,
    UnaryExpression,
    UpdateExpression,
    ArgumentList,

    BreakStatement,
    CaseStatement,
    CompoundStatement,
    ContinueStatement,
    DoStatement,
    ExpressionStatement,
    ForStatement,
    GotoStatement,
    IfStatement,
    /// A macro that heads a loop.
    IteratorStatement,
    LabeledStatement,
    ReturnStatement,
    SwitchStatement,
    WhileStatement,
    ElseClause,

    Declaration,
    FieldDeclaration,
    FieldDeclarationList,
    FunctionDefinition,
    /// A macro that stands for a declaration.
    MacroDeclaration,
    ParameterDeclaration,
    ParameterList,
    VariadicParameter,
    TypeDefinition,
    Enumerator,
    EnumeratorList,

    AbstractArrayDeclarator,
    AbstractFunctionDeclarator,
    AbstractParenthesizedDeclarator,
    AbstractPointerDeclarator,
    ArrayDeclarator,
    FunctionDeclarator,
    InitDeclarator,
    ParenthesizedDeclarator,
    PointerDeclarator,

    EnumSpecifier,
    MacroTypeSpecifier,
    PrimitiveType,
    SizedTypeSpecifier,
    StorageClassSpecifier,
    StructSpecifier,
    UnionSpecifier,
    TypeDescriptor,
    TypeQualifier,

    InitializerList,
    InitializerPair,
    FieldDesignator,
    SubscriptDesignator,

    PreprocDef,
    PreprocFunctionDef,
    PreprocInclude,
    PreprocParams,
    SystemLibString,

    /// A part of the grammar that nothing asks about.
    #[serde(other)]
    Other,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Field {
    Alternative,
    Argument,
    Arguments,
    Body,
    /// The macro of an `IteratorStatement` or a `MacroDeclaration`.
    Call,
    Condition,
    Consequence,
    Declarator,
    Designator,
    Field,
    Function,
    Label,
    Left,
    Name,
    Operator,
    Parameters,
    Path,
    Right,
    Size,
    Type,
    Value,
    #[serde(other)]
    Other,
}

fn from_grammar<'n, T: Deserialize<'n>>(name: &'n str) -> T {
    let name: StrDeserializer<'n, Error> = name.into_deserializer();
    T::deserialize(name).expect("any other name is `Other`")
}

impl Field {
    pub(super) fn named(name: &str) -> Self {
        from_grammar(name)
    }
}

impl NodeKind {
    /// The kind that the grammar calls so.
    pub fn named(name: &str) -> Self {
        from_grammar(name)
    }

    /// An operator with its operands, or a literal.
    pub fn is_expression(self) -> bool {
        use NodeKind::*;
        matches!(
            self,
            CharLiteral
                | NumberLiteral
                | StringLiteral
                | AlignofExpression
                | AssignmentExpression
                | BinaryExpression
                | CallExpression
                | CastExpression
                | CommaExpression
                | CompoundLiteralExpression
                | ConditionalExpression
                | ExtensionExpression
                | FieldExpression
                | GenericExpression
                | GnuAsmExpression
                | OffsetofExpression
                | ParenthesizedExpression
                | PointerExpression
                | SizeofExpression
                | SubscriptExpression
                | UnaryExpression
                | UpdateExpression
        )
    }

    pub fn is_statement(self) -> bool {
        use NodeKind::*;
        self.is_jump()
            || matches!(
                self,
                CaseStatement
                    | CompoundStatement
                    | DoStatement
                    | ExpressionStatement
                    | ForStatement
                    | IfStatement
                    | IteratorStatement
                    | LabeledStatement
                    | SwitchStatement
                    | WhileStatement
            )
    }

    pub fn is_jump(self) -> bool {
        use NodeKind::*;
        matches!(
            self,
            BreakStatement | ContinueStatement | GotoStatement | ReturnStatement
        )
    }

    pub fn is_declaration(self) -> bool {
        use NodeKind::*;
        matches!(
            self,
            Declaration | FieldDeclaration | MacroDeclaration | ParameterDeclaration
        )
    }

    pub fn is_declarator(self) -> bool {
        use NodeKind::*;
        matches!(
            self,
            AbstractArrayDeclarator
                | AbstractFunctionDeclarator
                | AbstractParenthesizedDeclarator
                | AbstractPointerDeclarator
                | ArrayDeclarator
                | FunctionDeclarator
                | InitDeclarator
                | ParenthesizedDeclarator
                | PointerDeclarator
        )
    }

    /// `struct`, `union` or `enum`, with its tag or body.
    pub fn is_tagged_type(self) -> bool {
        matches!(
            self,
            Self::StructSpecifier | Self::UnionSpecifier | Self::EnumSpecifier
        )
    }

    pub fn is_macro_definition(self) -> bool {
        matches!(self, Self::PreprocDef | Self::PreprocFunctionDef)
    }
}
