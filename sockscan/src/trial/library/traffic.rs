//! The calls that use or close a connection, and those that a verify callback makes.

use crate::tree::Token;
use crate::trial::Trial;
use crate::trial::endings::Way;
use crate::trial::handshake::Peer;
use crate::trial::runs::{Operand, Run, Runs};
use crate::trial::values::{Atom, Taint, Value};

impl<'a> Trial<'_, 'a> {
    /// A call that sends or receives. Its subject is on the stack.
    pub(in crate::trial) fn talk(&mut self, name: Token<'a>, runs: Runs<'a>) -> Runs<'a> {
        let trial = &self.link.library.trial;
        let (mut ended, mut waiting, mut talking) = (Vec::new(), Vec::new(), Vec::new());
        for mut run in runs {
            let subject = run.pop();
            let subject = self.meant(&run, subject).atom;
            // A BIO may be a file, or memory.
            let is_own = subject == Atom::Connection
                || (subject != Atom::Foreign && !name.text.starts_with("BIO_"));
            match run.progress.peer {
                _ if !is_own || run.progress.is_closed => ended.push(run),
                None if run.progress.is_started => waiting.push(run),
                None => ended.push(run),
                Some(_) => talking.push(run),
            }
        }
        talking.extend(self.shake_hands(waiting));
        for mut run in talking {
            if !trial.sends.iter().any(|it| it == name.text) {
                run.progress.may_have_talked = true;
            } else if run.progress.peer == Some(Peer::Good) {
                self.end(run.clone(), Way::Sent);
                run.progress.has_sent = true;
            } else {
                self.end(run, Way::Sent);
                continue;
            }
            ended.push(run);
        }
        self.pushing(Value::ANY, ended)
    }

    /// What a verify callback learns from the library, and tells it.
    pub(in crate::trial) fn callback_call(
        &mut self,
        run: &mut Run<'a>,
        name: &str,
        arguments: &[Operand<'a>],
    ) -> Option<Value<'a>> {
        let trial = &self.link.library.trial;
        let is = |it: &Option<String>| it.as_deref() == Some(name);
        let subject = arguments.first()?.value;
        if trial.closes.iter().any(|it| it == name) {
            run.progress.is_closed |= matches!(
                self.meant(run, arguments[0]).atom,
                Atom::Connection | Atom::Context
            ) && !run.progress.has_sent
                && (run.progress.peer.is_some() == run.progress.is_made);
            return Some(Value::ANY);
        }
        match subject.atom == Atom::Store || subject.taint == Taint::Certificate {
            true if is(&trial.gets_error) => Some(Value::verdict(run.progress.verdict)),
            true if is(&trial.gets_depth) => {
                Some(Value::new(Atom::Int(self.chain_depth), Taint::Depth))
            }
            true if is(&trial.sets_error) => {
                let error = arguments.get(1)?.value.atom.number();
                run.progress.is_in_doubt |= error.is_none();
                run.progress.verdict = error.unwrap_or(0);
                Some(Value::ANY)
            }
            true if trial.gets_certificate.iter().any(|it| it == name) => {
                Some(Value::new(Atom::POSITIVE, Taint::Certificate))
            }
            _ => None,
        }
    }
}
