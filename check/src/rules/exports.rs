//! Functions and variables that a module may no longer link to.

use prequel_reduce::Kind;
use prequel_syntax::{DeclarationKind, Node, words};
use rustc_hash::FxHashSet;

use super::{Inspection, text};
use crate::complaint::Proof;
use crate::reading::Reading;

/// What the driver tells modpost about itself.
#[derive(Default)]
pub struct Linking {
    is_proprietary: bool,
    namespaces: FxHashSet<String>,
}

/// The arguments of each call of a macro, without quotes.
fn arguments_of(called: &str, code: &[u8]) -> Vec<String> {
    let starts = memchr::memmem::find_iter(code, called.as_bytes());
    let argument = |start: usize| {
        let end = start + memchr::memchr(b')', &code[start..])?;
        let call = words::read(code, start..end);
        Some(words::join(call.get(2..)?).trim_matches('"').to_owned())
    };
    starts.filter_map(argument).collect()
}

impl Linking {
    pub fn of(reading: &Reading<'_>) -> Self {
        let all = |called| {
            reading
                .files
                .values()
                .flat_map(move |it| arguments_of(called, &it.live))
        };
        // A licence that a macro stands for is not known, and gets the benefit of the doubt.
        let is_proprietary =
            |licence: &String| !licence.contains("GPL") && !reading.own_macros.contains(licence);
        let licences: Vec<_> = all("MODULE_LICENSE").collect();
        Self {
            is_proprietary: !licences.is_empty() && licences.iter().all(is_proprietary),
            namespaces: all("MODULE_IMPORT_NS").collect(),
        }
    }
}

impl Inspection<'_> {
    pub(super) fn linkage(&self, node: Node<'_>) -> Option<()> {
        let (pair, name) = (self.pair?, text(node));
        let (resolution, kernel) = (self.scope.name(name), self.scope.reading.kernel);
        let is_external = |found: &prequel_kernel::Found| {
            matches!(
                found.declaration.kind,
                DeclarationKind::Function | DeclarationKind::Variable
            ) && !found
                .declaration
                .text
                .split(' ')
                .any(|word| word == "static" || word.contains("inline"))
        };
        let header = &resolution.kernel.first()?.path;
        if !resolution.own.is_empty() || !resolution.kernel.iter().all(is_external) {
            return None;
        }
        let (before, now) = (pair.old_kernel.export(name), kernel.export(name));
        if before == now {
            return None;
        }
        let Some(now) = now else {
            // Sources do not show the exports that macros and assembly make.
            let is_sure = kernel.lists_exports() || !pair.old_kernel.lists_exports();
            return is_sure
                .then(|| self.complain(self.cause(Kind::ModpostUndefined, node), Proof::Given))?;
        };
        let (before, linking) = (before.unwrap_or_default(), &pair.linking);
        if now.gpl_only && !before.gpl_only && linking.is_proprietary {
            self.complain(self.cause(Kind::ModpostGplOnly, node), Proof::Given);
        }
        let namespace = now
            .namespace
            .filter(|it| Some(it) != before.namespace.as_ref())?;
        let by_header = arguments_of("MODULE_IMPORT_NS", &kernel.file(header)?);
        if linking.namespaces.contains(&namespace) || by_header.contains(&namespace) {
            return None;
        }
        let cause = self.cause(Kind::ModpostNamespace, node);
        self.complain(
            cause.with(|it| it.namespace = Some(namespace)),
            Proof::Given,
        )
    }
}
