//! From an issue to the API and the trouble that its migration is about.

use prequel_fix::{Action, Api, Migration, Study, Trouble, learn, recipes};
use prequel_kernel::{Kernel, lost_variables};
use prequel_reduce::{Issue, Kind};

/// What an issue comes down to. Each cause has one migration.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Cause {
    pub api: Api,
    pub trouble: Trouble,
}

/// The API that an issue names, whatever the kernels say of it.
pub fn api_of(issue: &Issue) -> Option<Api> {
    let name = issue.symbol.clone()?;
    Some(match (issue.kind, &issue.container) {
        (Kind::MissingHeader, _) => Api::Header(name),
        (Kind::BuildSetup, _) => match name.strip_prefix("-Werror=") {
            Some(warning) => Api::Warning(warning.to_owned()),
            None if has_recipe(&Api::Name(name.clone())) => Api::Name(name),
            None => Api::BuildVariable(name),
        },
        (_, Some(container)) => Api::Member {
            container: container.clone(),
            name,
        },
        _ if issue.lacks_container() => return None,
        (kind, _) if kind == Kind::IncompleteType || issue.details.tag.is_some() => Api::Tag(name),
        _ => Api::Name(name),
    })
}

/// The target lacks the name.
pub fn is_loss(kind: Kind) -> bool {
    use Kind::*;
    matches!(
        kind,
        UnknownFunction
            | UnknownIdentifier
            | UnknownType
            | IncompleteType
            | UnknownField
            | UnknownMember
            | MissingHeader
            | ModpostUndefined
    )
}

fn has_recipe(api: &Api) -> bool {
    recipes().iter().any(|own| own.api == *api)
}

impl Cause {
    pub fn changed(api: Api) -> Self {
        Self {
            api,
            trouble: Trouble::Changed,
        }
    }

    /// `None` if no edit can be the answer.
    pub fn of(issue: &Issue, old: &Kernel, new: &Kernel) -> Option<Self> {
        let api = api_of(issue)?;
        let trouble = match issue.kind {
            Kind::ModpostGplOnly => return None,
            Kind::BuildSetup if has_recipe(&api) => Trouble::Changed,
            Kind::BuildSetup
                if lost_variables(old, new)
                    .iter()
                    .all(|(lost, _)| lost != api.name()) =>
            {
                return None;
            }
            Kind::Other if !api.is_in(old) || !api.has_changed(old, new) => return None,
            Kind::MissingInclude => Trouble::Unreached,
            Kind::Redefinition => Trouble::Clash,
            Kind::ModpostNamespace => Trouble::Namespace,
            _ => Trouble::Changed,
        };
        Some(Self { api, trouble })
    }

    /// Whether to list a cause that no compiler names. A test of a macro that is gone is often meant
    /// to flip, and is an issue only if the macro has a new name.
    pub fn is_worth_listing(&self, migration: &Migration) -> bool {
        let first = migration.ways.first().map(|way| &way.action);
        self.trouble == Trouble::Unreported
            || matches!(first, Some(Action::Rename(_) | Action::BuildVariable(_)))
    }

    /// What the two kernels' headers teach of it.
    pub fn learnt(&self, old: &Kernel, new: &Kernel) -> Migration {
        learn(&Study {
            api: &self.api,
            trouble: self.trouble,
            old,
            new,
            brink: None,
            examples: &[],
            hint: None,
            is_backport: new.version() < old.version(),
            uses_recipes: true,
        })
    }

    /// This cause's issue, with the places and messages of one that it has caused.
    pub fn explaining(&self, caused: &Issue, old: &Kernel, new: &Kernel) -> Issue {
        Issue {
            locations: caused.locations.clone(),
            messages: caused.messages.clone(),
            messages_omitted: caused.messages_omitted,
            ..self.issue(old, new)
        }
    }

    /// The issue that a driver which uses the API would have.
    pub fn issue(&self, old: &Kernel, new: &Kernel) -> Issue {
        let ty = |kernel| self.api.ty(kernel);
        let counts = |kernel| ty(kernel).and_then(|ty| Some(ty.callable()?.1.len()));
        let is_called = self
            .api
            .declarations(old)
            .first()
            .is_some_and(|found| found.declaration.text.contains('('));
        let kind = match (&self.api, self.api.is_lost(old, new)) {
            (Api::Header(_), _) => Kind::MissingHeader,
            (Api::BuildVariable(_) | Api::Warning(_), _) => Kind::BuildSetup,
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
            (_, false) if !is_called => Kind::FieldType,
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
