//! A rewrite of the code around one name, and how it matches.

use crate::code::{Code, Parameter, Span};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Piece {
    Word(String),
    /// Any expression. Holes with one number stand for the same code.
    Hole(usize),
    /// The remaining arguments.
    Rest,
    /// The one variable in scope with this type, and with this name if the type says too little.
    Variable {
        ty: String,
        name: Option<String>,
    },
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Rule {
    pub before: Vec<Piece>,
    /// Empty to delete a statement or an initialiser.
    pub after: Vec<Piece>,
    /// The position in `before` of the symbol.
    pub anchor: usize,
}

/// What each piece of a rule's `before` matched.
#[derive(Debug, Clone)]
pub struct Match {
    pub span: Span,
    pub pieces: Vec<Span>,
}

impl Piece {
    pub fn word(text: &str) -> Self {
        Self::Word(text.to_owned())
    }

    /// The empty string for anything but a word.
    pub fn text(&self) -> &str {
        match self {
            Self::Word(text) => text,
            _ => "",
        }
    }

    pub fn is_name(&self) -> bool {
        let text = self.text();
        text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && !text.ends_with(['"', '\''])
            && !prequel_syntax::is_keyword(text.as_bytes())
    }

    pub fn variable(variable: &Parameter) -> Self {
        let ty = crate::evidence::without_const(&variable.ty).to_string();
        let is_telling = ty.starts_with("struct ") || ty.ends_with("_t") && !ty.contains("size");
        Self::Variable {
            ty,
            name: variable.name.clone().filter(|_| !is_telling),
        }
    }

    /// The name that a variable stands for at this word, unless there is none or several.
    pub fn resolve(&self, code: &Code<'_>, at: usize) -> Option<String> {
        let mut fitting = code.variables_at(at);
        fitting.retain(|variable| Self::variable(variable) == *self);
        fitting.pop().filter(|_| fitting.is_empty())?.name
    }
}

pub fn text_at(pieces: &[Piece], position: usize) -> &str {
    pieces.get(position).map_or("", Piece::text)
}

fn ends_operand(pieces: &[Piece], position: usize) -> bool {
    pieces
        .get(position)
        .is_some_and(|piece| match piece.text() {
            "" | ")" | "]" => true,
            "return" => false,
            text => text.ends_with(|c: char| c.is_ascii_alphanumeric() || "_\"'".contains(c)),
        })
}

fn is_unary(pieces: &[Piece], position: usize) -> bool {
    matches!(text_at(pieces, position), "&" | "*" | "!" | "~" | "-")
        && !ends_operand(pieces, position.wrapping_sub(1))
}

/// Whether kernel style puts a space before this piece.
pub fn is_spaced(pieces: &[Piece], position: usize) -> bool {
    let Some(previous) = position.checked_sub(1) else {
        return false;
    };
    match (text_at(pieces, previous), text_at(pieces, position)) {
        ("(" | "[" | "." | "->", _) | (_, ")" | "]" | "," | ";" | "->" | "[") => false,
        ("if" | "while", _) => true,
        (_, "(" | ".") if ends_operand(pieces, previous) => false,
        (")", _) if text_at(pieces, previous.wrapping_sub(1)) == "*" => false,
        _ => !is_unary(pieces, previous),
    }
}

/// The pieces on one line, with `spell` giving the text of all but words.
pub fn show(pieces: &[Piece], spell: impl Fn(&Piece) -> String) -> String {
    let spelt = pieces.iter().enumerate().map(|(position, piece)| {
        let space = if is_spaced(pieces, position) { " " } else { "" };
        match piece {
            Piece::Word(text) => format!("{space}{text}"),
            _ => format!("{space}{}", spell(piece)),
        }
    });
    spelt.collect()
}

/// Whether an expression keeps its meaning in this position without parentheses.
pub fn fits(pieces: &[Piece], position: usize, code: &Code<'_>, value: Span) -> bool {
    let (previous, next) = (
        text_at(pieces, position.wrapping_sub(1)),
        text_at(pieces, position + 1),
    );
    let opens = position == 0 || matches!(previous, "(" | "[" | ",") || previous.ends_with('=');
    if matches!(next, "->" | "." | "[" | "(") {
        code.is_postfix(value)
    } else {
        opens && matches!(next, "" | ")" | "]" | ",") || code.is_operand(value)
    }
}

/// The arguments of the call whose name is at this position.
pub fn arguments(pieces: &[Piece], callee: usize) -> Option<Vec<&[Piece]>> {
    if text_at(pieces, callee + 1) != "(" {
        return None;
    }
    let (mut depth, mut start, mut found) = (0, callee + 2, Vec::new());
    for position in callee + 2..pieces.len() {
        match (pieces[position].text(), depth) {
            (end @ ("," | ")"), 0) => {
                found.extend((start < position).then(|| &pieces[start..position]));
                start = position + 1;
                if end == ")" {
                    return Some(found);
                }
            }
            ("(" | "[" | "{", _) => depth += 1,
            (")" | "]" | "}", _) => depth -= 1,
            _ => {}
        }
    }
    None
}

impl Rule {
    pub fn deletes(&self) -> bool {
        self.after.is_empty()
    }

    /// Whether all that leads up to the symbol stays as it is.
    pub fn keeps_owner(&self) -> bool {
        self.before.get(..self.anchor) == self.after.get(..self.anchor)
    }

    /// Whether the rule changes the symbol and nothing else.
    pub fn only_renames(&self) -> bool {
        let mut pairs = self.before.iter().zip(&self.after).enumerate();
        self.before.len() == self.after.len()
            && pairs.all(|(position, (old, new))| old == new || position == self.anchor)
    }

    /// Matches the whole span, with the symbol on the word `at`.
    pub fn matches(&self, code: &Code<'_>, at: usize, span: &Span) -> Option<Match> {
        let mut found = Match {
            span: span.clone(),
            pieces: Vec::new(),
        };
        let is_allowed = !self.deletes() || code.is_clause(span);
        (is_allowed && self.match_from(code, at, span.start, &mut found)).then_some(found)
    }

    fn match_from(&self, code: &Code<'_>, at: usize, start: usize, found: &mut Match) -> bool {
        let (position, end) = (found.pieces.len(), found.span.end);
        let Some(piece) = self.before.get(position) else {
            return start == end;
        };
        let ends: Vec<usize> = match piece {
            Piece::Word(text) => {
                let in_place = position != self.anchor || start == at;
                let same = start < end && in_place && code.text(start) == text;
                same.then_some(start + 1).into_iter().collect()
            }
            _ => (code.elements(start..end))
                .take_while(|&word| *piece == Piece::Rest || code.text(word) != ",")
                .take_while(|&word| !matches!(code.text(word), ")" | "]" | "}" | ";"))
                .map(|word| code.skip(word))
                .filter(|&stop| self.can_bind(position, code, start..stop, found))
                .collect(),
        };
        ends.into_iter().any(|stop| {
            found.pieces.truncate(position);
            found.pieces.push(start..stop);
            self.match_from(code, at, stop, found)
        })
    }

    fn can_bind(&self, position: usize, code: &Code<'_>, value: Span, found: &Match) -> bool {
        let next = text_at(&self.before, position + 1);
        if !next.is_empty() && code.text(value.end) != next {
            return false;
        }
        let earlier = self.before[..position]
            .iter()
            .position(|p| *p == self.before[position]);
        earlier.is_none_or(|earlier| code.same(found.pieces[earlier].clone(), code, value.clone()))
            && (self.before[position] == Piece::Rest || fits(&self.before, position, code, value))
    }

    /// The code that a hole stands for.
    pub fn value(&self, found: &Match, hole: &Piece) -> Option<Span> {
        Some(found.pieces[self.before.iter().position(|piece| piece == hole)?].clone())
    }

    /// The code of each hole that the rule leaves out.
    pub fn dropped(&self, found: &Match) -> Vec<Span> {
        let pieces = self.before.iter().zip(&found.pieces);
        pieces
            .filter(|(piece, _)| matches!(piece, Piece::Hole(_)) && !self.after.contains(piece))
            .map(|(_, span)| span.clone())
            .collect()
    }

    /// The words that replace the match, unless a variable that they need is not in scope.
    pub fn result(&self, code: &Code<'_>, found: &Match) -> Option<Vec<String>> {
        let mut words = Vec::new();
        for piece in &self.after {
            match piece {
                Piece::Word(text) => words.push(text.clone()),
                Piece::Variable { .. } => words.push(piece.resolve(code, found.span.start)?),
                _ => words.extend(code.texts(self.value(found, piece)?).map(str::to_owned)),
            }
        }
        Some(words)
    }

    /// The values that the rule brings in by itself.
    pub fn new_values(&self) -> impl Iterator<Item = &Piece> {
        let is_value = |&(position, piece): &(usize, &Piece)| match piece {
            Piece::Variable { .. } => true,
            Piece::Word(_) => {
                matches!(text_at(&self.after, position.wrapping_sub(1)), "(" | ",")
                    && text_at(&self.after, position + 1) != "("
                    && piece.text() != ")"
                    && piece.text() != "&"
            }
            _ => false,
        };
        let values = self
            .after
            .iter()
            .enumerate()
            .filter(is_value)
            .map(|(_, piece)| piece);
        values.filter(|piece| !self.before.contains(piece))
    }
}
