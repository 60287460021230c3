//! What is known of macros that bend C's syntax. The knowledge is data: see `data/macros.h`.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::condition::Macro;
use crate::directive::Define;
use crate::expansion::expand_call;
use crate::lexer::{TokenKind, directive_name, tokens};
use crate::lines::LineIndex;
use crate::words::{self, Keyword, Word, keyword};

const FORMAT_VERSION: u32 = 1;

static BUILTIN: LazyLock<Macros> = LazyLock::new(|| {
    let mut macros = Macros {
        roles: FxHashMap::default(),
    };
    macros
        .extend(include_bytes!("../data/macros.h"))
        .expect("the built-in macros are valid");
    macros
});

#[derive(Debug, thiserror::Error)]
pub enum MacrosError {
    #[error(
        "line {line}: a macros file holds only comments and lines such as \
         `#define __my_attribute` or `#define my_iterator(...) for`"
    )]
    NotADefine { line: u32 },
    #[error(
        "this macros file has format version {found}, and this Prequel reads version \
         {FORMAT_VERSION}; upgrade Prequel"
    )]
    Version { found: String },
}

#[derive(Debug, Clone)]
pub(crate) enum Role {
    /// Says nothing of the code's shape, and is passed over.
    Attribute { takes_arguments: bool },
    /// Heads a statement, as `for (...)` does.
    Iterator,
    /// Stands for the code of its template.
    Template(Template),
}

#[derive(Debug, Clone)]
pub(crate) struct Template {
    definition: Macro,
    /// For a macro that wraps struct members, how many arguments come before them.
    pub arguments_before_members: Option<usize>,
}

/// The macros of Linux, U-Boot and barebox, and any that the user adds.
#[derive(Debug, Clone)]
pub struct Macros {
    roles: FxHashMap<Box<[u8]>, Role>,
}

impl Default for Macros {
    fn default() -> Self {
        Self::builtin().clone()
    }
}

impl Macros {
    pub fn builtin() -> &'static Self {
        &BUILTIN
    }

    /// Adds the definitions of a macros file. They replace earlier ones of the same name.
    pub fn extend(&mut self, file: &[u8]) -> Result<(), MacrosError> {
        let src = &*crate::decode(file);
        let mut tokens = tokens(src);
        while let Some(token) = tokens.next_code() {
            let refusal = || MacrosError::NotADefine {
                line: LineIndex::new(src).line(token.range.start),
            };
            if token.kind != TokenKind::DirectiveStart {
                return Err(refusal());
            }
            let line = words::read(src, token.range.end..tokens.finish_directive());
            match (directive_name(token.text(src)), line.as_slice()) {
                (b"define", _) => {
                    let define = Define::parse(&line).ok_or_else(refusal)?;
                    self.roles
                        .insert(define.name.text.into(), Role::of(&define));
                }
                (b"pragma", [name, version]) if name.is("prequel_macros") => {
                    if version.string().parse() != Ok(FORMAT_VERSION) {
                        return Err(MacrosError::Version {
                            found: version.string(),
                        });
                    }
                }
                _ => return Err(refusal()),
            }
        }
        Ok(())
    }

    /// Whether `name` is an annotation such as `__init` or `__attribute__`.
    pub fn is_attribute(&self, name: &[u8]) -> bool {
        matches!(self.role(name), Some(Role::Attribute { .. }))
    }

    /// Whether `name` heads a loop, by definition or by its spelling.
    pub fn is_iterator(&self, name: &[u8]) -> bool {
        match self.role(name) {
            Some(role) => matches!(role, Role::Iterator),
            None => [&b"for_each"[..], b"foreach"].iter().any(|part| {
                name.windows(part.len())
                    .any(|window| window.eq_ignore_ascii_case(part))
            }),
        }
    }

    pub(crate) fn role(&self, name: &[u8]) -> Option<&Role> {
        if keyword(name) == Some(Keyword::Attribute) {
            return Some(&Role::Attribute {
                takes_arguments: true,
            });
        }
        self.roles.get(name)
    }

    /// The index after the attribute at `at`, if there is one.
    pub(crate) fn attribute_end(&self, words: &[Word<'_>], at: usize) -> Option<usize> {
        let name = words.get(at).filter(|word| word.is_identifier())?;
        match self.role(name.text)? {
            Role::Attribute {
                takes_arguments: false,
            } => Some(at + 1),
            Role::Attribute { .. } if words::text_at(words, at + 1) == b"(" => {
                Some(words::group_end(words, at + 1))
            }
            _ => None,
        }
    }

    pub(crate) fn template(&self, name: &[u8]) -> Option<&Template> {
        match self.role(name)? {
            Role::Template(template) => Some(template),
            _ => None,
        }
    }
}

impl Role {
    fn of(define: &Define<'_, '_>) -> Self {
        match words::text_at(define.body, 0) {
            b"" => Self::Attribute {
                takes_arguments: !define.parameters.is_empty(),
            },
            b"for" | b"while" | b"if" | b"YACFE_ITERATOR" => Self::Iterator,
            _ => {
                let names = define.parameters.iter().filter(|word| word.is_identifier());
                let wraps_members = define.body.iter().any(|word| word.is("{"))
                    && matches!(define.parameters, [.., name, dots, _] if name.is_identifier() && dots.is("..."));
                // Kernels differ in what follows the arguments that a template needs.
                let mut list = words::join(define.parameters);
                if define.parameters.len() > 2 && !list.contains("...") {
                    list = list.replace(')', ", ...)");
                }
                let (name, body) = (define.name.string(), words::join(define.body));
                Self::Template(Template {
                    definition: Macro::parse(&format!("{name}{list} {body}"))
                        .expect("it has a name"),
                    arguments_before_members: wraps_members.then(|| names.count() - 1),
                })
            }
        }
    }
}

impl Template {
    pub fn expand(&self, arguments: &[Word<'_>]) -> Option<String> {
        let call = format!("{}({})", self.definition.name(), words::join(arguments));
        expand_call(&call, &self.definition)
    }
}
