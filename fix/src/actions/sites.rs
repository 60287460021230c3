//! Finds the places in a driver that a `match` step's patterns and relations describe.

use std::sync::Arc;

use prequel_kernel::Api;
use prequel_syntax::types::{initialized_struct, local_declaration};
use prequel_syntax::{Field, ItemKind, Node, NodeKind, Tree, Type};

use super::matching::{Match, Patterns, members_set_by};
use super::shared::{self, Bound, Reach, Row};
use super::{Made, aliases, scope};
use crate::code::function::{Function, declared_name, static_keyword};
use crate::code::source::Source;
use crate::code::{tokens, typing};
use crate::pattern::sought::Sought;
use crate::pattern::term::{Shape, Term};
use crate::pattern::{Bindings, Pattern, Piece, clause};
use crate::work::{Spot, Work};

/// One match.
pub struct Site {
    pub file: usize,
    pub tree: Arc<Tree>,
    pub sought: Arc<Sought>,
    pub term: Term,
    bindings: Bindings,
}

/// The matches in order, given the holes that earlier steps have bound.
pub fn find(rule: &Match, known: &Row, work: &Work) -> Made<Vec<Site>> {
    let spelt = |text: &String| shared::spelt(text, |hole| known.get(hole)?.name());
    let inside = rule.inside.iter().flat_map(Patterns::all);
    let inside: Vec<Pattern> = inside
        .map(|it| Pattern::parse(&spelt(it)))
        .collect::<Result<_, _>>()?;
    let near = rule.beside.as_ref().or(rule.after.as_ref());
    let near = near.map(|hole| work.spot(known[hole].mark));
    // A static name means something else, or nothing, in another file.
    let sought_holes = rule.sought_holes();
    let is_confining = |(hole, bound): &(&String, &Bound)| {
        bound.reach == Reach::File
            && (sought_holes.contains(hole) || shared::fresh_part(hole).is_some())
    };
    let home = known
        .iter()
        .find(is_confining)
        .map(|(_, it)| work.spot(it.mark));
    let only_file = near.or(home).map(|spot| spot.file);
    let (given, mut sites) = (shared::bindings(known), Vec::new());
    let patterns = rule.find.all().iter().map(spelt);
    for text in patterns.flat_map(|text| aliases::spellings(work, text)) {
        let sought = Arc::new(Sought::parse(&text)?);
        let is_of_struct = struct_filter(rule, &text, near.is_some(), work);
        let clue = clue_in([Some(&text), rule.of.as_ref()].into_iter().flatten());
        for (file, source) in work.files.iter().enumerate() {
            if only_file.is_some_and(|only| only != file) {
                continue;
            }
            for tree in trees(source, near, clue.as_deref()) {
                for (term, bindings) in matches_in(&tree, &sought, &given, work) {
                    let (tree, sought) = (tree.clone(), sought.clone());
                    let mut site = Site {
                        file,
                        tree,
                        sought,
                        term,
                        bindings,
                    };
                    if is_of_struct(&site)
                        && near.is_none_or(|near| site.is_near(near.offset, rule.after.is_some()))
                        && (inside.is_empty() || inside.iter().any(|it| site.enter(it)))
                        && (!rule.reported || site.is_reported(work))
                        && rule
                            .types
                            .iter()
                            .all(|(hole, ty)| site.has_type(hole, ty, known, work))
                    {
                        sites.push(site);
                    }
                }
            }
        }
    }
    sites.sort_by_key(Site::spot);
    sites.dedup_by_key(|site| (site.file, site.term.range.clone()));
    Ok(sites)
}

/// The longest word that any match must have, so that other items need not be parsed.
fn clue_in<'t>(mut texts: impl Iterator<Item = &'t String>) -> Option<String> {
    texts.find_map(|text| {
        let words = tokens::of(text.as_bytes()).into_iter();
        let plain = words.filter(|word| word.is_name() && !word.text.starts_with(b"$"));
        plain
            .max_by_key(|word| word.text.len())
            .map(|word| word.string())
    })
}

fn trees(source: &Source, near: Option<Spot>, clue: Option<&str>) -> Vec<Arc<Tree>> {
    let is_code =
        |it: &&prequel_syntax::Item| !matches!(it.kind, ItemKind::Inactive | ItemKind::Include);
    match (near, clue) {
        (Some(near), _) => source.tree_at(near.offset).into_iter().collect(),
        (None, Some(clue)) => source.trees_with(clue).map(Arc::new).collect(),
        (None, None) => source
            .items()
            .iter()
            .filter(is_code)
            .map(|it| source.parse(it).into())
            .collect(),
    }
}

fn matches_in(
    tree: &Tree,
    sought: &Sought,
    known: &Bindings,
    work: &Work,
) -> Vec<(Term, Bindings)> {
    let Sought::Code(pattern) = sought else {
        let found = |node| {
            let bindings = sought.matches(node, known, work.old)?;
            let mut term = Term::flat(Shape::Word, node);
            term.range.end = Function::of(node).map_or(term.range.end, |it| it.list.range().end);
            Some((term, bindings))
        };
        return tree.nodes().filter_map(found).collect();
    };
    let is_in_place = |term: &&Term| {
        !term.is_implied
            && term.shape != Shape::Mark
            && (!pattern.is_statement || clause::statement_of(tree.node(term.node)).is_some())
    };
    let clauses: Vec<Term> = clause::all(tree.root()).into_iter().map(Term::of).collect();
    let terms = clauses.iter().flat_map(Term::all).filter(is_in_place);
    terms
        .filter_map(|term| Some((term.clone(), pattern.matches(term, known)?)))
        .collect()
}

/// Tells whether a table, or an entry's table, is of the struct that the rule is about.
fn struct_filter<'w>(
    rule: &'w Match,
    pattern: &str,
    is_near: bool,
    work: &'w Work,
) -> impl Fn(&Site) -> bool {
    let tag = rule
        .of
        .as_deref()
        .or(work.api.container().filter(|_| !is_near));
    let member = tag.zip(members_set_by(pattern).pop());
    let entries = member.map(|(tag, name)| {
        work.spots_of(&Api::Member {
            container: tag.to_owned(),
            name,
        })
    });
    move |site| match (&entries, &rule.of) {
        (Some(entries), _) => {
            let designator = &site.term.kids[0].range;
            (entries.iter()).any(|it| it.file == site.file && designator.contains(&it.offset))
        }
        (None, Some(_)) => {
            work.typed(site.file, |it| initialized_struct(site.node(), it)) == rule.of
        }
        (None, None) => true,
    }
}

impl Site {
    pub fn node(&self) -> Node<'_> {
        self.tree.node(self.term.node)
    }

    pub fn spot(&self) -> Spot {
        Spot {
            file: self.file,
            offset: self.term.range.start,
        }
    }

    fn is_near(&self, offset: usize, must_follow: bool) -> bool {
        let is_list = |outer: &Node<'_>| outer.kind() == NodeKind::InitializerList;
        let table = || {
            self.tree
                .node_at(offset..offset + 1)
                .ancestors()
                .find(is_list)
        };
        let own = self.node().parent().filter(is_list);
        // Where an entry has been deleted, the place is in the table itself.
        let is_at =
            |own: Node<'_>| self.tree.node_at(offset..offset + 1) == own || table() == Some(own);
        (self.term.shape != Shape::Initializer || own.is_some_and(is_at))
            && (!must_follow || offset < self.term.range.start)
    }

    /// Whether it is inside code that the pattern matches, whose holes it then gains.
    fn enter(&mut self, outer: &Pattern) -> bool {
        let (tree, start) = (self.tree.clone(), self.term.range.start);
        let node = tree.node(self.term.node);
        let is_definition = |it: &Node<'_>| {
            matches!(
                it.kind(),
                NodeKind::FunctionDefinition | NodeKind::InitDeclarator | NodeKind::PreprocDef
            )
        };
        let around: Vec<Term> = match outer.term.shape {
            Shape::Word => (node.ancestors().filter(is_definition))
                .filter_map(|it| declared_name(it).or(it.field(Field::Name)).map(Term::of))
                .collect(),
            _ => (Term::of(clause::around(node))
                .path_to(start)
                .into_iter()
                .rev()
                .cloned())
            .collect(),
        };
        let found = around
            .iter()
            .find_map(|term| outer.matches(term, &self.bindings));
        found.map(|bindings| self.bindings = bindings).is_some()
    }

    fn is_reported(&self, work: &Work) -> bool {
        let lines = work.files[self.file].lines().lines(&self.node().range());
        (work.reported[self.file].iter()).any(|own| own.start < lines.end && lines.start < own.end)
    }

    fn has_type(&self, hole: &str, wanted: &str, known: &Row, work: &Work) -> bool {
        let own = self
            .bindings
            .get(hole)
            .filter(|_| !known.contains_key(hole));
        own.into_iter().flatten().all(|term| {
            let types =
                scope::type_of_term(work, self.file, &self.tree, term).zip(Type::parse(wanted));
            types.is_some_and(|(own, wanted)| typing::is_interchangeable(&own, &wanted, work.old))
        })
    }

    /// The known holes, with those of this match.
    pub fn bound(&self, rule: &Match, known: &Row, work: &mut Work) -> Row {
        let (mark, source) = (work.mark(self.spot()), &work.files[self.file]);
        let mut row = known.clone();
        for (hole, terms) in self
            .bindings
            .iter()
            .filter(|(it, _)| !known.contains_key(*it))
        {
            let pieces = terms
                .iter()
                .map(|it| Piece::of(it, source.live()))
                .collect();
            let reach = self.reach_of(terms, source);
            row.insert(
                hole.clone(),
                Bound {
                    pieces,
                    mark,
                    reach,
                },
            );
        }
        if let Some(hole) = &rule.whole {
            let mut piece = Piece::of(&self.term, source.live());
            if let Some(body) = Function::of(self.node()).and_then(|it| it.body) {
                let head = self.tree.root().range().start..body.range().start;
                piece.text = tokens::one_line(&source.live()[head]).into();
            }
            row.insert(
                hole.clone(),
                Bound {
                    pieces: vec![piece],
                    mark,
                    reach: Reach::Here,
                },
            );
        }
        row
    }

    fn reach_of(&self, terms: &[Term], source: &Source) -> Reach {
        let words = terms
            .iter()
            .flat_map(Term::all)
            .map(|it| self.tree.node(it.node));
        let mut names = words.filter(|node| node.kind() == NodeKind::Identifier);
        let is_static = |name: Node<'_>| {
            source.trees_with(&tokens::show(name)).any(|tree| {
                let mut declared = tree.root().named_children().filter_map(declared_name);
                static_keyword(tree.root()).is_some() && declared.any(|it| it.text() == name.text())
            })
        };
        match () {
            () if names.clone().any(|name| local_declaration(name).is_some()) => Reach::Here,
            () if names.any(is_static) => Reach::File,
            () => Reach::Driver,
        }
    }
}
