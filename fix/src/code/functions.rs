//! Functions: their signatures, bodies and variables.

use prequel_syntax::{Item, ItemKind, Macros, Type, lexer};

use super::{Code, Span};

/// A parameter or a local variable.
#[derive(Debug, Clone, PartialEq)]
pub struct Parameter {
    pub ty: Type,
    pub name: Option<String>,
    /// The declaration as written, on one line.
    pub text: String,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Signature {
    pub returns: Type,
    pub parameters: Vec<Parameter>,
    pub variadic: bool,
}

/// A function's definition or prototype.
#[derive(Debug, Clone)]
pub struct Function {
    /// Everything before the name.
    pub specifiers: Span,
    pub name: usize,
    pub parameters: Vec<Span>,
    /// What the braces hold.
    pub body: Option<Span>,
    pub whole: Span,
}

impl Parameter {
    pub fn parse(text: &str) -> Option<Self> {
        let ty = Type::parse(text)?;
        let name = declared_name(text, &ty);
        Some(Self {
            ty,
            name,
            text: text.to_owned(),
        })
    }

    /// The declaration with this name in place of its own.
    pub fn named(&self, name: &str) -> String {
        if matches!(self.ty, Type::Array(..)) || self.ty.callable().is_some() {
            return self.ty.declare(name);
        }
        let own = self.name.as_deref().unwrap_or_default();
        let ty = self.text.strip_suffix(own).unwrap_or(&self.text).trim_end();
        let space = if ty.ends_with('*') { "" } else { " " };
        format!("{ty}{space}{name}")
    }
}

/// The identifier of a declaration that its type does not account for.
fn declared_name(text: &str, ty: &Type) -> Option<String> {
    let spelt = ty.to_string();
    let mut of_type: Vec<&[u8]> = lexer::identifiers(spelt.as_bytes()).collect();
    let is_name =
        |word: &&[u8]| !prequel_syntax::is_keyword(word) && !Macros::builtin().is_attribute(word);
    let name = lexer::identifiers(text.as_bytes())
        .filter(is_name)
        .find(|word| {
            let position = of_type.iter().position(|known| known == word);
            position.map(|position| of_type.remove(position)).is_none()
        })?;
    Some(String::from_utf8_lossy(name).into_owned())
}

impl Signature {
    /// Reads the declaration of a function or of a pointer to one.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.strip_prefix("typedef ").unwrap_or(text);
        let ty = Type::parse(text)?;
        let (returns, types) = ty.callable()?;
        let code = Code::new(text.as_bytes());
        let is_list = |open: &usize| {
            code.text(*open) == "("
                && code.text(open + 1) != "*"
                && code.text(code.skip(*open)) != "("
                && !Macros::builtin().is_attribute(code.text_before(*open).as_bytes())
        };
        let list = code.split_commas(code.inside(code.elements(code.all()).find(is_list)?));
        let variadic = list
            .last()
            .is_some_and(|last| code.text(last.start) == "...");
        let parameters = types.iter().zip(list).map(|(ty, span)| {
            let text = code.show(span);
            Parameter {
                ty: ty.clone(),
                name: declared_name(&text, ty),
                text,
            }
        });
        Some(Self {
            returns: returns.clone(),
            parameters: parameters.collect(),
            variadic,
        })
    }

    pub fn same_type(&self, other: &Self) -> bool {
        self.returns == other.returns && self.types().eq(other.types())
    }

    pub fn types(&self) -> impl Iterator<Item = &Type> {
        self.parameters
            .iter()
            .map(|parameter| parameter.ty.unqualified())
    }

    pub fn accepts(&self, arguments: usize) -> bool {
        arguments == self.parameters.len() || self.variadic && arguments > self.parameters.len()
    }
}

impl Code<'_> {
    /// The function whose definition holds the word.
    pub fn function_at(&self, at: usize) -> Option<Function> {
        self.function(self.item_at(at)?)
            .filter(|function| function.body.is_some())
    }

    /// The definitions and prototypes of a function.
    pub fn functions_named(&self, name: &str) -> Vec<Function> {
        let heads = self
            .uses(name, self.all())
            .filter(|&at| self.parent(at).is_none());
        heads
            .filter_map(|at| {
                self.function(self.item_at(at)?)
                    .filter(|found| found.name == at)
            })
            .collect()
    }

    pub fn definition_of(&self, name: &str) -> Option<Function> {
        self.functions_named(name)
            .into_iter()
            .find(|function| function.body.is_some())
    }

    fn function(&self, item: &Item) -> Option<Function> {
        if !matches!(item.kind, ItemKind::Function | ItemKind::Declaration) {
            return None;
        }
        let whole = self.span_of(item.range.clone());
        let name = (self
            .elements(whole.clone())
            .take_while(|&at| self.text(at) != "="))
        .filter(|&at| self.is_name(at) && self.text(at + 1) == "(" && self.text(at + 2) != "*")
        .find(|&at| !Macros::builtin().is_attribute(self.text(at).as_bytes()))?;
        let mut parameters = self.arguments(name)?;
        parameters.retain(|span| span.len() > 1 || self.text(span.start) != "void");
        let brace = self
            .elements(name..whole.end)
            .find(|&at| self.text(at) == "{");
        let body = brace.map(|brace| brace + 1..(whole.end - 1).max(brace + 1));
        Some(Function {
            specifiers: whole.start..name,
            name,
            parameters,
            body,
            whole,
        })
    }

    pub fn signature(&self, function: &Function) -> Option<Signature> {
        let head = function.specifiers.start..self.skip(function.name + 1);
        if self.holds_directive(head.clone()) {
            return None;
        }
        Signature::parse(&self.show(head))
    }

    /// The declarations that open a function's body, each without its `;`.
    pub fn leading_declarations(&self, body: &Span) -> Vec<Span> {
        let mut found = Vec::new();
        let mut start = body.start;
        for at in self.elements(body.clone()) {
            if at == start && self.is_directive(at) {
                start = self.skip(at);
            } else if at == start && !self.starts_declaration(at) {
                break;
            } else if self.text(at) == ";" {
                found.push(std::mem::replace(&mut start, at + 1)..at);
            }
        }
        found
    }

    fn starts_declaration(&self, at: usize) -> bool {
        const STATEMENTS: [&str; 9] = [
            "if", "for", "while", "do", "switch", "return", "goto", "asm", "break",
        ];
        if self.is_name(at) {
            let name = self.text(at);
            return self.is_name(at + 1)
                || self.text(at + 1) == "*"
                || name.starts_with("DEFINE_")
                || name.starts_with("DECLARE_");
        }
        prequel_syntax::is_keyword(self.text(at).as_bytes()) && !STATEMENTS.contains(&self.text(at))
    }

    /// The variable of a declaration that has only one, and its initial value.
    pub fn local(&self, declaration: &Span) -> Option<(Parameter, Option<Span>)> {
        if self.split_commas(declaration.clone()).len() != 1 {
            return None;
        }
        let equals = self
            .elements(declaration.clone())
            .find(|&at| self.text(at) == "=");
        let head = declaration.start..equals.unwrap_or(declaration.end);
        let value = equals.map(|equals| equals + 1..declaration.end);
        Some((Parameter::parse(&self.show(head))?, value))
    }

    /// The variables that surely have a value at this word: parameters and initialised locals.
    pub fn variables_at(&self, at: usize) -> Vec<Parameter> {
        let Some(function) = self.function_at(at) else {
            return Vec::new();
        };
        let declarations = self.leading_declarations(&function.body.clone().unwrap_or_default());
        let locals = (declarations
            .iter()
            .filter(|declaration| declaration.end < at))
        .filter_map(|declaration| self.local(declaration))
        .filter(|(_, value)| value.clone().is_some_and(|value| !self.is_null(value)))
        .map(|(variable, _)| variable);
        let parameters = self
            .signature(&function)
            .map(|signature| signature.parameters);
        parameters
            .unwrap_or_default()
            .into_iter()
            .chain(locals)
            .collect()
    }

    /// Whether the enclosing function declares the name at this word.
    pub fn is_local(&self, at: usize) -> bool {
        self.function_at(at).is_some_and(|function| {
            let mut declarations = self.leading_declarations(&function.body.unwrap_or_default());
            declarations.extend(function.parameters);
            let declares = |span: Span| {
                let mut head = self
                    .elements(span)
                    .take_while(|&word| self.text(word) != "=");
                head.any(|word| self.text(word) == self.text(at) && !self.is_tag(word))
            };
            declarations
                .into_iter()
                .flat_map(|span| self.split_commas(span))
                .any(declares)
        })
    }
}
