//! The server's state, and which message does what.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use lsp_server::{ErrorCode, Message, Notification, Request};
use serde::Deserialize;
use serde_json::{Value, json};

use super::protocol::{Range, path_of, uri_of};
use super::{actions, completion, navigation};
use crate::base::paths::to_slash;
use crate::base::text::{BOM, LineIndex, Unit};
use crate::config::{CONFIG_FILE, Settings};
use crate::disk::find::enclosing_skill;
use crate::disk::load::Reading;
use crate::disk::workspace::{Workspace, config_file, read_config};
use crate::tree::{Entry, Lookup, SKILL_FILE, SkillTree};

#[derive(Default)]
pub struct Server {
    pub outbox: Vec<Message>,
    pub is_shut_down: bool,
    /// What the client counts columns in.
    pub unit: Unit,
    can_watch: bool,
    folders: Vec<PathBuf>,
    pub documents: BTreeMap<PathBuf, Document>,
    /// The files of each skill that have diagnostics now.
    pub published: BTreeMap<PathBuf, BTreeSet<PathBuf>>,
    /// Files whose skills must be checked again.
    pub touched: BTreeSet<PathBuf>,
    config_error: Option<String>,
}

pub struct Document {
    /// As the client spells it.
    pub uri: String,
    pub version: Value,
    text: String,
}

/// A skill as the editor has it.
pub struct OpenSkill {
    pub folder: PathBuf,
    pub workspace: Workspace,
    pub tree: SkillTree,
}

impl Server {
    pub fn answer(&mut self, method: &str, params: Value) -> Result<Value, (ErrorCode, String)> {
        let handler: fn(&Self, OpenSkill, &str, &Value) -> Option<Value> = match method {
            "initialize" => return Ok(self.initialize(&params)),
            _ if self.is_shut_down => {
                return Err((
                    ErrorCode::InvalidRequest,
                    "the server is shut down".to_owned(),
                ));
            }
            "shutdown" => {
                self.is_shut_down = true;
                return Ok(Value::Null);
            }
            "textDocument/codeAction" => actions::code_actions,
            "textDocument/completion" => completion::complete,
            "textDocument/hover" => navigation::hover,
            "textDocument/definition" => navigation::definition,
            _ => {
                return Err((
                    ErrorCode::MethodNotFound,
                    format!("unknown method {method}"),
                ));
            }
        };
        let answer = path_of(&params["textDocument"]["uri"]).and_then(|file| {
            let skill = self.open_skill(&self.skill_of(&file)?)?;
            let path = to_slash(file.strip_prefix(&skill.folder).ok()?);
            handler(self, skill, &path, &params)
        });
        Ok(answer.unwrap_or_default())
    }

    pub fn notice(&mut self, method: &str, params: Value) -> Option<()> {
        let document = &params["textDocument"];
        let files = |list: &Value, keys: &[&str]| {
            list.as_array()
                .into_iter()
                .flatten()
                .flat_map(|item| keys.iter().filter_map(|key| path_of(&item[key])))
                .collect::<Vec<_>>()
        };
        match method {
            "initialized" if self.can_watch => {
                let watch = json!({ "id": "files", "method": "workspace/didChangeWatchedFiles", "registerOptions": { "watchers": [{ "globPattern": "**/*" }] } });
                self.outbox.push(
                    Request::new(
                        "watch".to_owned().into(),
                        "client/registerCapability".to_owned(),
                        json!({ "registrations": [watch] }),
                    )
                    .into(),
                );
            }
            "textDocument/didOpen" => {
                let opened = Document {
                    uri: document["uri"].as_str()?.to_owned(),
                    version: document["version"].clone(),
                    text: document["text"].as_str()?.to_owned(),
                };
                self.documents.insert(path_of(&document["uri"])?, opened);
            }
            "textDocument/didChange" => {
                let open = self.documents.get_mut(&path_of(&document["uri"])?)?;
                open.version = document["version"].clone();
                params["contentChanges"]
                    .as_array()?
                    .iter()
                    .for_each(|change| open.apply(change, self.unit));
            }
            "textDocument/didClose" => drop(self.documents.remove(&path_of(&document["uri"])?)),
            "workspace/didChangeWatchedFiles" => self.changed(&files(&params["changes"], &["uri"])),
            "workspace/didCreateFiles"
            | "workspace/didDeleteFiles"
            | "workspace/didRenameFiles" => {
                self.changed(&files(&params["files"], &["uri", "oldUri", "newUri"]))
            }
            "workspace/didChangeWorkspaceFolders" => {
                let removed = files(&params["event"]["removed"], &["uri"]);
                self.folders.retain(|folder| !removed.contains(folder));
                self.folders
                    .extend(files(&params["event"]["added"], &["uri"]));
                self.touch_all();
            }
            "workspace/didChangeConfiguration" => self.touch_all(),
            "textDocument/didSave" => self.changed(&[path_of(&document["uri"])?]),
            _ => return None,
        }
        self.touched.extend(path_of(&document["uri"]));
        None
    }

    fn initialize(&mut self, params: &Value) -> Value {
        let capabilities = &params["capabilities"];
        let offered = capabilities["general"]["positionEncodings"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(Value::as_str);
        let known = [
            ("utf-8", Unit::Bytes),
            ("utf-16", Unit::Utf16),
            ("utf-32", Unit::Characters),
        ];
        let (encoding, unit) = { offered }
            .find_map(|name| known.into_iter().find(|(known, _)| *known == name))
            .unwrap_or(known[1]);
        self.unit = unit;
        self.can_watch =
            capabilities["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true;
        let folders = params["workspaceFolders"]
            .as_array()
            .into_iter()
            .flatten()
            .map(|folder| &folder["uri"]);
        self.folders = folders
            .chain([&params["rootUri"]])
            .filter_map(path_of)
            .collect();
        let any_file = json!({ "filters": [{ "scheme": "file", "pattern": { "glob": "**/*" } }] });
        json!({
            "serverInfo": { "name": "skill-lint", "version": crate::VERSION },
            "capabilities": {
                "positionEncoding": encoding,
                "textDocumentSync": { "openClose": true, "change": 1, "save": true },
                "codeActionProvider": { "codeActionKinds": ["quickfix", actions::FIX_ALL] },
                "completionProvider": { "triggerCharacters": ["/", "(", "`", "#", ":", "_", "'", "\""] },
                "hoverProvider": true,
                "definitionProvider": true,
                "workspace": {
                    "workspaceFolders": { "supported": true, "changeNotifications": true },
                    "fileOperations": { "didCreate": any_file, "didDelete": any_file, "didRename": any_file },
                },
            },
        })
    }

    /// Marks the open skills that changes on the disk may concern.
    fn changed(&mut self, files: &[PathBuf]) {
        // Another skill's header may be a dependency, and a config file may apply anywhere.
        if files.iter().any(|file| {
            file.ends_with(CONFIG_FILE)
                || file.ends_with(SKILL_FILE)
                || file.ends_with(".gitignore")
        }) {
            return self.touch_all();
        }
        let concerned = self.published.keys().filter(|skill| {
            files.iter().any(|file| {
                file.starts_with(skill)
                    || skill
                        .parent()
                        .is_some_and(|parent| file.parent() == Some(parent))
            })
        });
        self.touched
            .extend(concerned.map(|skill| skill.join(SKILL_FILE)));
    }

    fn touch_all(&mut self) {
        self.touched.extend(self.documents.keys().cloned());
    }

    /// The folder of the skill that a file belongs to, even if its `SKILL.md` is not saved yet.
    pub fn skill_of(&self, file: &Path) -> Option<PathBuf> {
        let unsaved = file.ancestors().skip(1).find(|folder| {
            self.documents.contains_key(&folder.join(SKILL_FILE))
                && !folder.join(SKILL_FILE).exists()
        });
        let saved = enclosing_skill(file).filter(|folder| folder.is_dir());
        [unsaved.map(Path::to_owned), saved]
            .into_iter()
            .flatten()
            .max_by_key(|folder| folder.as_os_str().len())
    }

    /// Reads a skill and its config afresh, so that nothing can go stale. `None` if the config excludes it.
    pub fn open_skill(&mut self, folder: &Path) -> Option<OpenSkill> {
        // A skill's own config counts only if the skill itself was opened as the workspace.
        let root = self
            .folders
            .iter()
            .filter(|root| folder.starts_with(root) || root.starts_with(folder))
            .max_by_key(|root| root.as_os_str().len())
            .cloned();
        let root = root.or_else(|| folder.parent().map(Path::to_owned))?;
        let config = config_file(&root)
            .map(|file| read_config(&file))
            .transpose();
        let error = config
            .as_ref()
            .err()
            .map(|error| crate::findings::sanitize(&format!("skill-lint: {error:#}")));
        if error.is_some() && error != self.config_error {
            self.notify("window/showMessage", json!({ "type": 1, "message": error }));
        }
        self.config_error = error;
        let mut workspace = Workspace::new(
            root,
            Settings {
                config: config.ok().flatten().unwrap_or_default(),
                columns: self.unit,
                ..Settings::default()
            },
        );
        workspace.base.clear();
        if workspace.settings.config.excludes(&to_slash(folder)) {
            return None;
        }
        let mut tree = workspace.load(folder, Reading::Checking);
        if !folder.exists() && matches!(tree.entry(""), Some(Entry::Unreadable(_))) {
            tree.remove("");
        }
        for (file, document) in self
            .documents
            .range(folder.to_owned()..)
            .take_while(|(file, _)| file.starts_with(folder))
        {
            let path = to_slash(file.strip_prefix(folder).ok()?);
            let path = if let Lookup::File(real, _) = tree.lookup(&path) {
                real.to_owned()
            } else {
                path
            };
            // Editors keep a byte order mark out of the buffer, and write it back on saving.
            let has_hidden_bom = tree.text(&path).is_some_and(|saved| saved.starts_with(BOM))
                && !document.text.starts_with(BOM);
            tree.set_text(
                &path,
                has_hidden_bom
                    .then_some(BOM)
                    .into_iter()
                    .collect::<String>()
                    + &document.text,
            );
        }
        Some(OpenSkill {
            folder: folder.to_owned(),
            workspace,
            tree,
        })
    }

    pub fn uri(&self, file: &Path) -> String {
        self.documents
            .get(file)
            .map_or_else(|| uri_of(file), |document| document.uri.clone())
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.outbox.push(
            Notification {
                method: method.to_owned(),
                params,
            }
            .into(),
        );
    }
}

impl Document {
    /// The server asks for whole texts, but takes a ranged change too.
    fn apply(&mut self, change: &Value, unit: Unit) {
        let text = change["text"].as_str().unwrap_or_default();
        let span = Range::deserialize(&change["range"]).map_or(0..self.text.len(), |range| {
            let lines = LineIndex::new(&self.text, unit);
            range.start.offset(&lines)..range.end.max(range.start).offset(&lines)
        });
        self.text.replace_range(span, text);
    }
}
