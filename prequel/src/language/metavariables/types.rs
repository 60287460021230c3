//! Reads the C types in the declaration of an expression.

use prequel_syntax::{TokenKind, Type, is_keyword};

use super::Reader;
use crate::language::error::{Fault, Parsed, unsupported};
use crate::language::{BaseType, TypePattern, VariableKind};

impl Reader<'_, '_> {
    pub(super) fn starts_with_type(&self) -> bool {
        self.cursor.is(0, TokenKind::Identifier)
            && (self.cursor.is(1, TokenKind::Identifier)
                || matches!(self.cursor.peek(1), "*" | "["))
    }

    pub(super) fn types(&mut self) -> Parsed<Vec<TypePattern>> {
        if !self.cursor.eat("{") {
            let is_typed = self.cursor.peek(0) == "*" || self.starts_with_type();
            return Ok(if is_typed {
                vec![self.type_pattern()?]
            } else {
                Vec::new()
            });
        }
        let mut types = vec![self.type_pattern()?];
        while self.cursor.eat(",") {
            types.push(self.type_pattern()?);
        }
        self.cursor.expect("}").map(|()| types)
    }

    fn type_pattern(&mut self) -> Parsed<TypePattern> {
        let offset = self.cursor.offset();
        let mut words: Vec<&str> = Vec::new();
        while self.cursor.is(0, TokenKind::Identifier) {
            let is_type_word = is_keyword(self.cursor.peek(0).as_bytes())
                || matches!(words[..], [] | [.., "struct" | "union" | "enum"]);
            if !is_type_word {
                break;
            }
            words.extend(
                Some(self.cursor.take()).filter(|word| !matches!(*word, "const" | "volatile")),
            );
        }
        let written = words.join(" ");
        let base = match self.scope.find(self.query, &written) {
            Some(id) if self.query.variables[id].kind == VariableKind::Type => {
                BaseType::Variable(id)
            }
            _ if words.is_empty() => BaseType::Any,
            _ if words
                .iter()
                .any(|word| self.scope.find(self.query, word).is_some()) =>
            {
                let advice = "declare `type T;` and then `T *name;`";
                return unsupported(offset, "a metavariable as part of a type", advice);
            }
            _ => BaseType::Exactly(
                Type::parse(&written)
                    .ok_or_else(|| Fault::new(offset, format!("`{written}` is not a C type")))?,
            ),
        };
        let mut indirections = self.stars();
        while self.cursor.eat("[") {
            self.cursor.expect("]")?;
            indirections += 1;
        }
        Ok(TypePattern { base, indirections })
    }

    pub(super) fn stars(&mut self) -> usize {
        let mut stars = 0;
        while self.cursor.eat("*") {
            self.cursor.eat("const");
            stars += 1;
        }
        stars
    }
}
