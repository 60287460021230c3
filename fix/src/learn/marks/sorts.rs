//! What a number stands for, as far as its name and type tell.
//!
//! `int mask` and `int bar` are one type to the compiler, and so are `timeout_ms` and `timeout_us`.

use prequel_kernel::Kernel;
use prequel_syntax::Type;

use crate::code::signature::Parameter;
use crate::code::typing;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Mask,
    Flags,
    Index,
    Truth,
    /// An amount, in the unit that is named.
    Amount(&'static str),
}

const WORDS: [(Sort, &[&str]); 14] = [
    (Sort::Mask, &["mask", "bitmask", "bitmap", "bars"]),
    (Sort::Flags, &["flags", "features", "caps", "quirks"]),
    (Sort::Index, &["index", "idx", "bit", "bitnr", "shift"]),
    (Sort::Amount("seconds"), &["sec", "secs", "seconds"]),
    (Sort::Amount("milliseconds"), &["ms", "msec", "msecs"]),
    (Sort::Amount("microseconds"), &["us", "usec", "usecs"]),
    (Sort::Amount("nanoseconds"), &["ns", "nsec", "nsecs"]),
    (Sort::Amount("jiffies"), &["jiffies"]),
    (Sort::Amount("hertz"), &["hz"]),
    (Sort::Amount("kilohertz"), &["khz"]),
    (Sort::Amount("bytes"), &["bytes", "nbytes", "size", "len"]),
    (Sort::Amount("sectors"), &["sectors", "sects"]),
    (Sort::Amount("pages"), &["pages", "npages", "numpages"]),
    (Sort::Amount("orders of pages"), &["order"]),
];

impl Sort {
    /// The last word that tells decides, as in `mask_index`.
    pub fn of_name(name: &str) -> Option<Self> {
        name.to_lowercase().rsplit('_').find_map(|word| {
            let mut known = WORDS.iter();
            Some(known.find(|(_, words)| words.contains(&word))?.0)
        })
    }

    fn of(value: &Parameter) -> Option<Self> {
        match value.ty.unqualified().to_string().as_str() {
            "bool" | "_Bool" => Some(Self::Truth),
            _ if value.text.replace(' ', "").ends_with(":1") => Some(Self::Truth),
            _ => Self::of_name(value.name.as_deref()?),
        }
    }

    fn is_bits(self) -> bool {
        matches!(self, Self::Mask | Self::Flags)
    }

    fn described(self) -> String {
        match self {
            Self::Mask => "a mask".to_owned(),
            Self::Flags => "flags".to_owned(),
            Self::Index => "an index".to_owned(),
            Self::Truth => "true or false".to_owned(),
            Self::Amount(unit) => format!("in {unit}"),
        }
    }
}

/// A number that would be read as another sort of number.
pub struct Clash {
    pub was: Option<Sort>,
    pub now: Option<Sort>,
    pub sentence: String,
}

/// Whether a value for `was` means something else when it is given to `now`.
pub fn clash(was: &Parameter, now: &Parameter, kernel: &Kernel) -> Option<Clash> {
    let are_numbers = [was, now].map(|it| typing::is_integer(&it.ty, kernel)) == [true; 2];
    // A type that was made for one purpose, such as `gfp_t`, says more than any name.
    let has_own_type = was.ty == now.ty
        && match was.ty.unqualified() {
            Type::Typedef(name) => !name.contains(char::is_numeric) && !name.ends_with("size_t"),
            other => matches!(other, Type::Enum(_)),
        };
    let sorts = (Sort::of(was), Sort::of(now));
    let differs = match sorts {
        _ if !are_numbers || has_own_type => false,
        (Some(old), Some(new)) => old != new && !(old.is_bits() && new.is_bits()),
        // A mask is so particular that an author who stops saying so means something else.
        (Some(Sort::Mask), None) | (None, Some(Sort::Mask)) => {
            [was, now].iter().all(|it| it.name.is_some())
        }
        _ => false,
    };
    let shown = |value: &Parameter, sort: Option<Sort>| match sort {
        Some(sort) => format!("`{}` is {}", value.text, sort.described()),
        None => format!("`{}` is not", value.text),
    };
    let mut halves = [shown(was, sorts.0), shown(now, sorts.1)];
    if sorts.0.is_none() {
        halves.reverse();
    }
    differs.then(|| Clash {
        was: sorts.0,
        now: sorts.1,
        sentence: format!("{}, and {}.", halves[0], halves[1]),
    })
}
