//! `first-address-only`: a client gives up at the first address of a name.

use super::{Fault, Rule, Subject};
use crate::flow::{Event, Value};
use crate::program::{FunctionId, Program};
use crate::report::{Level, Page};
use crate::source::{Kind, Site};
use crate::tree::{Expr, Jump, Stmt, compare};
use crate::vocabulary::has_part;

pub(super) static RULE: Rule = Rule {
    page: Page {
        id: "first-address-only",
        title: "Only the first address of a name is tried",
        severity: Level::Low,
        cwe: None,
        what: "A stream client that connects to the first result of getaddrinfo only, or whose \
            loop over the results ends at the first connect that fails, or that is still under \
               way.",
        why: "A name often has an IPv6 and an IPv4 address, or several of each. The client fails \
            when the first is unreachable, although another would answer.",
        fix: "Follow ai_next, and on failure close the socket and go on to the next address.",
        example: r#"
struct addrinfo *found;
if (getaddrinfo(host, "443", NULL, &found) != 0)
    return -1;
return connect(fd, found->ai_addr, found->ai_addrlen);
"#,
        instead: r#"
struct addrinfo *found, *at;
if (getaddrinfo(host, "443", NULL, &found) != 0)
    return -1;
for (at = found; at; at = at->ai_next) {
    fd = socket(at->ai_family, SOCK_STREAM, 0);
    if (connect(fd, at->ai_addr, at->ai_addrlen) == 0)
        return fd;
    close(fd);
}
"#,
    },
    watches: &[],
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    let connects = subject.trace.calls(&["connect"]);
    connects.filter_map(|it| judge(subject, it)).collect()
}

fn judge(subject: &Subject, connect: &Event) -> Option<Fault> {
    let (program, trace) = (subject.program, subject.trace);
    let address = connect.arguments.get(1)?.everything();
    let mut lookups = address.iter().filter_map(|value| match value {
        Value::Output(id) => Some(trace.event(id)).filter(|it| it.name == "getaddrinfo"),
        _ => None,
    });
    let lookup = lookups.find(|it| it.shares_entry_with(connect))?;
    let mut sockets = connect
        .argument(0)
        .events()
        .map(|id| trace.event(id).argument(1))
        .collect::<Vec<_>>();
    sockets.push(lookup.member(2, &["ai_socktype"]));
    // A datagram socket connects to any address, and a numeric host has only one.
    if sockets
        .iter()
        .any(|it| it.names("SOCK_DGRAM") || it.names("SOCK_RAW"))
        || lookup.member(2, &["ai_flags"]).names("AI_NUMERICHOST")
    {
        return None;
    }
    let goes_on = |&&id: &&usize| program.functions[id].words().any(|it| it == "ai_next");
    let looping: Vec<_> = connect
        .stack
        .iter()
        .chain(&lookup.stack)
        .filter(goes_on)
        .collect();
    let is_followed_elsewhere = || {
        program
            .functions
            .iter()
            .any(|it| it.file.number == lookup.site.file && it.words().any(|it| it == "ai_next"))
    };
    let mut confidence = Level::High;
    let message = match looping.first() {
        None if lookup.lost || (lookup.escapes && is_followed_elsewhere()) => return None,
        None => "Only the first address of the name is tried.",
        Some(_) => {
            let holder = connect
                .stack
                .last()
                .filter(|it| looping.iter().all(|other| other == it))?;
            let body = (program.tree(*holder)?.body.iter())
                .find_map(|it| loop_within(it, connect.site))?;
            let mut round = Round {
                connect: connect.site,
                body,
                status: None,
                has_failed: false,
                repeats: false,
            };
            if !round.passes(body) && !round.repeats {
                "A failed connect ends the loop, so the name's other addresses are not tried."
            } else if leaves_pending(program, *holder, body, connect.site) {
                confidence = Level::Medium;
                "The loop ends while its connect is still under way, and the addresses are freed. If that connect fails, no other is tried."
            } else {
                return None;
            }
        }
    };
    let fault = RULE.fault(connect.site, confidence, message);
    Some(fault.citing([lookup], "the addresses come from here"))
}

/// Whether the connect does not block, the loop does not wait for it, and its function drops the list.
fn leaves_pending(program: &Program, holder: FunctionId, body: &Stmt, connect: Site) -> bool {
    let function = &program.functions[holder];
    let (file, code) = (function.file, function.code());
    let mut before = code.iter().take_while(|it| it.start < connect.offset);
    let is_pending =
        before.any(|it| it.kind == Kind::Name && has_part(file.spelling(it), &["nonblock"]));
    // A function that is only named here is a callback, and runs after the loop.
    let waits = |it: &Expr| match it {
        Expr::Call(callee, _)
            if let Expr::Name(name, _) | Expr::Member { name, .. } = &**callee =>
        {
            may_wait(program, name.text, file.number, 2)
        }
        Expr::Name(name, _) => name.text == "SO_ERROR",
        _ => false,
    };
    let leaves = |it: &Stmt| matches!(it, Stmt::Jump(Jump::Break) | Stmt::Return(_));
    is_pending
        && function.words().any(|it| it == "freeaddrinfo")
        && body.has_statement(&leaves)
        && !body.has_expression(&waits)
}

/// Whether a name, or a function of that name, may learn how a connect has ended.
fn may_wait(program: &Program, name: &str, file: u32, depth: u8) -> bool {
    let within = |id: FunctionId| {
        let function = &program.functions[id];
        function
            .words()
            .any(|it| may_wait(program, it, function.file.number, depth - 1))
    };
    has_part(name, &["poll", "select", "wait", "soerror"])
        || depth > 0
            && program
                .functions_named(name, file, |_| true)
                .into_iter()
                .any(within)
}

/// The body of the loop over `ai_next` that holds `site`.
fn loop_within<'t, 'a>(statement: &'t Stmt<'a>, site: Site) -> Option<&'t Stmt<'a>> {
    let is_step = |it: &Expr| matches!(it, Expr::Member { name, .. } if name.text == "ai_next");
    match statement {
        Stmt::Loop { body, .. } if body.has_expression(&|it| it.site() == Some(site)) => {
            loop_within(body, site).or(body.has_expression(&is_step).then_some(body))
        }
        _ => statement.children().find_map(|it| loop_within(it, site)),
    }
}

/// One round of the loop in which `connect` returns -1.
struct Round<'t, 'a> {
    connect: Site,
    body: &'t Stmt<'a>,
    /// The variable that holds its result.
    status: Option<&'a str>,
    has_failed: bool,
    /// Whether some jump after the failure leads to another round.
    repeats: bool,
}

impl<'a> Round<'_, 'a> {
    fn holds_connect(&self, statement: &Stmt) -> bool {
        statement.has_expression(&|it| it.site() == Some(self.connect))
    }

    /// Whether control may reach the end of the statement.
    fn passes(&mut self, statement: &Stmt<'a>) -> bool {
        if !self.has_failed && !self.holds_connect(statement) {
            return true;
        }
        match statement {
            Stmt::Block(inner) => inner.iter().all(|it| self.passes(it)),
            Stmt::If(arms, otherwise) => {
                let mut passes = false;
                for (condition, then) in arms {
                    let truth = self.value(condition).map(|it| it != 0);
                    if !self.has_failed && self.holds_connect(then) {
                        return self.passes(then);
                    }
                    if self.has_failed && truth != Some(false) {
                        passes |= self.passes(then);
                    }
                    if self.has_failed && truth == Some(true) {
                        return passes;
                    }
                }
                otherwise.as_deref().is_none_or(|it| self.passes(it)) || passes
            }
            Stmt::Expr(expression) => {
                self.value(expression);
                !expression.exits()
            }
            Stmt::Declare(variables) => {
                for variable in variables {
                    if variable.value.as_ref().and_then(|it| self.value(it)) == Some(-1) {
                        self.status = Some(variable.name);
                    }
                }
                true
            }
            Stmt::Jump(jump) => {
                self.repeats |= self.stays(*jump);
                false
            }
            Stmt::Return(_) | Stmt::Throw(_) => {
                self.has_failed = true;
                false
            }
            _ => {
                self.has_failed = true;
                self.repeats |= statement
                    .has_statement(&|it| matches!(it, Stmt::Jump(jump) if self.stays(*jump)));
                true
            }
        }
    }

    fn stays(&self, jump: Jump) -> bool {
        match jump {
            Jump::Break => false,
            Jump::Continue => true,
            Jump::Goto(label) => {
                let is_inside = self
                    .body
                    .has_statement(&|it| matches!(it, Stmt::Label(name) if *name == label));
                is_inside
                    || ["again", "retry", "next"]
                        .iter()
                        .any(|it| label.contains(it))
            }
        }
    }

    fn value(&mut self, expression: &Expr<'a>) -> Option<i64> {
        match expression {
            Expr::Int(number) => Some(*number),
            Expr::Name(name, _)
                if self.status == Some(name.text) || name.text == "SOCKET_ERROR" =>
            {
                Some(-1)
            }
            Expr::Call(callee, _) if callee.site() == Some(self.connect) => {
                self.has_failed = true;
                Some(-1)
            }
            Expr::Assign("=", parts) => {
                let value = self.value(&parts[1]);
                if let Expr::Name(name, _) = &parts[0] {
                    let is_status = value == Some(-1) && self.has_failed;
                    self.status = is_status
                        .then_some(name.text)
                        .or(self.status.filter(|it| *it != name.text));
                }
                value
            }
            Expr::Unary("!", inner) => self.value(inner).map(|it| i64::from(it == 0)),
            Expr::Binary(operator, parts) => {
                let [left, right] = parts.each_ref().map(|it| self.value(it));
                let either = |truth| [left, right].iter().flatten().any(|&it| (it != 0) == truth);
                match *operator {
                    "&&" if either(false) => Some(0),
                    "||" if either(true) => Some(1),
                    "&&" | "||" => left.and(right),
                    _ => compare(operator, left?, right?).map(i64::from),
                }
            }
            _ => {
                self.has_failed |= expression.has(&|it| it.site() == Some(self.connect));
                None
            }
        }
    }
}
