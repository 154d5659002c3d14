//! The files of a new skill.

use std::collections::BTreeMap;

use crate::bundle::names::name_fault;
use crate::checks::{is_valid_name, yaml_scalar};
use crate::findings::quoted;
use crate::tree::{File, SKILL_FILE};

const MAX_NAME_LENGTH: usize = 64;

const INSTRUCTIONS_PAGE: &str = include_str!("templates/instructions.md");
const WEBSKILL_PAGE: &str = include_str!("templates/webskill.md");

// Each file's path in the skill, and its text.
const TYPESCRIPT_TOOL: (&str, &str) = ("scripts/total.ts", include_str!("templates/total.ts"));
const JAVASCRIPT_TOOL: (&str, &str) = ("scripts/total.js", include_str!("templates/total.js"));
const ZOD_TOOL: (&str, &str) = ("scripts/total.ts", include_str!("templates/total-zod.ts"));
const PACKAGES: (&str, &str) = ("package.json", include_str!("templates/packages.json"));
const CASES: (&str, &str) = (
    "tests/total.cases.yaml",
    include_str!("templates/total.cases.yaml"),
);
const CONTEXT_TYPES: (&str, &str) = (
    "scripts/webskill.d.ts",
    include_str!("templates/webskill.d.ts"),
);

#[derive(Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Template {
    /// Only a SKILL.md
    #[default]
    Instructions,
    /// A WebSkill whose schema comes from a TypeScript type
    Typescript,
    /// A WebSkill whose schema comes from JSDoc
    Javascript,
    /// A WebSkill with a zod schema and an npm package
    Zod,
}

#[derive(Debug, thiserror::Error)]
#[error(
    "{} is no name that every host and system takes; use 1 to {MAX_NAME_LENGTH} of the letters a to z, digits and single inner hyphens",
    quoted(.name)
)]
pub struct UnportableName {
    name: String,
}

/// The files of a skill with this name, by path.
pub fn files(name: &str, template: Template) -> Result<BTreeMap<String, File>, UnportableName> {
    if !is_portable_name(name) {
        let name = name.to_owned();
        return Err(UnportableName { name });
    }

    let (page, others) = match template {
        Template::Instructions => (INSTRUCTIONS_PAGE, vec![]),
        Template::Typescript => (WEBSKILL_PAGE, vec![TYPESCRIPT_TOOL, CONTEXT_TYPES, CASES]),
        Template::Javascript => (WEBSKILL_PAGE, vec![JAVASCRIPT_TOOL, CONTEXT_TYPES, CASES]),
        Template::Zod => (
            WEBSKILL_PAGE,
            vec![ZOD_TOOL, CONTEXT_TYPES, CASES, PACKAGES],
        ),
    };

    let mut files = BTreeMap::new();
    files.insert(SKILL_FILE.to_owned(), text_file(&fill_in(page, name)));
    for (path, text) in others {
        files.insert(path.to_owned(), text_file(text));
    }
    Ok(files)
}

fn is_portable_name(name: &str) -> bool {
    let suits_every_host = is_valid_name(name) && name.is_ascii() && name.len() <= MAX_NAME_LENGTH;
    // `con` is a valid name, but Windows allows no such folder.
    let suits_every_system = name_fault(name).is_none();

    suits_every_host && suits_every_system
}

/// Replaces `{name}` and `{title}`. The title of `pdf-tools` is `Pdf tools`.
fn fill_in(page: &str, name: &str) -> String {
    let (initial, rest) = name.split_at(1);
    let title = initial.to_uppercase() + &rest.replace('-', " ");

    // In the header, a name such as `123` or `true` needs quotes.
    page.replace("name: {name}", &format!("name: {}", yaml_scalar(name)))
        .replace("{name}", name)
        .replace("{title}", &title)
}

fn text_file(text: &str) -> File {
    File::new(text.as_bytes().to_vec(), None)
}
