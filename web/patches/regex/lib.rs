//! Takes the place of the `regex` crate in the WebAssembly.
//!
//! swc's code generator builds one regular expression, and only when it minifies, which the engine never asks for.
//! The linker cannot see that, and would keep a whole regex engine with its Unicode tables.

pub enum Regex {}
pub enum Captures {}
pub enum Match {}

impl Regex {
    pub fn new(_: &str) -> Result<Self, &'static str> {
        Err("this build has no regex engine")
    }

    pub fn captures_iter(&self, _: &str) -> std::iter::Empty<Captures> {
        match *self {}
    }
}

impl Captures {
    pub fn get(&self, _: usize) -> Option<Match> {
        match *self {}
    }
}

impl Match {
    pub fn as_str(&self) -> &str {
        match *self {}
    }

    pub fn end(&self) -> usize {
        match *self {}
    }
}
