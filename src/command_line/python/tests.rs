use super::interface;
use crate::command_line::model::Command;
use crate::semantic::python::PythonModules;
use crate::tree::SkillTree;

const START: &str =
    "import argparse, click, os, sys\nparser = argparse.ArgumentParser(add_help=False)\n";

/// The interface of `a.py` in one line: `--unit=ft,m value (show: --json)`. An open command is `?`.
fn outline(files: &[(&str, &str)]) -> Option<String> {
    let mut tree = SkillTree::default();
    for (path, text) in files {
        tree.set_text(path, (*text).to_owned());
    }

    let modules = PythonModules::new(&tree);
    let script = modules.get("a.py").unwrap();
    assert!(script.file.error.is_none(), "{files:?}");
    interface(&modules, script).map(|found| outline_of(&found.command))
}

fn outline_of(command: &Command) -> String {
    if command.is_open {
        return "?".to_owned();
    }

    let mut words = Vec::new();
    for parameter in command.parameters.iter().filter(|one| !one.ends_run) {
        let choices = parameter.value.choice_words().join(",");
        words.push(
            format!("{}={choices}", parameter.title())
                .trim_end_matches('=')
                .to_owned(),
        );
    }
    for child in command.children() {
        words.push(format!("({}: {})", child.name(), outline_of(child)));
    }
    words.join(" ")
}

/// For code between the making of `parser` and its `parse_args`.
fn outline_with(code: &str) -> Option<String> {
    outline(&[("a.py", &format!("{START}{code}\nparser.parse_args()"))])
}

#[test]
fn constants_loops_and_helpers_are_followed() {
    for code in [
        "for name in ('a', 'b'):\n    parser.add_argument(f'--{name}')",
        "for name, more in {'a': {}, 'b': dict(type=int)}.items():\n    parser.add_argument('--' + name, **more)",
        "add = parser.add_argument\nadd('--a')\nadd(*['-b', '--b'])",
        "def add(p, *names, last=None):\n    for name in names: p.add_argument(name)\n    if last: p.add_argument(last)\nadd(parser, '--a', '--b')",
        "common = argparse.ArgumentParser(add_help=False)\ncommon.add_argument('--a')\nparser = argparse.ArgumentParser(parents=[common])\nparser.add_argument('--b')",
        "class Cli:\n    def __init__(self, p):\n        self.p = p\n    def add(self, name):\n        self.p.add_argument(name)\ncli = Cli(parser)\ncli.add('--a')\ncli.add('--b')",
        "if not os.path.exists('x'):\n    sys.exit(1)\nparser.add_argument('--a')\nparser.add_argument_group('More').add_argument('--b')",
        "if len(sys.argv) == 1:\n    parser.print_help()\nparser.add_argument('--a')\nparser.add_argument('--b')",
    ] {
        assert_eq!(outline_with(code).as_deref(), Some("--a --b"), "{code}");
    }
}

#[test]
fn choices_are_those_that_the_script_ends_up_with() {
    for code in [
        "UNITS = ['ft']\nUNITS.append('m')",
        "UNITS = sorted({'m': 1, 'ft': 2})",
        "import enum\nclass Unit(enum.Enum):\n    FT = 'ft'\n    M = 'm'\nUNITS = [unit.value for unit in Unit]",
        "UNITS = {}\ndef register(name):\n    def add(f):\n        UNITS[name] = f\n    return add\n@register('ft')\ndef a(): pass\n@register('m')\ndef b(): pass",
    ] {
        let code = format!("{code}\nparser.add_argument('-u', choices=UNITS)");
        assert_eq!(outline_with(&code).as_deref(), Some("-u=ft,m"), "{code}");
    }
}

#[test]
fn choices_that_may_change_are_dropped() {
    for change in [
        "if os.environ.get('X'): UNITS.append('m')",
        "UNITS += os.listdir()",
        "os.fill(UNITS)",
        "try:\n    import x\nexcept ImportError:\n    UNITS = ['m']",
        "UNITS = [unit for unit in UNITS if os.has(unit)]",
    ] {
        let code = format!("UNITS = ['ft']\n{change}\nparser.add_argument('-u', choices=UNITS)");
        assert_eq!(outline_with(&code).as_deref(), Some("-u"), "{change}");
    }
}

#[test]
fn an_interface_that_cannot_be_known_is_not_guessed() {
    for code in [
        "parser.add_argument(os.name)",
        "parser.add_argument('--a', **os.more)",
        "parser.add_argument('--a', action=os.Action)",
        "if os.name == 'nt': parser.add_argument('--a')",
        "for name in os.listdir(): parser.add_argument('--a')",
        "def add(p):\n    if os.old: return\n    p.add_argument('--a')\nadd(parser)",
        "os.add_options(parser)",
        "os.add_options([{'p': parser.add_argument_group()}])",
        "parser._actions.clear()",
        "parser.add_argument('a').nargs = '?'",
        "importlib = __import__('importlib')",
        "if '--old' in sys.argv: sys.exit()",
        "sys.argv.insert(1, 'show')",
        "if len(sys.argv) < 3: sys.exit()",
        "parser.parse_known_args()",
        "parser = argparse.ArgumentParser(fromfile_prefix_chars='@')",
        "class Own(argparse.ArgumentParser):\n    def parse_args(self): pass\nparser = Own()",
    ] {
        assert_eq!(outline_with(code), None, "{code}");
    }
}

#[test]
fn an_open_subcommand_leaves_the_others_known() {
    let code = "all = parser.add_subparsers()\nos.fill(all.add_parser('a'))\nall.add_parser('b').add_argument('--c')";
    assert_eq!(outline_with(code).as_deref(), Some("(a: ?) (b: --c)"));
}

#[test]
fn the_command_line_may_be_passed_along() {
    let outline_of_main = |call: &str| {
        let main = "def main(argv=None):\n    if os.bad: return 1\n    p = argparse.ArgumentParser()\n    p.add_argument('a')\n    p.parse_args(argv)\n";
        outline(&[(
            "a.py",
            &format!("{START}{main}if __name__ == '__main__':\n    {call}"),
        )])
    };

    assert_eq!(
        outline_of_main("raise SystemExit(main())").as_deref(),
        Some("a")
    );
    assert_eq!(
        outline_of_main("sys.exit(main(sys.argv[1:]))").as_deref(),
        Some("a")
    );
    assert_eq!(outline_of_main("main(sys.argv[2:])"), None);
    assert_eq!(outline_of_main("main(['x'])"), None);
}

#[test]
fn click_commands_come_from_other_files_and_own_decorators() {
    let shared = "import click\ndef common(f):\n    return click.option('--json', is_flag=True)(f)\n@click.command()\n@common\n@click.pass_context\ndef show_all(): pass";
    let script = "import click, os\nfrom lib.shared import show_all\n@click.group\ndef cli(): pass\ncli.add_command(show_all)\n@cli.command('add')\n@os.unknown\ndef other(): pass\ncli()";

    let found = outline(&[("a.py", script), ("lib/shared.py", shared)]);
    assert_eq!(found.as_deref(), Some("(show-all: --json) (add: ?)"));
}

#[test]
fn typer_names_a_command_only_if_there_are_several() {
    let start = "import typer\napp = typer.Typer()\n@app.command()\ndef show(name: str, dry_run: bool = False): pass\n";
    let outline_after = |more: &str| outline(&[("a.py", &format!("{start}{more}\napp()"))]);

    assert_eq!(outline_after("").as_deref(), Some("name --dry-run"));
    assert_eq!(
        outline_after("@app.callback()\ndef main(ctx: typer.Context): pass").as_deref(),
        Some("(show: name --dry-run)")
    );
}
