//! C as kernels write it: tokens, items, trees, declarations and types.
//!
//! Sources are bytes, offsets count bytes of the original file, and lines count from 1.

pub mod declarations;
mod declarator;
mod directive;
mod encoding;
pub mod items;
pub mod lexer;
mod lines;
mod macros;
mod mask;
pub mod survey;
mod tree;
pub mod types;
mod words;

pub use declarations::{Declaration, DeclarationKind};
pub use encoding::decode;
pub use items::{Item, ItemKind};
pub use lexer::{Token, TokenKind};
pub use lines::LineIndex;
pub use macros::{Macros, MacrosError};
pub use mask::Fragment;
pub use tree::{Node, Tree};
pub use types::Type;
pub use words::{is_keyword, looks_like_typedef};
