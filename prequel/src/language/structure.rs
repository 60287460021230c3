//! Gives a pattern its structure: lists, blocks, alternatives, and what each `...` stands for.

use prequel_syntax::TokenKind;

use super::brackets::Node;
use super::error::{Parsed, fault, unsupported};
use super::lexer::Kind;
use super::{Body, Element, Entry, Group, Path, Query, Telling, VariableKind, grammar};

/// Where a sequence stands.
#[derive(Clone, Copy, PartialEq)]
enum Setting {
    Statements,
    Expression,
    Initializer,
}

pub(super) fn build(nodes: &[Node], query: &Query) -> Parsed<Vec<Element>> {
    let nodes = match nodes {
        [rest @ .., last] if last.is(",") => rest,
        _ => nodes,
    };
    let mut elements = Builder {
        query,
        marks: nodes.iter().map(Node::marks).sum(),
    }
    .statements(nodes)?;
    let says_nothing = |element: Option<&Element>| matches!(element, Some(Element::Path(path)) if path.excluded.is_empty());
    while says_nothing(elements.last()) {
        elements.pop();
    }
    while says_nothing(elements.first()) {
        elements.remove(0);
    }
    Ok(elements)
}

struct Builder<'a> {
    query: &'a Query,
    /// How many lexemes of the whole pattern are marked.
    marks: usize,
}

impl Builder<'_> {
    /// Constructs with dots between them.
    fn statements(&self, nodes: &[Node]) -> Parsed<Vec<Element>> {
        let mut elements = Vec::new();
        let (mut start, mut at) = (0, 0);
        while at < nodes.len() {
            if !self.stands_for_statements(&nodes[start..], at - start) {
                at += 1;
                continue;
            }
            elements.extend(self.construct(&nodes[start..at])?);
            let node = &nodes[at];
            at += 1;
            if node.kind() == Kind::NestOpen {
                elements.extend(self.statement_nest(node)?);
            } else if node.kind() == Kind::Open {
                elements.push(self.alternatives(node, |branch| self.statements(branch))?);
            } else {
                let (path, length) = self.when_clauses(&nodes[at..])?;
                elements.push(Element::Path(Path {
                    tag: node.first.tag,
                    ..path
                }));
                at += length;
            }
            start = at;
        }
        elements.extend(self.construct(&nodes[start..])?);
        elements.dedup_by(|next, kept| match (next, kept) {
            (Element::Path(next), Element::Path(kept)) => {
                kept.excluded.append(&mut next.excluded);
                kept.any |= next.any;
                true
            }
            _ => false,
        });
        Ok(elements)
    }

    fn construct(&self, nodes: &[Node]) -> Parsed<Option<Element>> {
        if nodes.is_empty() {
            return Ok(None);
        }
        Ok(Some(Element::Whole(
            self.sequence(nodes, Setting::Statements)?,
        )))
    }

    /// Whether `nodes[at]` is dots, a nest or alternatives in the place of whole statements.
    fn stands_for_statements(&self, nodes: &[Node], at: usize) -> bool {
        let (before, node, next) = (&nodes[..at], &nodes[at], nodes.get(at + 1));
        let follows_statement = before.last().is_none_or(|last| self.ends_statement(last));
        let is_continued = next.is_some_and(grammar::continues_expression);
        let in_directive = || {
            before
                .iter()
                .rev()
                .take_while(|node| !node.is(""))
                .any(|node| node.kind() == Kind::C(TokenKind::DirectiveStart))
        };
        match node.kind() {
            Kind::Dots | Kind::NestOpen | Kind::Open if in_directive() => false,
            Kind::Dots if next.is_some_and(|next| next.is("when")) => true,
            Kind::Dots if follows_statement => !next.is_some_and(|next| next.is("=")),
            Kind::Dots => before.last().is_some_and(grammar::ends_operand) && !is_continued,
            Kind::NestOpen => follows_statement && !is_continued,
            Kind::Open => {
                follows_statement
                    && !is_continued
                    && node.inner.iter().any(|inner| inner.kind() == Kind::Dots)
            }
            _ => false,
        }
    }

    fn ends_statement(&self, node: &Node) -> bool {
        match node.kind() {
            Kind::Variable(id) => matches!(
                self.query.variables[id].kind,
                VariableKind::Statement | VariableKind::Declaration
            ),
            Kind::Open => node
                .inner
                .last()
                .is_some_and(|last| self.ends_statement(last)),
            _ => [";", "{", ":", ""].iter().any(|end| node.is(end)),
        }
    }

    /// The path that leading `when` lines describe, and how many nodes those lines have.
    fn when_clauses(&self, nodes: &[Node]) -> Parsed<(Path, usize)> {
        let (mut path, mut at) = (Path::default(), 0);
        while let Some(when) = nodes.get(at).filter(|node| node.is("when")) {
            let rest = &nodes[at + 1..];
            let on_line = rest
                .iter()
                .take_while(|node| node.first.line == when.first.line && !node.is("when"));
            let clause = &rest[..on_line.count()];
            let offset = when.first.offset;
            at += 1 + match clause {
                [word, ..]
                    if ["any", "strict", "exists", "forall"]
                        .iter()
                        .any(|known| word.is(known)) =>
                {
                    path.any |= word.is("any");
                    1
                }
                [not, word, _, ..] if not.is("!=") && (word.is("true") || word.is("false")) => {
                    return unsupported(
                        offset,
                        "`when != true` and `when != false`",
                        "exclude the test itself",
                    );
                }
                _ if clause.iter().any(|node| node.holds("when")) => {
                    return unsupported(
                        offset,
                        "`when` inside `when`",
                        "exclude something simpler",
                    );
                }
                [not, pattern @ ..] if not.is("!=") && !pattern.is_empty() => {
                    path.excluded.push(self.statements(pattern)?);
                    clause.len()
                }
                _ => return fault(offset, "expected `when != pattern` or `when any`"),
            };
        }
        Ok((path, at))
    }

    fn statement_nest(&self, node: &Node) -> Parsed<Vec<Element>> {
        let (path, length) = self.when_clauses(&node.inner)?;
        let dots = Element::Path(Path { any: true, ..path });
        let inner = self.statements(&node.inner[length..])?;
        let present = [vec![dots.clone()], inner, vec![dots.clone()]].concat();
        // A match must show some change, so a nest with all the marks is never left out.
        let is_optional =
            node.first.text == "<..." && (self.marks == 0 || node.marks() < self.marks);
        Ok(if is_optional {
            vec![Element::Any(vec![present, vec![dots]])]
        } else {
            present
        })
    }

    fn alternatives(
        &self,
        node: &Node,
        read: impl Fn(&[Node]) -> Parsed<Vec<Element>>,
    ) -> Parsed<Element> {
        let has = |kind| node.inner.iter().any(|inner| inner.kind() == kind);
        if has(Kind::Or) && has(Kind::And) {
            return fault(
                node.first.offset,
                "these alternatives mix `|` and `&`; nest one kind inside the other",
            );
        }
        let branches = node
            .inner
            .split(|inner| matches!(inner.kind(), Kind::Or | Kind::And));
        let mut branches = branches.map(read).collect::<Parsed<Vec<_>>>()?;
        if has(Kind::And) {
            branches.retain(|branch| !branch.is_empty());
            return Ok(Element::All(branches));
        }
        Ok(Element::Any(branches))
    }

    fn sequence(&self, nodes: &[Node], place: Setting) -> Parsed<Vec<Element>> {
        grammar::check(nodes, self.query, place == Setting::Statements)?;
        self.elements(nodes, place)
    }

    fn elements(&self, nodes: &[Node], place: Setting) -> Parsed<Vec<Element>> {
        let mut elements = Vec::new();
        for (at, node) in nodes.iter().enumerate() {
            let tag = node.first.tag;
            let element = match node.kind() {
                Kind::Variable(id) if self.query.variables[id].kind.length().is_some() => {
                    let message = format!(
                        "the list `{}` must stand alone between commas or parentheses",
                        node.first.text
                    );
                    return fault(node.first.offset, message);
                }
                Kind::Variable(id) => Element::Variable(id, tag),
                Kind::Dots => Element::Span(tag),
                Kind::NestOpen => Element::Nest(self.statements(&node.inner)?),
                Kind::Open => self.alternatives(node, |branch| self.elements(branch, place))?,
                _ if node.is("(") => {
                    Element::Group(group(node, self.list(&node.inner, Setting::Expression)?))
                }
                _ if node.is("[") => Element::Group(group(
                    node,
                    Body::Sequence(self.sequence(&node.inner, Setting::Expression)?),
                )),
                _ if node.is("{") => {
                    let braces = group(node, self.braces(&nodes[..at], node, place)?);
                    match struct_cast(&nodes[..at]) {
                        Some(tag) => {
                            elements.pop();
                            Element::Typed(tag.to_owned(), braces)
                        }
                        None => Element::Group(braces),
                    }
                }
                // `#define NAME` stands for that macro with any body.
                _ if node.is("") && at == 2 && nodes.len() == 3 && nodes[0].is("#define") => {
                    continue;
                }
                _ => Element::Token(node.first.text.clone(), tag),
            };
            elements.push(element);
        }
        Ok(elements)
    }

    fn braces(&self, before: &[Node], node: &Node, place: Setting) -> Parsed<Body> {
        let inner = &node.inner;
        let is_designated = |entry: &[Node]| {
            entry
                .first()
                .is_some_and(|first| first.is(".") || first.is("["))
        };
        let is_list = place == Setting::Initializer
            || before.last().is_some_and(|last| last.is("="))
            || before.iter().rev().take(2).any(|node| node.is("enum"))
            || struct_cast(before).is_some()
            || is_designated(inner)
            || (inner.iter().any(|node| node.is(",")) && !inner.iter().any(|node| node.is(";")));
        if !is_list {
            return self.statements(inner).map(Body::Sequence);
        }
        if !entries(inner).any(is_designated) {
            return self.list(inner, Setting::Initializer);
        }
        let named =
            entries(inner).filter(|entry| !matches!(entry, [only] if only.kind() == Kind::Dots));
        let named = named.map(|entry| self.sequence(entry, Setting::Initializer));
        named.collect::<Parsed<_>>().map(Body::Set)
    }

    fn list(&self, nodes: &[Node], place: Setting) -> Parsed<Body> {
        if nodes.iter().any(|node| node.is(";")) {
            return self.elements(nodes, place).map(Body::Sequence);
        }
        let entries = entries(nodes).map(|entry| {
            let tag = entry[0].first.tag;
            Ok(match (entry[0].kind(), entry.len()) {
                (Kind::Dots, 1) => Entry::Many(None, tag),
                (Kind::Variable(id), 1) if self.query.variables[id].kind.length().is_some() => {
                    Entry::Many(Some(id), tag)
                }
                _ => Entry::One(self.sequence(entry, place)?),
            })
        });
        entries.collect::<Parsed<_>>().map(Body::List)
    }
}

/// Empty entries are dropped: one side's view keeps the comma of the other side's entry.
fn entries<'n, 'a>(nodes: &'n [Node<'a>]) -> impl Iterator<Item = &'n [Node<'a>]> {
    // Dots that lead or follow designators need no comma of their own.
    let entries = nodes
        .split(|node| node.is(","))
        .flat_map(|entry| match entry {
            [dots, next, ..] if dots.kind() == Kind::Dots && next.is(".") => {
                [&entry[..1], &entry[1..]]
            }
            _ => [entry, &[]],
        });
    entries.filter(|entry| !entry.is_empty())
}

fn group(node: &Node, body: Body) -> Group {
    let is_fixed = matches!(&body, Body::List(entries) if entries.iter().all(|entry| matches!(entry, Entry::One(_))));
    let mut open = node.first.tag;
    if is_fixed && node.is("(") {
        open.role = Telling::Arity;
    }
    Group {
        bracket: node.first.text.as_bytes()[0],
        open,
        close: node.last.tag,
        body,
    }
}

/// The tag of a final `(struct tag)`, unless that is a list of parameters.
fn struct_cast<'a>(nodes: &[Node<'a>]) -> Option<&'a str> {
    let (cast, before) = nodes.split_last()?;
    match &cast.inner[..] {
        [keyword, tag]
            if cast.is("(")
                && (keyword.is("struct") || keyword.is("union"))
                && tag.kind() == Kind::C(TokenKind::Identifier)
                && !before.last().is_some_and(grammar::ends_operand) =>
        {
            Some(&tag.first.text)
        }
        _ => None,
    }
}
