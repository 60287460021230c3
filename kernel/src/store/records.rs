//! How a pack encodes its declarations and its token index.
//!
//! A kernel has a million declarations and twenty million uses of names, which is too many for a
//! row each. They are spread over buckets by a hash of the name, and a bucket is one row.

use prequel_indexer::{Declared, DeclaredKind};

use super::Lookup;

pub(super) const BUCKETS: usize = 1 << BUCKET_BITS;
const BUCKET_BITS: u32 = 13;
/// A posting is one number: the hash of a name, and below it the number of a file.
pub(super) const FILE_BITS: u32 = 20;
/// With this many bits, about one name in two million shares its hash with another in a kernel.
const HASH_BITS: u32 = 44;

/// In the order of their stored numbers.
const KINDS: [DeclaredKind; 10] = [
    DeclaredKind::Function,
    DeclaredKind::Macro,
    DeclaredKind::Struct,
    DeclaredKind::Member,
    DeclaredKind::Typedef,
    DeclaredKind::Enum,
    DeclaredKind::Enumerator,
    DeclaredKind::Variable,
    DeclaredKind::Export,
    DeclaredKind::Config,
];

/// FNV-1a with a final mix. It is written out because stored hashes must never change.
pub(crate) fn hash(bytes: &[u8]) -> u64 {
    let folded = bytes.iter().fold(0xCBF2_9CE4_8422_2325, |hash: u64, byte| {
        (hash ^ u64::from(*byte)).wrapping_mul(0x0100_0000_01B3)
    });
    (folded ^ (folded >> 32)).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

/// The posting of a name in file 0.
pub(super) fn posting(name: &[u8]) -> u64 {
    hash(name) >> (u64::BITS - HASH_BITS) << FILE_BITS
}

pub(super) fn bucket_of(posting: u64) -> usize {
    (posting >> (u64::BITS - BUCKET_BITS)) as usize
}

/// The look-ups that find a declaration, each with its key.
pub(super) fn keys(declared: &Declared) -> impl Iterator<Item = (Lookup, &str)> {
    let (lookup, owner) = match declared.kind {
        DeclaredKind::Member => (Lookup::MemberName, declared.container.as_deref()),
        DeclaredKind::Export => (Lookup::Export, None),
        _ => (Lookup::Name, None),
    };
    let by_owner = owner.map(|owner| (Lookup::MembersOf, owner));
    std::iter::once((lookup, declared.name.as_str())).chain(by_owner)
}

pub(super) fn write_number(out: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

pub(super) fn read_number(input: &mut &[u8]) -> Option<u64> {
    let mut number = 0;
    for shift in (0..u64::BITS).step_by(7) {
        let byte = *input.split_off_first()?;
        number |= u64::from(byte & 0x7F) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}

pub(super) fn write_declared(out: &mut Vec<u8>, lookup: Lookup, file: u32, declared: &Declared) {
    let Some(kind) = KINDS.iter().position(|kind| *kind == declared.kind) else {
        return;
    };
    for number in [lookup as u32, kind as u32, file, declared.line] {
        write_number(out, number.into());
    }
    let container = declared.container.as_deref().unwrap_or_default();
    for text in [&declared.name, container, &declared.text] {
        write_number(out, text.len() as u64);
        out.extend_from_slice(text.as_bytes());
    }
}

/// The declarations in a bucket that a look-up finds, each with the number of its file.
pub(super) fn read_declared(
    mut bucket: &[u8],
    wanted: Lookup,
    key: &str,
) -> Option<Vec<(u32, Declared)>> {
    let mut found = Vec::new();
    while !bucket.is_empty() {
        let [lookup, kind, file, line] = [(); 4].map(|()| read_number(&mut bucket));
        let [name, container, text] = [(); 3].map(|()| {
            let length = usize::try_from(read_number(&mut bucket)?).ok()?;
            bucket.split_off(..length)
        });
        let keyed_by = if wanted == Lookup::MembersOf {
            container
        } else {
            name
        };
        if lookup? != wanted as u64 || keyed_by? != key.as_bytes() {
            continue;
        }
        let string = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let declared = Declared {
            kind: *KINDS.get(kind? as usize)?,
            name: string(name?),
            container: container.filter(|tag| !tag.is_empty()).map(string),
            text: string(text?),
            signature: String::new(),
            line: line? as u32,
        };
        found.push((file? as u32, declared.signed()));
    }
    Some(found)
}

/// Compresses, with a checksum in front.
pub(super) fn seal(bytes: &[u8]) -> Vec<u8> {
    let compressed = lz4_flex::compress_prepend_size(bytes);
    [&crc32fast::hash(&compressed).to_le_bytes()[..], &compressed].concat()
}

pub(super) fn unseal(sealed: &[u8]) -> Option<Vec<u8>> {
    let (checksum, compressed) = sealed.split_first_chunk()?;
    let is_whole = u32::from_le_bytes(*checksum) == crc32fast::hash(compressed);
    is_whole.then(|| lz4_flex::decompress_size_prepended(compressed).ok())?
}
