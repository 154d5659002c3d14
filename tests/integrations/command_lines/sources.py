"""Writes an interface as a script for each library."""

import json

from .interfaces import CHOICES, Command, Parameter

PYTHON_TYPES = {"text": "str", "integer": "int", "number": "float"}


def argparse_source(script: Command) -> str:
    lines = ["import argparse", f"UNITS = {CHOICES}"]
    lines.append(f"cli = argparse.ArgumentParser(allow_abbrev={script.allows_abbreviations})")
    return "\n".join([*lines, *argparse_lines(script, "cli"), "cli.parse_args()\n"])


def argparse_lines(command: Command, parser: str) -> list[str]:
    lines = []
    if command.exclusive:
        lines.append(f"group = {parser}.add_mutually_exclusive_group(required={command.needs_one_of_exclusive})")
    for parameter in command.options + command.positionals:
        owner = "group" if parameter in command.exclusive else parser
        lines.append(f"{owner}.add_argument({argparse_arguments(parameter)})")

    if command.children:
        lines.append(f"{parser}s = {parser}.add_subparsers(dest='{parser}', required={command.needs_child})")
    for child in command.children:
        name = f"{parser}_{child.name}"
        spelled = child.name.replace("_", "-")
        lines.append(f"{name} = {parser}s.add_parser('{spelled}', allow_abbrev={child.allows_abbreviations})")
        lines += argparse_lines(child, name)
    return lines


def argparse_arguments(parameter: Parameter) -> str:
    actions = {"switch": "'store_true'", "toggle": "argparse.BooleanOptionalAction", "counter": "'count'"}
    counts = {"optional": "'?'", "any": "'*'", "some": "'+'", "two": "2"}

    arguments = names(parameter)
    if parameter.kind in actions:
        arguments.append(f"action={actions[parameter.kind]}")
    elif parameter.kind == "choice":
        arguments.append("choices=UNITS")
    else:
        arguments.append(f"type={PYTHON_TYPES[parameter.kind]}")

    if parameter.count in counts:
        arguments.append(f"nargs={counts[parameter.count]}")
    if parameter.is_repeatable:
        arguments.append("action='append'")
    if parameter.is_required:
        arguments.append("required=True")
    return ", ".join(arguments)


def names(parameter: Parameter, *, with_negation: bool = False) -> list[str]:
    if not parameter.is_option:
        return [repr(parameter.name)]

    flag = parameter.flag
    if with_negation and parameter.kind == "toggle":
        flag += "/--no" + flag[1:]
    return [repr(flag)] + ([repr(f"-{parameter.short}")] if parameter.short else [])


def click_source(script: Command) -> str:
    return "\n".join(["import click", *click_lines(script, "click", "cli"), "cli()\n"])


def click_lines(command: Command, owner: str, variable: str) -> list[str]:
    kind = f"group(invoke_without_command={not command.needs_child})" if command.children else "command()"
    lines = [f"@{owner}.{kind}"]
    lines += [click_decorator(parameter) for parameter in command.options + command.positionals]
    lines += [f"def {command.name}(**values): pass", f"{variable} = {command.name}"]

    for child in command.children:
        lines += click_lines(child, variable, f"{variable}_{child.name}")
    return lines


def click_decorator(parameter: Parameter) -> str:
    types = {"switch": "is_flag=True", "toggle": "default=True", "counter": "count=True"}
    types |= {"choice": f"type=click.Choice({CHOICES})"}
    types |= {kind: f"type={name}" for kind, name in PYTHON_TYPES.items()}
    counts = {"optional": "required=False", "any": "nargs=-1", "some": "nargs=-1, required=True", "two": "nargs=2"}

    arguments = [*names(parameter, with_negation=True), types[parameter.kind]]
    if parameter.count in counts:
        arguments.append(counts[parameter.count])
    if parameter.is_repeatable:
        arguments.append("multiple=True")
    if parameter.is_required:
        arguments.append("required=True")
    return f"@click.{'option' if parameter.is_option else 'argument'}({', '.join(arguments)})"


def typer_source(script: Command) -> str:
    lines = ["import enum, typer", "from typing import Annotated, Optional", "class Unit(str, enum.Enum):"]
    lines += [f"    {choice.upper()} = '{choice}'" for choice in CHOICES]

    if not script.children:
        return "\n".join([*lines, typer_function(script), "typer.run(cli)\n"])
    return "\n".join([*lines, *typer_lines(script, "app"), "app()\n"])


def typer_lines(group: Command, app: str) -> list[str]:
    lines = [f"{app} = typer.Typer()", f"@{app}.callback(invoke_without_command={not group.needs_child})"]
    lines.append(typer_function(group))

    for child in group.children:
        if child.children:
            lines += typer_lines(child, f"{app}_{child.name}")
            lines.append(f"{app}.add_typer({app}_{child.name}, name='{child.name.replace('_', '-')}')")
        else:
            lines += [f"@{app}.command()", typer_function(child)]
    return lines


def typer_function(command: Command) -> str:
    parameters = [typer_parameter(parameter) for parameter in command.positionals + command.options]
    return f"def {command.name}({', '.join(['*', *parameters]) if parameters else ''}): pass"


def typer_parameter(parameter: Parameter) -> str:
    types = PYTHON_TYPES | {"choice": "Unit", "switch": "bool", "toggle": "bool", "counter": "int"}
    annotation = types[parameter.kind]
    if parameter.count == "two":
        annotation = f"tuple[{annotation}, {annotation}]"
    elif parameter.count in ("any", "some") or parameter.is_repeatable:
        annotation = f"list[{annotation}]"

    is_required = parameter.is_required or (not parameter.is_option and parameter.count not in ("optional", "any"))
    default = {"switch": "False", "toggle": "True", "counter": "0"}.get(parameter.kind, "None")
    if not is_required and default == "None":
        annotation = f"Optional[{annotation}]"

    if not parameter.is_option:
        return f"{parameter.name}: {annotation} = typer.Argument({'...' if is_required else default})"

    arguments = names(parameter, with_negation=True) if parameter.short or parameter.kind == "switch" else []
    if parameter.kind == "counter":
        arguments.append("count=True")
    annotated = f"{parameter.name}: Annotated[{annotation}, typer.Option({', '.join(arguments)})]"
    return annotated if is_required else f"{annotated} = {default}"


def node_settings(script: Command) -> dict[str, object]:
    options = {}
    for option in script.options:
        settings = {"type": "string" if option.takes_value else "boolean", "multiple": option.is_repeatable}
        options[option.flag[2:]] = settings | ({"short": option.short} if option.short else {})
    return {"options": options, "allowPositionals": bool(script.positionals)}


def node_source(script: Command) -> str:
    return f"import {{ parseArgs }} from 'node:util';\nparseArgs({json.dumps(node_settings(script))});\n"
