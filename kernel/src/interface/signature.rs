//! A function's result and named parameters, and which parameters of two signatures correspond.

use std::fmt;

use prequel_syntax::words::{self, Keyword, Word};
use prequel_syntax::{Declaration, DeclarationKind, Type};

use super::{Api, typing};
use crate::Kernel;

/// Typedefs of typedefs end well before this, unless they form a cycle.
const DEEPEST_TYPEDEF: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Signature {
    pub returns: Type,
    pub parameters: Vec<Parameter>,
    pub variadic: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub ty: Type,
    pub name: Option<String>,
    /// As it is written, so with attributes such as `__user`.
    pub text: String,
}

impl Parameter {
    pub fn parse(words: &[Word<'_>]) -> Option<Self> {
        let text = words::join(words);
        let ty = Type::parse(&text)?;
        let spelt = ty.to_string();
        let is_own_name = |(at, word): &(usize, &Word<'_>)| {
            let in_type = words_of(&spelt)
                .iter()
                .filter(|it| it.text == word.text)
                .count();
            let in_text = words.iter().filter(|other| other.text == word.text).count();
            word.is_name()
                && words[..*at].last().and_then(Word::keyword) != Some(Keyword::Tag)
                && in_text > in_type
                && !prequel_syntax::Macros::builtin().is_attribute(word.text)
        };
        // The name of a pointer to a function comes before that function's own parameters.
        let end = words.iter().position(|word| word.is(")") || word.is("["));
        let mut before_suffix = words[..end.unwrap_or(words.len())].iter().enumerate();
        let name = before_suffix
            .rfind(is_own_name)
            .map(|(_, word)| word.string());
        Some(Self { ty, name, text })
    }

    /// The declaration with another name, or with none.
    pub fn named(&self, name: &str) -> String {
        let is_own = |word: &Word<'_>| self.name.as_ref().is_some_and(|own| word.is(own));
        match words_of(&self.text).into_iter().rfind(is_own) {
            Some(own) => {
                let renamed = [&self.text[..own.start], name, &self.text[own.end()..]].concat();
                renamed.trim_end().to_owned()
            }
            None if self.text.ends_with('*') || name.is_empty() => format!("{}{name}", self.text),
            None if self.text.ends_with([')', ']']) => self.ty.declare(name),
            None => format!("{} {name}", self.text),
        }
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.declare("f"))
    }
}

impl Signature {
    pub fn declare(&self, name: &str) -> String {
        let mut list: Vec<&str> = self.parameters.iter().map(|it| &*it.text).collect();
        list.extend(self.variadic.then_some("..."));
        list.extend(list.is_empty().then_some("void"));
        self.returns
            .declare(&format!("{name}({})", list.join(", ")))
    }

    /// Reads the declaration of a function, or of a pointer to one.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.strip_prefix("typedef ").unwrap_or(text);
        let ty = Type::parse(text)?;
        let Type::Function {
            returns,
            parameters,
            variadic,
        } = ty.target().unwrap_or(&ty).clone()
        else {
            return None;
        };
        let words = words_of(text);
        let list_at = |open: usize| {
            let parts = words::split(&words, words::inside(&words, open), ",");
            let parts = parts.map(|part| &words[part]);
            let real =
                parts.filter(|part| !matches!(part, [only] if only.is("...") || only.is("void")));
            let list: Vec<_> = real.map(Parameter::parse).collect::<Option<_>>()?;
            list.iter()
                .map(|own| &own.ty)
                .eq(&parameters)
                .then_some(list)
        };
        let mut openers = (0..words.len()).filter(|&at| words[at].is("("));
        Some(Self {
            parameters: openers.find_map(list_at)?,
            returns: *returns,
            variadic,
        })
    }

    /// The signature behind a declaration, which may name it through a typedef.
    pub fn behind(declaration: &str, kernel: &Kernel) -> Option<Self> {
        let mut text = declaration.to_owned();
        for _ in 0..DEEPEST_TYPEDEF {
            if let Some(signature) = Self::parse(&text) {
                return Some(signature);
            }
            let ty = Type::parse(text.strip_prefix("typedef ").unwrap_or(&text))?;
            let Type::Typedef(name) = ty.target().unwrap_or(&ty).unqualified() else {
                return None;
            };
            let mut found = kernel
                .declared(name)
                .into_iter()
                .map(|found| found.declaration);
            text = found
                .find(|found| found.kind == DeclarationKind::Typedef)?
                .text;
        }
        None
    }

    pub fn of(api: &Api, kernel: &Kernel) -> Option<Self> {
        let mut found = api
            .declarations(kernel)
            .into_iter()
            .map(|found| found.declaration);
        found.find_map(|found| match found.kind {
            DeclarationKind::Macro => None,
            _ => Self::behind(&found.text, kernel),
        })
    }

    pub fn has_types_of(&self, other: &Self, kernel: &Kernel) -> bool {
        let same = |own, other| typing::is_same(own, other, kernel);
        let mut pairs = self.parameters.iter().zip(&other.parameters);
        same(&self.returns, &other.returns)
            && self.parameters.len() == other.parameters.len()
            && pairs.all(|(own, other)| same(&own.ty, &other.ty))
    }

    /// For each parameter of `new`, the one of this signature that it continues.
    pub fn layout(&self, new: &Self, kernel: &Kernel) -> Vec<Option<usize>> {
        let worth = |old: &Parameter, new: &Parameter| {
            let by_type = match () {
                () if typing::is_same(&old.ty, &new.ty, kernel) => 6,
                () if typing::is_interchangeable(&old.ty, &new.ty, kernel) => 3,
                () => i32::from(old.ty.target().is_some() == new.ty.target().is_some()),
            };
            let by_name = 4 * i32::from(old.name.is_some() && old.name == new.name);
            (by_type + by_name > 0).then_some(by_type + by_name)
        };
        let (old, new) = (&self.parameters, &new.parameters);
        // The best alignment that keeps the order, filled in from the ends of both lists.
        let mut best = vec![vec![0; new.len() + 1]; old.len() + 1];
        let paired = |best: &[Vec<i32>], from: usize, to: usize| {
            worth(&old[from], &new[to]).map(|worth| worth + best[from + 1][to + 1])
        };
        for from in (0..old.len()).rev() {
            for to in (0..new.len()).rev() {
                let apart = best[from + 1][to].max(best[from][to + 1]);
                best[from][to] = apart.max(paired(&best, from, to).unwrap_or(0));
            }
        }
        let (mut layout, mut from, mut to) = (vec![None; new.len()], 0, 0);
        while from < old.len() && to < new.len() {
            if paired(&best, from, to) == Some(best[from][to]) {
                layout[to] = Some(from);
                (from, to) = (from + 1, to + 1);
            } else if best[from + 1][to] == best[from][to] {
                from += 1;
            } else {
                to += 1;
            }
        }
        // A parameter that only changed its place is the one left of its type on each side.
        for to in 0..new.len() {
            let fits = |to: usize, from: usize| {
                typing::is_interchangeable(&old[from].ty, &new[to].ty, kernel)
            };
            let is_placed = |from: usize| {
                let place = layout.iter().position(|known| *known == Some(from));
                place.is_some_and(|place| fits(place, from))
            };
            let mut left = (0..old.len()).filter(|&from| !is_placed(from) && fits(to, from));
            let is_open = layout[to].is_none_or(|from| !fits(to, from));
            if let (true, Some(from), None) = (is_open, left.next(), left.next()) {
                layout
                    .iter_mut()
                    .for_each(|known| _ = known.take_if(|known| *known == from));
                layout[to] = Some(from);
            }
        }
        layout
    }
}

fn words_of(text: &str) -> Vec<Word<'_>> {
    words::read(text.as_bytes(), 0..text.len())
}

fn parameters_of_macro(declared: &Declaration) -> Option<Vec<String>> {
    let (_, list) =
        (declared.text.split_once('(')).filter(|_| declared.kind == DeclarationKind::Macro)?;
    let names = list.trim_end_matches(')').split_terminator(',');
    Some(names.map(|name| name.trim().to_owned()).collect())
}

/// The parameters of a macro that takes arguments.
pub fn macro_parameters(api: &Api, kernel: &Kernel) -> Option<Vec<String>> {
    let found = api.declarations(kernel);
    found
        .iter()
        .find_map(|it| parameters_of_macro(&it.declaration))
}

/// `None` for what is not called, or takes any number of arguments.
pub fn parameter_count_of(declared: &Declaration) -> Option<usize> {
    let count = match parameters_of_macro(declared) {
        Some(names) => names.len(),
        None => declared.ty()?.callable()?.1.len(),
    };
    (!declared.text.contains("...")).then_some(count)
}

/// As [`parameter_count_of`]. A macro hides a function of its name, and a typedef is looked through.
pub fn parameter_count(api: &Api, kernel: &Kernel) -> Option<usize> {
    let mut found = api
        .declarations(kernel)
        .into_iter()
        .map(|it| it.declaration);
    match found.find(|it| parameters_of_macro(it).is_some()) {
        Some(own) => parameter_count_of(&own),
        None => {
            (Signature::of(api, kernel).filter(|own| !own.variadic)).map(|own| own.parameters.len())
        }
    }
}
