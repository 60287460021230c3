//! What follows `depends on`.

use super::brackets::MAX_DEPTH;
use super::cursor::Cursor;
use super::error::{Parsed, fault, unsupported};
use super::{Query, Side};

#[derive(Debug, Clone)]
pub enum Condition {
    /// The rule of this number matched the file.
    Rule(usize),
    Side(Side),
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

impl Condition {
    pub const ALWAYS: Self = Self::All(Vec::new());

    /// Its value while `sides` are being matched. `matched` may answer `None` for "not known".
    pub fn value(&self, sides: &[Side], matched: &impl Fn(usize) -> Option<bool>) -> Option<bool> {
        let (parts, decisive) = match self {
            Self::Rule(rule) => return matched(*rule),
            Self::Side(side) => return Some(sides.contains(side)),
            Self::Not(inner) => return inner.value(sides, matched).map(|value| !value),
            Self::All(parts) => (parts, false),
            Self::Any(parts) => (parts, true),
        };
        let mut outcome = Some(!decisive);
        for part in parts {
            match part.value(sides, matched) {
                Some(value) if value == decisive => return Some(decisive),
                Some(_) => {}
                None => outcome = None,
            }
        }
        outcome
    }

    /// Its rules and sides.
    pub fn atoms(&self) -> Vec<&Self> {
        match self {
            Self::Rule(_) | Self::Side(_) => vec![self],
            Self::Not(inner) => inner.atoms(),
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::atoms).collect(),
        }
    }

    pub(super) fn read(cursor: &mut Cursor, query: &Query, depth: usize) -> Parsed<Self> {
        let mut alternatives = Vec::new();
        loop {
            let mut parts = vec![Self::operand(cursor, query, depth)?];
            while cursor.eat("&&") {
                parts.push(Self::operand(cursor, query, depth)?);
            }
            alternatives.push(Self::All(parts));
            if !cursor.eat("||") {
                return Ok(Self::Any(alternatives));
            }
        }
    }

    fn operand(cursor: &mut Cursor, query: &Query, depth: usize) -> Parsed<Self> {
        let offset = cursor.offset();
        if depth > MAX_DEPTH {
            return fault(
                offset,
                format!("a condition may nest at most {MAX_DEPTH} deep"),
            );
        }
        if cursor.eat("!") || cursor.eat("never") {
            return Ok(Self::Not(Box::new(Self::operand(
                cursor,
                query,
                depth + 1,
            )?)));
        }
        if cursor.eat("(") {
            let inner = Self::read(cursor, query, depth + 1)?;
            return cursor.expect(")").map(|()| inner);
        }
        cursor.eat("ever");
        match cursor.name("a rule's name, `before` or `after`")? {
            "before" => Ok(Self::Side(Side::Before)),
            "after" => Ok(Self::Side(Side::After)),
            "file" if cursor.peek(0) == "in" => {
                unsupported(offset, "`file in`", "filter with --path or --exclude")
            }
            name => super::header::earlier_rule(query, name, offset).map(Self::Rule),
        }
    }
}
