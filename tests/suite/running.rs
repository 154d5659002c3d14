//! `run`: what a tool gets, what it cannot reach, and how it ends. `web/test/` compares its results with a browser's.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::json;

use crate::support::{BINARY, Run, Sandbox};

/// A skill whose tool runs the `code` of its input.
fn with_probe() -> Sandbox {
    let sandbox = Sandbox::with_skill("Sort them.\n");
    let tool = "export function run({ code }: { code: string }, context: unknown) {
        return (0, eval)(`(async (context) => { ${code} })`)(context);
    }";
    sandbox.write("demo/scripts/probe.ts", tool);
    sandbox
}

fn probe(sandbox: &Sandbox, code: &str, options: &[&str]) -> Run {
    let input = json!({ "code": code }).to_string();
    sandbox.run_with(&[&["run", "demo", "probe", "--input", &input], options].concat())
}

#[test]
fn a_folder_and_its_bundles_give_the_same_result() {
    let sandbox = Sandbox::new();
    sandbox.run("new adder --template typescript").exits(0);
    sandbox.write("input.json", "\u{feff}{\"numbers\": [2, 3]}\r\n");
    sandbox.run("pack adder -o a.zip").exits(0);
    sandbox.run("pack adder --compile -o b.zip").exits(0);
    sandbox.run("unpack b.zip -o copy").exits(0);

    for command in [
        "run adder total --input @input.json",
        "run a.zip adder__total --input @input.json",
        "run b.zip total --input @input.json",
        "run copy/adder total --input @input.json",
    ] {
        let run = sandbox.run(command).exits(0);
        assert_eq!(run.stdout, "5\n", "{command}");
    }

    #[cfg(unix)]
    assert_eq!(
        sandbox
            .shell("skill-lint run b.zip total --input - <input.json")
            .stdout,
        "5\n"
    );
}

#[test]
fn input_that_does_not_fit_never_reaches_the_tool() {
    let sandbox = with_probe();

    sandbox
        .run("run demo probe")
        .exits(1)
        .says("code is missing");
    sandbox
        .run("run demo probe --input {code")
        .exits(1)
        .says("no JSON");
    let result = sandbox
        .run(r#"run demo probe --input {"code":1} --format json"#)
        .exits(1)
        .json();
    assert_eq!(result["isError"], true);
}

#[test]
fn a_large_input_is_checked_and_passed_on() {
    let sandbox = Sandbox::new();
    sandbox.run("new adder --template typescript").exits(0);
    sandbox.write(
        "input.json",
        json!({ "numbers": vec![1; 600_000] }).to_string(),
    );

    assert_eq!(
        sandbox
            .run("run adder total --input @input.json")
            .exits(0)
            .stdout,
        "600000\n"
    );
}

#[test]
fn what_cannot_run_is_named() {
    let sandbox = with_probe();
    sandbox.run("run demo other").exits(2).says("`demo__probe`");

    sandbox
        .run_under(
            &[("PATH", "/nowhere")],
            r#"run demo probe --input {"code":""}"#,
        )
        .exits(2)
        .says("no `node` on PATH");

    sandbox.write("demo/scripts/other.ts", "export function run( {");
    probe(&sandbox, "", &[]).exits(1).says("syntax-error");
}

#[test]
fn a_changed_bundle_does_not_run() {
    let sandbox = with_probe();
    sandbox.run("pack demo --compile -o a.zip").exits(0);
    sandbox.run("unpack a.zip -o copy").exits(0);
    sandbox.write("copy/demo/references/added.md", "More.");

    sandbox
        .run(r#"run copy/demo probe --input {"code":""}"#)
        .exits(1)
        .says("invalid-bundle");
}

#[test]
fn a_throw_names_the_lines_of_the_source() {
    let sandbox = Sandbox::with_skill("Sort them.\n");
    let tool = "import { fail } from './lib/fail.ts';\r\ninterface Input {\r\n  a?: string;\r\n}\r\n\
        export function run(_: Input) {\r\n  return String(\r\n    fail(),\r\n  );\r\n}\r\n";
    let helper =
        "type Code = 1;\n\nexport function fail(): Code {\n  throw new RangeError('too far');\n}\n";
    sandbox
        .write("demo/scripts/tool.ts", tool)
        .write("demo/scripts/lib/fail.ts", helper);

    assert_eq!(
        sandbox.run("run demo tool").exits(1).stderr,
        "RangeError: too far\n    at scripts/lib/fail.ts:4\n    at scripts/tool.ts:7\n"
    );
}

#[test]
fn a_tool_has_only_a_workers_globals() {
    let sandbox = with_probe();
    let names =
        "return ['process', 'require', 'Buffer', 'global', 'setImmediate', 'self', 'URL', 'crypto']
        .filter((name) => name in globalThis).join()";
    assert_eq!(probe(&sandbox, names, &[]).stdout, "self,URL,crypto\n");

    for code in [
        "return URL.constructor('return process.pid')()",
        "return context.readAsset.constructor('return process.pid')()",
        "await import('node:fs')",
        "await Promise.resolve('import(`node:fs`)').then(eval)",
    ] {
        probe(&sandbox, code, &[]).exits(1).says("Error");
    }
}

#[test]
fn a_tool_reads_only_what_its_bundle_would_hold() {
    let sandbox = with_probe();
    sandbox
        .write("demo/references/guide.md", "Read me.")
        .write("demo/references/private.md", "hidden-word")
        .write("demo/assets/.env", "hidden-word")
        .write("demo/.gitignore", "private.md\n");

    assert_eq!(
        probe(&sandbox, "return context.readReference('guide.md')", &[]).stdout,
        "Read me.\n"
    );
    for call in [
        "readReference('private.md')",
        "readAsset('.env')",
        "readAsset('../SKILL.md')",
    ] {
        let run = probe(&sandbox, &format!("return context.{call}"), &[]).exits(1);
        assert!(!run.output().contains("hidden-word"));
    }
}

/// Answers each request with a redirect to `location`, or else with JSON.
fn serve_on_loopback(location: Option<String>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let origin = format!("http://{}", listener.local_addr().unwrap());
    let status = match location {
        Some(location) => format!("302 Found\r\nLocation: {location}"),
        None => "200 OK".to_owned(),
    };

    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            BufReader::new(&stream)
                .lines()
                .map_while(Result::ok)
                .find(String::is_empty);
            let _ = write!(
                stream,
                "HTTP/1.1 {status}\r\nContent-Length: 7\r\nConnection: close\r\n\r\n{{\"a\":1}}"
            );
        }
    });
    origin
}

#[test]
fn a_request_and_its_redirects_go_only_to_allowed_origins() {
    let sandbox = with_probe();
    let data = serve_on_loopback(None);
    let redirect = serve_on_loopback(Some(data.clone()));
    let code = format!("return (await fetch('{redirect}')).json()");

    probe(&sandbox, &code, &[]).exits(1).says("Failed to fetch");
    probe(&sandbox, &code, &["--allow-origin", &redirect])
        .exits(1)
        .says("Failed to fetch");
    let run = probe(
        &sandbox,
        &code,
        &["--allow-origin", &redirect, "--allow-origin", &data],
    );
    assert_eq!(run.exits(0).stdout, "{\"a\":1}\n");
}

#[test]
fn a_question_is_answered_with_no_unless_the_user_says_yes() {
    let sandbox = with_probe();
    let code = "return String(await context.confirm('Go on?'))";

    assert_eq!(probe(&sandbox, code, &[]).says("Go on?").stdout, "false\n");
    assert_eq!(probe(&sandbox, code, &["--yes"]).stdout, "true\n");
}

#[cfg(unix)]
#[test]
fn artifacts_stay_inside_the_named_folder() {
    let sandbox = with_probe();
    let write = |path: &str| {
        let code = format!("await context.writeArtifact('{path}', new Uint8Array([0, 255]))");
        probe(&sandbox, &code, &["--out", "out"])
    };

    write("a/b.bin").exits(0);
    assert_eq!(sandbox.bytes("out/a/b.bin"), [0, 255]);

    sandbox.link("out/link", "../demo");
    write("../b.bin").exits(1);
    write("link/b.bin").exits(2).says("is a link");
    write(".git/config").exits(2).says("hidden");
    assert!(!sandbox.has("b.bin") && !sandbox.has("demo/b.bin") && !sandbox.has("out/.git"));
}

#[test]
fn results_and_logs_do_not_drive_the_terminal() {
    let run = probe(
        &with_probe(),
        r"console.log('\x1b[2J'); return 'a\x1b[2J\n\tb\ud83d'",
        &[],
    )
    .exits(0);

    assert_eq!(run.stdout, "a\\u{1b}[2J\n\tb\u{fffd}\n");
    assert_eq!(run.stderr, "\\u{1b}[2J\n");
}

#[test]
fn a_tool_that_never_ends_is_stopped() {
    for code in [
        "for (;;);",
        "await new Promise(() => {})",
        "for (;;) console.log(1)",
    ] {
        probe(&with_probe(), code, &["--timeout", "0.3"])
            .exits(1)
            .says("stopped after 0.3 s");
    }
}

#[cfg(unix)]
#[test]
fn killing_skill_lint_leaves_no_process() {
    let sandbox = with_probe();
    let input = json!({ "code": "console.log('busy'); for (;;);" }).to_string();
    let mut run = Command::new(BINARY)
        .args(["run", "demo", "probe", "--input", &input])
        .current_dir(sandbox.path(""))
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    BufReader::new(run.stderr.take().unwrap())
        .read_line(&mut String::new())
        .unwrap();

    let child_of = |parent: &str| sandbox.shell(&format!("pgrep -P {parent}")).exits(0).stdout;
    let node = child_of(child_of(&run.id().to_string()).trim());
    run.kill().unwrap();
    run.wait().unwrap();

    let start = Instant::now();
    while sandbox.shell(&format!("kill -0 {node}")).code == 0 {
        assert!(
            start.elapsed() < Duration::from_secs(20),
            "Node is still there"
        );
    }
}
