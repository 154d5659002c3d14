//! The files that Python and shell scripts load as they start. What may be optional is passed over.

use crate::base::paths;
use crate::base::text::Span;

/// Each place that loads something, with the paths that it may mean.
pub fn loads(path: &str, text: &str) -> Vec<(Span, Vec<String>)> {
    let is_python = match paths::extension(path) {
        "py" => true,
        "sh" | "bash" | "zsh" => false,
        _ => return Vec::new(),
    };
    // A package named after the folder, as in `scripts.util`, starts at the skill's root.
    let in_skill = |file: String| {
        paths::join(
            if file.starts_with("scripts/") {
                ""
            } else {
                paths::parent(path)
            },
            &file,
        )
    };
    let (mut loads, mut is_skipped) = (Vec::new(), false);
    for line in text.lines() {
        let code = line.split(" #").next().unwrap_or(line);
        let meant = if is_python {
            python_files(code)
        } else {
            sourced_file(code)
        };
        if !meant.is_empty() && !is_skipped {
            loads.push((
                Span::of_slice(text, line),
                meant.into_iter().map(in_skill).collect(),
            ));
        }
        is_skipped = match code.trim_end() {
            _ if is_python => {
                is_skipped
                    ^ ((line.matches("\"\"\"").count() + line.matches("'''").count()) % 2 == 1)
            }
            code if code.ends_with("fi") => false,
            code => is_skipped || code.starts_with("if "),
        };
    }
    loads
}

fn python_files(line: &str) -> Vec<String> {
    let (package, names) = match line
        .strip_prefix("from ")
        .and_then(|rest| rest.split_once(" import "))
    {
        Some((package, names)) => (package.trim(), names),
        None => ("", line.strip_prefix("import ").unwrap_or_default()),
    };
    let below = package.trim_start_matches('.');
    let folder =
        "../".repeat((package.len() - below.len()).saturating_sub(1)) + &below.replace('.', "/");
    let names = names
        .split([',', '(', ')'])
        .filter_map(|name| name.split_whitespace().next());
    let modules = names
        .map(|name| paths::child(&folder, &name.replace('.', "/")))
        .chain((!below.is_empty()).then(|| folder.clone()));
    modules
        .flat_map(|module| [format!("{module}.py"), format!("{module}/__init__.py")])
        .collect()
}

/// What follows the last variable or command in the path is taken to start at the script's folder.
fn sourced_file(line: &str) -> Vec<String> {
    let argument = line
        .strip_prefix("source ")
        .or_else(|| line.strip_prefix(". "));
    let is_optional = |fallback: &str| !fallback.contains("exit");
    let argument = argument.filter(|argument| {
        !argument.contains("HOME") && !argument.split("||").nth(1).is_some_and(is_optional)
    });
    let argument = argument.and_then(|argument| argument.split("||").next());
    let path = argument.and_then(|argument| match argument.rfind(['$', ')', '}']) {
        Some(expanded) => Some(argument[expanded..].split_once('/')?.1),
        None => Some(argument),
    });
    path.and_then(|path| path.split_whitespace().next())
        .map(|path| path.replace(['"', '\''], ""))
        .into_iter()
        .collect()
}
