mod damage;
mod declarations;
mod items;
mod lexer;
mod preprocessor;
mod tree;
mod types;
mod version;
