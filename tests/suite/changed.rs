//! Large repositories: `check --changed`, `--watch`, a baseline in the config, and a report that stays readable.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use crate::support::{BINARY, Sandbox, skill_md, strings_of, token};

const TOOL: &str = "import { unit } from '../../../unit.ts';
    export function run(input: {}) { return [{ type: 'text', text: unit }]; }";

fn changed_skills(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    strings_of(
        &sandbox.report(&format!("--changed {arguments}"))["skills"],
        "name",
    )
}

#[cfg_attr(windows, ignore = "needs git")]
#[test]
fn only_skills_with_a_change_are_checked() {
    let sandbox = Sandbox::new();
    for name in [
        "committed",
        "deleted",
        "edited",
        "edited-not",
        "importer",
        "removed",
    ] {
        sandbox
            .skill(&format!("skills/{name}"))
            .write(&format!("skills/{name}/notes.txt"), "a");
    }
    sandbox
        .write("skills/importer/scripts/tool.ts", TOOL)
        .write("unit.ts", "export const unit = 'kg';")
        .commit();
    assert!(changed_skills(&sandbox, "HEAD").is_empty());

    sandbox.write("skills/committed/notes.txt", "b").commit();
    sandbox
        .write("skills/edited/notes.txt", "b")
        .skill("skills/new");
    sandbox
        .remove("skills/deleted/notes.txt")
        .remove("skills/removed");
    assert_eq!(
        changed_skills(&sandbox, "HEAD"),
        ["deleted", "edited", "new"]
    );
    assert_eq!(
        changed_skills(&sandbox, "HEAD~ skills/committed skills/importer"),
        ["committed"]
    );

    sandbox
        .commit()
        .write("unit.ts", "export const unit = 'm';");
    assert_eq!(changed_skills(&sandbox, "HEAD"), ["importer"]);
    sandbox
        .run("check --pre-commit unit.ts")
        .says("Checked 1 skill");
    sandbox.commit().write("tsconfig.json", "{}");
    assert_eq!(changed_skills(&sandbox, "HEAD"), ["importer"]);
    sandbox.commit().write("skill-lint.toml", "");
    assert_eq!(changed_skills(&sandbox, "HEAD").len(), 6);
    sandbox.commit().remove("unit.ts");
    assert_eq!(changed_skills(&sandbox, "HEAD"), ["importer"]);
}

#[cfg_attr(windows, ignore = "needs git")]
#[test]
fn a_revision_is_never_an_option_of_git() {
    let sandbox = Sandbox::with_skill("Sort them.\n");
    sandbox
        .run("check --changed HEAD")
        .exits(2)
        .says("no git repository");

    sandbox
        .commit()
        .run("check --changed=--output=written")
        .exits(2);
    assert!(!sandbox.has("written"));
}

#[cfg_attr(windows, ignore = "needs git")]
#[test]
fn watching_checks_again_after_each_change() {
    let sandbox = Sandbox::new();
    sandbox
        .skill("skills/demo")
        .write("skills/demo/scripts/tool.ts", TOOL)
        .write("unit.ts", "export const unit = 'kg';")
        .commit();
    let mut watch = Command::new(BINARY)
        .args(["check", "skills", "--watch"])
        .current_dir(sandbox.path(""))
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();

    let (sender, lines) = mpsc::channel();
    let output = BufReader::new(watch.stdout.take().unwrap());
    std::thread::spawn(move || {
        output
            .lines()
            .map_while(Result::ok)
            .try_for_each(|line| sender.send(line))
    });
    let sees = |summary: &str| {
        std::iter::from_fn(|| lines.recv_timeout(Duration::from_secs(20)).ok())
            .any(|line| line.contains(summary))
    };

    let mut seen = vec![sees("1 skill: 0 errors")];
    sandbox.write("unit.ts", "export const unit = ;");
    seen.push(sees("1 skill: 1 error"));
    sandbox.skill("skills/more/second");
    seen.push(sees("2 skills: 1 error"));
    sandbox.rename("skills/demo", "elsewhere");
    seen.push(sees("1 skill: 0 errors"));
    sandbox.remove("skills");
    std::thread::sleep(Duration::from_millis(500));
    sandbox.git("checkout -q skills");
    seen.push(sees("1 skill: 1 error"));

    watch.kill().unwrap();
    watch.wait().unwrap();
    assert_eq!(seen, [true; 5]);
}

#[test]
fn the_configs_baseline_hides_all_but_safety_findings() {
    let sandbox = Sandbox::with_skill("Read [it](references/gone.md).\n");
    sandbox
        .run("check --update-baseline")
        .exits(2)
        .says("`baseline` in the config");
    sandbox.write("skill-lint.toml", "baseline = \"known.json\"\n");

    sandbox.run("check --update-baseline").exits(0);
    sandbox.run_in("demo", "check --strict").exits(0);
    sandbox.run("check --strict --no-config").exits(1);

    sandbox.write("demo/notes.txt", token());
    sandbox
        .run("check --update-baseline")
        .exits(1)
        .says("leaked-credential");
    sandbox.run("check --baseline known.json").exits(0);
}

#[test]
fn no_skill_or_cause_crowds_out_the_others() {
    let sandbox = Sandbox::new();
    let links: String = (0..80)
        .map(|number| format!("Read [it](references/{number}.md).\n"))
        .collect();
    sandbox.write(
        "a/SKILL.md",
        skill_md("a", "", &format!("{links}See [below](#nowhere).\n")),
    );
    sandbox.write(
        "z/SKILL.md",
        skill_md("z", "", "Read [it](references/last.md).\n"),
    );

    sandbox
        .run("check")
        .says("warning[dead-anchor]")
        .says("references/last.md")
        .says("32 more not shown; `--format concise` lists all. They are 32 missing-file.");
}

#[test]
fn the_summary_names_what_unsafe_fixes_would_mend() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "demo/SKILL.md",
        skill_md("demo", "allowed-tool: Read\n", "Sort them.\n"),
    );

    sandbox
        .run("check")
        .says("`--unsafe-fixes` would mend 1 finding: 1 unknown-key.");
}
