//! What speaks against a path meaning a file of the skill, apart from the words around it.

use super::evidence::Sign;

pub const IN_TEMPLATE: Sign = Sign {
    weight: -9,
    reason: "its page is a template or an example",
};

pub const ELSEWHERE: Sign = Sign {
    weight: -9,
    reason: "its command runs in another folder, or an earlier one writes it",
};

pub const COUNTEREXAMPLE: Sign = Sign {
    weight: -6,
    reason: "the text shows it as what not to do",
};

pub const QUOTED: Sign = Sign {
    weight: -6,
    reason: "the text quotes it as a sample of wording",
};

pub const ONLY_NAMED: Sign = Sign {
    weight: -2,
    reason: "the text names it, and does not send the model to it",
};

pub const SHOWN: Sign = Sign {
    weight: -6,
    reason: "the block after it may be its content",
};

pub const AFTER_BROKEN_SAMPLE: Sign = Sign {
    weight: -4,
    reason: "it may be part of a sample page whose block ends too early",
};

pub const IN_HISTORY: Sign = Sign {
    weight: -9,
    reason: "its page tells of the past or of plans",
};

pub const PROJECT_PAGE: Sign = Sign {
    weight: -4,
    reason: "many projects have a page of that name",
};

pub const ARGUMENT: Sign = Sign {
    weight: -3,
    reason: "it is only an argument of a command",
};

pub const OTHER_OWNER: Sign = Sign {
    weight: -6,
    reason: "the text names another owner",
};

pub const BARE_NAME: Sign = Sign {
    weight: -12,
    reason: "a bare name may as well be a file of the user's",
};

pub const SHORTENED: Sign = Sign {
    weight: -4,
    reason: "a path of the skill ends so, and the model will find that",
};

pub const ABOUT_SKILLS: Sign = Sign {
    weight: -4,
    reason: "a skill about skills names the files of others",
};

pub const AFTER_CLONE: Sign = Sign {
    weight: -3,
    reason: "the text has cloned another project",
};

pub const TEACHES_PROJECT: Sign = Sign {
    weight: -3,
    reason: "the skill is named after a project, whose script it may be",
};

pub const COMMON_NAME: Sign = Sign {
    weight: -2,
    reason: "many projects have a file of that name",
};

pub const NO_SUCH_SCRIPTS: Sign = Sign {
    weight: -1,
    reason: "the skill has no script of that kind",
};

pub const IN_COPY: Sign = Sign {
    weight: -6,
    reason: "its page may be a copy of another project's",
};

pub const PICTURE: Sign = Sign {
    weight: -4,
    reason: "a model seldom needs the pictures of a further page",
};

pub const IN_README: Sign = Sign {
    weight: -4,
    reason: "a README is for people, who read it in the repository",
};

pub const FURTHER_PAGE: Sign = Sign {
    weight: -1,
    reason: "a further page often speaks of other skills and projects",
};

pub const OTHER_SPELLING: Sign = Sign {
    weight: -4,
    reason: "a bare name in another case may be a file of the user's",
};
