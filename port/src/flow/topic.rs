//! From an issue to the API and the trouble that its migration is about.

use prequel_fix::{Api, Trouble, lost_variables};
use prequel_kernel::Kernel;
use prequel_reduce::{Issue, Kind};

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
            Kind::Other if !api.is_in(old) || !has_changed(&api, old, new) => return None,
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
        issue.details.tag = matches!(self.api, Api::Tag(_)).then(|| "struct".to_owned());
        issue.summarize();
        issue
    }
}

pub fn has_changed(api: &Api, old: &Kernel, new: &Kernel) -> bool {
    let signature = |kernel| {
        api.declarations(kernel)
            .first()
            .map(|found| found.declaration.signature())
    };
    api.is_lost(old, new) || signature(old) != signature(new)
}

/// A mismatch has two sides, and the compiler names only one. Blames the other if only that changed.
pub fn blame_suspect(issue: &mut Issue, old: &Kernel, new: &Kernel) {
    let Some(suspect) = issue.details.suspect.clone() else {
        return;
    };
    let mut other = Issue {
        kind: suspect.kind,
        symbol: Some(suspect.symbol),
        container: suspect.container,
        ..issue.clone()
    };
    other.details.of_member = other.kind == Kind::FieldType;
    other.details.suspect = None;
    let changed = |issue: &Issue| {
        api_of(issue).is_some_and(|api| api.is_in(old) && has_changed(&api, old, new))
    };
    if !changed(issue) && changed(&other) {
        other.summary = format!(
            "{} has changed, and no longer fits {}.",
            other.name(),
            issue.name()
        );
        *issue = other;
    }
}
