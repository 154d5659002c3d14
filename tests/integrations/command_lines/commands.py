"""Commands for an interface: a right one, and then perhaps a few slips."""

import random

from .interfaces import CHOICES, OPTION_NAMES, Command, Parameter

STRAY_WORDS = ["a.txt", "7", "-3", "2.5", "ft", "inch", "--", "-", "-x", "--help", "two words", "-1e3", "show"]


def words(rng: random.Random, script: Command) -> list[str]:
    result = right_words(rng, script)
    for _ in range(rng.choice([0, 0, 1, 1, 2])):
        slip(rng, result)
    return result


def right_words(rng: random.Random, command: Command) -> list[str]:
    groups = [values(rng, positional) for positional in command.positionals]

    for option in command.options:
        if option.is_required or rng.random() < 0.4:
            for _ in range(rng.choice([1, 1, 1, 2])):
                groups.insert(rng.randint(0, len(groups)), option_words(rng, option, command))

    result = [word for group in groups for word in group]
    if command.children and rng.random() < 0.95:
        child = rng.choice(command.children)
        result += [child.name.replace("_", "-"), *right_words(rng, child)]
    return result


def values(rng: random.Random, parameter: Parameter) -> list[str]:
    if not parameter.takes_value:
        return []

    least, most = {"one": (1, 1), "optional": (0, 1), "any": (0, 2), "some": (1, 3), "two": (2, 2)}[parameter.count]
    pool = {"text": ["a.txt", "b"], "integer": ["3", "-4", "1_0"], "number": ["2.5", "-.5", "1e3"], "choice": CHOICES}
    return [rng.choice(pool[parameter.kind]) for _ in range(rng.randint(least, most))]


def option_words(rng: random.Random, option: Parameter, command: Command) -> list[str]:
    given = values(rng, option)
    style = rng.random()

    if option.short and style < 0.35:
        switches = [other.short for other in command.options if other.short and not other.takes_value]
        flag = "-" + (rng.choice(switches) if switches and style < 0.1 else "") + option.short
        return [flag + given[0], *given[1:]] if given and rng.random() < 0.4 else [flag, *given]

    flag = option.flag
    if option.kind == "toggle" and rng.random() < 0.5:
        flag = "--no" + flag[1:]
    if style > 0.9:
        flag = flag[: rng.randint(3, len(flag))]
    return [f"{flag}={given[0]}", *given[1:]] if given and rng.random() < 0.25 else [flag, *given]


def slip(rng: random.Random, result: list[str]) -> None:
    kind = rng.choice(["add", "add option", "drop", "replace", "move", "suffix"]) if result else "add"
    place = rng.randrange(len(result)) if result else 0

    if kind == "add":
        result.insert(rng.randint(0, len(result)), rng.choice(STRAY_WORDS))
    elif kind == "add option":
        result.insert(place, rng.choice(["--", "--", "-"]) + rng.choice(OPTION_NAMES))
    elif kind == "drop":
        del result[place]
    elif kind == "replace":
        result[place] = rng.choice(STRAY_WORDS)
    elif kind == "move":
        result.append(result.pop(place))
    else:
        result[place] += rng.choice(["s", "=1", "="])
