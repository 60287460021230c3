//! What an expression may be.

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
        self >= Self::Function(0)
    }
}

/// A set of possible values. Empty means that nothing has been assigned.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Values<'a>(Set<'a>);

/// Sorted. Most sets have one member, and that needs no allocation.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
enum Set<'a> {
    #[default]
    Empty,
    One(Value<'a>),
    Many(Vec<Value<'a>>),
}

impl<'a> Values<'a> {
    pub fn unknown() -> Self {
        Value::Unknown.into()
    }

    fn as_slice(&self) -> &[Value<'a>] {
        match &self.0 {
            Set::Empty => &[],
            Set::One(value) => std::slice::from_ref(value),
            Set::Many(values) => values,
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = Value<'a>> + Clone {
        self.as_slice().iter().copied()
    }

    pub fn is_empty(&self) -> bool {
        self.0 == Set::Empty
    }

    pub fn holds(&self, value: Value) -> bool {
        self.iter().any(|it| it == value)
    }

    pub fn names(&self, name: &str) -> bool {
        self.holds(Value::Name(name))
    }

    pub fn is_uncertain(&self) -> bool {
        self.is_empty() || self.holds(Value::Unknown)
    }

    pub fn numbers(&self) -> impl Iterator<Item = i64> {
        self.iter().filter_map(Value::number)
    }

    pub fn events(&self) -> impl Iterator<Item = EventId> {
        self.iter().filter_map(Value::event)
    }

    pub fn addresses(&self) -> impl Iterator<Item = ObjectId> {
        self.iter().filter_map(|value| match value {
            Value::Address(object) => Some(object),
            _ => None,
        })
    }

    /// The answer that `question` gives for every value, if there is one such.
    pub fn agree<T: PartialEq>(&self, question: impl Fn(Value<'a>) -> Option<T>) -> Option<T> {
        let first = question(*self.as_slice().first()?)?;
        let same = self.iter().all(|it| question(it).as_ref() == Some(&first));
        same.then_some(first)
    }

    pub fn truth(&self) -> Option<bool> {
        self.agree(Value::truth)
    }

    /// Whether that added anything.
    pub fn add(&mut self, value: Value<'a>) -> bool {
        if let Set::Many(values) = &self.0
            && values.len() > MAX_PLAIN_VALUES
            && values[0] == Value::Unknown
            && value.event().is_none()
        {
            return false;
        }
        let Err(at) = self.as_slice().binary_search(&value) else {
            return false;
        };
        match &mut self.0 {
            Set::Empty => self.0 = Set::One(value),
            Set::One(other) => self.0 = Set::Many(vec![value.min(*other), value.max(*other)]),
            Set::Many(values) => {
                let is_plain = value.event().is_none() && value != Value::Unknown;
                if is_plain && values.len() >= MAX_PLAIN_VALUES {
                    return self.add(Value::Unknown);
                }
                values.insert(at, value);
            }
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
            self.clone_from(other);
        } else if self != other {
            // Both are sorted, and large sets mostly hold the same.
            let mut at = 0;
            for value in other.iter() {
                let rest = &self.as_slice()[at..];
                at += rest.iter().take_while(|&&it| it < value).count();
                if self.as_slice().get(at) != Some(&value) {
                    self.add(value);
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
        Self(Set::One(value))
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
