//! The TLS libraries that are modelled, each from its file in `libraries/`.

mod description;
mod harmless;
mod unmodelled;

use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use rustc_hash::{FxHashMap, FxHashSet};

pub use description::{
    Call, CallbackKind, CipherSyntax, Effect, Library, Parameter, Peer, State, When, Word,
};
pub use unmodelled::unmodelled;

use crate::flow::{Value, Values};
use crate::source::{File, NameFilter};

static DESCRIPTIONS: Dir = include_dir!("$CARGO_MANIFEST_DIR/libraries");
/// How the name of a C++ constant starts, if it means something only after a qualifier.
const QUALIFIED: &str = "::";

static LIBRARIES: LazyLock<Vec<Library>> = LazyLock::new(|| {
    (DESCRIPTIONS.files())
        .filter(|file| file.path().extension() == Some("toml".as_ref()))
        .map(|file| toml::from_slice(file.contents()).expect("a file of libraries/ is malformed"))
        .collect()
});

/// The constants and strings that the descriptions name.
#[derive(Default)]
struct Words {
    plain: FxHashMap<&'static str, Value<'static>>,
    qualified: FxHashMap<&'static str, Value<'static>>,
    strings: Vec<&'static str>,
}

static WORDS: LazyLock<Words> = LazyLock::new(|| {
    let mut words = Words::default();
    for library in LIBRARIES.iter() {
        let named = library.calls.iter().flat_map(Call::constants);
        let numbered = library.constants.iter();
        let all = (named.map(|name| (name, Value::Name(name))))
            .chain(numbered.map(|(name, &number)| (name.as_str(), Value::Int(number))));
        for (name, value) in all {
            match name.strip_prefix(QUALIFIED) {
                _ if is_string(name) => words.strings.push(name),
                Some(bare) => drop(words.qualified.insert(bare, value)),
                None => drop(words.plain.insert(name, value)),
            }
        }
    }
    words
});

/// The properties and signals of GObject are in lower case, as no constant is.
fn is_string(option: &str) -> bool {
    option.starts_with(char::is_lowercase)
}

pub fn constant(name: &str) -> Option<Value<'static>> {
    WORDS.plain.get(name).copied()
}

pub fn constant_name(name: &str) -> Option<&'static str> {
    WORDS.plain.get_key_value(name).map(|(it, _)| *it)
}

pub fn qualified_constant(name: &str) -> Option<Value<'static>> {
    WORDS.qualified.get(name).copied()
}

pub fn is_option(text: &str) -> bool {
    WORDS.strings.contains(&text)
}

impl Word {
    pub fn is(&self, value: Value) -> bool {
        match self {
            Self::Number(number) => value.number() == Some(*number),
            Self::Name(name) => value == Value::Name(name),
        }
    }

    /// As code spells it, without a qualifier.
    pub fn spelling(&self) -> Option<&str> {
        match self {
            Self::Number(_) => None,
            Self::Name(name) => Some(name.trim_start_matches(QUALIFIED)),
        }
    }
}

impl Peer {
    pub const COUNT: usize = 8;
    pub const ALL: [Self; Self::COUNT] = [
        Self::Good,
        Self::Broken,
        Self::SelfSigned,
        Self::Untrusted,
        Self::UntrustedRoot,
        Self::Expired,
        Self::Misnamed,
        Self::Absent,
    ];

    /// The peer that stands for it where the faults of a chain are not told apart.
    pub fn kind(self) -> Self {
        match self {
            Self::Untrusted | Self::UntrustedRoot | Self::Expired => Self::SelfSigned,
            other => other,
        }
    }

    pub fn is_bad(self) -> bool {
        self > Self::Broken
    }
}

impl description::Behaviour {
    pub fn owns(&self, function: &str) -> bool {
        self.prefixes.iter().any(|it| function.starts_with(it))
    }

    pub fn owns_constant(&self, name: &str) -> bool {
        (self.prefixes.iter()).any(|it| name.starts_with(&it.to_ascii_uppercase()))
    }

    pub fn talks(&self, function: &str) -> bool {
        self.sends
            .iter()
            .chain(&self.receives)
            .any(|it| it == function)
    }

    pub fn fault(&self, peer: Peer) -> i64 {
        self.faults
            .get(&peer)
            .copied()
            .unwrap_or(i64::from(peer != Peer::Good))
    }

    /// Whether comparing a verdict with this number may tell one fault from another.
    pub fn is_fault(&self, number: i64) -> bool {
        (2..1 << 24).contains(&number) || (number == 1 && self.faults.values().any(|&it| it == 1))
    }

    /// A number for a code that no peer gives. It differs from all those that they do.
    pub fn code(&self, name: &str) -> Option<i64> {
        let (_, sign) = self
            .codes
            .iter()
            .find(|(start, _)| name.starts_with(*start))?;
        Some(sign * ((1 << 24) + i64::from(crate::source::name_hash(name))))
    }
}

impl Call {
    /// What one value of it sets. None if it changes nothing.
    pub fn state_for(&self, value: Value) -> Option<State> {
        let is_among = |words: &[Word]| words.iter().any(|it| it.is(value));
        let is_off = match (self.bits, value.number()) {
            (Some(bits), Some(number)) => number & bits != bits,
            _ if self.given.is_some() => value.truth() == Some(false),
            _ => is_among(&self.off),
        };
        match &self.on {
            _ if is_off => Some(State::Off),
            _ if is_among(&self.outdated) => Some(State::Outdated),
            Some(on) => is_among(on).then_some(State::On),
            None => Some(State::On),
        }
    }

    pub fn has(&self, effect: Effect) -> bool {
        self.does.contains(&effect)
    }

    pub fn makes(&self) -> bool {
        self.has(Effect::MakesContext) || self.has(Effect::MakesConnection)
    }

    fn constants(&self) -> impl Iterator<Item = &str> {
        let sides = (self.sides.iter()).flat_map(|it| it.client.iter().chain(&it.server));
        let words = self
            .on
            .iter()
            .flatten()
            .chain(&self.off)
            .chain(&self.outdated)
            .chain(sides);
        let names = words.filter_map(|word| match word {
            Word::Name(name) => Some(name),
            Word::Number(_) => None,
        });
        names.chain(&self.option).map(String::as_str)
    }

    /// Which of these arguments is one of its options.
    pub fn option_among<'v, 'a: 'v>(
        &self,
        mut arguments: impl Iterator<Item = &'v Values<'a>>,
    ) -> Option<usize> {
        let is_option = |value| match value {
            Value::Name(word) | Value::Text(word) => self.option.iter().any(|it| it == word),
            _ => false,
        };
        arguments.position(|values| values.iter().any(is_option))
    }

    pub fn fits<'v, 'a: 'v>(
        &self,
        arguments: impl ExactSizeIterator<Item = &'v Values<'a>>,
    ) -> bool {
        self.arguments.is_none_or(|count| count == arguments.len())
            && (self.option.is_empty() || self.option_among(arguments).is_some())
    }
}

/// The calls of the libraries that one package may use.
#[derive(Default)]
pub struct Api {
    pub libraries: Vec<&'static Library>,
    calls: FxHashMap<&'static str, Vec<(&'static Library, &'static Call)>>,
    /// Plain functions.
    pub functions: FxHashSet<&'static str>,
    /// C++ methods and classes.
    pub methods: FxHashSet<&'static str>,
    /// C++ constants whose use counts as a call.
    pub qualified: FxHashSet<&'static str>,
    /// Functions that are too common to make their callers worth parsing.
    pub general: FxHashSet<&'static str>,
    /// The constants and strings that do, in their place.
    pub general_constants: FxHashSet<&'static str>,
    pub general_strings: Vec<&'static str>,
    /// The members of their objects that decide verification.
    pub members: FxHashSet<&'static str>,
}

impl Api {
    pub fn of(files: &[File]) -> Self {
        let marks = marks_in(files);
        let is_used = |it: &&Library| {
            it.marks.is_empty() || it.marks.iter().any(|mark| marks.contains(mark.as_str()))
        };
        let mut api = Self::default();
        for library in LIBRARIES.iter().filter(is_used) {
            api.libraries.push(library);
            api.members
                .extend(library.trial.members.iter().map(String::as_str));
            for call in &library.calls {
                call.names.iter().for_each(|it| api.add(library, call, it));
            }
        }
        api
    }

    fn add(&mut self, library: &'static Library, call: &'static Call, name: &'static str) {
        let bare = name.trim_start_matches(QUALIFIED);
        self.calls.entry(bare).or_default().push((library, call));
        match library.methods {
            true if bare != name => self.qualified.insert(bare),
            true => self.methods.insert(bare),
            false => self.functions.insert(bare),
        };
        if library.general.iter().any(|it| it == name) {
            self.general.insert(bare);
            for option in &call.option {
                match is_string(option) {
                    true => self.general_strings.push(option),
                    false => drop(self.general_constants.insert(option)),
                }
            }
        }
    }

    /// What the descriptions say of this name. Empty for the Sockets API.
    pub fn described(&self, name: &str) -> &[(&'static Library, &'static Call)] {
        self.calls.get(name).map_or(&[], Vec::as_slice)
    }

    /// Whether it is spelled as a library's options are.
    pub fn is_named_option(&self, name: &str) -> bool {
        let mut prefixes = self
            .libraries
            .iter()
            .flat_map(|it| &it.trial.option_prefixes);
        prefixes.any(|it| name.starts_with(it))
    }

    pub fn is_qualified(&self, qualifier: &str, name: &str) -> bool {
        let is_own =
            |(library, _): &(&Library, _)| library.qualifiers.iter().any(|it| it == qualifier);
        self.qualified.contains(name) && self.described(name).iter().any(is_own)
    }

    pub fn names_with(&self, wanted: impl Fn(&Library, &Call) -> bool) -> Vec<&'static str> {
        let calls = self.libraries.iter().flat_map(|&library| {
            let wanted = &wanted;
            library.calls.iter().filter(move |it| wanted(library, it))
        });
        let names = calls.flat_map(|it| &it.names);
        names.map(|it| it.trim_start_matches(QUALIFIED)).collect()
    }
}

/// A mark that the package defines as a function shows a namesake, and not the library.
fn marks_in(files: &[File]) -> FxHashSet<&'static str> {
    let marks = LIBRARIES.iter().flat_map(|it| &it.marks);
    let marks: FxHashSet<&str> = marks.map(String::as_str).collect();
    let filter: NameFilter = marks.iter().copied().collect();
    let is_header = |mark: &&&str| mark.contains('/') || mark.starts_with('Q');
    let headers: Vec<_> = marks.iter().filter(is_header).collect();
    let mut found = FxHashSet::default();
    for file in files {
        for include in file.includes.iter().map(|it| file.spelling(it)) {
            found.extend(headers.iter().filter(|it| include.contains(***it)).copied());
        }
        found.extend(
            file.places(&filter)
                .filter_map(|at| marks.get(file.word(at))),
        );
    }
    if !found.is_empty() {
        for function in files.iter().flat_map(|it| &it.outline.functions) {
            found.remove(function.name);
        }
    }
    found
}
