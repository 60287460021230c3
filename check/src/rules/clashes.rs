//! Names that the driver defines, and that the new kernel has taken.

use prequel_reduce::Kind;
use prequel_syntax::condition::Meaning;
use prequel_syntax::{Declaration, DeclarationKind, ItemKind, declarations, items, words};

use super::Inspection;
use crate::complaint::{Cause, Proof};
use crate::reading::{Origin, is_ordinary, is_tag};
use prequel_kernel::typing::differ;

fn has_word(declaration: &Declaration, wanted: &str) -> bool {
    declaration.text.split(' ').any(|word| word == wanted)
}

impl Inspection<'_> {
    pub(super) fn clashes(&self) {
        for own in self.file.declared.values().flatten() {
            let (declaration, name) = (&own.declaration, &own.declaration.name);
            if matches!(
                declaration.kind,
                DeclarationKind::Member | DeclarationKind::Export
            ) {
                continue;
            }
            let resolution = self.scope.name(name);
            let is_definition = self.file.is_function(own.item);
            let Some(rival) = (resolution.kernel.iter())
                .find(|it| self.clash(declaration, is_definition, &it.declaration))
            else {
                continue;
            };
            let spelt = words::read(&self.file.text, self.file.items[own.item].range.clone());
            let mark = spelt
                .iter()
                .find(|word| word.is(name))
                .map(|it| self.file.mark(it.start));
            if let Some(mark) = mark.filter(|mark| mark.origin != Origin::KernelMacro) {
                let cause = Cause::new(Kind::Redefinition, name, mark.offset).with(|details| {
                    details.declared_in = Some(rival.path.clone());
                    details.tag = declaration
                        .text
                        .split(' ')
                        .next()
                        .filter(|_| is_tag(declaration))
                        .map(str::to_owned);
                });
                self.complain(cause, Proof::AbsentBefore);
            }
        }
        self.taken_by_macros();
    }

    fn clash(&self, own: &Declaration, is_definition: bool, kernels: &Declaration) -> bool {
        if is_tag(own) || !is_ordinary(kernels) {
            return is_tag(own) && is_tag(kernels);
        }
        let types_differ = own
            .ty()
            .zip(kernels.ty())
            .is_some_and(|(it, other)| differ(&it, &other, &self.scope, self.scope.reading.kernel));
        own.kind != kernels.kind
            || own.kind == DeclarationKind::Enumerator
            || types_differ
            || (is_definition && has_word(kernels, "static"))
            || (has_word(own, "static") && !has_word(kernels, "static"))
    }

    /// Expansion has destroyed such a name, so it is looked for in the file as it is written.
    fn taken_by_macros(&self) {
        let reading = self.scope.reading;
        let live = &reading.files[self.path].live;
        for item in items::split(live)
            .iter()
            .filter(|it| matches!(it.kind, ItemKind::Function | ItemKind::Declaration))
        {
            for found in declarations::of_item(live, item) {
                let Meaning::Defined(taken) = reading.view.meaning(self.scope.unit, &found.name)
                else {
                    continue;
                };
                let is_spoilt = match found.kind {
                    DeclarationKind::Function => taken.body() != found.name,
                    DeclarationKind::Enumerator => !taken.takes_arguments(),
                    _ => false,
                };
                let spelt = words::read(live, item.range.clone());
                if let Some(word) = spelt.iter().find(|word| word.is(&found.name))
                    && is_spoilt
                    && !reading.own_macros.contains(&found.name)
                    && self.old().is_some_and(|old| !old.may_be_macro(&found.name))
                {
                    self.complain(
                        Cause::new(Kind::Redefinition, &found.name, word.start),
                        Proof::Given,
                    );
                }
            }
        }
    }
}
