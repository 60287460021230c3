//! From an issue to the API and the trouble that its migration is about.

use std::collections::BTreeMap;

use prequel_fix::{Api, Trouble, is_opaque, mentions};
use prequel_kernel::{Kernel, lost_variables};
use prequel_reduce::{Issue, Kind, Location, Role};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Topic {
    pub api: Api,
    pub trouble: Trouble,
}

/// The API that an issue names, whatever the kernels say of it.
pub fn api_of(issue: &Issue) -> Option<Api> {
    let name = issue.symbol.clone()?;
    Some(match (issue.kind, &issue.container) {
        (Kind::MissingHeader, _) => Api::Header(name),
        (Kind::BuildSetup, _) => Api::BuildVariable(name),
        (_, Some(container)) => Api::Member {
            container: container.clone(),
            name,
        },
        _ if issue.lacks_container() => return None,
        (kind, _) if kind == Kind::IncompleteType || issue.details.tag.is_some() => Api::Tag(name),
        _ => Api::Name(name),
    })
}

impl Topic {
    pub fn changed(api: Api) -> Self {
        Self {
            api,
            trouble: Trouble::Changed,
        }
    }

    /// `None` if no edit can be the answer. A log cannot tell a missing include from a name that is
    /// gone, so this corrects the issue's kind by the new kernel's headers.
    pub fn of(issue: &mut Issue, old: &Kernel, new: &Kernel) -> Option<Self> {
        use Kind::{IncompleteType, UnknownFunction, UnknownIdentifier, UnknownType};
        let api = api_of(issue)?;
        let trouble = match issue.kind {
            Kind::ModpostGplOnly => return None,
            Kind::BuildSetup
                if lost_variables(old, new)
                    .iter()
                    .all(|(lost, _)| lost != api.name()) =>
            {
                return None;
            }
            Kind::Other if !api.is_in(old) || !api.has_changed(old, new) => return None,
            Kind::MissingInclude => Trouble::Unreached,
            UnknownFunction | UnknownIdentifier | UnknownType | IncompleteType
                if !api.is_lost(old, new)
                    && issue.details.advice.is_none()
                    && api.container().is_none() =>
            {
                issue.details.tag = issue
                    .details
                    .tag
                    .take()
                    .or(matches!(api, Api::Tag(_)).then(|| "struct".to_owned()));
                issue.kind = Kind::MissingInclude;
                issue.summarize();
                Trouble::Unreached
            }
            Kind::Redefinition => Trouble::Clash,
            Kind::ModpostNamespace => Trouble::Namespace,
            _ => Trouble::Changed,
        };
        Some(Self { api, trouble })
    }

    /// The issue that a driver which uses the API would have.
    pub fn issue(&self, old: &Kernel, new: &Kernel) -> Issue {
        let ty = |kernel| {
            self.api
                .declarations(kernel)
                .first()
                .and_then(|found| found.declaration.ty())
        };
        let counts = |kernel| ty(kernel).and_then(|ty| Some(ty.callable()?.1.len()));
        let is_called = self
            .api
            .declarations(old)
            .first()
            .is_some_and(|found| found.declaration.text.contains('('));
        let kind = match (&self.api, self.api.is_lost(old, new)) {
            (Api::Header(_), _) => Kind::MissingHeader,
            (Api::BuildVariable(_), _) => Kind::BuildSetup,
            (Api::Tag(_), _) => Kind::IncompleteType,
            (Api::Member { .. }, true) => Kind::UnknownMember,
            (Api::Member { .. }, false) if is_called => Kind::CallbackType,
            (Api::Member { .. }, false)
                if matches!(ty(new), Some(prequel_syntax::Type::Const(_))) =>
            {
                Kind::ReadOnlyMember
            }
            (Api::Member { .. }, false) => Kind::FieldType,
            (_, true) if is_called => Kind::UnknownFunction,
            (_, true) => Kind::UnknownIdentifier,
            (_, false) if counts(old).is_some() && counts(old) == counts(new) => Kind::ArgType,
            (_, false) => Kind::ArgCount,
        };
        let mut issue = Issue::new(kind, self.api.name(), String::new());
        issue.container = self.api.container().map(str::to_owned);
        let is_enum = (self.api.declarations(old).first())
            .is_some_and(|found| found.declaration.kind == prequel_syntax::DeclarationKind::Enum);
        let keyword = if is_enum { "enum" } else { "struct" };
        issue.details.tag = matches!(self.api, Api::Tag(_)).then(|| keyword.to_owned());
        issue.summarize();
        issue
    }
}

/// A mismatch has two sides, and the compiler names only one. Blames the other if only that changed.
pub fn blame_suspect(issue: &mut Issue, old: &Kernel, new: &Kernel) {
    let Some(other) = issue.of_suspect() else {
        return;
    };
    let changed = |issue: &Issue| {
        api_of(issue).is_some_and(|api| api.is_in(old) && api.has_changed(old, new))
    };
    if !changed(issue) && changed(&other) {
        *issue = other;
    }
}

/// A compiler blames a struct that became private, but each member has a cure of its own.
pub fn by_hidden_member(issue: Issue, old: &Kernel, new: &Kernel) -> Vec<Issue> {
    let tag =
        api_of(&issue).filter(|tag| issue.kind == Kind::IncompleteType && is_opaque(tag, old, new));
    let Some(tag) = tag else {
        return vec![issue];
    };
    let members = old.members(tag.name());
    let mut places: BTreeMap<String, Vec<Location>> = BTreeMap::new();
    for place in &issue.locations {
        // The column is at the arrow, or just before it.
        let start = place
            .column
            .map_or(0, |column| column.saturating_sub(1) as usize);
        let rest = place
            .text
            .as_deref()
            .and_then(|text| text.get(start..))
            .unwrap_or_default();
        let mut names = (rest.split("->").skip(1)).filter_map(|rest| {
            rest.split(|it: char| !it.is_alphanumeric() && it != '_')
                .next()
        });
        let Some(name) = names.find(|name| members.iter().any(|own| own.declaration.name == *name))
        else {
            return vec![issue];
        };
        places
            .entry(name.to_owned())
            .or_default()
            .push(place.clone());
    }
    let of_member = |(name, locations): (String, Vec<Location>)| {
        let mut messages = issue.messages.clone();
        messages.retain(|own| locations.iter().any(|place| own.line == Some(place.line)));
        let summary = format!("{tag} is now private to the kernel, and so is its member {name}.");
        Issue {
            container: Some(tag.name().to_owned()),
            locations,
            messages,
            ..Issue::new(Kind::UnknownMember, &name, summary)
        }
    };
    let split: Vec<Issue> = places.into_iter().map(of_member).collect();
    if split.is_empty() { vec![issue] } else { split }
}

/// A macro may paste its argument into a longer name. Once the macro is gone, the compiler takes
/// that argument for an undeclared name of its own.
pub fn absorb_pasted_arguments(issues: &mut Vec<Issue>, old: &Kernel) {
    let pastes = |issue: &Issue| {
        let definitions = || old.definitions(issue.symbol.as_deref().unwrap_or_default());
        issue.kind == Kind::UnknownFunction
            && definitions().iter().any(|own| own.text.contains("##"))
    };
    for at in (0..issues.len()).rev() {
        let word = &issues[at];
        let is_given_to = |call: &Issue| {
            let (name, mut places) = (call.name(), word.locations.iter());
            places.all(|own| {
                own.text
                    .as_ref()
                    .is_some_and(|it| mentions(it.as_bytes(), &name))
            })
        };
        let is_stray = word.kind == Kind::UnknownIdentifier
            && !word.locations.is_empty()
            && api_of(word).is_some_and(|api| !api.is_in(old));
        let call = (issues.iter()).position(|call| is_stray && is_given_to(call) && pastes(call));
        if let Some(call) = call {
            let mut messages = std::mem::take(&mut issues[at].messages);
            messages
                .iter_mut()
                .for_each(|own| own.role = Role::Consequence);
            issues[call].messages.append(&mut messages);
            issues.remove(at);
        }
    }
}
