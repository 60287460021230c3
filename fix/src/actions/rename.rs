//! A function, macro, constant, type or member has a new name, and nothing else changed.
//!
//! ```diff
//! - del_timer_sync(&beat);
//! + timer_delete_sync(&beat);
//! ```

use prequel_kernel::Api;
use prequel_syntax::{Field, Node, conditionals, lexer};
use serde::{Deserialize, Serialize};

use super::replacing::deletion;
use super::{Act, Made};
use crate::code::edit::Edit;
use crate::code::function::{Function, call_of};
use crate::code::{tokens, uses};
use crate::pattern::clause;
use crate::smpl::Smpl;
use crate::work::{Spot, Work};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Rename {
    pub to: String,
}

impl Act for Rename {
    fn make(&self, work: &mut Work) -> Made {
        if self.extend_tests(work)? {
            return Ok(());
        }
        let mut edits = Vec::new();
        for spot in work.spots() {
            let tree = work.tree_at(spot)?;
            let name = spot.in_tree(&tree);
            let edit = match self.is_set_twice(work, spot, name)? {
                true => deletion(&work.files[spot.file], clause::around(name))?,
                false => Edit::replace(name.range(), self.to.as_str()),
            };
            edits.push((spot.file, edit));
            work.record(&self.smpl(work.api, name));
            if work.api.container().is_none() {
                work.now_uses(spot.file, &self.to);
            }
        }
        work.wants.suits_old = work.api.sibling(&self.to).is_in(work.old) && {
            let text = |kernel| {
                let found = work.api.sibling(&self.to).declarations(kernel);
                found.first().map(|found| found.declaration.signature())
            };
            text(work.old) == text(work.new) || work.api.container().is_none()
        };
        work.wants.alias = work.api.container().is_none().then(|| self.to.clone());
        work.edit_all(edits)
    }

    fn validate(&self) -> Result<(), String> {
        super::validate_name(&self.to)
    }
}

impl Rename {
    /// A driver that asks whether a macro is defined means its new name too. This comes before the
    /// uses are renamed, since it decides which of them are live.
    fn extend_tests(&self, work: &mut Work) -> Made<bool> {
        let (old, new) = (work.api.name(), self.to.as_str());
        let is_macro = |found: &prequel_kernel::Found| {
            found.declaration.kind == prequel_syntax::DeclarationKind::Macro
        };
        if !matches!(work.api, Api::Name(_)) || !work.new.declared(new).iter().any(is_macro) {
            return Ok(false);
        }
        let mut edits = Vec::new();
        for (file, source) in work.files.iter().enumerate() {
            let text = source.text();
            let tests = || {
                conditionals::of(text)
                    .into_iter()
                    .flat_map(|all| all.branches)
            };
            let asks = |branch: &conditionals::Branch, name| {
                branch
                    .condition
                    .as_ref()
                    .is_some_and(|test| tokens::mentions(test.as_bytes(), name))
            };
            if !tokens::mentions(text, old) || tests().any(|branch| asks(&branch, new)) {
                continue;
            }
            for branch in tests().filter(|branch| asks(branch, old)) {
                if work.is_reported(Spot {
                    file,
                    offset: branch.directive.start,
                }) {
                    edits.extend(extended(text, &branch, old, new).map(|edit| (file, edit)));
                }
            }
        }
        work.wants.changes_tests = !edits.is_empty();
        work.wants.suits_old = true;
        work.edit_all(edits)?;
        Ok(work.wants.changes_tests)
    }

    /// Two members that became one must be given one value, and once.
    fn is_set_twice(&self, work: &Work, spot: Spot, name: Node<'_>) -> Made<bool> {
        let Some(value) = uses::value_given(name).filter(|_| work.api.container().is_some()) else {
            return Ok(false);
        };
        let own = clause::around(name);
        let target = |clause: Node<'_>, value: Node<'_>| {
            tokens::one_line(&clause.text()[..value.range().start - clause.range().start])
        };
        let wanted = target(own, value).replace(work.api.name(), &self.to);
        let scope = Function::around(name).map(|function| function.node);
        let scope = uses::initializer_of(name).and_then(Node::parent).or(scope);
        for other in scope.into_iter().flat_map(clause::all) {
            let given = other.field(Field::Value).or(other.field(Field::Right));
            match given.filter(|given| target(other, *given) == wanted) {
                Some(given) if tokens::show(given) == tokens::show(value) => return Ok(true),
                Some(_) => {
                    let (place, to) = (work.place(spot), &self.to);
                    return Err(
                        format!("Near {place}, `{to}` is already given another value.").into(),
                    );
                }
                None => {}
            }
        }
        Ok(false)
    }

    fn smpl(&self, api: &Api, name: Node<'_>) -> Smpl {
        let (old, new) = (api.name(), &self.to);
        let spelt = |name_text: &str| match api {
            Api::Member { .. } if uses::initializer_of(name).is_some() => {
                format!(".{name_text} = $a")
            }
            Api::Member { .. } => format!("$a->{name_text}"),
            Api::Tag(_) => format!("struct {name_text}"),
            _ if call_of(name).is_some() => format!("{name_text}($$rest)"),
            _ => name_text.to_owned(),
        };
        Smpl::of_rewrite(api, name, &[(&spelt(old), &spelt(new))])
    }
}

/// The edit that makes a test of `old` a test of either name.
fn extended(text: &[u8], branch: &conditionals::Branch, old: &str, new: &str) -> Option<Edit> {
    let words = prequel_syntax::words::read(text, branch.directive.clone());
    let at = words.iter().position(|word| word.is(old))?;
    let (either, neither) = (
        format!("defined({old}) || defined({new})"),
        format!("!defined({old}) && !defined({new})"),
    );
    let whole = words[0].start..words[at].end();
    Some(match (lexer::directive_name(words[0].text), &words[..at]) {
        (b"ifdef", _) => Edit::replace(whole, format!("#if {either}")),
        (b"ifndef", _) => Edit::replace(whole, format!("#if {neither}")),
        (_, [.., test, open]) if test.is("defined") && open.is("(") => {
            Edit::replace(test.start..words.get(at + 1)?.end(), format!("({either})"))
        }
        (_, [.., test]) if test.is("defined") => {
            Edit::replace(test.start..words[at].end(), format!("({either})"))
        }
        _ => return None,
    })
}
