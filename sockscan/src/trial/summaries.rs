//! What a function that is not entered may do, from its words alone.

use std::cell::RefCell;

use rustc_hash::FxHashMap;

use crate::libraries::Library;
use crate::program::{FunctionId, Program};
use crate::source::Kind;
use crate::tree::EXITS;
use crate::vocabulary::Names;

/// How many calls deep a function's callees are looked at.
const DEPTH: u8 = 2;
const STOPPERS: Names = &["throw", "close", "closesocket", "shutdown", "kill", "raise"];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Question {
    Stops,
    Talks(*const Library),
    NeverReturns,
}

pub struct Summaries<'p, 'a> {
    program: &'p Program<'a>,
    known: RefCell<FxHashMap<(FunctionId, Question, u8), bool>>,
}

impl<'p, 'a> Summaries<'p, 'a> {
    pub fn new(program: &'p Program<'a>) -> Self {
        Self {
            program,
            known: RefCell::default(),
        }
    }

    /// Whether it may end the program or the connection.
    pub fn may_stop(&self, id: FunctionId) -> bool {
        let is_stopper = |word: &str| {
            EXITS.contains(&word) || STOPPERS.contains(&word) || self.program.watched.contains(word)
        };
        self.reaches(id, Question::Stops, &is_stopper, DEPTH)
    }

    pub fn may_talk(&self, id: FunctionId, library: &'static Library) -> bool {
        self.reaches(
            id,
            Question::Talks(library),
            &|it| library.trial.talks(it),
            DEPTH - 1,
        )
    }

    /// Only a logger is taken to leave the program's state alone.
    pub fn may_write(&self, id: FunctionId) -> bool {
        !crate::flow::is_logger(self.program.functions[id].outline.name)
    }

    /// Whether its last statement ends the program, and nothing returns before it.
    pub fn never_returns(&self, id: FunctionId) -> bool {
        self.ends_in_exit(id, DEPTH)
    }

    fn ends_in_exit(&self, id: FunctionId, depth: u8) -> bool {
        self.remembered((id, Question::NeverReturns, depth), || {
            let function = &self.program.functions[id];
            let [body @ .., end, _] = function.code() else {
                return false;
            };
            let start = body
                .iter()
                .rposition(|it| b";{}".contains(&it.symbol) || it.is_marker());
            let word = start
                .and_then(|at| body.get(at + 1))
                .map_or("", |it| function.file.spelling(it));
            let exits = EXITS.contains(&word)
                || (word == "throw" && !function.file.is_c())
                || (depth > 0 && {
                    let callees = self
                        .program
                        .functions_named(word, function.file.number, |_| true);
                    !callees.is_empty()
                        && callees.iter().all(|&it| self.ends_in_exit(it, depth - 1))
                });
            end.symbol == b';' && exits && function.words().all(|it| it != "return")
        })
    }

    fn reaches(
        &self,
        id: FunctionId,
        question: Question,
        is_it: &dyn Fn(&str) -> bool,
        depth: u8,
    ) -> bool {
        self.remembered((id, question, depth), || {
            let function = &self.program.functions[id];
            let called = function
                .code()
                .windows(2)
                .filter(|it| it[0].kind == Kind::Name && it[1].symbol == b'(');
            let mut callees = called.flat_map(|it| {
                self.program.functions_named(
                    function.file.spelling(&it[0]),
                    function.file.number,
                    |_| true,
                )
            });
            function.words().any(is_it)
                || (depth > 0 && callees.any(|it| self.reaches(it, question, is_it, depth - 1)))
        })
    }

    fn remembered(&self, key: (FunctionId, Question, u8), answer: impl FnOnce() -> bool) -> bool {
        let known = self.known.borrow().get(&key).copied();
        known.unwrap_or_else(|| {
            let answer = answer();
            self.known.borrow_mut().insert(key, answer);
            answer
        })
    }
}
