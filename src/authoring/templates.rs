//! The files of a new skill.

use crate::bundle::names::name_fault;
use crate::checks::{is_valid_name, yaml_word};
use crate::findings::quoted;
use crate::tree::SKILL_FILE;

const LONGEST_NAME: usize = 64;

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
}

pub fn files(name: &str, template: Template) -> Result<Vec<(&'static str, String)>, String> {
    if !is_valid_name(name)
        || !name.is_ascii()
        || name.len() > LONGEST_NAME
        || name_fault(name).is_some()
    {
        return Err(format!(
            "{} is no name that every host and system takes; use 1 to {LONGEST_NAME} of the letters a to z, digits and single inner hyphens",
            quoted(name)
        ));
    }
    let title = name[..1].to_uppercase() + &name[1..].replace('-', " ");
    let main = |text: &str| {
        (
            SKILL_FILE,
            text.replace("name: {name}", &format!("name: {}", yaml_word(name)))
                .replace("{name}", name)
                .replace("{title}", &title),
        )
    };
    let webskill = |path: &'static str, script: &str| {
        vec![
            main(include_str!("templates/webskill.md")),
            (path, script.to_owned()),
            (
                "scripts/webskill.d.ts",
                include_str!("templates/webskill.d.ts").to_owned(),
            ),
        ]
    };
    Ok(match template {
        Template::Instructions => vec![main(include_str!("templates/instructions.md"))],
        Template::Typescript => webskill("scripts/total.ts", include_str!("templates/total.ts")),
        Template::Javascript => webskill("scripts/total.js", include_str!("templates/total.js")),
    })
}
