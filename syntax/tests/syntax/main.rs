mod declarations;
mod items;
mod lexer;
