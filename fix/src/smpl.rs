//! Builds the text of one rule in SmPL, Coccinelle's language.

use std::fmt;

use prequel_kernel::Api;
use prequel_syntax::{Field, Node, NodeKind, Type};

use crate::code::function::Function;
use crate::code::{tokens, uses};
use crate::pattern::holes_in;

/// SmPL has these as keywords, and refuses to have them declared.
const KNOWN_TO_COCCINELLE: [&str; 3] = ["size_t", "ssize_t", "ptrdiff_t"];

#[derive(Default)]
pub struct Smpl {
    /// Each kind of metavariable with its names, in order of first use.
    declarations: Vec<(String, Vec<String>)>,
    body: Vec<String>,
}

impl Smpl {
    /// A rewrite in the form that it takes at one use of the API. Each edit is what it finds and
    /// what it writes.
    pub fn of_rewrite(api: &Api, name: Node<'_>, edits: &[(&str, &str)]) -> Self {
        let mut smpl = Self::default();
        let is_initializer = uses::initializer_of(name).is_some();
        let is_declarer = !is_initializer
            && name.field_name() == Some(Field::Function)
            && Function::around(name).is_none()
            && !name.ancestors().any(|outer| {
                outer.kind().is_macro_definition() || outer.kind() == NodeKind::InitDeclarator
            });
        let is_dot = name
            .parent()
            .and_then(|access| access.field(Field::Operator))
            .is_some_and(|dot| dot.is("."));
        let owner = holes_in(edits[0].0)
            .into_iter()
            .find(|hole| edits[0].0.contains(&format!("{hole}->{}", api.name())));
        for hole in edits
            .iter()
            .flat_map(|(find, write)| [holes_in(find), holes_in(write)].concat())
        {
            let kind = match api.container().filter(|_| owner.as_ref() == Some(&hole)) {
                Some(tag) => format!("struct {tag}{}", if is_dot { "" } else { " *" }),
                None if hole.starts_with("$$") => "expression list".to_owned(),
                None => "expression".to_owned(),
            };
            smpl.declare(&kind, hole.trim_start_matches('$'));
        }
        let spell = |code: &str| {
            let mut code = code.trim_end_matches(',').to_owned();
            if let Some(hole) = owner.as_ref().filter(|_| is_dot) {
                let object = &hole[1..];
                code = code
                    .replace(&format!("{hole}->"), &format!("{object}."))
                    .replace(hole, &format!("&{object}"));
            }
            let code = code.replace('$', "");
            match () {
                () if is_initializer => format!("\t{code},"),
                () if is_declarer => format!("{};", code.trim_end_matches(';')),
                () => code,
            }
        };
        if is_initializer {
            smpl.declare("identifier", "object");
            smpl.keep(&format!(
                "struct {} object = {{",
                api.container().unwrap_or_default()
            ));
        }
        for (position, (find, write)) in edits.iter().enumerate() {
            if position > 0 {
                smpl.keep("...");
            }
            for code in [find, write].into_iter().filter(|_| is_declarer) {
                let head = code.split('(').next().filter(|head| tokens::is_name(head));
                head.into_iter()
                    .for_each(|head| smpl.declare("declarer name", head));
            }
            smpl.remove(&spell(find));
            if !write.is_empty() {
                smpl.add(&spell(write));
            }
        }
        if is_initializer {
            smpl.keep("};");
        }
        smpl
    }

    /// Coccinelle must be told which names are types.
    pub fn declare_typedef(&mut self, ty: &Type) {
        match ty.unqualified() {
            Type::Typedef(name) if !KNOWN_TO_COCCINELLE.contains(&name.as_str()) => {
                self.declare("typedef", name)
            }
            Type::Pointer(target) => self.declare_typedef(target),
            _ => {}
        }
    }

    pub fn declare(&mut self, kind: &str, name: &str) {
        match self
            .declarations
            .iter_mut()
            .find(|(known, _)| known == kind)
        {
            Some((_, names)) if names.iter().any(|known| known == name) => {}
            Some((_, names)) => names.push(name.to_owned()),
            None => self
                .declarations
                .push((kind.to_owned(), vec![name.to_owned()])),
        }
    }

    pub fn keep(&mut self, line: &str) {
        self.body.push(format!("  {line}"));
    }

    pub fn remove(&mut self, line: &str) {
        self.body.push(format!("- {line}"));
    }

    pub fn add(&mut self, line: &str) {
        self.body.push(format!("+ {line}"));
    }
}

impl fmt::Display for Smpl {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "@@")?;
        for (kind, names) in &self.declarations {
            let space = if kind.ends_with('*') { "" } else { " " };
            writeln!(formatter, "{kind}{space}{};", names.join(", "))?;
        }
        writeln!(formatter, "@@")?;
        self.body
            .iter()
            .try_for_each(|line| writeln!(formatter, "{line}"))
    }
}
