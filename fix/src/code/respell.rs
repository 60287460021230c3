//! Turns one piece of code into another by changing only the tokens that differ, so that the
//! author's spacing, comments and `#if` lines stay.

use std::ops::Range;

use prequel_syntax::words::{self, Word};

use super::edit::Edit;
use super::source::Source;
use super::tokens;

pub fn respell(source: &Source, range: Range<usize>, wanted: impl AsRef<[u8]>) -> Vec<Edit> {
    let wanted = wanted.as_ref();
    let (old, new) = (
        words::read(source.live(), range.clone()),
        tokens::of(wanted),
    );
    let same = |(old, new): &(&Word<'_>, &Word<'_>)| old.text == new.text;
    let head = old.iter().zip(&new).take_while(same).count();
    let (old_rest, new_rest) = (&old[head..], &new[head..]);
    let backwards = old_rest.iter().rev().zip(new_rest.iter().rev());
    let tail = backwards.take_while(same).count();
    let stretches = tokens::align(
        old_rest[..old_rest.len() - tail]
            .iter()
            .map(|word| word.text),
        new_rest[..new_rest.len() - tail]
            .iter()
            .map(|word| word.text),
    );
    let moved = |run: Range<usize>| run.start + head..run.end + head;
    let edits = stretches.into_iter().flat_map(|(was, is)| {
        let was = Stretch::new(&old, moved(was), range.clone());
        let is = Stretch::new(&new, moved(is), 0..wanted.len());
        replace(source, &was, &is, wanted)
    });
    edits.collect()
}

/// Tokens that differ, with the gaps that part them from their unchanged neighbours.
struct Stretch<'w, 'a> {
    words: &'w [Word<'a>],
    before: Range<usize>,
    after: Range<usize>,
}

impl<'w, 'a> Stretch<'w, 'a> {
    fn new(all: &'w [Word<'a>], run: Range<usize>, bounds: Range<usize>) -> Self {
        let start = all[..run.start].last().map_or(bounds.start, Word::end);
        let end = all.get(run.end).map_or(bounds.end, |next| next.start);
        let words = &all[run];
        Self {
            words,
            before: start..words.first().map_or(end, |first| first.start),
            after: words.last().map_or(end, Word::end)..end,
        }
    }

    fn whole(&self) -> Range<usize> {
        self.before.start..self.after.end
    }

    fn core(&self) -> Range<usize> {
        self.before.end..self.after.start
    }
}

fn replace(source: &Source, was: &Stretch, is: &Stretch, wanted: &[u8]) -> Vec<Edit> {
    let text = source.text();
    if source.hides(was.core()) {
        // A directive lies among the tokens, so each goes by itself.
        let mut new = Some(&wanted[is.core()]);
        let each =
            |word: &Word<'_>| Edit::replace(word.start..word.end(), new.take().unwrap_or_default());
        return was.words.iter().map(each).collect();
    }
    let is_plain = |gap: &[u8]| gap.iter().all(|byte| matches!(byte, b' ' | b'\t'));
    let is_bare = |gap: &[u8]| gap.trim_ascii().is_empty();
    let (before, after) = (&text[was.before.clone()], &text[was.after.clone()]);
    let (new_before, new_after) = (&wanted[is.before.clone()], &wanted[is.after.clone()]);
    let core = &wanted[is.core()];
    let parts: [&[u8]; 3] = match (was.words.is_empty(), is.words.is_empty()) {
        (_, true) if !is_bare(before) || !is_bare(after) => [before, b"", after],
        (_, true) if new_before.is_empty() => [b"", b"", b""],
        (_, true) if !is_plain(before) => [before, b"", b""],
        (_, true) if !is_plain(after) => [b"", b"", after],
        (_, true) => [new_before, b"", b""],
        (true, _) if is_plain(before) => [new_before, core, new_after],
        (true, _) if new_after.is_empty() && !new_before.is_empty() => [before, core, b""],
        // What follows a comma belongs with the rest of its item, on the next line.
        (true, _) if text[..was.before.start].ends_with(b",") && !core.ends_with(b",") => {
            [before, core, new_after]
        }
        (true, _) => [new_before, core, before],
        _ => {
            // An author's own gap stays, unless the new token needs one or has no use for it.
            let gap = |own: &'_ [u8], new: &'_ [u8], is_edge: bool| {
                let is_one_name = was.words.len() == 1 && is.words.len() == 1;
                let is_name = is_one_name && was.words[0].kind == is.words[0].kind;
                let keeps =
                    is_edge || is_name || !is_plain(own) || own.is_empty() == new.is_empty();
                if keeps { own.to_vec() } else { new.to_vec() }
            };
            let head = gap(before, new_before, is.before.start == 0);
            let tail = gap(after, new_after, is.after.end == wanted.len());
            return trimmed(
                text,
                was.whole(),
                &[&head[..], core, &tail].concat(),
                before,
                after,
            );
        }
    };
    trimmed(text, was.whole(), &parts.concat(), before, after)
}

/// The edit without the gaps that it keeps, since they may hold text that is not live.
fn trimmed(
    text: &[u8],
    mut range: Range<usize>,
    mut new: &[u8],
    before: &[u8],
    after: &[u8],
) -> Vec<Edit> {
    if let Some(rest) = new.strip_prefix(before) {
        (new, range.start) = (rest, range.start + before.len());
    }
    for gap in [after, before] {
        if let Some(rest) = new
            .strip_suffix(gap)
            .filter(|_| text[range.clone()].ends_with(gap))
        {
            (new, range.end) = (rest, range.end - gap.len());
        }
    }
    vec![Edit::replace(range, new)]
}
