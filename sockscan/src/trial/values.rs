//! What one expression is on one run.

use super::memory::CellId;
use crate::program::FunctionId;
use crate::tree::compare;

const NEGATIVE: u8 = 1;
const ZERO: u8 = 2;
const POSITIVE: u8 = 4;

/// A number or a pointer of which only a little is known.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Open {
    signs: u8,
    /// The bits that are known to be 1, and to be 0.
    set: u32,
    clear: u32,
    not: Option<i32>,
    /// Copies of one pointer have the same name, and so lead to the same object.
    pub name: Option<CellId>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Atom<'a> {
    Int(i64),
    Open(Open),
    Text(&'a str),
    /// A constant or a function from a header that the package does not have.
    Symbol(&'a str),
    Function(FunctionId),
    Lambda(usize),
    Address(CellId),
    /// A struct whose members are 0 unless they have been assigned.
    Zeroed,
    /// The objects of the connection on trial.
    Context,
    Connection,
    /// What the library gives to a verify callback.
    Store,
    /// A context or a connection that is not on trial.
    Foreign,
}

/// What a value was derived from. Of two, the later one wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Taint {
    None,
    /// The command line or the environment.
    User,
    /// The place in the chain of the certificate that a callback is asked about.
    Depth,
    /// The library's verdict, or the program's reaction to it.
    Verdict,
    Certificate,
    Name,
    Digest,
    /// The outcome of a test of the name that could not be followed.
    NameTest,
    /// The same, for any test of the certificate.
    Test,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Value<'a> {
    pub atom: Atom<'a>,
    pub taint: Taint,
    /// Whether it is known only from the branch that was taken.
    pub is_assumed: bool,
}

impl Open {
    pub const ANY: Self = Self {
        signs: NEGATIVE | ZERO | POSITIVE,
        set: 0,
        clear: 0,
        not: None,
        name: None,
    };

    /// The numbers of each sign that it may be, as ranges.
    fn ranges(self) -> impl Iterator<Item = (u8, i64, i64)> {
        [
            (NEGATIVE, i64::MIN, -1),
            (ZERO, 0, 0),
            (POSITIVE, 1, i64::MAX),
        ]
        .into_iter()
        .filter(move |(sign, ..)| self.signs & sign != 0)
    }

    fn may_be(self, number: i64) -> bool {
        self.ranges()
            .any(|(_, low, high)| (low..=high).contains(&number))
            && self.not.map(i64::from) != Some(number)
            && number as u32 & self.set == self.set
            && number as u32 & self.clear == 0
    }

    /// What is left of it if `self operator number` holds. None if that cannot be.
    pub fn given(mut self, operator: &str, number: i64) -> Option<Atom<'static>> {
        match operator {
            "==" => return self.may_be(number).then_some(Atom::Int(number)),
            "!=" if number == 0 => self.signs &= !ZERO,
            "!=" => self.not = number.try_into().ok().or(self.not),
            _ => {
                let holds = |it| compare(operator, it, number) == Some(true);
                let kept = self
                    .ranges()
                    .filter(|&(_, low, high)| holds(low) || holds(high));
                self.signs = kept.fold(0, |all, (sign, ..)| all | sign);
            }
        }
        match self.signs {
            0 => None,
            ZERO => Some(Atom::Int(0)),
            _ => Some(Atom::Open(self)),
        }
    }

    /// What is left of it if some of these bits are set, or if none is.
    pub fn given_bits(mut self, mask: u32, any: bool) -> Self {
        match any {
            true if mask.is_power_of_two() => self.set |= mask,
            true => {}
            false => self.clear |= mask,
        }
        if any {
            self.signs &= !ZERO;
        }
        self
    }

    pub fn has_bits(self, bits: i64) -> Option<bool> {
        let bits = bits as u32;
        match (self.set & bits == bits, self.clear & bits != 0) {
            (false, false) => None,
            (has, _) => Some(has),
        }
    }

    fn with_bits(set: u32, clear: u32) -> Atom<'static> {
        let signs = Self::ANY.signs & if set == 0 { !0 } else { !ZERO };
        match clear {
            u32::MAX => Atom::Int(0),
            _ => Atom::Open(Self {
                signs,
                set,
                clear,
                ..Self::ANY
            }),
        }
    }
}

impl<'a> Atom<'a> {
    pub const ANY: Self = Self::Open(Open::ANY);
    pub const NON_ZERO: Self = Self::signed(NEGATIVE | POSITIVE);
    pub const POSITIVE: Self = Self::signed(POSITIVE);
    pub const NEGATIVE: Self = Self::signed(NEGATIVE);

    const fn signed(signs: u8) -> Self {
        Self::Open(Open { signs, ..Open::ANY })
    }

    pub fn number(self) -> Option<i64> {
        match self {
            Self::Int(number) => Some(number),
            Self::Zeroed => Some(0),
            _ => None,
        }
    }

    pub fn truth(self) -> Option<bool> {
        self.compared("!=", Self::Int(0))
    }

    pub fn is_own(self) -> bool {
        matches!(self, Self::Context | Self::Connection | Self::Store)
    }

    /// As a number of which as much is known.
    fn widened(self) -> Open {
        match self {
            Self::Open(open) => open,
            Self::Symbol(name) if !names_a_failure(name) => Open::ANY,
            Self::Symbol(_) => Open {
                signs: NEGATIVE | POSITIVE,
                ..Open::ANY
            },
            _ => Open {
                signs: POSITIVE,
                ..Open::ANY
            },
        }
    }

    /// None where it may come out either way.
    pub fn compared(self, operator: &str, other: Self) -> Option<bool> {
        match (self.number(), other.number()) {
            (Some(left), Some(right)) => compare(operator, left, right),
            (Some(_), None) => other.compared(mirrored(operator), self),
            (None, Some(number)) => {
                let may = |operator| self.widened().given(operator, number).is_some();
                Some(may(operator)).filter(|&it| it != may(negated(operator)))
            }
            (None, None) => {
                let is_name = |it| matches!(it, Self::Symbol(_) | Self::Function(_));
                let decides = matches!(operator, "==" | "!=") && is_name(self) && is_name(other);
                decides.then_some((self == other) == (operator == "=="))
            }
        }
    }

    pub fn negative(self) -> Self {
        match self.compared(">", Self::Int(0)) {
            _ if let Some(number) = self.number() => Self::Int(number.wrapping_neg()),
            Some(true) => Self::NEGATIVE,
            _ if self.truth() == Some(true) => Self::NON_ZERO,
            _ => Self::ANY,
        }
    }

    pub fn combined(self, operator: &str, other: Self) -> Self {
        let bits = |it: Self| match it {
            Self::Open(open) => (open.set, open.clear),
            _ => it.number().map_or((0, 0), |it| (it as u32, !(it as u32))),
        };
        let ((set, clear), (other_set, other_clear)) = (bits(self), bits(other));
        match (operator, self.number(), other.number()) {
            (_, Some(a), Some(b)) => arithmetic(operator, a, b).map_or(Self::ANY, Self::Int),
            ("|" | "+" | "-", _, Some(0)) => self,
            ("|" | "+", Some(0), _) => other,
            ("|", ..) if set | other_set == 0 && self.truth().or(other.truth()) == Some(true) => {
                Self::NON_ZERO
            }
            ("|", ..) => Open::with_bits(set | other_set, clear & other_clear),
            ("&", ..) => Open::with_bits(set & other_set, clear | other_clear),
            ("+" | "-", ..) if matches!(self, Self::Address(_)) => self,
            _ => Self::ANY,
        }
    }
}

impl<'a> Value<'a> {
    pub const ANY: Self = Self::new(Atom::ANY, Taint::None);

    pub const fn new(atom: Atom<'a>, taint: Taint) -> Self {
        Self {
            atom,
            taint,
            is_assumed: false,
        }
    }

    pub const fn verdict(number: i64) -> Self {
        Self::new(Atom::Int(number), Taint::Verdict)
    }

    /// Whether the outcome of the trial may hang on it.
    pub fn matters(self) -> bool {
        self.taint > Taint::Depth || self.atom.is_own()
    }

    /// The value that it was before any branch told more.
    pub fn unassumed(self) -> Self {
        let name = if let Atom::Open(open) = self.atom {
            open.name
        } else {
            None
        };
        Self::new(Atom::Open(Open { name, ..Open::ANY }), self.taint)
    }
}

impl<'a> From<Atom<'a>> for Value<'a> {
    fn from(atom: Atom<'a>) -> Self {
        Self::new(atom, Taint::None)
    }
}

pub fn arithmetic(operator: &str, left: i64, right: i64) -> Option<i64> {
    match operator {
        "|" => Some(left | right),
        "&" => Some(left & right),
        "^" => Some(left ^ right),
        "+" => left.checked_add(right),
        "-" => left.checked_sub(right),
        "*" => left.checked_mul(right),
        "<<" => left.checked_shl(right.try_into().ok()?),
        ">>" => left.checked_shr(right.try_into().ok()?),
        _ => compare(operator, left, right).map(i64::from),
    }
}

fn names_a_failure(name: &str) -> bool {
    let is_function = name.contains(char::is_lowercase);
    let says = |parts: &[&str]| parts.iter().any(|it| name.contains(it));
    is_function || (says(&["FAIL", "ERR", "INVAL"]) && !says(&["NO", "OK", "SUCCESS"]))
}

pub fn negated(operator: &str) -> &'static str {
    match operator {
        "==" => "!=",
        "!=" => "==",
        "<" => ">=",
        ">=" => "<",
        ">" => "<=",
        _ => ">",
    }
}

pub use crate::tree::mirrored;
