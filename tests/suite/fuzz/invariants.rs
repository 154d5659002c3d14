//! What must hold for any input. `fuzz/` uses this file too.

use skill_lint::testing::{
    Fixes, Host, Report, Settings, ValidationReport, check, fix, is_unprintable, json_text, pretty,
};

use crate::samples::tree;

/// Checks, reports and fixes a skill. Nothing may panic, and a second round of fixes must change nothing.
pub fn check_and_fix(files: &[(&str, &[u8])], target: Option<&str>) {
    let mut settings = Settings::default();
    if let Some(id) = target {
        settings.targets = vec![Host::named(id).unwrap()];
    }
    let mut skill = tree(files);

    let report = Report::new(vec![check(&skill, &settings)], &[], &settings);
    assert_printable(&report);

    if report.issues.iter().any(|issue| issue.fix.is_some()) {
        fix(&mut skill, &settings, Fixes::Safe);
        let second_round = fix(&mut skill, &settings, Fixes::Safe);
        assert!(
            second_round.changes.is_empty(),
            "{:?}",
            second_round.changes
        );

        // Unsafe fixes only have to finish.
        fix(&mut skill, &settings, Fixes::All);
    }
}

/// No control character of a skill may reach the terminal.
pub fn assert_printable(report: &Report) {
    let style = pretty::Style {
        has_colour: false,
        shows_info: true,
    };
    let output = pretty::render(report, style) + &json_text(&ValidationReport::from(report));

    assert!(!output.contains(|character| character != '\n' && is_unprintable(character)));
}
