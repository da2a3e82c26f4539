"""Read a request as it was sent: JSON, or as Python prints it."""

import ast
import io
import json
from typing import Any, BinaryIO

from tokenprism.errors import TokenprismError
from tokenprism.features.chat.messages import MOST_TURNS, WRONG_COUNT, Request, checked
from tokenprism.features.chat.parts import MessageReader, parsed_if_json
from tokenprism.files import text
from tokenprism.i18n import N_
from tokenprism.notes import Note
from tokenprism.text.escaping import excerpt
from tokenprism.text.limits import MAX_CHARACTERS, TOO_LONG

LONGEST_REQUEST = 15_000_000
"""In characters. It is far above the limit on text, because images come inside a request."""
_MESSAGE_KEYS = ("messages", "input", "conversation")
_SYSTEM_KEYS = ("system", "instructions")
_TOOL_KEYS = ("tools", "functions")
_VARIABLE_KEYS = (
    *("enable_thinking", "reasoning_effort", "documents", "continue_final_message"),
    *("model_identity", "builtin_tools", "date_string"),
)
# These steer the sampling or the server, and never reach a template.
_SETTINGS = {
    *("model", "stream", "stream_options", "temperature", "top_p", "top_k", "min_p", "n", "seed", "stop"),
    *("max_tokens", "max_completion_tokens", "max_output_tokens", "stop_sequences", "user", "store"),
    *("frequency_penalty", "presence_penalty", "repetition_penalty", "logit_bias", "logprobs"),
    *("top_logprobs", "metadata", "service_tier", "parallel_tool_calls"),
}


def request_text(stream: BinaryIO, name: str, encoding: str | None = None) -> tuple[str, str]:
    """A file's text for `read_request`, and the encoding that was used."""
    data = stream.read(LONGEST_REQUEST + 1)
    if len(data) > LONGEST_REQUEST:
        template = N_("{name} is over {limit} MB, which is the limit for a request. Take out its images.")
        raise TokenprismError(template, name=name, limit=LONGEST_REQUEST // 10**6)
    encoding = encoding or text.detect(data, name)
    return "".join(text.lines(io.BytesIO(data), name, encoding)), encoding


def read_request(pasted: str) -> Request:
    """An OpenAI-style or Anthropic-style body, a list of messages, or one message.

    >>> read_request("{'system': 'Be brief.', 'messages': [{'role': 'user', 'content': 'Hi'}]}").messages
    [{'role': 'system', 'content': 'Be brief.'}, {'role': 'user', 'content': 'Hi'}]
    """
    if len(pasted) > LONGEST_REQUEST:
        raise TokenprismError(TOO_LONG, length=len(pasted), limit=LONGEST_REQUEST)
    data = parsed_if_json(parse(pasted.lstrip("\ufeff").strip()))  # a log may hold the body as a string
    if isinstance(data, list) and data and all(map(_is_body, data)):
        if len(data) > 1:
            several = N_("This holds {count:,} requests. Give one, or check them all on the Dataset page.")
            raise TokenprismError(several, count=len(data))
        data = data[0]
    if not isinstance(data, dict) or "role" in data:
        data = {"messages": [data] if isinstance(data, dict) else data}
    body: dict[str, Any] = {str(key): value for key, value in data.items() if value is not None}
    body |= _take_dict(body, "extra_body")

    items = _take(body, _MESSAGE_KEYS)
    items = [{"role": "user", "content": items}] if isinstance(items, str) and "input" in data else items
    if not isinstance(items, list) or not 1 <= len(items) <= MOST_TURNS:
        raise TokenprismError(WRONG_COUNT, most=MOST_TURNS)
    reader = MessageReader()
    if system := _take(body, _SYSTEM_KEYS):
        reader.read({"role": "system", "content": system}, 1)
    for number, item in enumerate(items, 1):
        reader.read(item, number)

    tools = parsed_if_json(_take(body, _TOOL_KEYS)) or None
    variables = {key: body.pop(key) for key in _VARIABLE_KEYS if key in body}
    variables |= _take_dict(body, "chat_template_kwargs")
    if isinstance(body.get("reasoning"), dict) and "effort" in body["reasoning"]:
        variables.setdefault("reasoning_effort", body.pop("reasoning")["effort"])
    answers_next = bool(reader.messages) and reader.messages[-1]["role"] != "assistant"
    prompt = bool(body.pop("add_generation_prompt", answers_next))
    template = body.pop("chat_template") if isinstance(body.get("chat_template"), str) else None

    notes = reader.notes()
    if body.get("tool_choice") == "auto":  # the default
        del body["tool_choice"]
    if unread := tuple(key for key in body if key not in _SETTINGS):
        message = N_(
            "Left out of the request: {names}. If the template needs one, put it under chat_template_kwargs."
        )
        notes.append(Note(message, {"names": unread}, "unread_keys"))
    tools = list(map(_tool, tools)) if isinstance(tools, list) else tools
    return checked(Request(reader.messages, tools, variables, prompt, template, tuple(notes)))


def read_tools(typed: str) -> Any:
    """A list of tools, or one, as JSON or as Python prints it."""
    try:
        data = parse(typed.strip())
    except TokenprismError as error:
        template = N_("The tools are not JSON: look at line {line}, column {column}, near {excerpt}.")
        raise TokenprismError(template, **error.values) from None
    return as_tools(data)


def as_tools(data: object) -> list[Any]:
    return list(map(_tool, data if isinstance(data, list) else [data]))


def _is_body(item: object) -> bool:
    return isinstance(item, dict) and not item.keys() & {"role", "type"} and bool(item.keys() & _MESSAGE_KEYS)


def _take(body: dict[str, Any], keys: tuple[str, ...]) -> Any:
    return next((body.pop(key) for key in keys if key in body), None)


def _take_dict(body: dict[str, Any], key: str) -> dict[str, Any]:
    return body.pop(key) if isinstance(body.get(key), dict) else {}


def _tool(tool: Any) -> Any:
    """In the shape of OpenAI's chat API, which is the one that templates read."""
    if not isinstance(tool, dict) or "function" in tool or "name" not in tool:
        return tool
    function = {"parameters" if key == "input_schema" else key: tool[key] for key in tool if key != "type"}
    return {"type": "function", "function": function}


def parse(pasted: str) -> object:
    """JSON, JSON Lines, or a value as Python prints it."""
    try:
        return json.loads(pasted, strict=False)
    except (ValueError, RecursionError) as error:
        fault: Exception = error
    lines, values, lines_before = pasted.split("\n"), [], 0
    for number, line in enumerate(lines):
        try:
            values += [json.loads(line)] if line.strip() else []
        except (ValueError, RecursionError) as error:
            if values:
                fault, lines_before = error, number
            break
    else:
        return values
    if len(pasted) <= 2 * MAX_CHARACTERS:  # Python's syntax tree takes a hundred times the text's size
        try:
            return _literal(ast.parse(pasted, mode="eval").body)
        except SyntaxError as error:
            if not values and pasted.lstrip("[{ \r\n\t").startswith("'"):
                fault = error
        except (ValueError, TypeError, RecursionError, MemoryError):
            pass
    row = lines_before + (getattr(fault, "lineno", None) or 1)
    column = getattr(fault, "colno", None) or getattr(fault, "offset", None) or 1
    raise TokenprismError(
        N_(
            "This is not JSON: look at line {line}, column {column}, near {excerpt}, for a quote, colon, "
            "comma or bracket that is missing or full-width."
        ),
        line=row,
        column=column,
        excerpt=excerpt(lines[min(row, len(lines)) - 1], column),
    )


def _literal(node: ast.expr | None) -> Any:
    """A literal, in which an object that prints as `Message(role='user')` becomes a dict. Nothing is run."""
    match node:
        case ast.Call(args=[], keywords=keywords):
            return {keyword.arg: _literal(keyword.value) for keyword in keywords}
        case ast.Dict(keys=keys, values=values):
            return dict(zip(map(_literal, keys), map(_literal, values), strict=True))
        case ast.List(elts=items) | ast.Tuple(elts=items):
            return list(map(_literal, items))
        case ast.Name(id="true" | "false" | "null" as word):
            return json.loads(word)
    return ast.literal_eval(node or "")
