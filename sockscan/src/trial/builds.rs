//! Chooses the arms of an `#if`: the build with the connection's library and every optional feature.

use super::Trial;
use super::memory::{Cell, unknown};
use super::runs::{Held, Operand, Runs};
use super::values::{Atom, Value};
use crate::source::Site;
use crate::tree::{Expr, Stmt};
use crate::vocabulary::{Names, has_part, is_named_as_option};

const FEATURES: Names = &[
    "have", "has", "use", "with", "enable", "ssl", "tls", "x509", "version", "support", "config",
];
const ABSENCES: Names = &[
    "without",
    "disable",
    "win32",
    "msc",
    "mingw",
    "apple",
    "boringssl",
    "libressl",
    "debug",
    "fuzz",
    "test",
];
const PLATFORMS: Names = &["win32", "windows", "mingw", "apple", "android"];
const LIBRARIES: Names = &[
    "openssl", "gnutls", "mbed", "polar", "wolf", "cyassl", "nss", "libtls", "schannel",
];

impl<'p, 'a> Trial<'p, 'a> {
    /// `directives` has the place of each arm's `#if`, `#elif` or `#else`.
    pub(super) fn builds(
        &mut self,
        arms: &'p [Vec<Stmt<'a>>],
        directives: &[Site],
        mut runs: Runs<'a>,
    ) -> Runs<'a> {
        let is_alone = self.plan.has_one_library;
        let libraries = Vec::from_iter(arms.iter().map(|it| {
            if is_alone {
                None
            } else {
                self.is_for_library(it)
            }
        }));
        let is_reached = !runs.is_empty();
        let has_own = libraries.contains(&Some(true));
        let (mut ended, locals) = (Vec::new(), self.frame.locals.len());
        for (at, (arm, &directive)) in arms.iter().zip(directives).enumerate() {
            let is_last_own = !libraries[at + 1..].contains(&Some(true));
            let (taken, rest) = match libraries[at] {
                _ if at + 1 == arms.len() => (runs, Vec::new()),
                Some(false) => (Vec::new(), runs),
                // What is off on one platform is judged there.
                _ if self.is_for_platform(directive) && !self.switches_in(arm).is_empty() => {
                    (runs, Vec::new())
                }
                Some(true) if is_last_own && libraries.contains(&Some(false)) => (runs, Vec::new()),
                _ => self.directive(directive, has_own && libraries[at].is_none(), runs),
            };
            runs = rest;
            if taken.is_empty() && is_reached && libraries[at] != Some(false) {
                // Which build is made is only a guess, so what turns a check off here is not dead.
                self.record.of_other_builds.extend(self.switches_in(arm));
            }
            let (is_taken, before) = (!taken.is_empty(), self.frame.locals.len());
            ended.extend(self.sequence(arm, taken));
            if !is_taken {
                self.frame.locals.truncate(before.max(locals));
            }
        }
        ended
    }

    fn is_for_platform(&self, directive: Site) -> bool {
        let line = self.program.files[directive.file as usize]
            .text
            .line_at(directive.offset);
        has_part(line, PLATFORMS)
            && !is_named_as_option(line)
            && !has_part(line, &["debug", "test"])
    }

    /// The calls that turn a check off.
    fn switches_in(&self, arm: &[Stmt<'a>]) -> Vec<Site> {
        let holds = |site| {
            let is_call =
                |it: &Expr| matches!(it, Expr::Call(callee, _) if callee.site() == Some(site));
            arm.iter().any(|it| it.has_expression(&is_call))
        };
        let switches = self
            .plan
            .settings
            .iter()
            .filter(|it| it.call.given.is_none() && it.only_turns_off());
        switches
            .map(|it| it.event.site)
            .filter(|&it| holds(it))
            .collect()
    }

    /// Whether it calls the connection's library, or only another. None if it calls none.
    fn is_for_library(&self, arm: &[Stmt<'a>]) -> Option<bool> {
        let library = self.link.library;
        let calls = |is_own: bool| {
            let is_it = |it: &Expr| {
                let Expr::Call(callee, _) = it else {
                    return false;
                };
                let Expr::Name(name, _) = &**callee else {
                    return false;
                };
                let mut described = self.program.api.described(name.text).iter();
                described.any(|(it, _)| {
                    (std::ptr::eq(*it, library) || library.builds_on.as_ref() == Some(&it.name))
                        == is_own
                })
            };
            arm.iter().any(|it| it.has_expression(&is_it))
        };
        [true, false].into_iter().find(|&it| calls(it))
    }

    fn directive(
        &mut self,
        site: Site,
        has_rival: bool,
        mut runs: Runs<'a>,
    ) -> super::conditions::Sides<'a> {
        let text = self.program.files[site.file as usize].text.as_str();
        let line = text[site.offset as usize..]
            .lines()
            .next()
            .unwrap_or_default();
        let line = line
            .split("/*")
            .flat_map(|it| it.split("//"))
            .next()
            .unwrap_or_default();
        let mut words = line
            .split(|it: char| !it.is_alphanumeric() && it != '_')
            .filter(|it| !matches!(*it, "" | "defined"));
        let (keyword, name) = (
            words.next().unwrap_or_default(),
            words.next().unwrap_or_default(),
        );
        if !line.starts_with('#') || keyword == "else" {
            // A macro with one body for each library, or the arm that is left.
            return if has_rival && keyword != "else" {
                (Vec::new(), runs)
            } else {
                (runs, Vec::new())
            };
        }
        let before = line.split(name).next().unwrap_or_default();
        let is_negated = keyword.ends_with("ndef") || before.contains('!') || line.contains('<');
        let cell = self.cells.id(Cell::Named(name));
        let is_off_switch =
            name.starts_with("NO_") || name.contains("_NO_") || has_part(name, ABSENCES);
        let own = self.link.library.name.to_lowercase();
        let held = match LIBRARIES
            .iter()
            .find(|it| has_part(name, std::slice::from_ref(it)))
        {
            // Whoever builds it may turn the checks off.
            _ if is_named_as_option(name)
                && !has_part(name, &["have", "has", "x509", "gnutls"]) =>
            {
                match self.program.macros_named(name, site.file).is_empty() {
                    true if is_off_switch || !has_part(name, &["use", "with", "enable"]) => {
                        Held::usually(0)
                    }
                    _ => Held::usually(1),
                }
            }
            _ if is_off_switch => Held::One(Atom::Int(0).into()),
            Some(library) => Held::One(
                Atom::Int(
                    (own.contains(library)
                        || self.link.library.builds_on.is_some()
                        || own == "libcurl")
                        .into(),
                )
                .into(),
            ),
            None if has_part(name, FEATURES) => Held::One(Atom::Int(1).into()),
            None => Held::One(unknown(cell)),
        };
        if let Held::One(Value {
            atom: Atom::Int(defined),
            ..
        }) = held
        {
            return if (defined != 0) != is_negated {
                (runs, Vec::new())
            } else {
                (Vec::new(), runs)
            };
        }
        for run in &mut runs {
            if run.slot(cell).is_none() {
                run.hold(cell, 0, held.clone());
            }
            run.stack.push(Operand {
                origin: Some(cell),
                ..Value::ANY.into()
            });
        }
        let runs = self.load(runs);
        self.test(
            if is_negated { "==" } else { "!=" },
            site,
            self.pushing(Atom::Int(0).into(), runs),
        )
    }

    /// A value that depends on the build.
    pub(super) fn either_value(
        &mut self,
        parts: &'p [Expr<'a>; 2],
        mut runs: Runs<'a>,
    ) -> Runs<'a> {
        if !self.splits
            && !parts
                .iter()
                .any(|it| it.has(&|it| matches!(it, Expr::Call(..))))
        {
            return self.pushing(Value::ANY, runs);
        }
        let is_foreign = |part: &Expr<'a>| {
            part.has(&|it| matches!(it, Expr::Name(name, _)
            if self.program.api.described(name.text).iter().any(|(it, _)| !std::ptr::eq(*it, self.link.library))))
        };
        let mut own =
            Vec::from_iter(parts.iter().filter(|it| {
                !is_foreign(it) || matches!(it, Expr::Binary(crate::tree::EITHER, _))
            }));
        if own.is_empty() {
            own.push(&parts[0]);
        }
        runs.iter_mut()
            .for_each(|run| run.weight /= own.len() as f64);
        let runs = own
            .into_iter()
            .flat_map(|part| self.evaluate(part, runs.clone()))
            .collect();
        self.merged(runs)
    }
}
