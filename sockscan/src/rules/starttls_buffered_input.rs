//! `starttls-buffered-input`: plain text that was read before STARTTLS is used after it.

use rustc_hash::FxHashSet;

use super::{Fault, Rule, Subject};
use crate::program::{FunctionId, Program, WrittenCall};
use crate::report::{Level, Page};
use crate::source::Kind;
use crate::tls::Connection;
use crate::vocabulary::Names;

const SECURE_READS: Names = &["SSL_read", "gnutls_record_recv"];
const PLAIN_READS: Names = &["read", "recv"];
const COMMANDS: Names = &["STARTTLS", "STLS", "AUTH TLS"];

pub(super) static RULE: Rule = Rule {
    page: Page {
        id: "starttls-buffered-input",
        title: "Plain text that was read before STARTTLS is used after it",
        severity: Level::Medium,
        cwe: Some(349),
        what: "One function fills a lasting buffer from the socket or from TLS, and nothing near the \
            STARTTLS command or the handshake empties that buffer or looks at it.",
        why: "Whoever is on the path can add lines to the plain text around STARTTLS. They wait in \
            the buffer, and are then taken to have come through TLS.",
        fix: "Empty the buffer when TLS starts, or give up if anything is left in it.",
        example: r#"
static char input[512]; static int held;
void fill(void) { held += secure ? SSL_read(ssl, input + held, 99) : read(fd, input + held, 99); }
void upgrade(void) { say("STARTTLS"); fill(); SSL_connect(ssl); }
"#,
        instead: r#"
static char input[512]; static int held;
void fill(void) { held += secure ? SSL_read(ssl, input + held, 99) : read(fd, input + held, 99); }
void upgrade(void) { say("STARTTLS"); fill(); held = 0; SSL_connect(ssl); }
"#,
    },
    watches: &[],
    check,
};

fn check(subject: &Subject) -> Vec<Fault> {
    let program = subject.program;
    let reads = program.written_calls(SECURE_READS);
    let fillers = Vec::from_iter(
        reads
            .iter()
            .filter_map(|it| Some((it, fill_level(program, it)?))),
    );
    let fault = |connection: &Connection| {
        let handshake = connection.link.start.event;
        let speaks = |&id: &FunctionId| {
            let function = &program.functions[id];
            let mut texts = function
                .code()
                .iter()
                .filter(|it| it.kind == Kind::String)
                .map(|it| function.file.spelling(it).trim_start_matches('"'));
            texts.any(|text| {
                COMMANDS
                    .iter()
                    .any(|it| text.contains(it) && text.len() < it.len() + 16)
            })
        };
        let asker = handshake.stack.iter().rposition(speaks)?;
        let near = near(program, &handshake.stack[asker..]);
        let (read, _) = fillers.iter().find(|(read, level)| {
            // What reads from the buffer takes only one line of it.
            let is_reader = |id: FunctionId| {
                program.functions[id]
                    .words()
                    .any(|it| it == read.function.outline.name)
                    && !handshake.stack.contains(&id)
                    || std::ptr::eq(&program.functions[id], read.function)
            };
            near.iter().any(|&it| is_reader(it))
                && near.iter().all(|&it| {
                    is_reader(it) || program.functions[it].words().all(|it| it != *level)
                })
        })?;
        let mut fault = RULE.fault(
            handshake.site,
            Level::Medium,
            "TLS starts here, and plain text that is left in the input buffer is kept.",
        );
        fault.evidence.push((
            read.site(),
            "the same buffer is filled here, before and after",
        ));
        Some(fault)
    };
    subject
        .connections
        .iter()
        .filter(|_| !fillers.is_empty())
        .filter_map(fault)
        .collect()
}

/// These functions, and those that they call, two deep.
fn near(program: &Program, stack: &[FunctionId]) -> FxHashSet<FunctionId> {
    let mut all = FxHashSet::from_iter(stack.iter().copied());
    for _ in 0..2 {
        let callees = all.iter().flat_map(|&id| {
            let function = &program.functions[id];
            function
                .words()
                .flat_map(|it| program.functions_named(it, function.file.number, |_| true))
        });
        all.extend(Vec::from_iter(callees));
    }
    all
}

/// The lasting variable that says how much is in the buffer, if both kinds of read append there.
fn fill_level<'a>(program: &Program<'a>, secure: &WrittenCall<'_, 'a>) -> Option<&'a str> {
    let target = secure.argument(1);
    let mut plain = PLAIN_READS
        .iter()
        .flat_map(|it| secure.places_of(it, secure.function.outline.body.start));
    let is_shared = plain.any(|at| WrittenCall { at, ..*secure }.argument(1) == target)
        && secure.argument(2) != ["1"];
    let level = match target[..] {
        [.., "->" | ".", level] | [.., "->" | ".", level, "]"] => level,
        [.., level] | [.., level, "]"]
            if program.global_named(level, secure.file().number).is_some() =>
        {
            level
        }
        _ => return None,
    };
    (is_shared && target.iter().any(|it| matches!(*it, "+" | "["))).then_some(level)
}
