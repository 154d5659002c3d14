//! What a script exports and imports.
//!
//! A script that does not parse has no syntax tree, so its tokens are searched instead. A tool with
//! a syntax error is then still recognised as a tool.

use swc_atoms::Atom;

use crate::parse::script::Script;
use crate::parse::script::tokens::Token::{Sign, Text, Word};
use crate::parse::script::tokens::{Token, tokens};
use crate::semantic::modules::{Purpose, named_modules, runtime_imports};
use crate::semantic::program::Program;
use crate::semantic::scope::Meaning;

pub fn exports<'a>(program: &Program<'a>, script: &'a Script, name: &str) -> bool {
    if !script.is_parsed {
        return exports_by_tokens(&script.text, name);
    }

    let scope = program.scope(program.module_scope(script));
    if scope.exports.contains_key(name) {
        return true;
    }

    // The name may come from an `export *`.
    let symbol = program.export(script, name, Meaning::Runtime);
    symbol.is_ok_and(|symbol| !symbol.is_empty())
}

fn exports_by_tokens(source: &str, name: &str) -> bool {
    tokens(source)
        .split(|token| *token == Word("export"))
        .skip(1)
        .any(|after_export| starts_with_declaration_of(after_export, name))
}

/// Whether `tokens` start like `function name`, `const name` or `{ other, name }`.
fn starts_with_declaration_of(tokens: &[Token<'_>], name: &str) -> bool {
    match tokens {
        [
            Word("function" | "const" | "let" | "var"),
            Word(declared),
            ..,
        ]
        | [Word("async"), Word("function"), Word(declared), ..] => *declared == name,
        [Sign('{'), list @ ..] => list
            .iter()
            .take_while(|token| **token != Sign('}'))
            .any(|token| *token == Word(name)),
        _ => false,
    }
}

/// The modules that the script imports when it runs or, with `Purpose::Types`, in any way.
pub fn import_specifiers(script: &Script, purpose: Purpose) -> Vec<Atom> {
    if !script.is_parsed {
        return import_specifiers_by_tokens(&script.text);
    }

    match purpose {
        Purpose::Running => runtime_imports(script)
            .into_iter()
            .map(|import| import.specifier)
            .collect(),
        Purpose::Types => named_modules(script),
    }
}

fn import_specifiers_by_tokens(source: &str) -> Vec<Atom> {
    let tokens = tokens(source);
    let mut specifiers = Vec::new();

    for start in 0..tokens.len() {
        if let [Word("from" | "import"), Text(specifier), ..]
        | [Word("import" | "require"), Sign('('), Text(specifier), ..] = tokens[start..]
        {
            specifiers.push(specifier.into());
        }
    }
    specifiers
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exports_are_found_in_broken_code() {
        assert!(exports_by_tokens("export async function run( {", "run"));
        assert!(exports_by_tokens("export { other, run }; (", "run"));
        assert!(!exports_by_tokens("export { other }; run(", "run"));
    }

    #[test]
    fn imports_are_found_in_broken_code() {
        let source = "import a from './a.js'; import './b.js'; require('c'); log('d'";
        assert_eq!(
            import_specifiers_by_tokens(source),
            ["./a.js", "./b.js", "c"]
        );
    }
}
