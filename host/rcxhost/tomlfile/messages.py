"""pydantic's complaints, in the words of someone who edits a file."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple, get_args

from pydantic import BaseModel, ValidationError

from rcxc.diagnostics import did_you_mean
from rcxhost.tomlfile.tables import SettingError, show

_REQUIREMENTS = {
    "int_type": "a whole number",
    "float_type": "a number",
    "finite_number": "a number",
    "bool_type": "true or false",
    "string_type": "text in quotes",
    "string_too_short": "a file's name",
    "string_pattern_mismatch": "a file's name",
    "tuple_type": "a list, such as [2, 2, 2, 2]",
    "list_type": "a list",
    "dict_type": "a table",
    "model_type": "a table",
    "greater_than": "more than {gt:g}",
    "greater_than_equal": "at least {ge:g}",
    "less_than_equal": "at most {le:g}",
    "multiple_of": "a multiple of {multiple_of}",
    "enum": "{expected}",
}


class Fault(NamedTuple):
    keys: tuple[str | int, ...]
    message: str
    hint: str


def explain(error: ValidationError, model: type[BaseModel], sample: str) -> list[Fault]:
    details = error.errors()
    # A misspelt key is also a missing one; its spelling is the thing to mend.
    misspelt = {detail["loc"][:-1] for detail in details if detail["type"] == "extra_forbidden"}
    return [
        _explain(detail, model, sample)
        for detail in details
        if detail["type"] != "missing" or detail["loc"][:-1] not in misspelt
    ]


def _explain(detail: Mapping[str, Any], model: type[BaseModel], sample: str) -> Fault:
    kind, context, value = detail["type"], detail.get("ctx", {}), detail["input"]
    cause = context.get("error")
    keys = (*detail["loc"], *(cause.keys if isinstance(cause, SettingError) else ()))
    name = f"'{'.'.join(key for key in keys if isinstance(key, str))}'"
    if isinstance(cause, SettingError):
        return Fault(keys, f"{name} {cause}", cause.hint)
    if kind == "extra_forbidden":
        return Fault(keys, f"{name} is not a setting", _nearest_key(keys, model))
    if kind == "missing":
        return Fault(keys, f"{name} is missing", f"{sample} to compare with")
    if kind == "list_type" and isinstance(value, dict):
        return Fault(keys, f"{name} is a list of tables", f"write [[{name[1:-1]}]], with two brackets")
    if kind == "too_short":
        return Fault(keys, f"{name} is empty", "add a table such as [robots.rover]")
    if kind == "too_long":
        return Fault(keys, f"{name} may hold at most {context['max_length']} entries", "")
    if kind not in _REQUIREMENTS:
        return Fault(keys, f"{name} is not valid: {detail['msg']}", "")
    hint = did_you_mean(str(value), re.findall(r"'(\w+)'", context["expected"])) if kind == "enum" else ""
    return Fault(keys, f"{name} must be {_REQUIREMENTS[kind].format(**context)}, not {show(value)}", hint)


def _nearest_key(keys: tuple[Any, ...], root: type[BaseModel]) -> str:
    table: Any = root
    for key in keys[:-1]:
        is_model = isinstance(table, type) and issubclass(table, BaseModel)
        table = table.model_fields[key].annotation if is_model else get_args(table)[-1]  # Of a dict or list.
    for name, field in root.model_fields.items():
        if keys[-1] in getattr(field.annotation, "model_fields", ()):
            return f"'{keys[-1]}' belongs under [{name}]"
    if keys[-1] in root.model_fields and not did_you_mean(keys[-1], table.model_fields):
        return f"'{keys[-1]}' belongs above the first table"
    return did_you_mean(keys[-1], table.model_fields) or f"the keys here are {', '.join(table.model_fields)}"
