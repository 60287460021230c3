//! What a `match` step can look for, from an expression up to a function's head.
//!
//! | Written | Finds |
//! |---|---|
//! | `f($a)`, `f($a);`, `.open = $f` | An expression, a statement, a table's entry |
//! | `{ ... }`, `{}` | A table, and the empty entry that ends one |
//! | `struct a $v;`, `struct $outer { struct a $m; }` | A variable, a member |
//! | `int $f(long $n, ...) { ... }`, `int $f(long $n);` | A function's definition, a prototype |

use prequel_kernel::Kernel;
use prequel_syntax::types::declared_type;
use prequel_syntax::words::{self, Keyword, Word};
use prequel_syntax::{Field, Node, NodeKind, Type};

use super::term::Term;
use super::{Bindings, Pattern};
use crate::code::function::{Function, declared_name};
use crate::code::signature::Parameter;
use crate::code::{tokens, typing};

pub enum Sought {
    Code(Pattern),
    Table,
    EndOfTable,
    Declaration {
        /// The tag of the struct, for a member.
        container: Option<String>,
        declared: Parameter,
    },
    Head {
        head: Head,
        is_definition: bool,
    },
}

/// A function's head, in the parts that a rule can change one by one.
pub struct Head {
    pub result: String,
    pub name: String,
    /// The parameters, with their parentheses.
    pub list: String,
    parameters: Vec<Parameter>,
    /// The list ends in `...`, which stands for any further parameters.
    is_open: bool,
}

impl Head {
    pub fn parse(text: &str) -> Option<Self> {
        let all = tokens::of(text.as_bytes());
        let open = all.iter().position(|word| word.is("("))?;
        let (name, inside) = (all[..open].last()?, words::inside(&all, open));
        let parts = words::split(&all, inside.clone(), ",").map(|part| &all[part]);
        let real = parts.filter(|part| !matches!(part, [it] if it.is("...") || it.is("void")));
        Some(Self {
            result: text[..name.start].to_owned(),
            name: name.string(),
            list: text[all[open].start..all.get(inside.end)?.end()].to_owned(),
            parameters: real.map(Parameter::parse).collect::<Option<_>>()?,
            is_open: all[inside.end - 1].is("..."),
        })
    }

    /// The new head's list, with the driver's own spelling of each parameter that stays as it is.
    pub fn list_after(&self, old: &Self, own: &[String]) -> String {
        let spelt = self.parameters.iter().map(|parameter| {
            let from = old
                .parameters
                .iter()
                .position(|it| it.text == parameter.text);
            from.and_then(|at| own.get(at)).unwrap_or(&parameter.text)
        });
        let list: Vec<&str> = spelt.map(String::as_str).collect();
        match list.is_empty() || self.is_open {
            true => self.list.clone(),
            false => format!("({})", list.join(", ")),
        }
    }

    fn matches(&self, function: Function<'_>, kernel: &Kernel) -> Option<Vec<(&str, Term)>> {
        let (own, nodes) = (function.signature()?, function.parameters());
        let is_same = |wanted: &Type, own: &Type| typing::is_same(wanted, own, kernel);
        let fits = (self.result.starts_with('$')
            || is_same(&Type::parse(&self.result)?, &own.returns))
            && (nodes.len() == self.parameters.len()
                || self.is_open && nodes.len() > self.parameters.len())
            && (self.parameters.iter().zip(&own.parameters))
                .all(|(it, own)| is_same(&it.ty, &own.ty));
        let names = self
            .parameters
            .iter()
            .zip(nodes)
            .filter_map(|(wanted, node)| {
                Some((wanted.name.as_deref()?, Term::of(declared_name(node)?)))
            });
        fits.then(|| {
            names
                .chain([(&*self.name, Term::of(function.name))])
                .collect()
        })
    }
}

impl Sought {
    pub fn parse(text: &str) -> Result<Self, String> {
        let all = tokens::of(text.as_bytes());
        let is_declaration = match &all[..] {
            [first, second, ..] => {
                matches!(
                    first.keyword(),
                    Some(Keyword::Tag | Keyword::Primitive | Keyword::Qualifier)
                ) || first.is_name() && second.is_name()
            }
            _ => false,
        };
        let head = |is_definition| {
            Head::parse(text).map(|head| Self::Head {
                head,
                is_definition,
            })
        };
        let declaration = |container: Option<&Word<'_>>, declared: &[Word<'_>]| {
            Some(Self::Declaration {
                container: container.map(Word::string),
                declared: Parameter::parse(declared).filter(|it| it.name.is_some())?,
            })
        };
        let texts: Vec<&[u8]> = all.iter().map(|word| word.text).collect();
        let sought = match &texts[..] {
            [b"{", b"...", b"}"] => Some(Self::Table),
            [b"{", b"}"] => Some(Self::EndOfTable),
            [.., b")", b"{", b"...", b"}"] => head(true),
            _ if !is_declaration => return Pattern::parse(text).map(Self::Code),
            [b"struct", _, b"{", .., b";", b"}"] => declaration(all.get(1), &all[3..all.len() - 2]),
            [.., b")", b";"] => head(false),
            [.., b";"] => declaration(None, &all[..all.len() - 1]),
            _ => None,
        };
        sought.ok_or_else(|| format!("`{text:.100}` is not a declaration or a function's head"))
    }

    /// The bindings with those that the match adds, if the node is what is sought. Code is matched
    /// by its [`Pattern`].
    pub fn matches(&self, node: Node<'_>, known: &Bindings, kernel: &Kernel) -> Option<Bindings> {
        let is_list = |node: &Node<'_>| node.kind() == NodeKind::InitializerList;
        let names = match self {
            Self::Code(_) => None,
            Self::Table => is_list(&node).then(Vec::new),
            Self::EndOfTable => {
                let is_zero = |it: Node<'_>| {
                    matches!(it.field(Field::Value).unwrap_or(it).text(), b"0" | b"NULL")
                };
                let last = node.parent().filter(is_list)?.named_children().last();
                (last == Some(node) && is_list(&node) && node.named_children().all(is_zero))
                    .then(Vec::new)
            }
            Self::Head {
                head,
                is_definition,
            } => {
                let function = Function::of(node).filter(|it| it.body.is_some() == *is_definition);
                head.matches(function?, kernel)
            }
            Self::Declaration {
                container,
                declared,
            } => {
                let wanted = if container.is_some() {
                    NodeKind::FieldIdentifier
                } else {
                    NodeKind::Identifier
                };
                let is_declared =
                    node.kind() == wanted && node.field_name() == Some(Field::Declarator);
                let fits = match (&declared.ty, &declared_type(is_declared.then_some(node)?)?) {
                    (Type::Array(wanted, _), Type::Array(own, _)) => wanted == own,
                    (wanted, own) => wanted == own,
                };
                let tag = container.as_deref().zip(struct_around(node).map(Term::of));
                let name = (declared.name.as_deref()?, Term::of(node));
                fits.then(|| tag.into_iter().chain([name]).collect())
            }
        };
        let mut bindings = known.clone();
        let agrees = |(wanted, own): (&str, Term)| match wanted.starts_with('$') {
            true => super::bind(wanted, &[own], &mut bindings),
            false => wanted == own.key,
        };
        names?.into_iter().all(agrees).then_some(bindings)
    }
}

/// The tag of the nearest struct around a member that has one.
pub fn struct_around(member: Node<'_>) -> Option<Node<'_>> {
    let bodies = member
        .ancestors()
        .filter(|it| it.kind() == NodeKind::FieldDeclarationList);
    bodies
        .filter_map(Node::parent)
        .find_map(|it| it.field(Field::Name))
}
