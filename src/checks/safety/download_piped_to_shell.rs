//! Commands that run a download unseen, such as `curl https://… | sh`.

use memchr::memmem;

use crate::base::paths;
use crate::base::text::Span;
use crate::findings::Finding;
use crate::findings::rules::Rule;

const DOWNLOADERS: [&str; 2] = ["curl ", "wget "];
const SUBSTITUTION_OPENERS: [&str; 3] = ["<(", "\"$(", "$("];

// How far the search goes around a downloader, so that a huge line does not take quadratic time.
const BYTES_BEFORE: usize = 40;
const BYTES_AFTER: usize = 400;

const MESSAGE: &str = "This runs whatever the server sends, unseen.";
const HELP: &str = "Download it, check its hash, and then run it; or use a package manager.";

pub fn download_piped_to_shell(path: &str, text: &str) -> Vec<Finding> {
    let mut findings = Vec::new();

    for downloader in DOWNLOADERS {
        for start in memmem::find_iter(text.as_bytes(), downloader) {
            let before = &text[text.ceil_char_boundary(start.saturating_sub(BYTES_BEFORE))..start];
            let rest = &text[start..text.floor_char_boundary(start + BYTES_AFTER)];
            let command = rest.split(['\n', '`']).next().unwrap_or_default();

            let has_url = command.contains("://");
            if has_url && (is_piped_to_shell(command) || is_substituted_into_shell(before)) {
                let span = Span::at(start, command.trim_end().len());
                let finding = Finding::new(Rule::DownloadPipedToShell, path, span, MESSAGE);
                findings.push(finding.help(HELP));
            }
        }
    }
    findings
}

/// `curl … | sudo -E bash`
fn is_piped_to_shell(command: &str) -> bool {
    let Some((_, after_pipe)) = command.split_once('|') else {
        return false;
    };
    let program = after_pipe.split_whitespace().find(|word| is_program(word));
    program.is_some_and(is_shell)
}

/// `bash <(curl …)` or `sh -c "$(curl …)"`, where `before` is the text up to `curl`.
fn is_substituted_into_shell(before: &str) -> bool {
    let mut openers = SUBSTITUTION_OPENERS.iter();
    let Some(outer_command) = openers.find_map(|opener| before.strip_suffix(opener)) else {
        return false;
    };
    let mut words = outer_command.split([' ', '\n', '`']);
    words.rfind(|word| is_program(word)).is_some_and(is_shell)
}

/// Whether a word names the program that is run, and is no `sudo`, option or variable.
fn is_program(word: &str) -> bool {
    !word.is_empty() && word != "sudo" && !word.starts_with('-') && !word.contains('=')
}

fn is_shell(program: &str) -> bool {
    matches!(paths::file_name(program), "sh" | "bash" | "zsh")
}
