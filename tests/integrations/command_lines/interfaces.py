"""Interfaces made at random, in a form that each library can be given."""

import random
from dataclasses import dataclass, field

# Several share a start, so that abbreviations are sometimes ambiguous.
OPTION_NAMES = ["unit", "units", "width", "wall_height", "level", "limit", "output", "only", "verbose", "hard"]
POSITIONAL_NAMES = ["source", "target", "extra"]
COMMAND_NAMES = ["show", "add", "remove_all", "sync"]
CHOICES = ["ft", "m", "yd"]


@dataclass
class Parameter:
    name: str
    kind: str  # text, integer, number, choice, switch, toggle or counter
    count: str = "one"  # one, optional, any, some or two
    is_option: bool = True
    short: str = ""
    is_required: bool = False
    is_repeatable: bool = False

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    @property
    def takes_value(self) -> bool:
        return self.kind not in ("switch", "toggle", "counter")


@dataclass
class Command:
    name: str
    options: list[Parameter]
    positionals: list[Parameter]
    children: list["Command"] = field(default_factory=list)
    needs_child: bool = True
    exclusive: list[Parameter] = field(default_factory=list)
    needs_one_of_exclusive: bool = False
    allows_abbreviations: bool = True


def command(rng: random.Random, library: str, name: str = "cli", depth: int = 0) -> Command:
    result = Command(name, options(rng, library), [])

    if library != "node" and depth < 2 and rng.random() < 0.3 / (depth + 1):
        names = rng.sample(COMMAND_NAMES, rng.randint(2, 3))
        result.children = [command(rng, library, f"{child}{depth or ''}", depth + 1) for child in names]
        result.needs_child = rng.random() < 0.7
    if not result.children or rng.random() < 0.2:
        result.positionals = positionals(rng, library)

    if library == "argparse":
        result.allows_abbreviations = rng.random() < 0.8
        optional = [option for option in result.options if not option.is_required]
        if len(optional) >= 2 and rng.random() < 0.3:
            result.exclusive = rng.sample(optional, 2)
            result.needs_one_of_exclusive = rng.random() < 0.4
    return result


def options(rng: random.Random, library: str) -> list[Parameter]:
    result: list[Parameter] = []

    for name in rng.sample(OPTION_NAMES, rng.randint(0, 5)):
        kinds = ["text", "switch"]
        if library != "node":
            kinds += ["integer", "number", "choice", "toggle", "counter"]
        option = Parameter(name, rng.choice(kinds))

        if rng.random() < 0.6 and name[0] not in ["h", *(other.short for other in result)]:
            option.short = name[0]
        if option.takes_value and library != "node":
            option.is_required = rng.random() < 0.2
            counts = ["optional", "any", "some", "two"] if library == "argparse" else ["two"]
            option.count = rng.choice(counts) if rng.random() < 0.3 else "one"
        option.is_repeatable = option.takes_value and option.count == "one" and rng.random() < 0.2
        result.append(option)
    return result


def positionals(rng: random.Random, library: str) -> list[Parameter]:
    if library == "node":
        return [Parameter("rest", "text", "any", is_option=False)] if rng.random() < 0.5 else []

    result: list[Parameter] = []
    for name in POSITIONAL_NAMES[: rng.randint(0, 3)]:
        count = rng.choice(["one", "one", "one", "optional", "any", "some", "two"])
        # click takes only one list of any length.
        if library != "argparse" and count in ("any", "some") and any(one.count in ("any", "some") for one in result):
            count = "one"
        kinds = ["text", "text", "integer"] + (["choice"] if count != "any" else [])
        result.append(Parameter(name, rng.choice(kinds), count, is_option=False))

        # Typer takes no required argument after an optional one.
        if library == "typer" and count in ("optional", "any"):
            break
    return result
