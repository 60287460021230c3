//! Tells a test that decides something from one that only leads to a message.

use crate::tree::{Expr, Jump, Stmt};
use crate::vocabulary::{Names, has_part};

pub const PRINTERS: Names = &[
    "printf",
    "fprintf",
    "puts",
    "fputs",
    "perror",
    "herror",
    "syslog",
    "warn",
    "warnx",
    "fflush",
    "strerror",
    "hstrerror",
    "gai_strerror",
    "_",
    "gettext",
];
/// Parts of the names of functions that only write or word a message.
const LOGGING: Names = &[
    "print",
    "log",
    "warn",
    "debug",
    "trace",
    "notice",
    "errorstring",
    "strerr",
];
/// A logger that is given one of these may end the program.
const GRAVE: Names = &[
    "fatal", "crit", "emerg", "panic", "exit", "die", "abort", "err",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reaction {
    Nothing,
    /// Only the C library's output functions are called.
    Prints,
    /// Only functions that are named like loggers are called.
    Logs,
    Acts,
}

pub fn is_logger(name: &str) -> bool {
    // A dialog, a login, a logout and a fingerprint are no messages.
    has_part(name, LOGGING) && !has_part(name, &["dialog", "login", "logout", "finger"])
}

/// `X509_verify_cert_error_string` only words an error.
fn is_grave(name: &str) -> bool {
    has_part(name, GRAVE) && !has_part(name, &["errorstring", "strerr"])
}

fn is_grave_level(argument: &Expr) -> bool {
    let is_level = |name: &str| !name.contains(char::is_lowercase);
    matches!(argument, Expr::Name(name, _) if is_level(name.text) && is_grave(name.text))
}

/// The most that these statements do. In a `switch`, a `break` does nothing.
pub fn reaction(statements: &mut dyn Iterator<Item = &Stmt>, in_switch: bool) -> Reaction {
    let mut most = Reaction::Nothing;
    for statement in statements {
        most = most.max(match statement {
            Stmt::Expr(expression) => of_expression(expression),
            Stmt::Block(inner) => reaction(&mut inner.iter(), in_switch),
            Stmt::Either(arms, _) => reaction(&mut arms.iter().flatten(), in_switch),
            Stmt::If(arms, _) => {
                let conditions = arms.iter().map(|(it, _)| of_expression(it));
                conditions.fold(
                    reaction(&mut statement.children(), in_switch),
                    Reaction::max,
                )
            }
            Stmt::Loop { .. } => reaction(&mut statement.children(), false),
            Stmt::Case(_) => Reaction::Nothing,
            Stmt::Jump(Jump::Break) if in_switch => Reaction::Nothing,
            _ => Reaction::Acts,
        });
        if most == Reaction::Acts {
            break;
        }
    }
    most
}

fn of_expression(expression: &Expr) -> Reaction {
    let most = |parts: &[Expr]| parts.iter().map(of_expression).max();
    match expression {
        Expr::Call(callee, arguments) => {
            let own = match &**callee {
                Expr::Name(name, _) if PRINTERS.contains(&name.text) => Reaction::Prints,
                Expr::Name(name, _) | Expr::Member { name, .. }
                    if is_logger(name.text)
                        && !is_grave(name.text)
                        && !arguments.iter().any(is_grave_level) =>
                {
                    Reaction::Logs
                }
                _ => return Reaction::Acts,
            };
            most(arguments).map_or(own, |it| it.max(own))
        }
        Expr::Binary("<<", parts) => of_expression(&parts[0]).max(Reaction::Logs),
        Expr::Binary(_, parts) => most(&**parts).unwrap_or(Reaction::Nothing),
        Expr::Choice(parts) => most(&**parts).unwrap_or(Reaction::Nothing),
        Expr::Unary(_, inner) => of_expression(inner),
        Expr::Assign(..) | Expr::New(..) | Expr::Lambda(..) => Reaction::Acts,
        _ => Reaction::Nothing,
    }
}
