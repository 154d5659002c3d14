//! A file that the collector has read. It gets into the result only once it is needed.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use swc_atoms::Atom;

use super::exports::Exports;
use super::locate::Located;
use crate::base::{parallel, text};
use crate::parse::script::Script;
use crate::tree::imported::ImportedText;

pub struct Source {
    /// As the engine names it.
    pub path: String,
    pub on_disk: PathBuf,
    /// `None` for a file of the skill itself.
    pub outside: Option<(Located, ImportedText)>,
    exports: OnceCell<Exports>,
}

impl Source {
    pub fn of_skill(script: &Script, skill_folder: &Path) -> Self {
        Self {
            path: script.path.clone(),
            on_disk: skill_folder.join(&script.path),
            outside: None,
            exports: Exports::of(script).into(),
        }
    }

    pub fn outside(located: Located, text: String) -> Self {
        Self {
            path: located.path.clone(),
            on_disk: located.on_disk.clone(),
            outside: Some((located, ImportedText::new(text))),
            exports: OnceCell::new(),
        }
    }

    /// The file is parsed on the first call.
    pub fn exports(&self) -> &Exports {
        self.exports.get_or_init(|| {
            let script = self
                .outside
                .as_ref()
                .and_then(|(_, file)| file.script(&self.path));
            script.map(Exports::of).unwrap_or_default()
        })
    }

    /// Has another core analyse a large file, while this one goes on with the files before it.
    pub fn prefetch(&self) {
        const WORTH_A_THREAD: usize = 8 * 1024;

        if let Some((_, file)) = &self.outside
            && file.text.len() > WORTH_A_THREAD
        {
            let (path, file) = (self.path.clone(), file.clone());
            parallel::prefetch(move || {
                file.script(&path).map(Script::usage);
            });
        }
    }

    pub fn is_module(&self) -> bool {
        self.exports().is_module
    }

    /// A guess that needs no parse. It only decides which file is looked at first.
    pub fn seems_to_export(&self, name: &Atom) -> bool {
        if let Some(exports) = self.exports.get() {
            return exports.own.contains(name);
        }
        let Some((_, file)) = &self.outside else {
            return false;
        };

        text::word_offsets(&file.text, name).any(|offset| {
            let before = file.text[..offset].trim_end();
            ["function", "const", "class"]
                .iter()
                .any(|keyword| before.ends_with(keyword))
        })
    }
}
