//! Calls that are not entered: the C library, other libraries, and the package's lesser functions.

use super::Trial;
use super::calls::Call;
use super::endings::Way;
use super::handshake::Peer;
use super::memory::{Cell, unknown};
use super::runs::{Held, Operand, RARE, Run, Runs, singled_out};
use super::values::{Atom, Taint, Value};
use crate::flow::{CONVERSIONS, PRINTERS, is_logger};
use crate::program::FunctionId;
use crate::tree::{EXITS, Expr};
use crate::vocabulary::{Names, has_part, is_named_as_option};

/// These say whether two whole strings or blocks are the same, by giving 0.
const COMPARISONS: Names = &[
    "strcmp",
    "strcasecmp",
    "stricmp",
    "_stricmp",
    "g_strcmp0",
    "g_ascii_strcasecmp",
    "memcmp",
    "CRYPTO_memcmp",
    "timingsafe_memcmp",
    "timingsafe_bcmp",
    "bcmp",
    "fnmatch",
];
/// Parts of the names of other functions that compare.
const COMPARING: Names = &[
    "cmp",
    "compare",
    "match",
    "equal",
    "strstr",
    "strcasestr",
    "regexec",
    "find",
    "contains",
    "with",
];
/// Parts of the names of functions that may pass judgement on a certificate.
const JUDGING: Names = &["verif", "valid", "check", "trust", "accept", "auth"];
/// These neither end the program nor close a connection.
const HARMLESS: Names = &[
    "free", "g_free", "strdup", "strlen", "strcpy", "strncpy", "strlcpy", "strcat", "memcpy",
    "memset", "malloc", "calloc", "sleep", "c_str", "time",
];
/// A logger that is given one of these may end the program.
const GRAVE: Names = &["fatal", "crit", "emerg", "panic", "exit", "die", "abort"];
const OPTION_READERS: Names = &[
    "getopt",
    "getopt_long",
    "getopt_long_only",
    "poptGetNextOpt",
];

/// Whether it is modelled, even if the package has a copy for systems that lack it.
pub fn is_known(name: &str) -> bool {
    COMPARISONS.contains(&name) || OPTION_READERS.contains(&name)
}

impl<'p, 'a> Trial<'p, 'a> {
    /// The key in a call such as `get_option("tls.verify")`.
    pub(super) fn option_key(&self, call: Call<'_, 'a>) -> Option<&'a str> {
        let is_getter = call.is_wanted && !COMPARISONS.contains(&call.name.text);
        call.arguments.iter().find_map(|it| match it {
            Expr::Text(_, key)
                if is_getter && !key.contains([' ', '%']) && is_named_as_option(key) =>
            {
                Some(*key).filter(|_| !has_part(call.name.text, COMPARING))
            }
            _ => None,
        })
    }

    /// A method of a class that the package does not define: a smart pointer's, or a string's.
    pub(super) fn foreign_method(
        &mut self,
        base: &'p Expr<'a>,
        arrow: bool,
        call: Call<'p, 'a>,
        runs: Runs<'a>,
    ) -> Runs<'a> {
        let mut runs = self.arguments([base], true, runs);
        match (call.name.text, call.arguments) {
            ("get" | "release" | "value" | "c_str" | "data" | "native_handle", []) if !arrow => {
                runs
            }
            ("empty" | "isEmpty", []) if !arrow => {
                let (yes, no) = self.test(
                    "==",
                    base.site().unwrap_or_default(),
                    self.pushing(Atom::Int(0).into(), runs),
                );
                let mut runs = self.pushing(Atom::Int(1).into(), yes);
                runs.extend(self.pushing(Atom::Int(0).into(), no));
                runs
            }
            ("reset", [value, ..]) => {
                runs = self.arguments([value], true, runs);
                for run in &mut runs {
                    let (value, holder) = (run.pop().value, run.pop());
                    holder.origin.inspect(|&it| self.store(run, it, value));
                    run.push(value);
                }
                runs
            }
            _ => {
                runs = self.arguments(call.arguments, false, runs);
                self.pass_over(&[], call, runs)
            }
        }
    }

    /// Takes the object and the arguments off each stack, and leaves what the call may give.
    pub(super) fn pass_over(
        &mut self,
        targets: &[FunctionId],
        call: Call<'p, 'a>,
        runs: Runs<'a>,
    ) -> Runs<'a> {
        let name = call.name.text;
        let is_singled_out = singled_out(&runs);
        let is_harmless = !runs.iter().any(Run::is_bad) || self.is_harmless(targets, call);
        let key = self.option_key(call);
        let exits = match targets {
            [] => EXITS.contains(&name),
            _ => targets.iter().all(|&it| self.summaries.never_returns(it)),
        };
        let may_write = targets.iter().any(|&it| self.summaries.may_write(it)) || name.is_empty();
        self.passed_over += u32::from(may_write);
        let mut ended = Vec::with_capacity(runs.len());
        let mut talkers = Vec::new();
        for mut run in runs {
            let given = run
                .stack
                .split_off(run.stack.len().saturating_sub(call.count + 1));
            let arguments = given.get(1..).unwrap_or_default();
            if may_write
                && run.progress.peer.is_none()
                && (run.progress.has_context || run.progress.is_made)
            {
                let is_given = arguments
                    .iter()
                    .any(|&it| self.meant(&run, it).atom.is_own());
                self.is_lent |= is_given || self.is_shared;
            }
            if targets.is_empty() && self.may_weaken(&run, name, arguments) {
                self.record.obscured_at = Some(call.name.site);
            }
            if exits {
                run.progress.has_left |= is_singled_out(&run);
                let status = arguments.first().filter(|_| targets.is_empty());
                self.end(
                    run,
                    Way::Exited(status.map_or(Atom::Int(1), |it| it.value.atom)),
                );
                continue;
            }
            if self.link.library.trial.talks(name) {
                run.stack.extend(arguments.first());
                talkers.push(run);
                continue;
            }
            let taint = given
                .iter()
                .map(|&it| self.meant(&run, it).taint)
                .max()
                .unwrap_or(Taint::None);
            if run.is_bad() && !is_harmless {
                let hears_verdict = taint == Taint::Verdict
                    && run.progress.verdict != 0
                    && arguments
                        .iter()
                        .any(|it| it.value == Value::verdict(run.progress.verdict));
                run.doubt(is_singled_out(&run) || hears_verdict, call.name.site);
                run.progress.may_have_talked |= !is_singled_out(&run)
                    && targets
                        .iter()
                        .any(|&it| self.summaries.may_talk(it, self.link.library));
            }
            let held = self.result_of(&mut run, targets, call, &given, taint);
            match held {
                Held::One(value) => {
                    run.push(value);
                    ended.push(run);
                }
                held => ended.extend(held.alternatives().map(|(value, share)| {
                    let mut one = run.turned(call.name.site, value.atom == Atom::Int(0), share);
                    one.push(value);
                    one
                })),
            }
        }
        ended.extend(self.talk(call.name, talkers));
        match key {
            Some(key) => self.option(key, call, ended),
            None => ended,
        }
    }

    /// Whether an outside function is given an object in time to change its verification. The trace
    /// notes most such calls, but it does not enter a helper that finds the object in a global.
    fn may_weaken(&mut self, run: &Run<'a>, name: &str, arguments: &[Operand<'a>]) -> bool {
        let is_function =
            |it: &Operand| matches!(it.value.atom, Atom::Function(_) | Atom::Lambda(_));
        let mut own = arguments.iter().take_while(|it| !is_function(it));
        let position = own.position(|&it| match self.meant(run, it).atom {
            Atom::Context | Atom::Connection => run.progress.peer.is_none(),
            atom => atom == Atom::Store,
        });
        position.is_some_and(|at| at == 0 || !is_logger(name))
            && self.program.api.described(name).is_empty()
            && !self.link.library.is_left_alone_by(name)
    }

    /// Every look-up of one key gives the same answer.
    fn option(&mut self, key: &'a str, call: Call<'p, 'a>, mut runs: Runs<'a>) -> Runs<'a> {
        let cell = self.cells.id(Cell::Key(key));
        let fallback = match call.arguments {
            _ if call.name.text.ends_with("getenv") => Some(0),
            [.., Expr::Text(_, it), last]
                if *it == key
                    && !matches!(last, Expr::Name(name, _) if name.text.starts_with(['N', 'n'])) =>
            {
                self.constant(last, self.frame.file).and_then(Atom::number)
            }
            _ => None,
        };
        let default = self.options.default_of_key(key).or(fallback);
        for run in &mut runs {
            if run.slot(cell).is_none() {
                run.hold(
                    cell,
                    0,
                    default.map_or(Held::One(unknown(cell)), Held::usually),
                );
            }
            let value = run.pop().value;
            run.stack.push(Operand {
                origin: Some(cell),
                ..value.into()
            });
        }
        let runs = self.merged(runs);
        self.load(runs)
    }

    fn is_harmless(&mut self, targets: &[FunctionId], call: Call<'p, 'a>) -> bool {
        let name = call.name.text;
        let is_grave = |it: &Expr| matches!(it, Expr::Name(name, _) if has_part(name.text, GRAVE));
        let may_be_grave = has_part(name, GRAVE) || call.arguments.iter().any(is_grave);
        match targets {
            [] if PRINTERS.contains(&name) || HARMLESS.contains(&name) || is_known(name) => true,
            [] => self.link.library.trial.owns(name) || (is_logger(name) && !may_be_grave),
            _ => targets.iter().all(|&it| {
                let is_quiet = !may_be_grave && !has_part(name, &["err"]);
                (is_logger(name) && is_quiet)
                    || (!self.summaries.may_stop(it)
                        && (is_logger(name) || !self.summaries.may_write(it)))
            }),
        }
    }

    fn result_of(
        &mut self,
        run: &mut Run<'a>,
        targets: &[FunctionId],
        call: Call<'p, 'a>,
        given: &[Operand<'a>],
        taint: Taint,
    ) -> Held<'a> {
        let name = call.name.text;
        let arguments = given.get(1..).unwrap_or_default();
        let first = arguments.first().map_or(Value::ANY, |it| it.value);
        let result = self.made_at(call.name.site);
        let library = &self.link.library.trial;
        if let Some(value) = self.callback_call(run, name, arguments) {
            return Held::One(value);
        }
        let is_foreign = targets.is_empty();
        match name {
            _ if COMPARISONS.contains(&name) => return self.comparison(run, name, arguments),
            _ if OPTION_READERS.contains(&name) => return Held::usually(-1),
            "getenv" | "secure_getenv" | "g_getenv" if self.option_key(call).is_none() => {
                return Held::Several(
                    [
                        (Atom::Int(0).into(), 1.0),
                        (Value::new(Atom::NON_ZERO, Taint::User), RARE),
                    ]
                    .into(),
                );
            }
            "memset" | "bzero" | "explicit_bzero"
                if arguments.len() < 3 || arguments[1].value.atom == Atom::Int(0) =>
            {
                if let Some(object) = arguments.first().and_then(|&it| self.target(it)) {
                    self.store(run, object, Atom::Zeroed.into());
                }
                return Held::One(first);
            }
            _ if is_foreign
                && CONVERSIONS.contains(&name)
                && !matches!(first.atom, Atom::Address(_)) =>
            {
                return Held::One(first);
            }
            _ if first.atom.is_own()
                && (name.ends_with("Ptr")
                    || name.ends_with("_ptr")
                        && is_foreign
                        && arguments.len() < 3
                        && !library.owns(name)
                    || library.parts.iter().any(|it| it == name)) =>
            {
                if let Some(output) = arguments
                    .get(1)
                    .and_then(|&it| self.target(it))
                    .filter(|_| library.owns(name))
                {
                    self.store(run, output, first);
                }
                return Held::One(first);
            }
            _ if name.ends_with("alloc")
                || name.ends_with("alloc0")
                || name.starts_with("g_new") =>
            {
                let is_cleared =
                    name.ends_with('0') || name.ends_with("calloc") || name.ends_with("zalloc");
                self.store(
                    run,
                    result,
                    if is_cleared {
                        Atom::Zeroed.into()
                    } else {
                        unknown(result)
                    },
                );
                return Held::One(Atom::Address(result).into());
            }
            _ if is_foreign && PRINTERS.contains(&name) => return Held::One(Value::ANY),
            _ => {}
        }
        let is_of_library = is_foreign && library.owns(name);
        let has_key = call.arguments.iter().any(|it| matches!(it, Expr::Text(..)));
        let passed_on = match taint {
            Taint::Certificate if name.contains("issuer") => Taint::None,
            Taint::Certificate | Taint::Name | Taint::Digest => taint,
            _ => Taint::None,
        };
        for (at, &argument) in arguments.iter().enumerate() {
            let is_source = self.meant(run, argument).taint >= Taint::Certificate;
            match argument.value.atom {
                _ if is_source => {}
                // C++ fills variables in by reference, as in `flag("--insecure", insecure)`.
                Atom::Int(_)
                    if has_key && is_foreign && !self.file().is_c() && !is_logger(name) =>
                {
                    argument.origin.inspect(|&it| self.becomes_option(run, it));
                }
                Atom::Address(cell) => {
                    let is_struct = self.cells.has_members(cell)
                        || run
                            .slot(cell)
                            .is_some_and(|it| it.held == Held::One(Atom::Zeroed.into()));
                    let is_option = has_key
                        && passed_on == Taint::None
                        && !is_struct
                        && !name.contains("scanf")
                        && run
                            .slot(cell)
                            .is_some_and(|it| matches!(it.held.summary().atom, Atom::Int(_)));
                    if is_option {
                        self.becomes_option(run, cell);
                    } else if !is_struct || (is_foreign && !is_of_library) {
                        self.blur(run, cell, passed_on);
                    }
                }
                // Most functions that fill a buffer or an object take it first.
                Atom::Open(_) if at == 0 && passed_on > Taint::None && !is_logger(name) => {
                    argument.origin.inspect(|&it| {
                        run.hold(
                            it,
                            self.passed_over,
                            Held::One(Value {
                                taint: passed_on,
                                ..argument.value
                            }),
                        )
                    });
                }
                _ => {}
            }
        }
        let has_own = arguments
            .iter()
            .any(|it| matches!(it.value.atom, Atom::Connection | Atom::Store));
        let may_judge = !is_of_library
            && run.progress.peer.is_some()
            && (name.is_empty() || has_part(name, JUDGING));
        let may_compare = (given.len() > 2 || given[0].value.taint == taint)
            && (has_part(name, COMPARING) || !is_foreign || name.is_empty());
        let taint = match taint {
            Taint::Name if may_compare || may_judge => Taint::NameTest,
            Taint::Digest if may_compare || may_judge => Taint::Test,
            Taint::Certificate if may_judge || (may_compare && !is_of_library) => Taint::Test,
            Taint::Verdict if is_of_library => Taint::None,
            Taint::Verdict | Taint::None if has_own && may_judge => Taint::Test,
            Taint::Verdict
                if is_logger(name)
                    || given
                        .iter()
                        .all(|it| it.value != Value::verdict(run.progress.verdict))
                    || run.progress.verdict == 0 =>
            {
                Taint::None
            }
            Taint::Certificate => passed_on,
            Taint::User if has_part(name, &["cmp"]) => return unequal(),
            Taint::User => Taint::None,
            taint => taint,
        };
        run.forget(|it| self.cells.is_behind(it.cell, result));
        Held::One(Value {
            taint,
            ..unknown(result)
        })
    }

    /// `strcmp` and its kin.
    fn comparison(&mut self, run: &Run<'a>, name: &str, arguments: &[Operand<'a>]) -> Held<'a> {
        let [left, right, rest @ ..] = arguments else {
            return Held::One(Value::ANY);
        };
        let [mut known, mut peers] = [left, right].map(|&it| self.meant(run, it));
        if known.taint > peers.taint {
            (known, peers) = (peers, known);
        }
        let is_host = match known.atom {
            Atom::Text(text) => text.contains('.') && !text.starts_with('*') || text == "localhost",
            _ => true,
        };
        // A length that the peer chooses, or one that is too short, compares only a part.
        let is_whole = rest.first().is_none_or(|it| {
            name == "fnmatch"
                || peers.taint == Taint::Digest && it.value.atom.number().is_none_or(|it| it >= 16)
        });
        let differs = |differs: bool| {
            Held::One(Value::new(
                if differs {
                    Atom::NON_ZERO
                } else {
                    Atom::Int(0)
                },
                Taint::Verdict,
            ))
        };
        match (peers.taint, left.value.atom, right.value.atom) {
            (_, Atom::Text(a), Atom::Text(b)) => {
                Held::One(Atom::Int(i64::from(!a.eq_ignore_ascii_case(b))).into())
            }
            (Taint::Name | Taint::Digest, ..) if left == right => differs(false),
            (Taint::Name | Taint::Digest, ..) if known.taint >= Taint::Certificate => {
                Held::One(Value::ANY)
            }
            (Taint::Name, ..) if is_host && is_whole => {
                self.record.name_examined = true;
                differs(run.progress.peer == Some(Peer::Misnamed))
            }
            (Taint::Digest, ..) if is_whole => {
                self.record.is_pinned = true;
                differs(run.is_bad())
            }
            (Taint::Name, ..) if is_host => Held::One(Value::new(Atom::ANY, Taint::NameTest)),
            (Taint::Digest | Taint::Certificate, ..) if is_host => {
                Held::One(Value::new(Atom::ANY, Taint::Test))
            }
            (Taint::User, ..) => unequal(),
            (_, Atom::Text(word), _) | (_, _, Atom::Text(word))
                if word.starts_with('-') || is_named_as_option(word) =>
            {
                unequal()
            }
            _ => Held::One(Value::ANY),
        }
    }
}

/// The comparison of what the user wrote with the name of an option.
fn unequal<'a>() -> Held<'a> {
    Held::Several([(Atom::NON_ZERO.into(), 1.0), (Atom::Int(0).into(), RARE)].into())
}
