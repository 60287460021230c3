//! What one diagnostic would mean if nothing else explained it: a kind, a symbol and a place.

mod calls;
mod finding;
mod members;
mod names;
mod setup;
mod syntax;
mod values;

use prequel_syntax::{DeclarationKind, Version};

pub use calls::call_of;
pub use finding::Finding;
pub use setup::last_resort;

use crate::code::{Code, DriverWord, Types};
use crate::complaint::{Remark, Sort, remark};
use crate::sources::Sources;
use crate::{Details, Kind, Suspect};

pub struct Cause<'a> {
    pub kind: Kind,
    pub symbol: Option<String>,
    pub container: Option<String>,
    /// Whether the symbol gives the value that does not fit, rather than receives it.
    is_value: bool,
    pub details: Details,
    /// The word that needs the change.
    pub site: Option<DriverWord<'a>>,
}

/// All that is known beyond one diagnostic.
pub struct Context<'a> {
    pub code: &'a Code<'a>,
    pub sources: &'a Sources,
    pub types: Types<'a>,
    pub kernel: Option<Version>,
}

impl<'a> Cause<'a> {
    fn new(kind: Kind, symbol: &str, site: Option<DriverWord<'a>>) -> Self {
        Self {
            kind,
            symbol: Some(symbol.to_owned()),
            container: None,
            is_value: false,
            details: Details::default(),
            site,
        }
    }

    fn at(kind: Kind, site: DriverWord<'a>) -> Self {
        Self::new(kind, site.text(), Some(site))
    }

    fn within(mut self, container: Option<String>) -> Self {
        self.details.of_member = true;
        Self { container, ..self }
    }

    /// Records the other declaration that may be the one that changed.
    fn suspecting(mut self, other: Option<Self>) -> Self {
        self.details.suspect = other.and_then(|other| {
            Some(Suspect {
                kind: other.kind,
                symbol: other.symbol?,
                container: other.container,
            })
        });
        self
    }
}

impl<'a> Finding<'a> {
    pub fn cause(&self, context: &Context<'a>) -> Option<Cause<'a>> {
        let mut cause = match self.sort() {
            Sort::ImplicitFunction | Sort::Undeclared | Sort::UnknownType => names::unknown(self),
            Sort::Incomplete => names::incomplete(self, context),
            Sort::Redefinition => names::redefinition(self, context),
            Sort::NoMember | Sort::NoField => members::unknown(self, context),
            Sort::ReadOnly => members::read_only(self, context),
            Sort::TooManyArguments
            | Sort::TooFewArguments
            | Sort::TooManyMacroArguments
            | Sort::TooFewMacroArguments
            | Sort::MacroArguments => calls::count(self, context),
            Sort::ArgumentType => calls::argument_type(self, context),
            Sort::Mismatch => values::mismatch(self, context),
            Sort::Annotation => values::annotation(self),
            Sort::Fault => setup::fault(self),
            Sort::VoidValue => values::void_value(self, context),
            Sort::Misuse => values::misuse(self, context),
            Sort::Unknown if self.is_error_at_operator() => values::misuse(self, context),
            Sort::ImplicitInt => syntax::implicit_int(self),
            Sort::Syntax => syntax::error(self, context),
            Sort::Initializer
            | Sort::Unused
            | Sort::Deprecated
            | Sort::Hint
            | Sort::NoSymvers
            | Sort::Unknown => None,
            Sort::MissingHeader => setup::missing_header(self, context),
            Sort::ErrorDirective | Sort::Dialect | Sort::Setup | Sort::RefusedSymbol => {
                setup::stated(self)
            }
            Sort::UndefinedExport | Sort::Namespace | Sort::GplOnly => setup::export(self),
        }?;
        if cause.details.expected_type.is_none() {
            let (mut kernel, mut driver) = (&self.complaint().expected, &self.complaint().actual);
            if cause.is_value {
                (kernel, driver) = (driver, kernel);
            }
            (cause.details.expected_type, cause.details.actual_type) =
                (kernel.clone(), driver.clone());
        }
        cause.details.declared_in = self.declaring_header(context);
        Some(cause)
    }

    fn declaring_header(&self, context: &Context<'_>) -> Option<String> {
        // Clang's note under an unknown name shows the declaration of its guess.
        if matches!(
            self.sort(),
            Sort::ImplicitFunction | Sort::Undeclared | Sort::UnknownType | Sort::NoMember
        ) {
            return None;
        }
        let notes = self.diagnostic.notes.iter();
        let declaring =
            notes.filter(|note| matches!(remark(note), Remark::Declared(_) | Remark::Types(..)));
        let clash = self
            .diagnostic
            .place
            .iter()
            .filter(|_| self.sort() == Sort::Redefinition);
        let mut places = declaring.map(|note| &note.place).chain(clash);
        let header = places.find(|place| context.code.file(place).is_none());
        header.map(|place| place.file.clone())
    }
}

impl<'a> Context<'a> {
    /// Whether the name here is a function or a macro of the driver.
    fn defines(&self, name: DriverWord<'a>) -> bool {
        let kinds = [DeclarationKind::Function, DeclarationKind::Macro];
        !name.is_member() && self.types.is_own(name.file, name.text(), &kinds)
    }

    /// Whether the cause is a member of one of the driver's structs, which no kernel can change.
    fn owns(&self, cause: &Cause<'a>) -> bool {
        let (Some(site), Some(tag)) = (cause.site, &cause.container) else {
            return false;
        };
        let outermost = tag.split('.').next().unwrap_or(tag);
        let kinds = [DeclarationKind::Struct, DeclarationKind::Typedef];
        self.types.is_own(site.file, outermost, &kinds)
    }
}
