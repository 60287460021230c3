mod damage;
mod declarations;
mod items;
mod lexer;
mod tree;
mod types;
