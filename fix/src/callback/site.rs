//! One callback in an example, before and after its author changed it.

use super::body::{return_statements, returns_success};
use super::change::{Change, Returning, Snippet};
use crate::code::{Code, Function, Signature, Span};
use crate::evidence::{Evidence, Example, without_const};
use crate::model::Shown;
use crate::rewrite::Piece;

pub const FLIPPED: &str = "change the values that their callback returns";

/// One version of a callback in an example.
pub struct Side<'a> {
    code: &'a Code<'a>,
    function: Function,
    pub signature: Signature,
    body: Span,
}

/// A callback whose signature an author changed. `after` is `None` if it gave way to another.
pub struct Site<'a> {
    pub example: &'a Example,
    pub before: Side<'a>,
    pub after: Option<Side<'a>>,
}

impl<'a> Side<'a> {
    pub fn new(code: &'a Code<'a>, name: &str) -> Option<Self> {
        let function = code.definition_of(name)?;
        Some(Self {
            code,
            signature: code.signature(&function)?,
            body: function.body.clone()?,
            function,
        })
    }

    /// Whether the function takes as many parameters, and the same structs, as the signature.
    pub fn resembles(&self, signature: &Signature) -> bool {
        let tag = |ty: &prequel_syntax::Type| {
            ty.target()
                .and_then(|target| target.tag().map(str::to_owned))
        };
        self.signature
            .types()
            .map(tag)
            .eq(signature.types().map(tag))
    }

    pub fn name_of(&self, position: usize) -> Option<&str> {
        self.signature.parameters.get(position)?.name.as_deref()
    }

    fn snippet(&self, span: Span) -> Snippet {
        let piece = |at: usize| {
            let is_parameter = |&position: &usize| {
                !self.code.is_member(at) && self.name_of(position) == Some(self.code.text(at))
            };
            let position = (0..self.signature.parameters.len()).find(is_parameter);
            position.map_or_else(|| Piece::word(self.code.text(at)), Piece::Hole)
        };
        span.map(piece).collect()
    }

    /// The `if` that opens the body, if it tests a new parameter.
    pub fn guard(&self, change: &Change) -> Option<(Span, (Snippet, Snippet))> {
        let declarations = self.code.leading_declarations(&self.body);
        let start = declarations
            .last()
            .map_or(self.body.start, |last| last.end + 1);
        let condition = self.code.inside(start + 1);
        let statement = condition.end + 1..self.code.expression_end(condition.end + 1);
        let test = self.snippet(condition);
        let is_guard = self.code.text(start) == "if"
            && self.code.text(statement.start) == "return"
            && change
                .added()
                .any(|position| test.contains(&Piece::Hole(position)));
        is_guard.then(|| (start..statement.end, (test, self.snippet(statement))))
    }

    fn statements(&self) -> usize {
        self.code
            .texts(self.body.clone())
            .filter(|word| matches!(*word, ";" | "if"))
            .count()
    }

    fn head(&self) -> String {
        self.code
            .show(self.function.whole.start..self.body.start - 1)
    }
}

impl<'a> Site<'a> {
    /// What the author did beyond the change, if anything that bears on it.
    pub fn fault(&self, evidence: &Evidence<'_>, change: &Change) -> Option<String> {
        let Some(after) = &self.after else {
            return Some("put another function in their callback's place".into());
        };
        let guard = after
            .guard(change)
            .filter(|(_, guard)| Some(guard) == change.guard.as_ref());
        if change.guard.is_some() && guard.is_none() {
            return Some("handle the new parameter each in its own way".into());
        }
        let in_guard = |at: &usize| guard.as_ref().is_some_and(|(span, _)| span.contains(at));
        for position in change.added() {
            let is_input = !change.is_output(evidence.target, position);
            let is_passed_on =
                |&at: &usize| is_input && after.code.callee_of_argument(&(at..at + 1)).is_some();
            let mut uses = after.code.uses(
                after.name_of(position).unwrap_or_default(),
                after.body.clone(),
            );
            // An input that only takes the place of other code brings no new duty.
            let is_duty = !is_input
                || after.statements() > self.before.statements() + 2 * usize::from(guard.is_some());
            if is_duty && uses.any(|at| !in_guard(&at) && !is_passed_on(&at)) {
                return Some(format!(
                    "use the new `{}`",
                    change.new.parameters[position].text
                ));
            }
        }
        let statements = return_statements(after.code, &after.body);
        let returns_more = change.result == Returning::Added
            && !statements
                .iter()
                .all(|statement| returns_success(after.code, statement));
        (returns_more || self.flips_results(change)).then(|| FLIPPED.to_owned())
    }

    /// Whether a returned constant became another, or a returned value was negated.
    pub fn flips_results(&self, change: &Change) -> bool {
        let (before, Some(after)) = (&self.before, &self.after) else {
            return false;
        };
        if !matches!(change.result, Returning::Kept | Returning::Converted) {
            return false;
        }
        let (old, new) = (
            return_statements(before.code, &before.body),
            return_statements(after.code, &after.body),
        );
        let flips = |(old, new): (&Span, &Span)| {
            let is_constant = before.code.is_constant(old.clone());
            let negates =
                (before.code.text(old.start + 1) == "!") != (after.code.text(new.start + 1) == "!");
            (is_constant || negates || change.result == Returning::Converted)
                && !before.code.same(old.clone(), after.code, new.clone())
        };
        old.len() == new.len() && old.iter().zip(&new).any(flips)
    }

    /// The value of the local variable that took the place of an old parameter.
    pub fn derivation(&self, position: usize) -> Option<Snippet> {
        let (after, old) = (
            self.after.as_ref()?,
            &self.before.signature.parameters[position],
        );
        let locals = after.code.leading_declarations(&after.body);
        let (_, value) = (locals
            .iter()
            .filter_map(|declaration| after.code.local(declaration)))
        .find(|(local, _)| {
            local.name == old.name && without_const(&local.ty) == without_const(&old.ty)
        })?;
        Some(after.snippet(value?))
    }

    pub fn shown(&self, fault: Option<String>) -> Shown<'a> {
        Shown {
            way: fault.unwrap_or_default(),
            before: self.before.head(),
            after: self.after.as_ref().map(Side::head).unwrap_or_default(),
            commit: &self.example.commit,
        }
    }
}
