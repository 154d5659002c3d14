//! The release gate, the versions of an index, and installs that know their version.

use serde_json::{Value, json};

use crate::support::{Sandbox, sha256, skill_md, strings_of};

const SITE: &str = "site/.well-known/agent-skills";

/// Writes `skills/demo`, whose tool has these types for its input and its structured result.
fn write_version(sandbox: &Sandbox, version: &str, input: &str, output: &str) {
    let header = format!("metadata:\n  version: \"{version}\"\n");
    let tool = format!(
        "export function run(input: {input}): {{ content: []; structuredContent: {output} }} {{
            return {{ content: [], structuredContent: JSON.parse(JSON.stringify(input)) }};
        }}"
    );
    sandbox
        .write(
            "skills/demo/SKILL.md",
            skill_md("demo", &header, "Sort them.\n"),
        )
        .write("skills/demo/scripts/tool.ts", tool);
}

fn released(version: &str, input: &str, output: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    write_version(&sandbox, version, input, output);
    sandbox.skill("skills/other").commit();
    sandbox
}

#[cfg_attr(windows, ignore = "needs git")]
#[test]
fn the_gate_passes_exactly_the_steps_that_are_large_enough() {
    let [same, wider, narrower] = ["{ a: string }", "{ a: string; b?: 1 }", "{ a: 'x' }"];
    let sandbox = released("1.2.3", same, "{}");

    for (input, version, code) in [
        (same, "1.2.3", 0),
        (same, "1.2.4", 0),
        (same, "1.2.2", 1),
        (wider, "1.2.4", 1),
        (wider, "1.3.0", 0),
        (narrower, "1.2.3", 1),
        (narrower, "1.3.0", 1),
        (narrower, "0.9.0", 1),
        (narrower, "2.0.0", 0),
    ] {
        write_version(&sandbox, version, input, "{}");
        let run = sandbox.run("diff --base HEAD --check-version");
        assert_eq!(run.code, code, "{input} as {version}: {run:?}");
    }
    sandbox
        .run("diff --base HEAD skills")
        .exits(1)
        .says("1 skill changed, 1 unchanged.");
    assert_eq!(sandbox.git("diff --cached --name-only"), "");
}

#[cfg_attr(windows, ignore = "needs git")]
#[test]
fn each_compatible_change_is_named() {
    let sandbox = released("1.0.0", "{ a: 'x'; b: number }", "{ n: number }");
    write_version(
        &sandbox,
        "1.1.0",
        "{ a: 'x' | 'y'; b?: number; c?: string }",
        "{ n: number; m: string }",
    );

    let report = sandbox
        .run("diff --base HEAD --format json")
        .exits(0)
        .json();
    let mut changes = report["skills"][0]["tools"][0]["compatible"]
        .as_array()
        .unwrap()
        .clone();
    changes.sort_by_key(Value::to_string);
    assert_eq!(
        json!(changes),
        json!([
            "The result's `m` is new.",
            "`a` now also takes `\"y\"`.",
            "`b` is no longer required.",
            "`c` is new."
        ])
    );
}

#[cfg_attr(windows, ignore = "needs git")]
#[test]
fn a_result_that_promises_less_is_breaking() {
    let sandbox = released("1.0.0", "{}", "{ n: number; k?: 'a' }");

    for (output, reason) in [
        (
            "{ n: string; k?: 'a' }",
            "`n` was a number, and may now be a string",
        ),
        ("{ n?: number; k?: 'a' }", "`n` may now be absent"),
        ("{ k?: 'a' }", "`n` is gone"),
        ("{ n: number }", "`k` is gone"),
        ("{ n: number; k?: 'a' | 'b' }", "`k` may now be `\"b\"`"),
        ("any", "no longer has an `outputSchema`"),
    ] {
        write_version(&sandbox, "1.0.1", "{}", output);
        sandbox.run("diff --base HEAD").exits(1).says(reason);
    }
}

#[test]
fn trees_pair_their_skills_by_name_or_place() {
    let sandbox = Sandbox::new();
    sandbox
        .skill("old/kept")
        .skill("old/a/moved")
        .skill("old/gone")
        .skill("old/renamed");
    sandbox
        .skill("new/kept")
        .skill("new/b/moved")
        .skill("new/added");
    sandbox.write(
        "new/renamed/SKILL.md",
        skill_md("second", "", "Sort them.\n"),
    );

    let report = sandbox.run("diff old new --format json").exits(1).json();
    assert_eq!(
        strings_of(&report["skills"], "name"),
        ["added", "gone", "second"]
    );
    assert_eq!(
        strings_of(&report["skills"], "change"),
        ["added", "removed", "changed"]
    );
    assert_eq!(report["unchanged"], 2);
}

#[cfg(unix)]
#[test]
fn a_revision_has_its_own_shared_code_and_the_installed_packages() {
    let sandbox = Sandbox::new();
    write_version(
        &sandbox,
        "1.0.0",
        "import('@shop/types').Input",
        "import('p').Output",
    );
    sandbox
        .write(".gitignore", "node_modules\n")
        .write(
            "types/package.json",
            r#"{ "name": "@shop/types", "main": "index.ts" }"#,
        )
        .write("types/index.ts", "export type Input = { a?: string };")
        .link("node_modules/@shop/types", "../../types")
        .write(
            "node_modules/p/index.d.ts",
            "export type Output = { n: number };",
        )
        .commit();
    sandbox
        .run("diff --base HEAD skills/demo")
        .exits(0)
        .says("0 skills changed");

    sandbox.write("types/index.ts", "export type Input = { a: string };");
    sandbox
        .run_in("skills/demo", "diff --base HEAD")
        .exits(1)
        .says("`a` is now required");
    sandbox
        .run("diff --base nowhere")
        .exits(2)
        .says("names no commit");
}

#[cfg_attr(windows, ignore = "needs git")]
#[test]
fn the_old_cases_run_on_the_new_version_only_when_asked() {
    let sandbox = Sandbox::new();
    sandbox.run("new adder --template typescript").exits(0);
    sandbox.commit();
    let tool = sandbox
        .read("adder/scripts/total.ts")
        .replace("sum + number", "sum - number * 2");
    sandbox
        .write("adder/scripts/total.ts", tool)
        .write("adder/tests/total.cases.yaml", "");

    sandbox.run("diff --base HEAD").exits(0);
    sandbox
        .run("diff --base HEAD --run-cases")
        .exits(1)
        .says("`adds the numbers`")
        .says("major");
}

fn index_entry(sandbox: &Sandbox) -> Value {
    let index: Value = serde_json::from_str(&sandbox.read(&format!("{SITE}/index.json"))).unwrap();
    index["skills"][0].clone()
}

#[test]
fn an_index_keeps_each_version_and_never_changes_one() {
    let sandbox = Sandbox::new();
    let publish = |version: &str, input: &str| {
        write_version(&sandbox, version, input, "{}");
        sandbox.run("pack skills --index --out site")
    };

    publish("1.0.0", "{}").exits(0);
    let first = sandbox.bytes(&format!("{SITE}/demo/v1.0.0/demo.zip"));
    publish("1.0.0", "{}").exits(0);
    publish("1.1.0", "{ a?: 1 }").exits(0);
    for version in ["1.0.0", "1.1.0", "v1.1"] {
        publish(version, "{ b?: 1 }")
            .exits(2)
            .says("already published");
    }

    let entry = index_entry(&sandbox);
    assert_eq!(
        (&entry["version"], &entry["url"]),
        (&json!("1.1.0"), &json!("demo/v1.1.0/demo.zip"))
    );
    assert_eq!(
        entry["otherVersions"][0]["digest"],
        format!("sha256:{}", sha256(&first))
    );
    assert_eq!(
        sandbox.bytes(&format!("{SITE}/demo/v1.0.0/demo.zip")),
        first
    );

    publish("1.0.0", "{}").exits(0);
    assert_eq!(
        strings_of(&index_entry(&sandbox)["otherVersions"], "version"),
        ["1.1.0"]
    );

    sandbox.remove("skills/demo");
    sandbox.skill("skills/other");
    sandbox
        .run("pack skills --index --out site")
        .exits(2)
        .says("--withdraw");
    sandbox
        .run("pack skills --index --out site --withdraw")
        .exits(0);
    assert!(!sandbox.has(&format!("{SITE}/demo")));
}

#[test]
fn an_index_without_versions_is_carried_on() {
    let sandbox = Sandbox::new();
    write_version(&sandbox, "1.0.0", "{}", "{}");
    sandbox
        .run(&format!("pack skills --out {SITE}/demo.zip"))
        .exits(0);
    let digest = format!(
        "sha256:{}",
        sha256(&sandbox.bytes(&format!("{SITE}/demo.zip")))
    );
    let entry = json!({ "name": "demo", "description": "Old.", "type": "archive", "url": "demo.zip", "digest": digest });
    sandbox.write(
        &format!("{SITE}/index.json"),
        json!({ "$schema": "", "skills": [entry] }).to_string(),
    );

    sandbox.run("pack skills --index --out site").exits(0);
    assert_eq!(index_entry(&sandbox)["otherVersions"], json!([entry]));
    assert!(sandbox.has(&format!("{SITE}/demo.zip")));
}

#[test]
fn an_install_is_left_alone_if_it_is_the_same_or_newer() {
    let sandbox = Sandbox::new();
    for version in ["1.9.0", "1.10.0"] {
        write_version(&sandbox, version, "{}", "{}");
        sandbox
            .run(&format!("pack skills --out {version}.zip"))
            .exits(0);
    }
    let installed = || sandbox.read("copy/demo/SKILL.md");

    sandbox.run("unpack 1.9.0.zip --out copy").exits(0);
    sandbox.run("unpack 1.10.0.zip --out copy").exits(0);
    sandbox
        .run("unpack 1.10.0.zip --out copy")
        .exits(0)
        .says("up to date");
    sandbox
        .run("unpack 1.9.0.zip --out copy")
        .exits(2)
        .says("--allow-downgrade");
    assert!(installed().contains("1.10.0"));

    sandbox
        .run("unpack 1.9.0.zip --out copy --allow-downgrade")
        .exits(0);
    assert!(installed().contains("1.9.0"));
}

#[test]
fn the_hash_of_a_zip_is_told_from_its_content_digest() {
    let sandbox = Sandbox::with_skill("Sort them.\n");
    sandbox.run("pack demo --out a.zip").exits(0);
    let verify = |bytes: &[u8]| {
        sandbox
            .run(&format!("verify a.zip --digest sha256:{}", sha256(bytes)))
            .exits(1)
    };

    verify(&sandbox.bytes("a.zip")).says("the other kind of digest");
    assert!(!verify(b"").output().contains("other kind"));
}

#[test]
fn strict_packing_stops_at_a_warning() {
    let sandbox = Sandbox::with_skill("Read [it](references/gone.md).\n");

    sandbox
        .run("pack demo --strict --out a.zip")
        .exits(1)
        .says("missing-file");
    assert!(!sandbox.has("a.zip"));
    sandbox.run("pack demo --out a.zip").exits(0);
}

#[test]
fn adapting_moves_refused_keys_in_the_bundle_alone() {
    let header = "version: 1.10\ntags:\n  - a\n  - b\nlicense: MIT\nhooks: { Stop: [1] }\nmetadata:\n  owner: team\n";
    let source = skill_md("demo", header, "Read [it](references/gone.md).\n");
    let sandbox = Sandbox::new();
    sandbox.write("demo/SKILL.md", &source);
    let pack = "pack demo --target claude-upload --out a.zip";

    sandbox.run(pack).exits(1);
    sandbox
        .run("pack demo --adapt --out a.zip")
        .exits(2)
        .says("--target");
    let line = source.lines().count();
    sandbox
        .run(&format!("{pack} --adapt"))
        .exits(0)
        .says("`version`, `tags` and `hooks`")
        .says(&format!("SKILL.md:{line}:"));

    assert_eq!(sandbox.read("demo/SKILL.md"), source);
    sandbox.run("check a.zip --target claude-upload").exits(0);
    sandbox.run("unpack a.zip --out copy").exits(0);
    let packed = sandbox.read("copy/demo/SKILL.md");
    let fields: Value = serde_yaml::from_str(packed.split("---").nth(1).unwrap()).unwrap();
    assert_eq!(fields["license"], "MIT");
    assert_eq!(
        fields["metadata"],
        json!({ "owner": "team", "version": "1.10", "tags": "a, b", "hooks": "{\"Stop\":[1]}" })
    );
}

#[cfg(unix)]
#[test]
fn a_published_version_keeps_its_signature() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "demo/SKILL.md",
        skill_md("demo", "metadata:\n  version: 1.0.0\n", "Sort them.\n"),
    );
    sandbox
        .shell("openssl genpkey -algorithm ed25519 -out key.pem")
        .exits(0);
    let pack = "pack demo --index --out site";

    for options in ["", "--sign key.pem", ""] {
        sandbox.run(&format!("{pack} {options}")).exits(0);
    }
    let url = index_entry(&sandbox)["url"].as_str().unwrap().to_owned();
    sandbox
        .run(&format!("verify {SITE}/{url}"))
        .exits(0)
        .says("It has a signature");
}

#[cfg(unix)]
#[test]
fn a_clean_repository_has_no_change_however_it_is_laid_out() {
    let sandbox = Sandbox::new();
    sandbox
        .skill("lib/linked")
        .link("skills/linked", "../lib/linked")
        .skill("skills/inner/own");
    sandbox
        .skill("skills/plain")
        .write("skills/plain/a.csv", "a\n")
        .write("skills/plain/b.log", "b\n");
    sandbox.shell("cd skills/inner; git init -q; git add -A; git -c user.name=a -c user.email=a@example.com commit -qm a").exits(0);
    sandbox
        .commit()
        .write(".git/info/exclude", "*.log\n")
        .write(".home/.config/git/ignore", "*.csv\n");
    sandbox.git("config core.autocrlf true");

    sandbox
        .run("diff --base HEAD skills")
        .exits(0)
        .says("0 skills changed, 3 unchanged.");
    sandbox.write("skills/inner/own/more.txt", "");
    sandbox
        .run("diff --base HEAD skills --check-version")
        .exits(1)
        .says("more.txt");
}

#[cfg_attr(windows, ignore = "needs git")]
#[test]
fn the_gate_follows_a_move_and_passes_a_first_version_and_a_repair() {
    let sandbox = released("2.0.0", "{", "{}");
    sandbox.write(
        "skills/other/SKILL.md",
        skill_md("other", "version: 1.0.0\n", "Sort them.\n"),
    );
    write_version(&sandbox, "2.0.1", "{}", "{}");
    sandbox
        .run("diff --base HEAD --check-version")
        .exits(0)
        .says("It did not load, and now does.");

    write_version(&sandbox, "1.0.0", "{}", "{}");
    sandbox.rename("skills/demo", "moved/demo");
    sandbox
        .run("diff --base HEAD --check-version moved")
        .exits(1)
        .says("goes down");
}
