//! Calls that no longer fit a macro of the kernel.

use prequel_reduce::Kind;
use prequel_syntax::lexer::is_name_byte;

use super::Inspection;
use super::calls::count;
use crate::complaint::{Cause, Proof};
use crate::reading::Origin;

impl Inspection<'_> {
    pub(super) fn macro_calls(&self) {
        let reading = self.scope.reading;
        for call in &self.file.miscalls {
            if call.mark.origin != Origin::KernelMacro && !reading.own_macros.contains(&call.name) {
                let cause = Cause::new(Kind::MacroArgs, &call.name, call.mark.offset);
                self.complain(
                    cause.with(|it| count(it, call.given, call.expected)),
                    Proof::AbsentBefore,
                );
            }
        }
        self.names_for_strings();
    }

    /// A macro that used to put its argument in quotes, and now wants it quoted.
    fn names_for_strings(&self) {
        let text = &self.file.text;
        for pair in self.file.marks.windows(2) {
            let [before, mark] = [pair[0], pair[1]];
            let follows_string = text[before.start] == b'"' && before.origin == Origin::KernelMacro;
            if !follows_string
                || mark.origin == Origin::KernelMacro
                || !is_name_byte(text[mark.start])
            {
                continue;
            }
            let name = text[mark.start..]
                .iter()
                .take_while(|byte| is_name_byte(**byte));
            if !self
                .scope
                .may_be_macro(&name.map(|byte| char::from(*byte)).collect::<String>())
            {
                let called = self.scope.reading.word_at(self.path, before.offset);
                self.complain(
                    Cause::new(Kind::MacroArgs, &called, before.offset),
                    Proof::AbsentBefore,
                );
            }
        }
    }
}
