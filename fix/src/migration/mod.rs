//! One change of one API, as data. Explanations, patches and guards all read it.

mod file;
mod format1;
#[cfg(test)]
mod schema;

use prequel_kernel::Kernel;
use prequel_syntax::words::Word;
use prequel_syntax::{Version, declarations};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

pub use self::file::{FileError, MigrationFile, recipes};
use crate::actions::{Action, is_default};
use crate::code::tokens;
pub use prequel_kernel::Api;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Migration {
    /// `name`, `struct tag`, `tag.member`, `<header.h>`, `$(VARIABLE)` or `-Wwarning`.
    #[cfg_attr(test, schemars(with = "String"))]
    pub api: Api,
    #[serde(default, skip_serializing_if = "is_default")]
    pub trouble: Trouble,
    /// The old kernel's declaration.
    pub was: Option<String>,
    /// The new kernel's declaration, of the replacement if the name is gone.
    pub now: Option<String>,
    /// The name or header that took its place, even if no rule can write the change.
    pub replacement: Option<String>,
    /// The release from which the change holds, where the table of facts or history shows it.
    #[cfg_attr(test, schemars(with = "Option<String>"))]
    pub since: Option<Version>,
    /// A release before `since` from which every kernel has `replacement`. It says nothing of a way
    /// that has another replacement, or none.
    #[cfg_attr(test, schemars(with = "Option<String>"))]
    pub new_since: Option<Version>,
    /// A release on which a log shows the break, where `since` is not known.
    #[serde(skip)]
    pub broken_by: Option<Version>,
    pub commit: Option<Citation>,
    pub author: Option<String>,
    /// Of the commit, in seconds since 1970.
    pub date: Option<i64>,
    /// Texts of which a running kernel logs one, where no compiler reports the change.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub symptoms: Vec<String>,
    /// Why no way was found.
    pub doubt: Option<String>,
    /// Best first. A driver takes the first that fits all its uses of the API.
    #[serde(default, rename = "way", skip_serializing_if = "Vec::is_empty")]
    pub ways: Vec<Way>,
    /// What the kernel's own drivers did, commonest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub observed: Vec<Observed>,
}

/// What goes wrong in a driver that was written for the old kernel.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Trouble {
    /// The API is gone, or has another form.
    #[default]
    Changed,
    /// It is still there, in a header that the driver no longer pulls in.
    Unreached,
    /// The kernel has taken a name that the driver defines.
    Clash,
    /// Its export is now in a namespace.
    Namespace,
    /// The driver's own probe of the kernel relied on it, and now comes out the other way.
    Probed,
    /// The driver compiles, and no longer works. Only a recipe knows of this.
    Unreported,
}

/// One way to make the change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(deny_unknown_fields))]
pub struct Way {
    #[serde(default)]
    pub basis: Basis,
    pub safety: Safety,
    /// What a person should look at.
    pub check: Option<String>,
    /// Places at which the mark does not hold.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub cautions: Vec<Caution>,
    /// The name or header to use in place of the old one.
    pub replacement: Option<String>,
    /// The way suits only a driver that mentions one of these names.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub when: Vec<String>,
    /// The way holds only if the old kernel has this definition, since a name can change its meaning.
    pub given: Option<String>,
    /// It loses something, or is a guess, so it is made only if the user picks it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub by_choice: bool,
    /// A recipe that is there because the examples mislead comes before what they teach.
    #[serde(default, skip_serializing_if = "is_default")]
    pub overrides_examples: bool,
    pub support: Option<Support>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub commits: Vec<Citation>,
    #[serde(flatten, deserialize_with = "only_action")]
    pub action: Action,
}

/// Describes the uses of an API that need a review. Each key that is given must hold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Caution {
    /// The use matches one of these patterns.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub at: Vec<String>,
    /// A callback leads to it whose `tag.member` holds one of these texts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub inside: Vec<String>,
    /// Something leads to it that holds none of these.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub outside: Vec<String>,
    pub check: String,
}

/// Where a way comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
pub enum Basis {
    /// The old kernel's own definition.
    Definition,
    /// A comparison of the two kernels' declarations.
    Declarations,
    Examples,
    Recipe,
    #[default]
    User,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
pub enum Safety {
    /// The driver does what it did.
    Exact,
    /// It is what the kernel's own drivers did, or all that the declarations allow.
    Likely,
    /// It needs a judgement that only a person can make.
    Review,
}

/// Of the examples' uses that a way applies to, how many it changes as their authors did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Support {
    pub agreeing: usize,
    pub sites: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Citation {
    pub id: String,
    pub subject: String,
}

/// One thing that authors did, shown by one use before and after.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Observed {
    pub before: String,
    pub after: String,
    pub sites: usize,
    #[serde(default)]
    pub commits: Vec<Citation>,
}

/// The whole conversion in the driver that is most like the user's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Brief {
    pub path: String,
    pub diff: String,
}

/// Reads the keys that are left of a way. Serde would take the first that it knows, and pass over a
/// misspelt one.
fn only_action<'de, D: Deserializer<'de>>(rest: D) -> Result<Action, D::Error> {
    let rest = toml::Table::deserialize(rest)?;
    if rest.len() != 1 {
        let keys: Vec<&String> = rest.keys().collect();
        return Err(D::Error::custom(format!(
            "a way has one action and no unknown key, and this has {keys:?}"
        )));
    }
    (rest.try_into()).map_err(|error: toml::de::Error| {
        D::Error::custom(error.to_string().trim().replace('\n', " "))
    })
}

impl Migration {
    pub fn new(api: Api, trouble: Trouble) -> Self {
        Self {
            api,
            trouble,
            was: None,
            now: None,
            replacement: None,
            since: None,
            new_since: None,
            broken_by: None,
            commit: None,
            author: None,
            date: None,
            symptoms: Vec::new(),
            doubt: None,
            ways: Vec::new(),
            observed: Vec::new(),
        }
    }

    /// Takes the dates that the table of facts has for these two kernels. They come before those of
    /// a history, which are only as exact as its tags.
    pub fn date(&mut self, kernels: [&Kernel; 2]) {
        let replacement = self.replacement.as_deref();
        let dates = crate::facts::dates(&self.api, self.trouble, replacement, kernels);
        if dates.commit.is_some() && (self.commit.is_none() || dates.switch < self.since) {
            (self.commit, self.author, self.date) = (dates.commit, None, None);
        }
        self.since = dates.switch.or(self.since);
        self.new_since = (dates.new_by.or(self.new_since))
            .filter(|&arrival| self.since.is_none_or(|since| arrival < since));
    }

    /// Takes in that a log shows the break on this release, which lies after the old kernel.
    pub fn bound(&mut self, release: Version, kernels: [&Kernel; 2]) {
        let replacement = self.replacement.as_deref();
        let dates = crate::facts::dates(&self.api, self.trouble, replacement, kernels);
        let stops = dates.old_stops.or(self.since);
        if stops.is_some_and(|stops| stops <= release) {
            return;
        }
        // A break before its known date was backported, and then no version can tell.
        let follows = |old: Version| {
            let [major, minor, _] = old.numbers();
            release == Version::new([major, minor + 1, 0])
        };
        let is_exact = stops.is_none() && kernels[0].version().is_some_and(follows);
        self.since = Some(release).filter(|_| is_exact);
        self.broken_by = Some(release);
    }

    /// What a driver that mentions these names should use in place of the API.
    pub fn replacement_for(&self, mentions: impl Fn(&str) -> bool) -> Option<&str> {
        let mut suiting = self
            .ways
            .iter()
            .filter(|way| way.when.iter().any(|name| mentions(name)));
        suiting
            .find_map(|way| way.replacement.as_deref())
            .or(self.replacement.as_deref())
    }

    /// The way that a choice names. The choice may have been saved with the ids of format 1.
    pub fn way_named(&self, choice: &str) -> Option<&Way> {
        let mut ways = self.ways.iter();
        (ways.clone().find(|way| way.id() == choice))
            .or_else(|| ways.find(|way| format1::names(choice, way)))
    }

    /// Names the migration in a user's choices.
    pub fn id(&self) -> String {
        let prefix = match self.trouble {
            Trouble::Changed => "",
            Trouble::Unreached => "include:",
            Trouble::Clash => "clash:",
            Trouble::Namespace => "namespace:",
            Trouble::Probed => "probe:",
            Trouble::Unreported => "unreported:",
        };
        let name = match &self.api {
            Api::Member { .. } => self.api.to_string(),
            other => other.name().to_owned(),
        };
        format!("{prefix}{name}")
    }
}

impl Way {
    pub fn new(basis: Basis, safety: Safety, action: Action) -> Self {
        Self {
            basis,
            safety,
            check: None,
            cautions: Vec::new(),
            replacement: None,
            when: Vec::new(),
            given: None,
            by_choice: false,
            overrides_examples: false,
            support: None,
            commits: Vec::new(),
            action,
        }
    }

    /// What the two kernels' declarations suggest.
    pub(crate) fn declared(action: Action) -> Self {
        Self::new(Basis::Declarations, Safety::Likely, action)
    }

    /// What the kernel's own drivers did.
    pub(crate) fn learnt(action: Action) -> Self {
        Self::new(Basis::Examples, Safety::Likely, action)
    }

    /// What the old kernel's own definition proves.
    pub(crate) fn proven(action: Action) -> Self {
        Self::new(Basis::Definition, Safety::Exact, action)
    }

    /// As [`Self::to_review`], and it is made only if the user picks it, where `by_choice` holds.
    pub(crate) fn doubted(self, by_choice: bool, check: impl Into<String>) -> Self {
        Self {
            by_choice,
            ..self.to_review(check)
        }
    }

    pub fn replaced_by(self, name: impl Into<String>) -> Self {
        Self {
            replacement: Some(name.into()),
            ..self
        }
    }

    pub fn to_review(self, check: impl Into<String>) -> Self {
        Self {
            safety: Safety::Review,
            check: Some(check.into()),
            ..self
        }
    }

    /// Names the way in a user's choices. It depends only on what the way does, so it survives
    /// more evidence and a later release.
    pub fn id(&self) -> String {
        let kind = self.action.kind();
        if let Some(name) = &self.replacement {
            return format!("{kind}:{name}");
        }
        match &self.action {
            Action::Rewrite(rules) if rules.iter().all(|rule| rule.write.is_empty()) => {
                "delete".to_owned()
            }
            Action::Rewrite(rules) => format!("{kind}:{}", in_words(&rules[0].write)),
            _ => kind.to_owned(),
        }
    }

    /// Whether the kernel that the driver was written for is one that the way was written for.
    pub fn holds_for(&self, old: &Kernel) -> bool {
        let spelling = |code: &str| -> Vec<String> {
            let words = tokens::of(code.as_bytes());
            words.iter().map(Word::string).collect()
        };
        self.given.as_deref().is_none_or(|given| {
            let names = declarations::of_file(given.as_bytes()).into_iter();
            let mut known = names.flat_map(|own| old.definitions(&own.name));
            known.any(|own| spelling(own.text.trim()) == spelling(given.trim()))
        })
    }

    fn validate(&self) -> Result<(), String> {
        let mut patterns = self.cautions.iter().flat_map(|caution| &caution.at);
        patterns.try_for_each(|text| crate::pattern::Pattern::parse(text).map(drop))?;
        match &self.given {
            Some(given) if declarations::of_file(given.as_bytes()).is_empty() => {
                Err(format!("`{given:.100}` is not a definition"))
            }
            _ => self.action.validate(),
        }
    }

    /// Whether it also changes the uses of some other API.
    pub fn reaches_far(&self) -> bool {
        match &self.action {
            Action::Callback(_) => true,
            Action::Rewrite(rules) => rules.iter().any(|rule| !rule.with.is_empty()),
            other => other.steps().len() > 1,
        }
    }

    /// Where the way comes from, in a sentence.
    pub fn origin(&self) -> String {
        let source = match self.basis {
            Basis::Definition => "Follows from the old kernel's definition",
            Basis::Declarations => "Follows from the declarations",
            Basis::Examples => "Learnt from the kernel's own drivers",
            Basis::Recipe => "From a recipe",
            Basis::User => "From your own rule",
        };
        format!("{source}.")
    }
}

/// Code as one word that needs no quotes in a shell: `f($a | FLAG)` is `f-a-or-FLAG`.
fn in_words(code: &str) -> String {
    let word = |word: &Word<'_>| match word.text {
        b"|" | b"|=" | b"||" => "or".to_owned(),
        b"&" | b"&=" | b"&&" => "and".to_owned(),
        b"!" | b"!=" | b"~" => "not".to_owned(),
        b"-" | b"-=" => "minus".to_owned(),
        _ => word
            .string()
            .replace(|it: char| !it.is_ascii_alphanumeric() && it != '_', ""),
    };
    let words = tokens::of(code.as_bytes());
    let words: Vec<String> = words.iter().map(word).filter(|it| !it.is_empty()).collect();
    words.join("-")
}
