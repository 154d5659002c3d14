//! The server's state: the editor's documents, and the messages that wait to be sent.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use lsp_server::{Message, Notification, Request, Response};
use lsp_types::{MessageType, ShowMessageNotification, ShowMessageParams, Uri};

use super::convert::{path_to_uri, uri_to_path};
use super::document::Document;
use super::open_skill::OpenSkill;
use crate::base::paths::to_slash;
use crate::base::text::Unit;
use crate::config::{Config, Settings};
use crate::disk::find::enclosing_skill;
use crate::disk::workspace::{config_file, read_config};
use crate::findings::sanitize;
use crate::parse::script::Grammar;
use crate::tree::SKILL_FILE;

#[derive(Default)]
pub struct Server {
    pub is_shut_down: bool,
    /// What the client counts columns in.
    pub column_unit: Unit,
    pub client_can_watch_files: bool,
    pub workspace_folders: Vec<PathBuf>,
    pub documents: BTreeMap<PathBuf, Document>,
    /// For the folder of each open skill, the files in which the client shows diagnostics.
    pub published: BTreeMap<PathBuf, BTreeSet<PathBuf>>,
    /// Files whose skills must be checked again.
    pub stale_files: BTreeSet<PathBuf>,
    /// Kept so that a broken config is not reported again at each keystroke.
    last_config_error: Option<String>,
    outgoing: Vec<Message>,
}

impl Server {
    /// The skill that a document belongs to, and the document's path inside it.
    pub fn load_skill_of(&mut self, uri: &Uri) -> Option<(OpenSkill, String)> {
        let file = uri_to_path(uri)?;
        let folder = self.skill_folder_of(&file)?;
        let skill = self.load_skill(&folder)?;

        let path = to_slash(file.strip_prefix(&folder).ok()?);
        Some((skill, path))
    }

    /// The innermost skill around a file, even if its `SKILL.md` is not saved yet.
    pub fn skill_folder_of(&self, file: &Path) -> Option<PathBuf> {
        let is_unsaved_skill = |folder: &&Path| {
            let skill_file = folder.join(SKILL_FILE);
            self.documents.contains_key(&skill_file) && !skill_file.exists()
        };
        let unsaved = file.ancestors().skip(1).find(is_unsaved_skill);
        let saved = enclosing_skill(file).filter(|folder| folder.is_dir());

        innermost([unsaved, saved.as_deref()].into_iter().flatten())
    }

    /// Reads a skill and its config afresh, so that nothing can go stale. `None` if the config excludes it.
    pub fn load_skill(&mut self, folder: &Path) -> Option<OpenSkill> {
        let root = self.workspace_root_of(folder)?;
        let config = self.load_config(&root);
        if config.excludes(&to_slash(folder)) {
            return None;
        }

        let settings = Settings {
            config,
            columns: self.column_unit,
            ..Settings::default()
        };
        let mut skill = OpenSkill::load(folder, root, settings);
        let mut has_new_script_text = false;
        for (file, document) in self.documents_in(folder) {
            let path = to_slash(file.strip_prefix(folder).ok()?);
            has_new_script_text |=
                Grammar::of(&path).is_some() && skill.tree.text(&path) != Some(&document.text);
            skill.overlay(&path, &document.text);
        }

        // Unsaved text may have new imports.
        if has_new_script_text {
            skill.workspace.add_imports(&mut skill.tree, folder);
        }
        Some(skill)
    }

    /// Where the search for a skill's config starts.
    ///
    /// A config inside the skill counts only if the user opened the skill as a workspace folder.
    fn workspace_root_of(&self, skill: &Path) -> Option<PathBuf> {
        let related = self
            .workspace_folders
            .iter()
            .map(PathBuf::as_path)
            .filter(|folder| skill.starts_with(folder) || folder.starts_with(skill));

        innermost(related).or_else(|| skill.parent().map(Path::to_owned))
    }

    /// A broken config is shown to the user, and the default takes its place.
    fn load_config(&mut self, root: &Path) -> Config {
        let result = match config_file(root) {
            Some(file) => read_config(&file),
            None => Ok(Config::default()),
        };

        match result {
            Ok(config) => {
                self.last_config_error = None;
                config
            }
            Err(error) => {
                self.show_config_error(sanitize(&format!("skill-lint: {error:#}")));
                Config::default()
            }
        }
    }

    fn show_config_error(&mut self, message: String) {
        if self.last_config_error.as_ref() == Some(&message) {
            return;
        }

        self.last_config_error = Some(message.clone());
        self.notify::<ShowMessageNotification>(ShowMessageParams {
            kind: MessageType::Error,
            message,
        });
    }

    /// The open documents at any depth below a folder.
    pub fn documents_in(&self, folder: &Path) -> impl Iterator<Item = (&PathBuf, &Document)> {
        self.documents
            .range(folder.to_owned()..)
            .take_while(move |(file, _)| file.starts_with(folder))
    }

    /// A file's URI, as the client spells it if the file is open.
    pub fn uri_of(&self, file: &Path) -> Uri {
        match self.documents.get(file) {
            Some(document) => document.uri.clone(),
            None => path_to_uri(file),
        }
    }

    pub fn notify<N: lsp_types::Notification>(&mut self, params: N::Params) {
        let notification = Notification::new(N::METHOD.into(), params);
        self.outgoing.push(notification.into());
    }

    pub fn request<R: lsp_types::Request>(&mut self, id: &str, params: R::Params) {
        let request = Request::new(id.to_owned().into(), R::METHOD.into(), params);
        self.outgoing.push(request.into());
    }

    pub fn respond(&mut self, response: Response) {
        self.outgoing.push(response.into());
    }

    pub fn take_outgoing(&mut self) -> Vec<Message> {
        std::mem::take(&mut self.outgoing)
    }
}

/// The deepest of some folders that lie inside one another.
fn innermost<'a>(folders: impl Iterator<Item = &'a Path>) -> Option<PathBuf> {
    let longest = folders.max_by_key(|folder| folder.as_os_str().len())?;
    Some(longest.to_owned())
}
