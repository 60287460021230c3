//! What an expression may be.

use std::rc::Rc;

use super::memory::ObjectId;
use super::trace::EventId;
use crate::program::FunctionId;
use crate::source::Site;

/// Past this many values, only sockets and TLS objects are still told apart.
const MAX_PLAIN_VALUES: usize = 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value<'a> {
    Unknown,
    /// Zero because its struct was cleared, and not by an assignment of its own.
    Cleared,
    NonZero,
    Int(i64),
    Text(&'a str),
    /// A constant or a function of the API.
    Name(&'a str),
    Function(FunctionId),
    Lambda(Site),
    Address(ObjectId),
    /// What an API call returned.
    Result(EventId),
    /// What an API call stored through a pointer.
    Output(EventId),
}

impl Value<'_> {
    pub fn event(self) -> Option<EventId> {
        match self {
            Self::Result(event) | Self::Output(event) => Some(event),
            _ => None,
        }
    }

    pub fn number(self) -> Option<i64> {
        match self {
            Self::Int(number) => Some(number),
            Self::Cleared => Some(0),
            _ => None,
        }
    }

    pub fn truth(self) -> Option<bool> {
        match self {
            Self::Unknown | Self::Result(_) | Self::Output(_) => None,
            _ => Some(self.number() != Some(0)),
        }
    }

    /// Whether it stands for a thing that is worth following from one struct to another.
    pub fn is_handle(self) -> bool {
        matches!(
            self,
            Self::Function(_)
                | Self::Lambda(_)
                | Self::Address(_)
                | Self::Result(_)
                | Self::Output(_)
        )
    }
}

/// A set of possible values. Empty means that nothing has been assigned.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Values<'a> {
    /// Kept apart, since nearly every value that is read from shared memory gets it added.
    has_unknown: bool,
    known: Set<'a>,
}

/// Sorted. Most sets have one member, and that needs no allocation. Larger ones are mostly copied.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
enum Set<'a> {
    #[default]
    Empty,
    One(Value<'a>),
    Many(Rc<Vec<Value<'a>>>),
}

impl<'a> Values<'a> {
    pub fn unknown() -> Self {
        Value::Unknown.into()
    }

    #[inline]
    fn known(&self) -> &[Value<'a>] {
        match &self.known {
            Set::Empty => &[],
            Set::One(value) => std::slice::from_ref(value),
            Set::Many(values) => values,
        }
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Value<'a>> + Clone {
        let unknown = self.has_unknown.then_some(Value::Unknown);
        unknown.into_iter().chain(self.known().iter().copied())
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        !self.has_unknown && matches!(self.known, Set::Empty)
    }

    pub fn holds(&self, value: Value) -> bool {
        self.iter().any(|it| it == value)
    }

    pub fn has_handle(&self) -> bool {
        self.known().last().is_some_and(|it| it.is_handle())
    }

    pub fn names(&self, name: &str) -> bool {
        self.holds(Value::Name(name))
    }

    pub fn is_uncertain(&self) -> bool {
        self.has_unknown || self.is_empty()
    }

    pub fn numbers(&self) -> impl Iterator<Item = i64> {
        self.known().iter().filter_map(|it| it.number())
    }

    pub fn events(&self) -> impl Iterator<Item = EventId> {
        self.known().iter().filter_map(|it| it.event())
    }

    pub fn addresses(&self) -> impl Iterator<Item = ObjectId> {
        self.known().iter().filter_map(|&value| match value {
            Value::Address(object) => Some(object),
            _ => None,
        })
    }

    /// The answer that `question` gives for every value, if there is one such.
    pub fn agree<T: PartialEq>(&self, question: impl Fn(Value<'a>) -> Option<T>) -> Option<T> {
        let first = question(self.iter().next()?)?;
        let same = self.iter().all(|it| question(it).as_ref() == Some(&first));
        same.then_some(first)
    }

    pub fn truth(&self) -> Option<bool> {
        self.agree(Value::truth)
    }

    /// Whether that added anything.
    #[inline]
    pub fn add(&mut self, value: Value<'a>) -> bool {
        match value {
            Value::Unknown => !std::mem::replace(&mut self.has_unknown, true),
            _ => self.add_known(value),
        }
    }

    fn add_known(&mut self, value: Value<'a>) -> bool {
        let known = self.known();
        let is_full = value.event().is_none()
            && known.len() + usize::from(self.has_unknown) >= MAX_PLAIN_VALUES;
        let at = match known.last() {
            _ if is_full && self.has_unknown => return false,
            Some(&last) if last >= value => match known.binary_search(&value) {
                Ok(_) => return false,
                Err(at) => at,
            },
            _ => known.len(),
        };
        match &mut self.known {
            _ if is_full => self.has_unknown = true,
            Set::Empty => self.known = Set::One(value),
            Set::One(other) => {
                let mut values = Vec::with_capacity(4);
                values.extend(if at == 0 {
                    [value, *other]
                } else {
                    [*other, value]
                });
                self.known = Set::Many(values.into());
            }
            Set::Many(values) => Rc::make_mut(values).insert(at, value),
        }
        true
    }

    /// Undoes the split of an unknown value by a condition, once its arms have met again.
    pub fn rejoined(self) -> Self {
        if !self.holds(Value::NonZero) || self.truth().is_some() {
            return self;
        }
        let rest = self
            .iter()
            .filter(|it| !matches!(it, Value::NonZero | Value::Int(0)));
        rest.chain([Value::Unknown]).collect()
    }

    pub fn with(mut self, value: Value<'a>) -> Self {
        self.add(value);
        self
    }

    pub fn unite(&mut self, other: &Self) {
        if self.is_empty() {
            return self.clone_from(other);
        }
        self.has_unknown |= other.has_unknown;
        let fits = other.known().len() < MAX_PLAIN_VALUES
            || other.known()[MAX_PLAIN_VALUES - 1].event().is_some();
        if fits && matches!(self.known, Set::Empty) {
            self.known.clone_from(&other.known);
        } else if self.known != other.known {
            // Both are sorted, and large sets mostly hold the same.
            let mut at = 0;
            for &value in other.known() {
                at += self.known()[at..]
                    .iter()
                    .take_while(|&&it| it < value)
                    .count();
                if self.known().get(at) != Some(&value) {
                    self.add_known(value);
                }
            }
        }
    }

    pub fn or_unknown(self) -> Self {
        if self.is_empty() {
            Self::unknown()
        } else {
            self
        }
    }
}

impl<'a> From<Value<'a>> for Values<'a> {
    fn from(value: Value<'a>) -> Self {
        let has_unknown = matches!(value, Value::Unknown);
        let known = if has_unknown {
            Set::Empty
        } else {
            Set::One(value)
        };
        Self { has_unknown, known }
    }
}

impl<'a> Extend<Value<'a>> for Values<'a> {
    fn extend<I: IntoIterator<Item = Value<'a>>>(&mut self, values: I) {
        for value in values {
            self.add(value);
        }
    }
}

impl<'a> FromIterator<Value<'a>> for Values<'a> {
    fn from_iter<I: IntoIterator<Item = Value<'a>>>(values: I) -> Self {
        let mut set = Self::default();
        set.extend(values);
        set
    }
}
