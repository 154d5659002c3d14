//! What the server offers of each skill: tools, a prompt, resources, and an entry of the Skills extension.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use indexmap::IndexMap;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use rmcp::model::{self, Resource, ResourceContents, SkillResource};
use serde_json::{Value, json};

use crate::base::paths;
use crate::bundle::manifest::sha256;
use crate::packing::ready::{ReadySkill, ReadyTool};
use crate::parse::header::Header;
use crate::schema::apis::{names_for_all, schema_for_all};
use crate::tree::{File, is_skill_file};

const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_')
    .remove(b'~');

#[derive(Default)]
pub struct Catalog {
    /// By name.
    pub(super) skills: IndexMap<String, ServedSkill>,
    /// By the name that a client sees.
    pub(super) tools: IndexMap<String, ServedTool>,
    /// By URI.
    files: IndexMap<String, ServedFile>,
    /// What is not served as its author wrote it.
    pub notes: Vec<String>,
}

pub(super) struct ServedSkill {
    pub description: String,
    pub instructions: String,
    /// `None` if the Skills extension does not take the skill.
    pub entry: Option<model::Skill>,
}

#[derive(Clone)]
pub(super) struct ServedTool {
    pub skill: Arc<ReadySkill>,
    index: usize,
    pub listing: model::Tool,
}

struct ServedFile {
    /// The skill's name and the file's path.
    name: String,
    file: File,
}

impl Catalog {
    /// The skills must have different names.
    pub fn new(skills: Vec<ReadySkill>) -> Self {
        let skills: Vec<Arc<ReadySkill>> = skills.into_iter().map(Arc::new).collect();
        let mut catalog = Self::default();

        catalog.add_tools(&skills);
        for skill in &skills {
            catalog.add_files(skill);
            catalog.add_skill(skill);
        }
        catalog
    }

    fn add_tools(&mut self, skills: &[Arc<ReadySkill>]) {
        let mut tools = Vec::new();
        for skill in skills {
            tools.extend((0..skill.tools.len()).map(|index| (skill, index)));
        }
        let own_names: Vec<&str> = tools
            .iter()
            .map(|&(skill, index)| skill.tools[index].name.as_str())
            .collect();

        for ((skill, index), name) in tools.into_iter().zip(names_for_all(&own_names)) {
            let tool = &skill.tools[index];
            let mut listing = tool.listing.clone();
            listing["name"] = name.as_str().into();
            listing["inputSchema"] = schema_for_all(tool.input_schema());

            match serde_json::from_value(listing.into()) {
                Ok(listing) => {
                    let skill = skill.clone();
                    self.tools.insert(
                        name,
                        ServedTool {
                            skill,
                            index,
                            listing,
                        },
                    );
                }
                Err(cause) => self
                    .notes
                    .push(format!("{} is not served: {cause}.", tool.name)),
            }
        }
    }

    fn add_files(&mut self, skill: &ReadySkill) {
        for (path, file) in &skill.files {
            let served = ServedFile {
                name: paths::child(&skill.name, path),
                file: file.clone(),
            };
            self.files.insert(uri_of(&skill.name, path), served);
        }
    }

    fn add_skill(&mut self, skill: &ReadySkill) {
        let Some((path, file)) = skill.files.iter().find(|(path, _)| is_skill_file(path)) else {
            return;
        };
        let text = file.text().unwrap_or_default();
        let header = Header::parse(text);

        let entry = extension_entry(skill, path, &header);
        if let Err(cause) = &entry {
            let name = &skill.name;
            self.notes.push(format!(
                "{name} is left out of the Skills extension: {cause}."
            ));
        }

        let served = ServedSkill {
            description: header.text("description").unwrap_or_default().to_owned(),
            instructions: text[header.body..].trim().to_owned() + &self.notes_for_model(skill),
            entry: entry.ok(),
        };
        self.skills.insert(skill.name.clone(), served);
    }

    /// The instructions name files by their paths, and tools by their own names.
    fn notes_for_model(&self, skill: &ReadySkill) -> String {
        let mut notes = String::new();
        if skill.files.len() > 1 {
            notes += &format!(
                "\n\nThe files of this skill are resources below {}.",
                uri_of(&skill.name, "")
            );
        }

        for (name, served) in &self.tools {
            let own_name = &served.tool().name;
            if served.skill.name == skill.name && name != own_name {
                notes += &format!("\n\nThe tool `{own_name}` is called `{name}` here.");
            }
        }
        notes
    }

    pub(super) fn resources(&self) -> Vec<Resource> {
        let describe = |(uri, served): (&String, &ServedFile)| {
            Resource::new(uri, &served.name)
                .with_mime_type(mime_type(&served.name, served.file.utf8().is_some()))
                .with_size(served.file.size)
        };
        self.files.iter().map(describe).collect()
    }

    pub(super) fn read(&self, uri: &str) -> Option<ResourceContents> {
        // A model writes a path as the instructions do, without escapes.
        let ServedFile { name, file } = self.files.get(uri).or_else(|| {
            let (skill, path) = uri.strip_prefix("skill://")?.split_once('/')?;
            self.files.get(&uri_of(skill, path))
        })?;

        let mime_type = mime_type(name, file.utf8().is_some());
        Some(contents(uri, file.bytes()?, file.utf8()).with_mime_type(mime_type))
    }
}

impl ServedTool {
    pub fn tool(&self) -> &ReadyTool {
        &self.skill.tools[self.index]
    }
}

fn extension_entry(
    skill: &ReadySkill,
    skill_file: &str,
    header: &Header,
) -> anyhow::Result<model::Skill> {
    let fields = header.fields.iter();
    let frontmatter: Value = fields
        .map(|field| (field.key.clone(), field.value.to_typed_json()))
        .collect();

    let mut resources = Vec::new();
    for (path, file) in &skill.files {
        let digest = format!("sha256:{}", sha256(file.bytes().unwrap_or_default()));
        resources.push(SkillResource::new(
            uri_of(&skill.name, path),
            digest,
            file.size,
        ));
    }

    let entry: model::Skill = serde_json::from_value(json!({
        "uri": uri_of(&skill.name, skill_file),
        "frontmatter": frontmatter,
        "resources": resources,
    }))?;
    entry.validate()?;
    Ok(entry)
}

pub(super) fn uri_of(skill: &str, path: &str) -> String {
    format!("skill://{}/{}", escaped(skill), escaped(path))
}

pub(super) fn escaped(path: &str) -> String {
    utf8_percent_encode(path, ESCAPED_IN_PATH).to_string()
}

pub(super) fn contents(uri: &str, bytes: &[u8], text: Option<&str>) -> ResourceContents {
    match text {
        Some(text) => ResourceContents::text(text, uri),
        None => ResourceContents::blob(BASE64_STANDARD.encode(bytes), uri),
    }
}

pub(super) fn mime_type(path: &str, is_text: bool) -> &'static str {
    // The registry has `.ts` as a video stream.
    let known = mime_guess::from_path(path).first_raw();
    match known.filter(|known| !(is_text && known.starts_with("video/"))) {
        Some(known) => known,
        None if is_text => "text/plain",
        None => "application/octet-stream",
    }
}
