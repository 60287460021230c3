//! A diagnostic set in the driver's code, through any macros on the way.

use prequel_syntax::DeclarationKind;

use super::{Cause, Context};
use crate::code::{Code, DriverWord, Spot};
use crate::complaint::{Complaint, Remark, Sort, remark};
use crate::log::Diagnostic;
use crate::{Kind, Location, Severity};

/// A diagnostic, with where it lies in the driver.
pub struct Finding<'a> {
    pub diagnostic: &'a Diagnostic,
    /// From the innermost macro outwards.
    pub spots: Vec<Spot<'a>>,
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

    pub fn sites(&self) -> impl DoubleEndedIterator<Item = DriverWord<'a>> {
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
    pub(super) fn is_error_at_operator(&self) -> bool {
        let mut sites = self.sites();
        self.diagnostic.severity == Severity::Error
            && sites.any(|site| site.is_any(&[".", "->", "++", "--"]))
    }

    /// Where the driver itself spells `name`, in a clause that the message points into.
    pub fn spelling(&self, name: &str) -> Option<DriverWord<'a>> {
        self.sites()
            .find_map(|site| site.clause().nearest(name, site))
    }

    /// The macros that the message passed through, from the innermost.
    pub(super) fn macros(&self) -> Vec<String> {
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
    pub(super) fn kernel_macro(
        &self,
        context: &Context<'a>,
    ) -> Option<(String, Option<DriverWord<'a>>)> {
        let macros = self.macros();
        let written = macros.iter().filter_map(|name| self.spelling(name));
        let is_own = |site: &DriverWord<'a>| {
            context
                .types
                .is_own(site.file, site.text(), &[DeclarationKind::Macro])
        };
        let mut foreign = written.filter(|site| !is_own(site));
        match foreign.find(|site| site.precedes(&["("])) {
            Some(site) => Some((site.text().to_owned(), Some(site))),
            None if self.sites().next().is_none() && !self.spots.is_empty() => {
                macros.last().map(|name| (name.clone(), None))
            }
            None => None,
        }
    }

    /// Whether the message itself points outside the driver, as into a macro's definition.
    pub(super) fn is_in_header(&self) -> bool {
        self.diagnostic.place.as_ref() != self.spots.first().map(|spot| spot.place)
    }

    /// The cause for a name, at the driver's spelling of it or at the macro that hides it.
    pub(super) fn named(&self, kind: Kind, name: &str) -> Cause<'a> {
        let spelt = self.spelling(name);
        let mut cause = Cause::new(kind, name, spelt);
        if spelt.is_none() && (self.is_in_header() || self.sites().next().is_some()) {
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
        site.map(DriverWord::location).or_else(|| {
            let place = first
                .map(|spot| spot.place)
                .or(self.diagnostic.included_from.as_ref())?;
            Some(code.file(place)?.location(place.line, place.column))
        })
    }
}
