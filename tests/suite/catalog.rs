//! `catalog`, which lists skills with their cost in tokens.

use serde_json::json;

use crate::support::Sandbox;

fn write_skill(sandbox: &Sandbox, name: &str, description: &str) {
    let text = format!("---\nname: {name}\ndescription: {description}\n---\n");
    sandbox.write(&format!("{name}/SKILL.md"), text);
}

/// Two near copies, one large skill, and sixty skills whose descriptions share their boilerplate.
fn with_many_skills() -> Sandbox {
    let sandbox = Sandbox::new();
    write_skill(
        &sandbox,
        "zh-a",
        "根据用户提供的销售数据生成每月的经营分析报告，并给出改进建议。",
    );
    write_skill(
        &sandbox,
        "zh-b",
        "根据用户提供的销售数据生成每周的经营分析报告，并给出改进建议。",
    );

    write_skill(&sandbox, "zh-c", "把会议录音整理成带有负责人的待办事项。");
    sandbox.write("zh-c/references/long.md", "x".repeat(4000));
    sandbox.write("zh-c/assets/photo.png", "x".repeat(9000));

    for number in 0..60 {
        let description =
            format!("Automate product{number} tasks through the gateway. Always search first.");
        write_skill(&sandbox, &format!("s{number}"), &description);
    }
    sandbox
}

#[test]
fn the_costliest_skill_comes_first() {
    let sandbox = with_many_skills();

    let catalog = sandbox.run("catalog --format json").exits(0).json();

    let first = &catalog["entries"][0];
    assert_eq!(first["name"], "zh-c");
    assert_eq!(first["tokens"]["files"], 1000);
    assert_eq!(first["hasAssets"], true);
    assert_eq!(first["source"], "local");
}

#[test]
fn near_copies_are_similar_but_shared_boilerplate_is_not() {
    let sandbox = with_many_skills();

    let catalog = sandbox.run("catalog --format json").exits(0).json();

    let pairs = catalog["similar"].as_array().unwrap();
    assert_eq!(pairs.len(), 1, "{pairs:?}");
    assert_eq!(pairs[0]["skills"], json!(["zh-a", "zh-b"]));
}

#[test]
fn the_listing_is_measured_against_the_budgets_of_hosts() {
    let run = with_many_skills().run("catalog --context-window 10000");

    run.says("of 100 tokens, over budget")
        .says("63 of 150 skills\n");
}
