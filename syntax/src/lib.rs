//! C as kernels write it: tokens, items, trees, declarations and types.
//!
//! Sources are bytes, offsets count bytes of the original file, and lines count from 1.

pub mod bulk;
pub mod condition;
pub mod conditionals;
pub mod declarations;
mod declarator;
mod directive;
mod encoding;
pub mod expansion;
pub mod includes;
pub mod items;
pub mod lexer;
mod lines;
mod macros;
mod mask;
pub mod preprocessor;
pub mod survey;
mod tree;
pub mod types;
mod version;
pub mod words;

pub use declarations::{Declaration, DeclarationKind};
pub use directive::Define;
pub use encoding::{decode, text};
pub use items::{Item, ItemKind};
pub use lexer::{Token, TokenKind};
pub use lines::LineIndex;
pub use macros::{Macros, MacrosError};
pub use mask::Fragment;
pub use tree::{Field, Node, NodeKind, Tree};
pub use types::Type;
pub use version::Version;
pub use words::{is_keyword, looks_like_typedef};
