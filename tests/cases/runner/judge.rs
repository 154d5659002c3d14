//! What it takes for one case to pass.

use std::fmt::Write as _;
use std::path::{Path, PathBuf};

use serde_json::Value;
use skill_lint::testing::{
    Fixes, Host, Issue, Reading, Report, Settings, Severity, ValidationReport, Workspace, fix,
    list_tools,
};

use crate::case::{Case, Expectation};

pub fn run(case: &Case) {
    let folder = tempfile::tempdir().unwrap();
    let root = dunce::canonicalize(folder.path()).unwrap();
    case.write_to(&root);

    let targets = case
        .target
        .iter()
        .map(|id| Host::named(id).unwrap())
        .collect();
    let workspace = Workspace::new(
        root,
        Settings {
            targets,
            ..Settings::default()
        },
    );
    let outcome = match case.expect {
        Some(expectation) => judge_check(case, expectation, &workspace),
        None if !case.runs.is_empty() => judge_commands(case, &workspace),
        None => judge_schema(case, &workspace),
    };

    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(Path::new("../snapshots").join(&case.group));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    settings.bind(|| insta::assert_snapshot!(case.id.as_str(), outcome));
}

fn check(path: PathBuf, workspace: &Workspace) -> Report {
    let paths = [path];
    let sources = workspace.find(&paths).unwrap();
    let checked = workspace.each_skill(sources, Reading::Checking, &|source, tree| {
        workspace.check(source, tree)
    });
    workspace.report_with_layout(checked.into_iter().flatten().collect(), &paths)
}

/// Returns the text of the snapshot.
fn judge_commands(case: &Case, workspace: &Workspace) -> String {
    let report = check(case.folder().into(), workspace);
    let snapshot = describe(&report.issues);
    let text = case.skill_text();

    let mut flagged = Vec::new();
    for issue in report
        .issues
        .iter()
        .filter(|issue| issue.severity > Severity::Info)
    {
        assert_eq!(issue.rule.code(), "refused-command", "{snapshot}");

        let lines_above = text.lines().take(issue.location.region.unwrap().start.line);
        let block = lines_above.filter(|line| *line == "```bash").count() - 1;
        flagged.extend(case.runs.iter().chain(&case.fails).nth(block).cloned());
    }

    assert_eq!(flagged, case.fails, "{snapshot}");
    snapshot
}

/// Returns the text of the snapshot.
fn judge_check(case: &Case, expectation: Expectation, workspace: &Workspace) -> String {
    let path = PathBuf::from(case.path.as_deref().unwrap_or(case.folder()));
    let report = check(path, workspace);
    let mut snapshot = describe(&report.issues);

    let serious: Vec<&Issue> = report
        .issues
        .iter()
        .filter(|issue| issue.severity > Severity::Info)
        .collect();
    if expectation == Expectation::Clean {
        assert!(serious.is_empty(), "the skill is not clean:\n{snapshot}");
        return snapshot;
    }

    assert!(
        case.code.is_some(),
        "the case must name its rule with `code`:\n{snapshot}"
    );
    assert!(
        serious
            .iter()
            .any(|issue| is_expected(case, expectation, issue)),
        "no finding fits:\n{snapshot}"
    );
    if expectation == Expectation::Warning {
        assert!(report.is_ok(), "there is an error:\n{snapshot}");
    }
    if let Some(secret) = &case.hides {
        let json = serde_json::to_string(&ValidationReport::from(&report)).unwrap();
        assert!(!json.contains(secret), "the report shows the secret");
    }
    if let Some(expected) = &case.fixed {
        write!(
            snapshot,
            "\nAfter --fix:\n{}",
            judge_fix(case, expected, workspace)
        )
        .unwrap();
    }
    snapshot
}

fn is_expected(case: &Case, expectation: Expectation, issue: &Issue) -> bool {
    let (path, line) = case.at.split_once(':').unwrap_or((&case.at, ""));
    let has_severity = match expectation {
        Expectation::Warning => issue.severity == Severity::Warning,
        Expectation::Error => issue.severity == Severity::Error,
        Expectation::Flagged | Expectation::Clean => true,
    };
    let has_line = line.is_empty()
        || issue
            .location
            .region
            .is_some_and(|region| region.start.line.to_string() == line);

    has_severity
        && has_line
        && issue.path.ends_with(path)
        && case.code.as_deref() == Some(issue.rule.code())
        && issue
            .full_text()
            .to_lowercase()
            .contains(&case.says.to_lowercase())
}

/// Returns the fixed text, with its line ends and tabs made visible.
fn judge_fix(case: &Case, expected: &str, workspace: &Workspace) -> String {
    let mut tree = workspace.load(&workspace.folder.join(case.folder()), Reading::Checking);
    let fixed = fix(&mut tree, &workspace.settings, Fixes::Safe);
    let left = &fixed.result.issues;
    assert!(
        left.iter().all(|issue| issue.severity == Severity::Info),
        "the fix leaves:\n{}",
        describe(left)
    );

    let path = case.at.split(':').next().unwrap();
    let text = tree.text(path).unwrap();
    assert!(text.contains(expected), "the fix gives {text:?}");
    if let Some(description) = &case.description {
        let header: serde_yaml::Value =
            serde_yaml::from_str(text.split("---\n").nth(1).unwrap()).unwrap();
        assert_eq!(header["description"].as_str(), Some(description.as_str()));
    }
    text.replace('\r', "␍").replace('\t', "␉")
}

/// Returns the text of the snapshot.
fn judge_schema(case: &Case, workspace: &Workspace) -> String {
    let script = if case.ts.is_some() {
        "scripts/tool.ts"
    } else {
        "scripts/tool.js"
    };
    let (_, tree) = workspace.load_script(&workspace.folder.join(case.folder()).join(script));
    let listing = list_tools(&tree, Some(script));
    let findings = describe(&listing.issues);

    if let Some(text) = &case.refuse {
        // The command line shows each finding with its line of the script.
        let names_it = |issue: &Issue| {
            let excerpt = issue
                .location
                .excerpt
                .as_ref()
                .map_or("", |excerpt| &excerpt.text);
            findings.contains(text) || excerpt.contains(text)
        };
        assert!(listing.tools.is_none(), "there is a schema");
        assert!(
            listing.issues.iter().any(names_it),
            "no finding names {text:?}:\n{findings}"
        );
        return findings;
    }

    let tools = listing
        .tools
        .unwrap_or_else(|| panic!("there is no schema:\n{findings}"));
    let schema = &tools[0]["inputSchema"];
    let validator = jsonschema::draft202012::new(schema).unwrap();
    for value in &case.accept {
        assert!(
            validator.is_valid(&parse(value)),
            "{value} does not fit {schema}"
        );
    }
    for value in &case.reject {
        assert!(!validator.is_valid(&parse(value)), "{value} fits {schema}");
    }
    for pair in &case.has {
        let (pointer, wanted) = pair.split_once(" = ").unwrap();
        assert_eq!(
            schema.pointer(pointer).unwrap_or(&Value::Null),
            &parse(wanted),
            "at {pointer}"
        );
    }
    format!("{findings}\n{schema:#}")
}

fn parse(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}

fn describe(issues: &[Issue]) -> String {
    if issues.is_empty() {
        return "No findings.\n".to_owned();
    }

    let mut text = String::new();
    for issue in issues {
        let end = issue
            .location
            .region
            .map(|region| format!("-{}:{}", region.end.line, region.end.column));
        let place = issue.place() + &end.unwrap_or_default();
        writeln!(
            text,
            "{place}: {}[{}] {}",
            issue.severity, issue.rule, issue.message
        )
        .unwrap();

        if let Some(help) = &issue.help {
            writeln!(text, "  help: {help}").unwrap();
        }
        if let Some(fix) = &issue.fix {
            let kind = if fix.safe { "fix" } else { "unsafe fix" };
            let replacements: Vec<&str> = fix
                .edits
                .iter()
                .map(|(_, edit)| edit.text.as_str())
                .collect();
            writeln!(text, "  {kind}: {} {replacements:?}", fix.title).unwrap();
        }
    }
    text
}
