//! Patterns: C with holes. `$x` stands for any expression, and `$$rest` for the last arguments of a
//! call. A hole that comes twice stands for the same code.

pub mod clause;
pub mod effects;
pub mod rule;
mod settled;
pub mod sought;
mod template;
pub mod term;
pub mod wrappers;

use std::collections::BTreeMap;

use prequel_syntax::{Fragment, Macros, Tree};

pub use self::template::{
    Piece, Values, fill, fill_with_text, holes_in, needs_parentheses, values_of,
};
use self::term::{Shape, Term};
use crate::code::tokens;

const MAX_BYTES: usize = 4096;

/// What each hole stands for, by its name with the `$`.
pub type Bindings = BTreeMap<String, Vec<Term>>;

#[derive(Clone, Debug)]
pub struct Pattern {
    pub term: Term,
    code: String,
    /// It ends in `;`, so it matches only where the value is not used.
    pub is_statement: bool,
}

impl Pattern {
    pub fn parse(text: &str) -> Result<Self, String> {
        if text.len() > MAX_BYTES {
            return Err(format!("a pattern is longer than {MAX_BYTES} bytes"));
        }
        let code = text.trim().trim_end_matches([';', ',']);
        let fragment = match code.starts_with('.') {
            true => Fragment::Initializers,
            false => Fragment::Expression,
        };
        let tree = Tree::fragment(code.as_bytes(), fragment, Macros::builtin());
        let mut tops = tree.root().named_children();
        match (tree.has_error(), tops.next(), tops.next()) {
            (false, Some(top), None) => Ok(Self {
                term: Term::of(top),
                code: code.to_owned(),
                is_statement: text.trim_end().ends_with(';'),
            }),
            _ => Err(format!(
                "`{text}` is not one expression, statement or initialiser"
            )),
        }
    }

    /// The bindings with those that the match adds, if it matches.
    pub fn matches(&self, code: &Term, known: &Bindings) -> Option<Bindings> {
        let mut bindings = known.clone();
        unify(&self.term, code, &mut bindings).then_some(bindings)
    }

    /// Says where code of this tree first differs from the pattern.
    pub fn difference(&self, code: &Term, tree: &Tree) -> String {
        let (mut wanted, mut own, mut bindings) = (&self.term, code, Bindings::new());
        while wanted.shape == own.shape && wanted.kids.len() == own.kids.len() {
            let mut pairs = wanted.kids.iter().zip(&own.kids);
            match pairs.find(|(wanted, own)| !unify(wanted, own, &mut bindings)) {
                Some(pair) => (wanted, own) = pair,
                None => break,
            }
        }
        let wanted = tokens::one_line(&wanted.text(self.code.as_bytes()));
        let own = tokens::show(tree.node(own.node));
        format!("wants `{wanted:.60}` where the code has `{own:.60}`")
    }
}

fn is_hole(term: &Term) -> bool {
    matches!(term.shape, Shape::Word | Shape::Mark)
        && term.key.starts_with('$')
        && !term.key.contains(' ')
}

fn bind(hole: &str, code: &[Term], bindings: &mut Bindings) -> bool {
    let bound = bindings
        .entry(hole.to_owned())
        .or_insert_with(|| code.to_vec());
    bound
        .iter()
        .map(|term| &term.key)
        .eq(code.iter().map(|term| &term.key))
}

fn unify(pattern: &Term, code: &Term, bindings: &mut Bindings) -> bool {
    if is_hole(pattern) {
        return bind(&pattern.key, std::slice::from_ref(code), bindings);
    }
    if pattern.kids.is_empty() || pattern.shape != code.shape {
        return pattern.kids.is_empty() && pattern.key == code.key;
    }
    // The order of flags, and of the sides of a comparison, means nothing.
    if matches!(pattern.operator(), Some("|" | "==" | "!=")) && pattern.shape == Shape::Binary {
        let mut tried = bindings.clone();
        let mut swapped = pattern.kids.iter().zip(code.kids.iter().rev());
        if !unify_all(&pattern.kids, &code.kids, &mut tried) {
            return swapped.all(|(own, other)| unify(own, other, bindings));
        }
        *bindings = tried;
        return true;
    }
    unify_all(&pattern.kids, &code.kids, bindings)
}

fn unify_all(patterns: &[Term], code: &[Term], bindings: &mut Bindings) -> bool {
    match (patterns, code) {
        ([rest], _) if is_hole(rest) && rest.key.starts_with("$$") => {
            bind(&rest.key, code, bindings)
        }
        ([first, patterns @ ..], [own, code @ ..]) => {
            unify(first, own, bindings) && unify_all(patterns, code, bindings)
        }
        _ => patterns.is_empty() && code.is_empty(),
    }
}
