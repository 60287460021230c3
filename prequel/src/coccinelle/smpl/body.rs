//! Writes the body of a translated rule.

use std::collections::BTreeSet;

use super::header::{self, NO_SUCH_NAME};
use super::{Extent, Inexpressible, Slot, position_name, variable_name};
use crate::change::Wanted;
use crate::language::{Body, Element, Entry, Group, Path, Tag, VariableKind};

type Written = Result<(), Inexpressible>;

const UNCLEAR_GAP: Inexpressible = Inexpressible("a list or marked dots next to other dots");

pub(super) struct Writer<'a> {
    wanted: Wanted<'a>,
    pub text: String,
    pub slots: Vec<Slot>,
    pub variables: BTreeSet<usize>,
    /// The names that SmPL must be told of, each with its keyword.
    pub names: BTreeSet<(&'static str, String)>,
    last: Last,
    /// Inside an alternative: its latest slot with a position.
    branch: Option<Option<usize>>,
    /// Inside a `when`, which takes no positions.
    excluding: bool,
}

/// How well the end of what was written last is known.
#[derive(Clone, Copy, PartialEq)]
enum Last {
    Position,
    Gap,
    Unknown,
}

impl<'a> Writer<'a> {
    pub fn new(wanted: Wanted<'a>) -> Self {
        Self {
            wanted,
            text: String::new(),
            slots: Vec::new(),
            variables: BTreeSet::new(),
            names: BTreeSet::new(),
            last: Last::Unknown,
            branch: None,
            excluding: false,
        }
    }

    pub fn pattern(&mut self) -> Written {
        self.sequence(&self.wanted.pattern.elements, true)
    }

    /// spatch mixes up empty lists that share a line, but a `when` must stay on one. The space
    /// keeps the column of marks empty.
    fn word(&mut self, word: &str) {
        self.text.push_str(if self.excluding { " " } else { "\n " });
        self.text.push_str(word);
    }

    fn positioned(&mut self, word: &str, tag: Tag, variable: Option<usize>) {
        self.word(word);
        if !self.excluding {
            let number = self.slots.len();
            self.text += &format!("@{}", position_name(number));
            self.slots.push(Slot {
                tag,
                variable,
                extent: Extent::Position,
            });
            self.branch = self.branch.map(|_| Some(number));
            self.last = Last::Position;
        }
    }

    /// Writes something that takes no position, and notes a gap for it if its extent matters.
    fn loose(&mut self, word: &str, tag: Tag, variable: Option<usize>) -> Written {
        self.word(word);
        if self.excluding {
            return Ok(());
        }
        let matters = tag.run.is_some() || variable.is_some();
        let is_unclear = self.last == Last::Unknown || self.branch == Some(None);
        if self.last == Last::Gap || (matters && is_unclear) {
            return Err(UNCLEAR_GAP);
        }
        self.last = if matters { Last::Gap } else { Last::Unknown };
        if matters {
            let extent = Extent::Gap {
                witness: self.branch.flatten(),
            };
            self.slots.push(Slot {
                tag,
                variable,
                extent,
            });
        }
        Ok(())
    }

    /// `is_closed` says that nothing of the pattern stands before or after these elements.
    fn sequence(&mut self, elements: &[Element], is_closed: bool) -> Written {
        if let [
            Element::Token(keyword, first),
            Element::Span(_),
            Element::Token(_, last),
        ] = elements
            && keyword == "return"
        {
            return self.any_return(elements, [*first, *last]);
        }
        self.elements(elements, is_closed)
    }

    /// Without isomorphisms, `return ...;` needs a value.
    fn any_return(&mut self, elements: &[Element], [first, last]: [Tag; 2]) -> Written {
        let outer = self.branch.replace(None);
        self.word(r"\(");
        self.elements(elements, false)?;
        self.word(r"\|");
        self.positioned("return", first, None);
        self.positioned(";", last, None);
        self.word(r"\)");
        self.branch = outer;
        Ok(())
    }

    fn elements(&mut self, elements: &[Element], is_closed: bool) -> Written {
        for (at, element) in elements.iter().enumerate() {
            let (before, after) = (&elements[..at], &elements[at + 1..]);
            match element {
                Element::Token(text, tag) => {
                    let keyword = header::keyword_for(self.wanted, text, before.last(), after);
                    self.names
                        .extend(keyword.map(|keyword| (keyword, text.clone())));
                    self.positioned(text, *tag, None);
                }
                Element::Variable(id, tag) if self.is_loop_body(*id, before) => {
                    // The body of a loop reports its position only from inside a conjunction.
                    self.names
                        .insert(("statement", format!("{}_body", variable_name(*id))));
                    self.word(r"\(");
                    self.variable(*id, *tag)?;
                    self.word(&format!(r"\& {}_body \)", variable_name(*id)));
                }
                Element::Variable(id, tag) => self.variable(*id, *tag)?,
                Element::Span(tag) => self.loose("...", *tag, None)?,
                Element::Path(path) => {
                    self.loose("...", path.tag, None)?;
                    // Dots at an edge say "somewhere", and do not stop at a second occurrence.
                    self.when(path, is_closed && (before.is_empty() || after.is_empty()))?;
                }
                Element::Nest(inner) => {
                    self.loose("<+...", Tag::default(), None)?;
                    self.sequence(inner, false)?;
                    self.loose("...+>", Tag::default(), None)?;
                }
                Element::Whole(inner) => self.sequence(as_expression(inner, after), false)?,
                Element::Any(branches) => self.any(branches)?,
                Element::All(branches) => self.alternatives(branches, r"\&")?,
                Element::Group(group) => self.group(group, before)?,
                Element::Typed(..) => {
                    return Err(Inexpressible("`(struct tag){ ... }` for any initialiser"));
                }
            }
        }
        Ok(())
    }

    fn is_loop_body(&self, id: usize, before: &[Element]) -> bool {
        self.wanted.query.variables[id].kind == VariableKind::Statement
            && matches!(before, [.., head, Element::Group(_)] if !head.is("if"))
    }

    fn variable(&mut self, id: usize, tag: Tag) -> Written {
        let variable = &self.wanted.query.variables[id];
        if self.excluding && variable.rule < self.wanted.rule {
            self.word(
                self.wanted
                    .inherited
                    .get(id)
                    .map_or(NO_SUCH_NAME, |value| &value.key),
            );
            return Ok(());
        }
        self.variables.insert(id);
        if variable.kind.length().is_some() {
            return self.loose(&variable_name(id), tag, Some(id));
        }
        self.positioned(&variable_name(id), tag, Some(id));
        Ok(())
    }

    fn when(&mut self, path: &Path, is_at_edge: bool) -> Written {
        let was_excluding = std::mem::replace(&mut self.excluding, true);
        for excluded in &path.excluded {
            self.word("when !=");
            self.sequence(excluded, false)?;
            self.text.push('\n');
        }
        if path.any || is_at_edge {
            self.word("when any\n");
        }
        self.excluding = was_excluding;
        Ok(())
    }

    fn any(&mut self, branches: &[Vec<Element>]) -> Written {
        // This is how `<... inner ...>` is held.
        if let [present, absent] = branches
            && let ([Element::Path(_), inner @ .., Element::Path(_)], [Element::Path(path)]) =
                (&present[..], &absent[..])
        {
            self.loose("<...", Tag::default(), None)?;
            self.when(
                &Path {
                    any: false,
                    ..path.clone()
                },
                false,
            )?;
            self.branch(inner)?;
            return self.loose("...>", Tag::default(), None);
        }
        self.alternatives(branches, r"\|")
    }

    fn alternatives(&mut self, branches: &[Vec<Element>], separator: &str) -> Written {
        let (before, mut after) = (self.last, Last::Position);
        for (number, branch) in branches.iter().enumerate() {
            self.word(if number == 0 { r"\(" } else { separator });
            self.last = before;
            self.branch(branch)?;
            after = if self.last == Last::Position {
                after
            } else {
                self.last
            };
        }
        self.word(r"\)");
        self.last = after;
        Ok(())
    }

    fn branch(&mut self, elements: &[Element]) -> Written {
        let outer = self.branch.replace(None);
        self.sequence(elements, false)?;
        self.branch = outer;
        Ok(())
    }

    fn group(&mut self, group: &Group, before: &[Element]) -> Written {
        let (open, close) = match group.bracket {
            b'(' => ("(", ")"),
            b'[' => ("[", "]"),
            _ => ("{", "}"),
        };
        self.positioned(open, group.open, None);
        match &group.body {
            Body::Sequence(inner) => self.sequence(inner, !opens_members(before))?,
            Body::List(entries) => self.list(entries)?,
            Body::Set(entries) => {
                for entry in entries {
                    self.sequence(entry, false)?;
                    self.word(",");
                }
            }
        }
        self.positioned(close, group.close, None);
        Ok(())
    }

    fn list(&mut self, entries: &[Entry]) -> Written {
        for (number, entry) in entries.iter().enumerate() {
            if number > 0 {
                self.word(",");
            }
            match entry {
                Entry::One(elements) => self.sequence(elements, false)?,
                Entry::Many(Some(id), tag) => self.variable(*id, *tag)?,
                Entry::Many(None, tag) => self.loose("...", *tag, None)?,
            }
        }
        Ok(())
    }
}

/// An assignment that dots follow loses its semicolon, so that `int x = e;` matches it too.
fn as_expression<'e>(statement: &'e [Element], after: &[Element]) -> &'e [Element] {
    match (statement, after) {
        ([assignment @ .., end], [Element::Path(_), ..])
            if end.is(";")
                && assignment.get(1).is_some_and(|second| second.is("="))
                && !assignment.iter().any(|element| element.is(";")) =>
        {
            assignment
        }
        _ => statement,
    }
}

fn opens_members(before: &[Element]) -> bool {
    before
        .iter()
        .rev()
        .take(2)
        .any(|word| word.is("struct") || word.is("union"))
}
