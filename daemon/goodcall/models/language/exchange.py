"""What goes to a back end, and what comes back."""

import json
import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import msgspec

from goodcall.models.language.failures import ModelError

MAX_REPLY_BYTES = 2 << 20
MAX_ANSWER_TOKENS = 8192
POLL_SECONDS = 0.05

T = TypeVar("T", bound=msgspec.Struct)

# The keywords that every provider's strict mode takes. Other limits are checked when the answer is read.
_PORTABLE = ("type", "enum", "description")
_OPENING = re.compile(r'\{\s*+"')
_INSIDE_ANOTHER = re.compile(r"""\s*+(?:[\]}]|,\s*+[{"])""")
_MOST_OBJECTS = 500  # each broken one costs a pass over the text


@dataclass(frozen=True)
class ModelRequest:
    system: str
    prompt: str
    schema: dict[str, Any]


@dataclass(frozen=True)
class ModelReply:
    text: str
    tokens: int | None = None  # in and out, as the provider counted them


class CallLimits:
    """How long a call may go on."""

    def __init__(self, seconds: float, cancelled: Callable[[], bool]) -> None:
        self.seconds, self._cancelled = seconds, cancelled
        self._deadline = time.monotonic() + seconds

    def check(self) -> None:
        if self._cancelled():
            raise ModelError("cancelled", "the call to the model was cancelled")
        if time.monotonic() > self._deadline:
            raise self.ran_out()

    def ran_out(self) -> ModelError:
        return ModelError("timeout", f"the model gave no answer in {self.seconds:g} seconds (model.timeout_seconds)")


def count_tokens(text: str) -> int:
    """A rough count that errs high, in any script."""
    return len(text.encode(errors="replace")) * 2 // 7 + 1


def strict_schema(answer: type[msgspec.Struct], *, all_required: bool = True) -> dict[str, Any]:
    """The JSON schema of `answer`, with no other field allowed. Providers' strict modes need all to be required."""
    schema = msgspec.json.schema(answer)
    definitions = schema.pop("$defs")
    recursive: set[str] = set()

    def strict(node: dict[str, Any], within: tuple[str, ...]) -> dict[str, Any]:
        if "$ref" in node:
            name = node["$ref"].rpartition("/")[2]
            if name in within:
                recursive.add(name)
                return {"$ref": node["$ref"]}
            return strict(definitions[name], (*within, name))
        result = {key: node[key] for key in _PORTABLE if key in node}
        if "enum" in node and all(isinstance(value, str) for value in node["enum"]):
            result["type"] = "string"
        if "anyOf" in node:
            result["anyOf"] = [strict(option, within) for option in node["anyOf"]]
        if isinstance(node.get("items"), dict):
            result["items"] = strict(node["items"], within)
        if "properties" in node:
            fields = {name: strict(field, within) for name, field in node["properties"].items()}
            required = list(fields) if all_required else node.get("required", [])
            result |= {"properties": fields, "required": required, "additionalProperties": False}
        return result

    root = strict(schema, ())
    while missing := recursive - root.get("$defs", {}).keys():
        root.setdefault("$defs", {}).update({name: strict(definitions[name], (name,)) for name in missing})
    return root


def read_answer(text: str, answer: type[T]) -> T:
    """The last object in `text`, which a model without a schema mode may wrap in a fence or lead with its thoughts."""
    try:
        return msgspec.json.decode(_last_object(text).encode(errors="replace"), type=answer)
    except msgspec.ValidationError:
        raise ModelError("bad_answer", "the model's answer does not fit the schema") from None
    except (ValueError, RecursionError):
        raise ModelError("bad_answer", "the model's answer is not JSON, or was cut short") from None


def _last_object(text: str) -> str:
    """Returns the last outermost JSON object, or "" if that one is broken: a draft before it is not the answer."""
    found, position = text, 0
    for _ in range(_MOST_OBJECTS):
        if not (opening := _OPENING.search(text, position)):
            return found
        start = opening.start()
        try:
            position = json.JSONDecoder().raw_decode(text, start)[1]
            found = "" if _INSIDE_ANOTHER.match(text, position) else text[start:position]
        except json.JSONDecodeError as error:
            # A stray quote in the thoughts can run on into the answer's opening brace and quote.
            found, position = "", max(start + 1, error.pos - 2)
    return ""
