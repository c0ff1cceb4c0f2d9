"""The options of every command that compiles."""

import click

from rcxc.errors import UserError
from rcxc.targets import Target
from rcxhost.platforms import DEFAULT


def _parse_defines(
    _context: click.Context, _option: click.Parameter, texts: tuple[str, ...]
) -> dict[str, str]:
    defines: dict[str, str] = {}
    for text in texts:
        name, _, value = (part.strip() for part in text.partition("="))
        if not name.isidentifier() or not value:
            raise click.BadParameter(f"'{text}' is not NAME=VALUE")
        if defines.setdefault(name, value) != value:
            raise click.BadParameter(f"{name} is given two values, {defines[name]} and {value}")
    return defines


def _parse_passes(
    _context: click.Context, _option: click.Parameter, names: tuple[str, ...]
) -> frozenset[str]:
    passes = frozenset(name.strip().lower().replace("_", "-") for name in names)
    for name in sorted(passes):
        from rcxc.optimise.pipeline import require_pass  # Late, so that running an image does not load it.

        try:
            require_pass(name)
        except UserError as error:
            raise click.BadParameter(f"{error.message}; {error.hint}") from None
    return passes


target_option = click.option(
    "--target",
    type=click.Choice([target.value for target in Target], case_sensitive=False),
    callback=lambda _context, _option, name: Target(name) if name else None,
    help=f"The way to the brick. By default a roster's own, or {DEFAULT.target} if that takes the program.",
)
define_option = click.option(
    "-D",
    "defines",
    metavar="NAME=VALUE",
    multiple=True,
    callback=_parse_defines,
    help="Replace the value of a module-level Final.",
)
checked_option = click.option(
    "--unchecked",
    "checked",
    is_flag=True,
    callback=lambda _context, _option, is_off: not is_off,
    help="Leave the checks for overflow and other faults out of the image.",
)
optimise_option = click.option(
    "-O0",
    "optimise",
    is_flag=True,
    callback=lambda _context, _option, is_off: not is_off,
    help="Run none of the optimiser's passes.",
)
disable_pass_option = click.option(
    "--disable-pass",
    "disabled_passes",
    metavar="NAME",
    multiple=True,
    callback=_parse_passes,
    help="Leave out one of the optimiser's passes, such as inlining.",
)
