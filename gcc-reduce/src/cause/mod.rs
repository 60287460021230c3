//! What one diagnostic would mean if nothing else explained it: a kind, a symbol and a place.

mod calls;
mod members;
mod names;
mod setup;
mod syntax;
mod values;

use prequel_syntax::DeclarationKind;

pub use calls::call_of;
pub use setup::last_resort;

use crate::code::{Code, Site, Spot, Types};
use crate::complaint::{Complaint, Remark, Sort, remark};
use crate::log::Diagnostic;
use crate::sources::Sources;
use crate::{Details, Kind, Location, Severity, Suspect};

pub struct Cause<'a> {
    pub kind: Kind,
    pub symbol: Option<String>,
    pub container: Option<String>,
    /// Whether the symbol is a member, of a known struct or not.
    pub of_member: bool,
    /// Whether the symbol gives the value that does not fit, rather than receives it.
    is_value: bool,
    pub details: Details,
    /// The word that needs the change.
    pub site: Option<Site<'a>>,
}

/// A diagnostic, with where it lies in the driver.
pub struct Finding<'a> {
    pub diagnostic: &'a Diagnostic,
    /// From the innermost macro outwards.
    pub spots: Vec<Spot<'a>>,
}

/// All that is known beyond one diagnostic.
pub struct Context<'a> {
    pub code: &'a Code<'a>,
    pub sources: &'a Sources,
    pub types: Types<'a>,
}

impl<'a> Cause<'a> {
    fn new(kind: Kind, symbol: &str, site: Option<Site<'a>>) -> Self {
        Self {
            kind,
            symbol: Some(symbol.to_owned()),
            container: None,
            of_member: false,
            is_value: false,
            details: Details::default(),
            site,
        }
    }

    fn at(kind: Kind, site: Site<'a>) -> Self {
        Self::new(kind, site.text(), Some(site))
    }

    fn within(self, container: Option<String>) -> Self {
        Self {
            container,
            of_member: true,
            ..self
        }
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
    pub fn new(diagnostic: &'a Diagnostic, code: &'a Code<'a>) -> Self {
        let mut spots = code.spots(diagnostic);
        // A clash may be reported at the kernel's definition, with a note at the driver's.
        if diagnostic.complaint.sort == Sort::Redefinition && spots.is_empty() {
            spots.extend(diagnostic.places().find_map(|place| code.spot(place)));
        }
        Self { diagnostic, spots }
    }

    pub fn complaint(&self) -> &'a Complaint {
        &self.diagnostic.complaint
    }

    pub fn sort(&self) -> Sort {
        self.complaint().sort
    }

    pub fn name(&self) -> Option<&'a str> {
        self.complaint().name.as_deref()
    }

    pub fn sites(&self) -> impl DoubleEndedIterator<Item = Site<'a>> {
        self.spots.iter().filter_map(|spot| spot.site)
    }

    /// The file of the message itself, as the log has it.
    pub fn file(&self) -> Option<&'a str> {
        Some(&self.diagnostic.place.as_ref()?.file)
    }

    /// Whether the driver's file is at hand, and not only the log's excerpts.
    pub fn has_source(&self) -> bool {
        self.spots.iter().any(|spot| spot.file.is_whole)
    }

    /// In whatever words, such an error is about the type of the operand.
    fn is_error_at_operator(&self) -> bool {
        let mut sites = self.sites();
        self.diagnostic.severity == Severity::Error
            && sites.any(|site| site.is_any(&[".", "->", "++", "--"]))
    }

    /// Where the driver itself spells `name`, in a clause that the message points into.
    pub fn spelling(&self, name: &str) -> Option<Site<'a>> {
        self.sites()
            .find_map(|site| site.clause().nearest(name, site))
    }

    /// The macros that the message passed through, from the innermost.
    fn macros(&self) -> Vec<String> {
        let mut names = Vec::new();
        for note in &self.diagnostic.notes {
            match remark(note) {
                Remark::Expansion(name) => names.push(name),
                Remark::ExpandedFrom(name) => names.insert(0, name),
                _ => {}
            }
        }
        names
    }

    /// The first macro of the message's chain that the driver writes, and does not define.
    fn kernel_macro(&self, context: &Context<'a>) -> Option<(String, Option<Site<'a>>)> {
        let macros = self.macros();
        let written = macros.iter().filter_map(|name| self.spelling(name));
        let is_own = |site: &Site<'a>| context.types.is_own(site.file, site.text(), &[DeclarationKind::Macro]);
        let mut foreign = written.filter(|site| !is_own(site));
        match foreign.find(|site| site.precedes(&["("])) {
            Some(site) => Some((site.text().to_owned(), Some(site))),
            None if self.sites().next().is_none() && !self.spots.is_empty() => {
                macros.last().map(|name| (name.clone(), None))
            }
            None => None,
        }
    }

    /// The cause for a name, at the driver's spelling of it or at the macro that hides it.
    fn named(&self, kind: Kind, name: &str) -> Cause<'a> {
        let spelt = self.spelling(name);
        let mut cause = Cause::new(kind, name, spelt);
        let in_header = self.diagnostic.place.as_ref() != self.spots.first().map(|spot| spot.place);
        if spelt.is_none() && (in_header || self.sites().next().is_some()) {
            let macros = self.macros();
            cause.site = macros.iter().find_map(|name| self.spelling(name));
            let written = cause.site.map(|site| site.text().to_owned());
            cause.details.through_macro = written.or(macros.last().cloned());
        }
        cause
    }

    /// Where to show the cause: at its word, at the message's line, or at the `#include` behind it.
    pub fn location(&self, cause: &Cause<'_>, code: &Code<'_>) -> Option<Location> {
        let first = self.spots.first();
        let site = cause.site.or(first.and_then(|spot| spot.site));
        site.map(Site::location).or_else(|| {
            let place = first
                .map(|spot| spot.place)
                .or(self.diagnostic.included_from.as_ref())?;
            Some(code.file(place)?.location(place.line, place.column))
        })
    }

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
            Sort::ErrorDirective | Sort::Dialect | Sort::Setup => setup::stated(self),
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
    fn defines(&self, name: Site<'a>) -> bool {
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
