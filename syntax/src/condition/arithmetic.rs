//! Computes an expanded condition in the preprocessor's 64-bit arithmetic.

use crate::expansion::{Piece, Sort};

/// How deeply parentheses and operators may be nested.
const MAX_DEPTH: usize = 256;

#[derive(Clone, Copy)]
struct Number {
    bits: i64,
    unsigned: bool,
}

/// `None` is a value that is not known.
type Value = Option<Number>;

fn signed(bits: i64) -> Value {
    let unsigned = false;
    Some(Number { bits, unsigned })
}

fn truth(value: Value) -> Option<bool> {
    value.map(|number| number.bits != 0)
}

pub(super) fn value(pieces: &[Piece<'_>]) -> Option<i64> {
    let mut parser = Parser { rest: pieces };
    let value = parser.choice(0)?;
    value
        .filter(|_| parser.rest.is_empty())
        .map(|number| number.bits)
}

/// Its methods give `None` for a malformed expression.
struct Parser<'p, 'a> {
    rest: &'p [Piece<'a>],
}

impl Parser<'_, '_> {
    fn accept(&mut self, text: &str) -> bool {
        let found = self.rest.first().is_some_and(|piece| piece.is(text));
        self.rest = &self.rest[usize::from(found)..];
        found
    }

    fn choice(&mut self, depth: usize) -> Option<Value> {
        let condition = self.binary(0, depth)?;
        if !self.accept("?") {
            return Some(condition);
        }
        let then = self.choice(depth + 1)?;
        self.accept(":").then_some(())?;
        let otherwise = self.choice(depth + 1)?;
        Some(match truth(condition) {
            Some(true) => then,
            Some(false) => otherwise,
            None => then.filter(|then| otherwise.is_some_and(|other| other.bits == then.bits)),
        })
    }

    fn binary(&mut self, weakest: u8, depth: usize) -> Option<Value> {
        let mut left = self.unary(depth)?;
        while let Some((operator, rest)) = self.rest.split_first()
            && let Some(strength) = strength(&operator.text).filter(|found| *found >= weakest)
        {
            self.rest = rest;
            left = apply(&operator.text, left, self.binary(strength + 1, depth + 1)?);
        }
        Some(left)
    }

    fn unary(&mut self, depth: usize) -> Option<Value> {
        let piece = self.rest.split_off_first().filter(|_| depth < MAX_DEPTH)?;
        if piece.sort != Sort::Plain {
            // A call of something that is no macro is an error, which decides nothing.
            let is_known = !self.skip_call()? && piece.sort != Sort::Unknown;
            return Some(signed(0).filter(|_| is_known));
        }
        let changed = |value: Value, change: fn(i64) -> i64| {
            value.map(|Number { bits, unsigned }| Number {
                bits: change(bits),
                unsigned,
            })
        };
        Some(match &*piece.text {
            "(" => {
                let inner = self.choice(depth + 1)?;
                self.accept(")").then_some(inner)?
            }
            "!" => truth(self.unary(depth + 1)?).and_then(|holds| signed(i64::from(!holds))),
            "+" => self.unary(depth + 1)?,
            "-" => changed(self.unary(depth + 1)?, i64::wrapping_neg),
            "~" => changed(self.unary(depth + 1)?, |bits| !bits),
            text => literal(text),
        })
    }

    /// Passes the arguments of a call, and says whether there were any.
    fn skip_call(&mut self) -> Option<bool> {
        let is_call = self.accept("(");
        let mut open = usize::from(is_call);
        while open > 0 {
            let piece = self.rest.split_off_first()?;
            open = open + usize::from(piece.is("(")) - usize::from(piece.is(")"));
        }
        Some(is_call)
    }
}

fn strength(operator: &str) -> Option<u8> {
    Some(match operator {
        "||" => 0,
        "&&" => 1,
        "|" => 2,
        "^" => 3,
        "&" => 4,
        "==" | "!=" => 5,
        "<" | "<=" | ">" | ">=" => 6,
        "<<" | ">>" => 7,
        "+" | "-" => 8,
        "*" | "/" | "%" => 9,
        _ => return None,
    })
}

fn apply(operator: &str, left: Value, right: Value) -> Value {
    if let "&&" | "||" = operator {
        let decisive = operator == "||";
        let sides = [truth(left), truth(right)];
        if sides.contains(&Some(decisive)) {
            return signed(i64::from(decisive));
        }
        return left.and(right).and(signed(i64::from(!decisive)));
    }
    let (left, right) = (left?, right?);
    let is_shift = matches!(operator, "<<" | ">>");
    let unsigned = left.unsigned || (right.unsigned && !is_shift);
    // 128 bits hold both signed and unsigned operands, so one set of operations serves both.
    let [a, b] = [left, right].map(|number| match unsigned {
        true => i128::from(number.bits.cast_unsigned()),
        false => i128::from(number.bits),
    });
    let distance = || u32::try_from(b).ok().filter(|distance| *distance < 64);
    let result = match operator {
        "==" => return signed(i64::from(a == b)),
        "!=" => return signed(i64::from(a != b)),
        "<" => return signed(i64::from(a < b)),
        "<=" => return signed(i64::from(a <= b)),
        ">" => return signed(i64::from(a > b)),
        ">=" => return signed(i64::from(a >= b)),
        "|" => a | b,
        "^" => a ^ b,
        "&" => a & b,
        "<<" => a << distance()?,
        ">>" => a >> distance()?,
        "+" => a + b,
        "-" => a - b,
        "*" => a.wrapping_mul(b),
        "/" => a.checked_div(b)?,
        _ => a.checked_rem(b)?,
    };
    let bits = result as i64;
    Some(Number { bits, unsigned })
}

fn literal(text: &str) -> Value {
    if let [b'\'', character, b'\''] = text.as_bytes() {
        return signed(i64::from(*character));
    }
    let digits = text.trim_end_matches(['u', 'U', 'l', 'L']);
    let (radix, number) = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &digits[2..]),
        [b'0', b'b' | b'B', ..] => (2, &digits[2..]),
        [b'0', ..] => (8, digits),
        _ => (10, digits),
    };
    let bits = u64::from_str_radix(number, radix).ok()?.cast_signed();
    let unsigned = bits < 0 || text[digits.len()..].contains(['u', 'U']);
    Some(Number { bits, unsigned })
}
