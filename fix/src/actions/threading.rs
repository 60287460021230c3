//! A helper needs a value that only its callers have. It gets a new parameter, and so does each
//! helper between it and a function that has the value.

use prequel_syntax::{Field, Node, Type};

use super::scope::variables_of_type;
use crate::code::edit::Edit;
use crate::code::function::{Function, call_of, static_keyword};
use crate::code::{tokens, typing};
use crate::work::Work;

/// A longer chain is a redesign of the driver.
const MOST_HELPERS: usize = 8;

pub struct Thread<'t, 'w> {
    work: &'t Work<'w>,
    file: usize,
    wanted: &'t Type,
    /// The helpers that have gained the parameter, each with its name for it.
    helpers: Vec<(String, String)>,
    pub edits: Vec<Edit>,
}

impl<'t, 'w> Thread<'t, 'w> {
    pub fn new(work: &'t Work<'w>, file: usize, wanted: &'t Type) -> Self {
        Self {
            work,
            file,
            wanted,
            helpers: Vec::new(),
            edits: Vec::new(),
        }
    }

    /// The name of the value at a place, once it has been passed down to there.
    pub fn value_at(&mut self, place: Node<'_>) -> Option<String> {
        match &variables_of_type(self.work, place, self.wanted)[..] {
            [] => self.add_parameter(Function::around(place)?),
            [only] => Some(only.clone()),
            _ => None,
        }
    }

    fn add_parameter(&mut self, helper: Function<'_>) -> Option<String> {
        let name = tokens::show(helper.name);
        if let Some((_, known)) = self.helpers.iter().find(|(own, _)| *own == name) {
            return Some(known.clone());
        }
        let source = &self.work.files[self.file];
        let count = |text| {
            prequel_syntax::lexer::identifiers(text)
                .filter(|it| *it == name.as_bytes())
                .count()
        };
        // Only a static function's callers are all in view, and only if no `#if` hides one.
        let is_in_view = static_keyword(helper.node).is_some()
            && source.path.ends_with(".c")
            && count(source.text()) == count(source.live());
        if !is_in_view || helper.signature()?.variadic || self.helpers.len() == MOST_HELPERS {
            return None;
        }
        let parameter = self.free_name(helper)?;
        self.helpers.push((name.clone(), parameter.clone()));
        let mut is_called = false;
        for tree in source.trees_with(&name) {
            let declared = Function::named(&tree, &name);
            for leaf in tree
                .root()
                .leaves()
                .filter(|it| it.text() == name.as_bytes())
            {
                let (list, code) = match declared.filter(|own| own.name == leaf) {
                    Some(own) => (own.list, self.wanted.declare(&parameter)),
                    // The kernel fixes the signature of a function whose address is taken.
                    None => (
                        call_of(leaf)?.field(Field::Arguments)?,
                        self.value_at(leaf)?,
                    ),
                };
                is_called |= declared.is_none();
                self.edits.push(appended(list, &code));
            }
        }
        is_called.then_some(parameter)
    }

    fn free_name(&self, helper: Function<'_>) -> Option<String> {
        let tag = typing::tag_behind(self.wanted)?;
        let wishes = [tag.rsplit('_').next()?, tag, &format!("given_{tag}")].map(str::to_owned);
        wishes.into_iter().find(|name| {
            tokens::is_name(name)
                && !helper.has_name(name)
                && self.work.own_declarations(name).is_empty()
        })
    }
}

/// Adds to the end of a list in parentheses.
fn appended(list: Node<'_>, code: &str) -> Edit {
    let inside = list.range().start + 1..list.range().end - 1;
    match tokens::show(list).replace(' ', "").as_str() {
        "()" | "(void)" => Edit::replace(inside, code),
        _ => Edit::insert(inside.end, format!(", {code}")),
    }
}
