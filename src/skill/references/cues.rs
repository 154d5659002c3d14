//! The words around a path that say whether it means a file that must exist.

use super::evidence::Sign;

/// Where a cue is looked for.
#[derive(Clone, Copy)]
pub enum Part {
    /// The last words before the path.
    RightBefore,
    /// Its sentence, up to the path.
    Before,
    /// The rest of its sentence.
    After,
    /// The sentence that introduces its list or its code block, and the comment above its command.
    Introduction,
    Heading,
    /// No words: the path is the first thing in an item of a list.
    StartOfItem,
    /// The heading, if the path is the first thing in an item of a list.
    HeadingOfItem,
}

/// What a cue says of a path. Not each is of weight for every path: a script that is run is no output.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Claim {
    Example,
    Output,
    /// The model is sent to it.
    Use,
    /// Whose file it is, or whether it must be there.
    Standing,
}

pub struct Cue {
    pub claim: Claim,
    pub sign: Sign,
    pub parts: &'static [Part],
    /// Whole words, in lower case.
    pub phrases: &'static [&'static str],
    /// A page whose last path has this cue.
    #[cfg_attr(
        not(test),
        expect(dead_code, reason = "it documents the cue, and a test runs it")
    )]
    example: &'static str,
}

use Part::{After, Before, Heading, HeadingOfItem, Introduction, RightBefore, StartOfItem};

#[rustfmt::skip]
pub const CUES: &[Cue] = &[
    Cue {
        example: "Start from the table that comes with this skill, `assets/table.txt`.",
        sign: Sign { weight: 4, reason: "the text says that the skill has it" },
        claim: Claim::Standing,
        parts: &[Before, Introduction],
        phrases: &["bundled", "with this skill", "in this skill", "this skill's", "this skill includes", "本技能"],
    },
    Cue {
        example: "## Resources\n\n- `assets/client.py`: a wrapper",
        sign: Sign { weight: 3, reason: "it is listed among the skill's files" },
        claim: Claim::Standing,
        parts: &[HeadingOfItem],
        phrases: &["resources", "references", "reference files", "supporting files", "scripts", "assets", "bundled", "参考", "资源"],
    },
    Cue {
        example: "- `scripts/sum.py`: adds the numbers",
        sign: Sign { weight: 1, reason: "a list has it as an item" },
        claim: Claim::Standing,
        parts: &[StartOfItem],
        phrases: &[],
    },
    Cue {
        example: "For worked examples, open `resources/playbook.md`.",
        sign: Sign { weight: 2, reason: "the text sends the model to it" },
        claim: Claim::Use,
        parts: &[RightBefore],
        phrases: &[
            "see", "read", "reads", "open", "follow", "load", "consult", "refer to", "use", "using", "run", "execute",
            "loads", "opens", "follows", "uses", "runs", "check", "review", "per", "is in", "are in", "lives in", "live in",
            "documented in", "described in", "defined in", "details in", "instructions in", "template in", "rules in",
            "reference", "template", "details", "guide",
            "运行", "执行", "详见", "参见", "参考", "阅读", "读取", "使用",
        ],
    },
    Cue {
        example: "Add pages such as `references/tax.md`.",
        sign: Sign { weight: -6, reason: "the text gives it as an example" },
        claim: Claim::Example,
        parts: &[Before],
        phrases: &[
            "e.g.", "example:", "examples:", "example**", "examples**", "for example", "for instance", "such as",
            "like", "would", "could", "例如", "比如",
        ],
    },
    Cue {
        example: "For example:\n\n- `references/tax.md`",
        sign: Sign { weight: -4, reason: "its list or block is an example" },
        claim: Claim::Example,
        parts: &[Introduction],
        phrases: &["e.g.", "for example", "for instance", "such as", "examples:", "examples**", "would", "例如", "比如"],
    },
    Cue {
        example: "Run your project's `scripts/lint.sh`.",
        sign: Sign { weight: -6, reason: "the text places it in another project" },
        claim: Claim::Standing,
        parts: &[Before, After, Introduction],
        phrases: &[
            "user's", "project's", "repo's", "repository's", "your project", "your repo", "your repository",
            "in the project", "in the repo", "in the repository", "in this repo", "in this repository", "in your",
            "from the repo", "from the repository", "project root", "repo root", "repository root", "target repo",
            "target project", "target file", "workspace root", "the checkout", "a checkout", "upstream", "cloned", "项目根目录", "仓库根目录",
        ],
    },
    Cue {
        example: "Each skill has `references/forms.md`.",
        sign: Sign { weight: -6, reason: "the text speaks of another skill" },
        claim: Claim::Standing,
        parts: &[Before, After],
        phrases: &[
            "`'s", "` skill", "** skill", "skill)", "that skill", "other skill", "other skills",
            "each skill", "every skill", "a skill", "new skill", "target skill", "your skill", "sibling",
            "parent skill", "in the orchestrator",
        ],
    },
    Cue {
        example: "The helper lies at the plugin root:\n\n- `scripts/sum.py`",
        sign: Sign { weight: -6, reason: "the text places it in the plugin" },
        claim: Claim::Standing,
        parts: &[Before, After, Introduction],
        phrases: &["plugin root", "plugin-root", "plugin's", "plugin directory", "plugin folder"],
    },
    Cue {
        example: "Derived from: `references/notes.md`",
        sign: Sign { weight: -4, reason: "the text only credits it as a source" },
        claim: Claim::Standing,
        parts: &[Before, Introduction],
        phrases: &["derived from", "adapted from", "concepts from", "inspired by", "ported from", "formerly", "originally"],
    },
    Cue {
        example: "Save it as `assets/chart.png`.",
        sign: Sign { weight: -6, reason: "the text has it written" },
        claim: Claim::Output,
        parts: &[RightBefore],
        phrases: &[
            "create", "creates", "write", "writes", "write to", "written to", "save to", "saved to", "report to", "save as", "it as", "it to", "them to",
            "into", "your", "→", "创建", "生成", "保存到", "保存为", "写入", "写到", "输出到",
        ],
    },
    Cue {
        example: "The totals are saved, each day, in `assets/totals.csv`.",
        sign: Sign { weight: -3, reason: "the sentence is about making a file" },
        claim: Claim::Output,
        parts: &[Before, Introduction],
        phrases: &[
            "create", "creates", "creating", "write", "writes", "written", "save", "saves", "saved", "move", "split",
            "extract", "add", "put", "output", "outputs", "generates", "generated", "produces", "stored", "scaffold",
            "创建", "保存", "写入",
        ],
    },
    Cue {
        example: "Read `references/notes.md` if it exists.",
        sign: Sign { weight: -6, reason: "the text allows for its absence" },
        claim: Claim::Standing,
        parts: &[Before, After],
        phrases: &[
            "exists", "exist", "if present", "when present", "if available", "if it has", "if any", "whether",
            "optional", "missing", "absent", "如果存在", "若存在", "不存在",
        ],
    },
    Cue {
        example: "This one has no `references/tax.md`.",
        sign: Sign { weight: -9, reason: "the text says that it is not there" },
        claim: Claim::Standing,
        parts: &[RightBefore],
        phrases: &["no", "not", "without", "lacks", "removed", "deleted", "old", "former", "没有"],
    },
    Cue {
        example: "`references/tax.md` is generated on the first run.",
        sign: Sign { weight: -6, reason: "the text says that it is made later" },
        claim: Claim::Standing,
        parts: &[After],
        phrases: &[
            "would be", "planned", "to be created", "is created", "is generated", "is written", "be generated",
            "coming soon", "(future", "todo", "not yet", "(generated", "auto-generated",
        ],
    },
    Cue {
        example: "# Planned\n\n`references/tax.md`",
        sign: Sign { weight: -6, reason: "its section only sketches files" },
        claim: Claim::Standing,
        parts: &[Heading],
        phrases: &[
            "skill structure", "directory structure", "folder structure", "project structure", "file structure",
            "anatomy", "future", "planned", "recommended additions", "changelog",
        ],
    },
];

#[cfg(test)]
mod tests {
    use super::super::mentions;
    use super::super::passage::Passage;
    use super::*;
    use crate::parse::markdown::Markdown;

    /// The reasons of the cues around the last path of a page.
    fn reasons(text: &str) -> Vec<&'static str> {
        let markdown = Markdown::parse(text, 0);
        let path = mentions::find(text, &markdown).pop().unwrap().span;
        let passage = Passage::around(text, &markdown, path);

        CUES.iter()
            .filter(|cue| cue.parts.iter().any(|&part| passage.has(part, cue.phrases)))
            .map(|cue| cue.sign.reason)
            .collect()
    }

    #[test]
    fn each_example_has_its_cue() {
        for cue in CUES {
            assert!(
                reasons(cue.example).contains(&cue.sign.reason),
                "{}",
                cue.example
            );
        }
    }

    #[test]
    fn a_cue_counts_only_as_a_word_of_the_same_sentence() {
        for text in [
            "The report lies at `references/tax.md`.",
            "Save the sum. Rates lie at `references/tax.md`.",
            "- Save the sum\n- Rates: `references/tax.md`",
            "Beside `output/a.csv` lies `references/tax.md`.",
            "The thread `references/tax.md`",
        ] {
            assert_eq!(reasons(text), [""; 0], "{text}");
        }
    }

    #[test]
    fn a_sentence_goes_on_after_a_line_end_and_an_abbreviation() {
        for text in [
            "Pages such as\n`references/tax.md`",
            "Pages, e.g. `references/tax.md`.",
        ] {
            assert_eq!(reasons(text), ["the text gives it as an example"], "{text}");
        }
    }
}
