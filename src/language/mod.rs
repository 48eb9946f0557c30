//! From text to statements, and running those.

pub mod script;
pub mod syntax;
