//! The files that Python and shell scripts load as they start. Indented lines may be optional, and are passed over.

use crate::paths;
use crate::text::Span;

/// Each place that loads something, with the paths that it may mean, from the script's folder or the skill's.
pub fn loads(path: &str, text: &str) -> Vec<(Span, Vec<String>)> {
    let meant = match paths::extension(path) {
        "py" => python_files,
        "sh" | "bash" | "zsh" => sourced_file,
        _ => return Vec::new(),
    };
    let in_skill = |file: String| [paths::join(paths::parent(path), &file), paths::join("", &file)];
    let load = |line: &str| (Span::of_slice(text, line), meant(line).into_iter().flat_map(in_skill).collect());
    text.lines().map(load).filter(|(_, paths): &(Span, Vec<String>)| !paths.is_empty()).collect()
}

fn python_files(line: &str) -> Vec<String> {
    let line = line.split('#').next().unwrap_or_default();
    let (package, names) = match line.strip_prefix("from ").and_then(|rest| rest.split_once(" import ")) {
        Some((package, names)) => (package.trim(), names),
        None => ("", line.strip_prefix("import ").unwrap_or_default()),
    };
    let below = package.trim_start_matches('.');
    let folder = "../".repeat((package.len() - below.len()).saturating_sub(1)) + &below.replace('.', "/");
    let names = names.split([',', '(', ')']).filter_map(|name| name.split_whitespace().next());
    let modules = names
        .map(|name| paths::child(&folder, &name.replace('.', "/")))
        .chain((!below.is_empty()).then(|| folder.clone()));
    modules.flat_map(|module| [format!("{module}.py"), format!("{module}/__init__.py")]).collect()
}

/// What follows the last variable or command in the path is taken to start at the script's folder.
fn sourced_file(line: &str) -> Vec<String> {
    let argument = line.strip_prefix("source ").or_else(|| line.strip_prefix(". ")).filter(|_| !line.contains("||"));
    let path = argument.and_then(|argument| match argument.rfind(['$', ')', '}']) {
        Some(expanded) => Some(argument[expanded..].split_once('/')?.1),
        None => Some(argument),
    });
    path.and_then(|path| path.split_whitespace().next()).map(|path| path.replace(['"', '\''], "")).into_iter().collect()
}
