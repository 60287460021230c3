//! How a callback's type changed, and what that means for one of the driver's functions.

use prequel_syntax::Type;

use super::{Definition, body};
use crate::code::{Code, Parameter, Signature};
use crate::edit::Edit;
use crate::evidence::{Evidence, Revision, expanded, is_integer, is_interchangeable};
use crate::model::Refusal;
use crate::rewrite::{self, Piece};

/// Code from the examples, in which hole `n` is the new parameter at position `n`.
pub type Snippet = Vec<Piece>;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Returning {
    /// The same values are returned, perhaps in another type.
    Kept,
    /// Nothing is returned any more.
    Dropped,
    /// A status is returned where nothing was.
    Added,
    /// What was written through the old parameter at this position is returned.
    Moved(usize),
    /// The type is another, and only examples can tell whether the values are.
    Converted,
}

pub struct Change {
    pub old: Signature,
    pub new: Signature,
    /// For each new parameter, the old one that it is.
    pub layout: Vec<Option<usize>>,
    pub result: Returning,
    /// The condition and the statement of an `if` with which the examples open their bodies.
    pub guard: Option<(Snippet, Snippet)>,
    /// For each old parameter, how the examples work it out from the new ones.
    pub derivations: Vec<Option<Snippet>>,
    /// For each new parameter, what the examples call it.
    pub names: Vec<Option<String>>,
}

/// The change as it applies to one function.
pub struct Plan<'a> {
    pub name: &'a str,
    pub file: usize,
    is_static: bool,
    pub own: Signature,
    /// The name of each new parameter.
    pub names: Vec<String>,
    /// Whether each new parameter has a type other than the driver's.
    pub retyped: Vec<bool>,
    pub changes_result_type: bool,
    /// Declarations that open the body, and the lines of the guard that follows them.
    pub locals: Vec<String>,
    pub guard: Option<(String, String)>,
    pub body_edits: Vec<Edit>,
}

impl Plan<'_> {
    /// Whether the name means this function in a file, and not a namesake.
    pub fn is_visible_in(&self, file: usize, code: &Code<'_>) -> bool {
        file == self.file || !self.is_static && code.definition_of(self.name).is_none()
    }
}

fn is_void(ty: &Type) -> bool {
    *ty == Type::Primitive("void".into())
}

impl Change {
    pub fn new(
        target: &dyn Revision,
        old: Signature,
        new: Signature,
        layout: Vec<Option<usize>>,
    ) -> Self {
        let holds_result = |position: &usize| {
            !layout.contains(&Some(*position))
                && old.parameters[*position].ty.target() == Some(&new.returns)
        };
        let result = match (0..old.parameters.len()).find(holds_result) {
            _ if old.returns == new.returns => Returning::Kept,
            _ if is_void(&new.returns) => Returning::Dropped,
            _ if is_void(&old.returns) => Returning::Added,
            Some(position) => Returning::Moved(position),
            None if is_interchangeable(target, &old.returns, &new.returns) => Returning::Kept,
            None => Returning::Converted,
        };
        let (derivations, names) = (vec![None; old.parameters.len()], vec![None; layout.len()]);
        Self {
            old,
            new,
            layout,
            result,
            guard: None,
            derivations,
            names,
        }
    }

    /// The positions of the parameters that are new.
    pub fn added(&self) -> impl Iterator<Item = usize> {
        (0..self.layout.len()).filter(|&position| self.layout[position].is_none())
    }

    /// Whether the callback is meant to write through the new parameter.
    pub fn is_output(&self, target: &dyn Revision, position: usize) -> bool {
        let pointee = self.new.parameters[position].ty.target();
        pointee.is_some_and(|ty| {
            !matches!(ty, Type::Const(_)) && (is_integer(target, ty) || ty.target().is_some())
        })
    }

    /// Whether a body can go on using the old parameter as it did.
    fn carries(&self, target: &dyn Revision, old: usize) -> bool {
        let new = self.layout.iter().position(|&from| from == Some(old));
        new.is_some_and(|new| {
            is_interchangeable(
                target,
                &self.old.parameters[old].ty,
                &self.new.parameters[new].ty,
            )
        })
    }

    /// `siblings` are all the functions that change in this way.
    pub fn plan<'a>(
        &self,
        evidence: &Evidence<'_>,
        found: &Definition<'a>,
        siblings: &[String],
    ) -> Result<Plan<'a>, Refusal> {
        let Definition {
            code,
            function,
            signature: own,
            ..
        } = found;
        let name = code.text(function.name);
        if own.parameters.len() != self.old.parameters.len() {
            return Err(format!("`{name}` has neither the old parameters nor the new.").into());
        }
        let target = evidence.target;
        let differs = |own: &Type, new: &Type| {
            expanded(target, own.unqualified()) != expanded(target, new.unqualified())
        };
        let names = self.names_for(target, found);
        let fill = |snippet: &Snippet| {
            rewrite::show(snippet, |piece| match piece {
                Piece::Hole(position) => names[*position].clone(),
                _ => String::new(),
            })
        };
        let mut locals = Vec::new();
        for (position, parameter) in own.parameters.iter().enumerate() {
            let is_lost =
                !self.carries(target, position) && self.result != Returning::Moved(position);
            if is_lost && body::uses_parameter(found, position, siblings) {
                let value = self.derivations[position]
                    .as_ref()
                    .ok_or_else(|| lost(name, parameter))?;
                locals.push(format!("{} = {};", parameter.text, fill(value)));
            }
        }
        let guard = self
            .guard
            .as_ref()
            .map(|(condition, statement)| (fill(condition), fill(statement)));
        let mut body_edits = body::opening(found, &locals, guard.as_ref());
        body_edits.extend(body::returns(found, self.result)?);
        let is_retyped = |(from, new): (&Option<usize>, &Parameter)| {
            from.is_some_and(|from| differs(&own.parameters[from].ty, &new.ty))
        };
        Ok(Plan {
            name,
            file: found.file,
            is_static: code
                .texts(function.specifiers.clone())
                .any(|word| word == "static"),
            own: own.clone(),
            retyped: self
                .layout
                .iter()
                .zip(&self.new.parameters)
                .map(is_retyped)
                .collect(),
            changes_result_type: differs(&own.returns, &self.new.returns),
            names,
            locals,
            guard,
            body_edits,
        })
    }

    /// A parameter that carries over keeps its name. Any other gets one that the function lacks.
    fn names_for(&self, target: &dyn Revision, found: &Definition<'_>) -> Vec<String> {
        let mut names: Vec<String> = Vec::new();
        for (position, from) in self.layout.iter().enumerate() {
            let kept = from.filter(|&from| self.carries(target, from));
            let own = kept.and_then(|from| found.signature.parameters[from].name.clone());
            let usual = [&self.names[position], &self.new.parameters[position].name];
            let numbered = (1..).map(|number| format!("arg{}", position + number));
            let is_free = |name: &String| {
                !names.contains(name)
                    && found
                        .code
                        .uses(name, found.function.whole.clone())
                        .next()
                        .is_none()
            };
            let name = own.or_else(|| {
                usual
                    .into_iter()
                    .flatten()
                    .cloned()
                    .chain(numbered)
                    .find(is_free)
            });
            names.extend(name);
        }
        names
    }
}

fn lost(function: &str, parameter: &Parameter) -> String {
    format!(
        "`{function}` uses its parameter `{}`, which the target does not pass, and the examples \
         show no one way to get it.",
        parameter.text
    )
}
