//! Whether a path in a skill's text means a bundled file, or an example, an output or a file of another project.
//!
//! A wrong warning costs more than a missed one, so any cue against the first reading is enough.

use super::mentions::Mention;
use super::references::Origin;
use crate::base::paths;
use crate::tree::SkillTree;

// Each list holds phrases, separated by commas, that count only as whole words.
const EXAMPLE: &str =
    "e.g.,example:,examples:,example**,examples**,for example,such as,like,would,could,例如,比如";
const OTHER_PROJECT: &str = "user's,project's,the project,your project,repo,repo's,repository,if it exists,if present,whether,optional";
const OUTPUT: &str = "create,creates,creating,write,writes,written,save,saves,saved,move,split,extract,add,put,output,outputs,generates,\
    generated,produces,stored,your,→,创建,生成,保存,写入,输出";
const DOUBT_AFTER: &str = "if it exists,if present,if available,(optional,would be,planned,to be created,is created,is generated,is written,in your,` skill,skill)";
const SKETCH_HEADINGS: &str = "skill structure,directory structure,folder structure,project structure,file structure,anatomy,future,planned,recommended additions";
/// After one of these, a path is there to be used, whatever came earlier in the sentence.
const USE: &str =
    "run,execute,see,read,follow,load,consult,refer to,with,using,运行,执行,详见,参见,阅读";
const STAND_INS: &str =
    "foo,bar,baz,x,file,filename,name,script,url,link,path,topic,other,something,xyz,example,nn";
const PROJECT_FILES: &str =
    "readme,skill,agents,claude,changelog,contributing,license,security,build,deploy,test";

impl Mention {
    /// `is_anchored` says that the path starts with the skill's folder.
    pub fn names_own_folder(&self, path: &str, is_anchored: bool, tree: &SkillTree) -> bool {
        let folder = path
            .trim_start_matches("./")
            .split_once('/')
            .map_or("", |(folder, _)| folder);
        match folder {
            _ if path.contains(' ') || self.origin == Origin::Argument => false,
            // Other files in the skill's folder may be state that it writes.
            "references" | "scripts" | "assets" if is_anchored => true,
            _ if is_anchored => {
                self.origin.is_run()
                    || paths::is_markdown(path)
                    || !folder.is_empty() && tree.has(folder)
            }
            "references" => paths::is_markdown(path) || tree.has(folder),
            "scripts" => {
                tree.has(folder) && !is_project_file(path)
                    || self.origin == Origin::Script && path.ends_with(".py")
            }
            "assets" | "templates" | "reference" | "resources" => {
                tree.has(folder) && !self.origin.is_run()
            }
            _ => false,
        }
    }

    pub fn is_hypothetical(&self, text: &str) -> bool {
        const NEARBY: usize = 300;
        let window = |from: usize, to: usize| {
            &text[text.ceil_char_boundary(from)..text.floor_char_boundary(to)]
        };
        let first_line = |from: usize| {
            window(from, from + NEARBY)
                .lines()
                .next()
                .unwrap_or_default()
                .to_lowercase()
        };
        let mut lines =
            window(self.span.start.saturating_sub(NEARBY), self.span.start).rsplit('\n');
        let line = lines.next().unwrap_or_default();
        // A wrapped sentence starts on the line before.
        let goes_on = |above: &&str| {
            !line.trim_start().starts_with(['-', '*', '|', '#'])
                && !["#", "```"]
                    .iter()
                    .any(|start| above.trim_start().starts_with(start))
                && self.origin == Origin::Mention
        };
        let before = format!(
            "{} {line}",
            lines.next().filter(goes_on).unwrap_or_default()
        )
        .to_lowercase();
        let sentence = before.rsplit(". ").next().unwrap_or_default();
        let is_used = self.origin.is_run()
            || USE.split(',').any(|verb| {
                sentence
                    .trim_end_matches([' ', '`', '*', ':'])
                    .ends_with(verb)
            });
        let is_another_skills = sentence.contains("`'s ")
            || has(sentence, "skill,skills")
                && !sentence.contains("this skill")
                && !sentence.contains(['$', '{']);
        self.is_elsewhere
            || is_another_skills
            || before.contains("e.g.")
            || has(sentence, EXAMPLE)
            || has(sentence, OTHER_PROJECT)
            || !is_used && has(sentence, OUTPUT)
            || has(&first_line(self.span.end), DOUBT_AFTER)
            || self
                .heading
                .is_some_and(|start| has(&first_line(start), SKETCH_HEADINGS))
    }
}

fn has(words: &str, phrases: &str) -> bool {
    let joins = |side: Option<char>, own: Option<char>| {
        side.zip(own)
            .is_some_and(|(side, own)| side.is_ascii_alphanumeric() && own.is_ascii_alphanumeric())
    };
    let stands_at = |at: usize, phrase: &str| {
        !joins(words[..at].chars().next_back(), phrase.chars().next())
            && !joins(
                words[at + phrase.len()..].chars().next(),
                phrase.chars().next_back(),
            )
    };
    // `contains` is much the cheaper search, and nearly always says no.
    phrases
        .split(',')
        .filter(|phrase| words.contains(phrase))
        .any(|phrase| {
            words
                .match_indices(phrase)
                .any(|(at, _)| stands_at(at, phrase))
        })
}

fn is_one_of(word: &str, list: &str) -> bool {
    list.split(',').any(|listed| listed == word)
}

/// A path that stands for any path.
pub fn is_placeholder(path: &str) -> bool {
    let lower = path.to_lowercase();
    let stem = paths::stem(&lower);
    path.contains(['{', '}', '<', '>', '[', ']', '$', '*', '%', '…', '|'])
        || ["...", "path/to", "xxx", "yyyy", "nnn"]
            .iter()
            .any(|part| lower.contains(part))
        || stem
            .split(['-', '_'])
            .all(|word| is_one_of(word, STAND_INS))
        || stem.starts_with("nn-")
        || stem.ends_with("-name")
        || stem.ends_with("_name")
        || lower.split('/').any(|step| {
            ["your", "my-", "my_"]
                .iter()
                .any(|start| step.starts_with(start))
        })
}

/// An address that lacks its scheme, such as `example.com/page.html`.
pub fn looks_like_site(path: &str) -> bool {
    let (host, rest) = path.split_once('/').unwrap_or((path, ""));
    let is_domain =
        !rest.is_empty() && !host.starts_with('.') && super::mentions::has_file_extension(host);
    is_domain
        || host.starts_with("www.")
        || host.contains('@')
        || is_one_of(paths::extension(host), "com,org,net,io,dev,ai,gov,edu")
}

/// A name that the user's own project is as likely to have.
pub fn is_project_file(path: &str) -> bool {
    is_one_of(&paths::stem(path).to_lowercase(), PROJECT_FILES)
}
