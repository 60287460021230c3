//! The rules by which one message explains another.

use super::damage::{Damage, is_firm};
use super::{Entry, root_of};
use crate::cause::{Finding, call_of};
use crate::code::{Site, Span};
use crate::complaint::{Sort, tag_in};
use crate::{Kind, Role, Severity};

/// One entry, with all that could explain it.
struct Case<'e, 'a> {
    index: usize,
    entry: &'e Entry<'a>,
    finding: &'e Finding<'a>,
    entries: &'e [Entry<'a>],
    damage: &'e Damage<'a>,
}

pub fn explain(entries: &mut [Entry<'_>]) {
    let damage = Damage::of(entries);
    let no_symvers = entries
        .iter()
        .position(|entry| entry.finding.sort() == Sort::NoSymvers);
    for index in 0..entries.len() {
        let entry = &entries[index];
        let case = Case {
            index,
            entry,
            finding: &entry.finding,
            entries,
            damage: &damage,
        };
        let unlinked = no_symvers.filter(|_| entry.finding.sort() == Sort::UndefinedExport);
        let explanations: [(Role, &dyn Fn() -> Option<usize>); 8] = [
            (Role::Consequence, &|| unlinked),
            (Role::Consequence, &|| case.broken_type()),
            (Role::Consequence, &|| case.lost_declaration()),
            (Role::Fallout, &|| case.broken_initializer()),
            (Role::Fallout, &|| case.confused_parser()),
            (Role::Consequence, &|| case.broken_operand()),
            (Role::Fallout, &|| case.left_unused()),
            (Role::Fallout, &|| case.broken_function()),
        ];
        entries[index].explained_by = explanations.iter().find_map(|(role, rule)| {
            let root = root_of(case.entries, rule()?);
            (root != index).then_some((root, *role))
        });
    }
}

impl<'e, 'a> Case<'e, 'a> {
    fn is(&self, sorts: &[Sort]) -> bool {
        sorts.contains(&self.finding.sort())
    }

    /// The nearest other root that `relates`.
    fn near(&self, relates: impl Fn(&Entry<'a>) -> bool) -> Option<usize> {
        let mut candidates = self
            .finding
            .spots
            .iter()
            .flat_map(|spot| self.damage.near(spot));
        candidates.find(|other| {
            relates(&self.entries[*other]) && root_of(self.entries, *other) != self.index
        })
    }

    fn is_on_line_of(&self, other: &Entry<'_>) -> bool {
        let mut spots = self.finding.spots.iter();
        spots.any(|own| {
            let mut others = other.finding.spots.iter();
            others.any(|spot| spot.file.name == own.file.name && spot.place.line == own.place.line)
        })
    }

    /// Whether this lies in the `part` of the code around the other. Lacking the code, lines tell.
    fn is_within(&self, other: &Entry<'a>, part: impl Fn(Site<'a>) -> Span<'a>) -> bool {
        let own_site = other.cause.as_ref().and_then(|cause| cause.site);
        let mut spans = own_site
            .into_iter()
            .chain(other.finding.sites().next_back())
            .map(part)
            .peekable();
        if spans.peek().is_none() || self.finding.sites().next().is_none() {
            return self.is_on_line_of(other);
        }
        spans.any(|span| self.finding.sites().any(|site| span.contains(site)))
    }

    fn is_in_function_of(&self, other: &Entry<'a>) -> bool {
        let function = &self.finding.diagnostic.function;
        let has_code = self.finding.spots.iter().any(|spot| spot.file.is_whole);
        !has_code && function.is_some() && *function == other.finding.diagnostic.function
            || self.is_within(other, Site::item)
    }

    /// A struct that is incomplete has no members, and equals no other of its name.
    fn broken_type(&self) -> Option<usize> {
        let complaint = self.finding.complaint();
        let roots = |tag: &str| self.damage.tags.get(tag);
        match self.finding.sort() {
            Sort::NoMember | Sort::NoField => {
                let file = self
                    .finding
                    .spots
                    .last()
                    .map(|spot| spot.file.name.as_str());
                let roots = roots(self.entry.cause.as_ref()?.container.as_ref()?)?;
                roots
                    .iter()
                    .find(|(_, other)| *other == file)
                    .map(|(root, _)| *root)
            }
            Sort::Mismatch | Sort::ArgumentType => {
                let (expected, actual) = (complaint.expected.as_ref()?, complaint.actual.as_ref()?);
                let tags = |spelling: &'a str| spelling.split([',', '(']).filter_map(tag_in);
                let shared = tags(expected).filter(|tag| tags(actual).any(|other| other == *tag));
                let root = shared.filter_map(|(_, tag)| roots(tag)).next()?[0].0;
                (expected == actual).then_some(root)
            }
            Sort::Redefinition
                if self.finding.diagnostic.places().count() == self.finding.spots.len() + 1 =>
            {
                let mut names = self.finding.sites().flat_map(|site| site.clause().names());
                let is_conflict =
                    |name: &Site<'_>| !name.is(self.finding.name().unwrap_or_default());
                names.find_map(|name| Some(roots(name.text()).filter(|_| is_conflict(&name))?[0].0))
            }
            _ => None,
        }
    }

    /// A name is unknown because the code that declares it did not compile.
    fn lost_declaration(&self) -> Option<usize> {
        let sorts = [
            Sort::Undeclared,
            Sort::ImplicitFunction,
            Sort::NoMember,
            Sort::UnknownType,
        ];
        let name = self.finding.name().filter(|_| self.is(&sorts))?;
        let site = self.finding.sites().next();
        if let Some(root) = self.damage.declaring(name, site) {
            return Some(root);
        }
        if self.is(&[Sort::NoMember]) {
            return None;
        }
        let is_variable = self.is(&[Sort::Undeclared]);
        let taken = self.damage.taking(name, site).filter(|_| is_variable);
        taken
            .or_else(|| self.pasted_by_macro(name, site?))
            .or_else(|| {
                // Without the code, the line of the macro is all that is known.
                let is_macro =
                    |other: &Entry<'_>| has_kind(other, &[Kind::UnknownFunction, Kind::MacroArgs]);
                let is_lower = is_variable && site.is_none() && name.contains(char::is_lowercase);
                self.near(|other| is_lower && is_macro(other) && self.is_on_line_of(other))
            })
    }

    /// `DEVICE_ATTR_RO(speed)` declares `dev_attr_speed`. Other macros declare names of their own,
    /// which go with a member that went when they did.
    fn pasted_by_macro(&self, name: &str, site: Site<'a>) -> Option<usize> {
        let declarers = self.damage.declarers.iter().take(256);
        let mut earlier = declarers.filter(|(_, call)| {
            std::ptr::eq(call.callee.file, site.file) && call.callee.offset() < site.offset()
        });
        let pasted = earlier.clone().find(|(_, call)| {
            let first = call
                .arguments()
                .first()
                .and_then(|argument| argument.lone_name());
            first.is_some_and(|stem| {
                name.ends_with(&format!("_{}", stem.text()))
                    || name.starts_with(&format!("{}_", stem.text()))
            })
        });
        let fills_unknown_field = || {
            let is_field = |other: &Entry<'a>| {
                has_kind(other, &[Kind::UnknownField]) && self.is_within(other, Site::clause)
            };
            name.contains(char::is_lowercase)
                && self.is(&[Sort::Undeclared])
                && self.near(is_field).is_some()
        };
        pasted
            .or_else(|| earlier.next().filter(|_| fills_unknown_field()))
            .map(|(root, _)| *root)
    }

    /// gcc gives the value of an unknown member to the next one, and has no type for the
    /// initialiser of an unknown struct or macro.
    fn broken_initializer(&self) -> Option<usize> {
        let sorts = [
            Sort::Mismatch,
            Sort::Initializer,
            Sort::NoMember,
            Sort::NoField,
        ];
        if !self.is(&sorts) {
            return None;
        }
        let own_site = self.entry.cause.as_ref().and_then(|cause| cause.site);
        let is_positional = !self.is(&[Sort::NoMember, Sort::NoField])
            && !own_site.is_some_and(Site::is_designator);
        self.near(|other| {
            let Some(cause) = &other.cause else {
                return false;
            };
            let is_earlier = other.finding.diagnostic.log_line <= self.finding.diagnostic.log_line;
            match cause.kind {
                Kind::UnknownField if own_site.is_some() && own_site == cause.site => false,
                Kind::UnknownField if is_positional => {
                    is_earlier
                        && self.is_within(other, Site::statement)
                        && self.is_after_or_on(other)
                }
                Kind::UnknownField => {
                    cause.details.through_macro.is_none()
                        && own_site.is_some()
                        && self.is_within(other, Site::clause)
                }
                Kind::UnknownType
                | Kind::IncompleteType
                | Kind::UnknownFunction
                | Kind::MacroArgs => {
                    let heads_declaration = cause.site.is_some_and(|site| {
                        let mut later = site.rightwards();
                        site.enclosers().all(|bracket| !bracket.opens_initializer())
                            && later
                                .find(|word| word.is_any(&["{", ";"]))
                                .is_some_and(Site::opens_initializer)
                    });
                    heads_declaration && self.is_within(other, Site::statement)
                }
                _ => false,
            }
        })
    }

    /// A later element is shifted only if no designator has set it right since.
    fn is_after_or_on(&self, unknown_field: &Entry<'a>) -> bool {
        let field = unknown_field.cause.as_ref().and_then(|cause| cause.site);
        let (Some(field), Some(site)) = (field, self.finding.sites().next_back()) else {
            return true;
        };
        let mut later = field
            .rightwards()
            .take_while(|word| word.offset() < site.offset());
        self.is(&[Sort::Initializer]) || !later.any(|word| word.is(".") && word.follows(&[","]))
    }

    /// After one syntax error, those that follow it say nothing new.
    fn confused_parser(&self) -> Option<usize> {
        let is_confusion =
            |entry: &Entry<'_>| matches!(entry.finding.sort(), Sort::Syntax | Sort::ImplicitInt);
        let is_vague =
            self.entry.cause.is_none() && self.finding.diagnostic.severity == Severity::Error;
        if !is_confusion(self.entry) && !is_vague && !self.is(&[Sort::Redefinition]) {
            return None;
        }
        let earlier = |other: &Entry<'_>| {
            other.finding.diagnostic.log_line < self.finding.diagnostic.log_line
        };
        let in_function = self.near(|other| {
            is_confusion(other)
                && earlier(other)
                && self.is_in_function_of(other)
                && !names_the_same(self.entry, other)
        });
        in_function.or_else(|| {
            let previous = self
                .index
                .checked_sub(1)
                .filter(|_| self.entry.cause.is_none())?;
            let file = |entry: &Entry<'a>| {
                entry
                    .finding
                    .diagnostic
                    .place
                    .as_ref()
                    .map(|place| &place.file)
            };
            let other = &self.entries[previous];
            let derails = is_confusion(other)
                || matches!(
                    other.finding.sort(),
                    Sort::UnknownType | Sort::ImplicitFunction
                );
            (is_confusion(self.entry) && derails && file(other) == file(self.entry))
                .then_some(previous)
        })
    }

    /// An expression with an error in it has no type, or `int`.
    fn broken_operand(&self) -> Option<usize> {
        let is_syntax = self.is(&[Sort::Syntax]);
        if is_firm(self.entry) && !is_syntax || self.is(&[Sort::Unused]) {
            return None;
        }
        let spans: Vec<Span<'a>> =
            match call_of(self.finding).filter(|_| self.is(&[Sort::ArgumentType])) {
                Some((.., argument)) => vec![argument],
                None => {
                    // "Expected ';'" points just past the statement.
                    let before = self
                        .finding
                        .sites()
                        .filter(|_| is_syntax)
                        .filter_map(Site::previous);
                    self.finding
                        .sites()
                        .chain(before)
                        .map(Site::clause)
                        .collect()
                }
            };
        let inside = self.near(|other| {
            let site = other.finding.sites().next_back();
            let holds = |span: &Span<'_>| other.finding.sites().any(|site| span.contains(site));
            let is_inside = if site.is_none() || spans.is_empty() {
                self.is_on_line_of(other)
            } else {
                spans.iter().any(holds)
            };
            is_inside && is_firm(other) && !names_the_same(self.entry, other)
        });
        inside.or_else(|| {
            let own = self
                .entry
                .cause
                .as_ref()
                .and_then(|cause| cause.symbol.as_deref());
            spans.iter().flat_map(|span| span.names()).find_map(|name| {
                let broken = self.damage.names.get(name.text()).copied();
                let broken = broken.filter(|_| !name.is_member() && own != Some(name.text()));
                broken.or_else(|| self.damage.declaring(name.text(), Some(name)))
            })
        })
    }

    /// What only a rejected statement used is now unused.
    fn left_unused(&self) -> Option<usize> {
        let name = self.finding.name().filter(|_| self.is(&[Sort::Unused]))?;
        let known = self
            .damage
            .mentioned
            .get(name)
            .or(self.damage.names.get(name));
        known.copied().or_else(|| {
            let has_code = self.finding.sites().any(|site| site.file.is_whole);
            let in_initializer = |other: &Entry<'_>| other.finding.diagnostic.function.is_none();
            self.near(|other| {
                self.is_on_line_of(other)
                    || !has_code
                        && in_initializer(other)
                        && self.finding.diagnostic.severity == Severity::Error
            })
        })
    }

    /// A function that lost its `return`, or its loop.
    fn broken_function(&self) -> Option<usize> {
        let option = self.finding.diagnostic.option.as_deref();
        let is_about_flow = matches!(
            option,
            Some("return-type" | "uninitialized" | "maybe-uninitialized")
        );
        let is_stray = self.is(&[Sort::Syntax]) && self.entry.cause.is_none();
        self.near(|other| {
            (is_about_flow || is_stray) && is_firm(other) && self.is_in_function_of(other)
        })
    }
}

fn has_kind(entry: &Entry<'_>, kinds: &[Kind]) -> bool {
    entry
        .cause
        .as_ref()
        .is_some_and(|cause| kinds.contains(&cause.kind))
}

/// Such entries meet in one issue anyway, and each keeps its place in the driver.
fn names_the_same(left: &Entry<'_>, right: &Entry<'_>) -> bool {
    let both = left.cause.as_ref().zip(right.cause.as_ref());
    both.is_some_and(|(left, right)| {
        left.symbol == right.symbol && left.container == right.container
    })
}
