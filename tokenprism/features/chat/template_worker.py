"""Run a chat template, in a process of its own: a template is a stranger's program.

Jinja's sandbox guards attributes, but not time or memory. A message with the template starts a use, and is
answered with the variables that it reads. Each further one has a list of values for them, and is answered
with a text for each. This file imports nothing of the project, so that it starts at once.
"""

import json
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import datetime
from functools import cache
from typing import Any, ClassVar, NoReturn

import jinja2
from jinja2 import meta, nodes
from jinja2.ext import Extension, loopcontrols
from jinja2.parser import Parser
from jinja2.sandbox import ImmutableSandboxedEnvironment
from jinja2.utils import Namespace

MOST_MB = 400
LONGEST_OUTPUT = 2_000_000
_STEP = "tokenprism_step"
_DICT_ATTRIBUTES = frozenset(dir(dict))


class _Recorder(Extension):
    """Notes how much was written when a loop reaches a message, and when a `generation` block runs."""

    tags = {"generation"}  # noqa: RUF012 (Jinja declares it so)

    def compile(self, source: str) -> dict[str, Any]:
        tree = self.environment.parse(source)
        variables = _variables(tree)
        self.watch_loops(tree.body)
        self.environment.filters[_STEP] = self.step
        self._template = self.environment.from_string(tree)
        return {"variables": variables}

    def render(self, values: dict[str, Any]) -> dict[str, Any]:
        self._indexes = {id(message): index for index, message in enumerate(values["messages"])}
        self._steps: list[tuple[int | None, int]] = []
        self._blocks: list[tuple[int, str]] = []
        self._written, chunks = 0, []
        for chunk in self._template.generate(values):
            chunks.append(chunk)
            self._written += len(chunk)
            if self._written > LONGEST_OUTPUT:
                raise MemoryError
        return {"text": "".join(chunks), "steps": self._steps, "blocks": self._blocks}

    def parse(self, parser: Parser) -> nodes.Node:
        line = next(parser.stream).lineno
        body = parser.parse_statements(("name:endgeneration",), drop_needle=True)
        return nodes.CallBlock(self.call_method("block"), [], [], body).set_lineno(line)

    def block(self, caller: Callable[[], str]) -> str:
        self._blocks.append((self._written, text := caller()))
        return text

    def step(self, item: object) -> None:
        self._steps.append((self._indexes.get(id(item)), self._written))

    def watch_loops(self, body: list[nodes.Node]) -> None:
        """Call `step` at each round of the outermost loops, and after the last."""
        for position, node in reversed(list(enumerate(body))):
            if isinstance(node, nodes.If):
                for branch in (node.body, node.else_, *(other.body for other in node.elif_)):
                    self.watch_loops(branch)
            elif isinstance(node, nodes.For) and isinstance(node.target, nodes.Name):
                node.body.insert(0, _step_at(node.target.name, node.lineno))
                body.insert(position + 1, _step_at("messages", node.lineno))


def _step_at(name: str, line: int) -> nodes.Node:
    """As a filter, because the sandbox makes a call cost ten times as much."""
    return nodes.ExprStmt(nodes.Filter(nodes.Name(name, "load"), _STEP, [], [], None, None), lineno=line)


class _Sandbox(ImmutableSandboxedEnvironment):
    """The same rules. Most of a rendering's time would go into asking them again and again."""

    _verdicts: ClassVar[dict[tuple[type, str], bool]] = {}

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        if (key := (type(obj), attr)) not in self._verdicts:
            self._verdicts[key] = super().is_safe_attribute(obj, attr, value)
        return self._verdicts[key]

    def getattr(self, obj: Any, attribute: str) -> Any:
        if type(obj) is dict and attribute not in _DICT_ATTRIBUTES:
            return obj[attribute] if attribute in obj else self.undefined(obj=obj, name=attribute)
        return super().getattr(obj, attribute)


class _Namespace(Namespace):
    """Without private names, through which a template could reach Python's internals."""

    def __init__(self, /, *args: Any, **values: Any) -> None:
        super().__init__()
        for name, value in dict(*args, **values).items():
            self[name] = value

    def __setitem__(self, name: str, value: Any) -> None:
        if name.startswith("_"):
            _refuse(f"a namespace cannot hold {name}")
        super().__setitem__(name, value)


def _refuse(message: str) -> NoReturn:
    raise jinja2.TemplateError(message)


def _to_json(value: Any, ensure_ascii: bool = False, indent: int | None = None, **options: Any) -> str:
    return json.dumps(value, ensure_ascii=ensure_ascii, indent=indent, **options)


def _environment() -> jinja2.Environment:
    """With the settings and helpers that transformers gives a template."""
    jinja = _Sandbox(trim_blocks=True, lstrip_blocks=True, extensions=[loopcontrols])
    jinja.filters["tojson"] = _to_json
    jinja.globals.update(
        raise_exception=_refuse,
        namespace=lambda *args, **values: _Namespace(*args, **values),
        dict=lambda *args, **values: dict(*args, **values),
    )
    return jinja


def _constants(node: nodes.Node) -> list[Any]:
    items = node.items if isinstance(node, nodes.List | nodes.Tuple) else [node]
    return [item.value for item in items if isinstance(item, nodes.Const)]


def _uses(tree: nodes.Template) -> Iterator[tuple[nodes.Node | None, str, list[Any]]]:
    """Each expression, what the template does with it, and the constants that take part."""
    for node in tree.find_all(nodes.Node):
        match node:
            case nodes.Assign(target=target, node=nodes.Const(value=value)):
                yield target, "default", [value]
            case nodes.Assign(target=nodes.Name(name=name) as target, node=value):
                if any(read.name == name for read in value.find_all(nodes.Name)):
                    yield target, "optional", []
            case nodes.Filter(name="default" | "d", node=subject, args=[value, *_]):
                yield subject, "optional", []
                yield subject, "default", _constants(value)
            case nodes.Test(name="defined" | "undefined", node=subject):
                yield subject, "optional", []
            case nodes.Test(name="true" | "false" as name, node=subject):
                yield subject, "compared", [name == "true"]
            case nodes.CondExpr(expr1=subject, expr2=nodes.Const(value=value)):
                yield subject, "default", [value]
            case nodes.Compare(expr=subject, ops=[operand]):
                yield subject, "compared", _constants(operand.expr)
            case nodes.For(iter=subject) | nodes.Filter(name="join" | "reject" | "map", node=subject):
                yield subject, "iterated", []
        if isinstance(node, nodes.Output | nodes.Add | nodes.Concat | nodes.Getattr | nodes.Filter):
            is_default = isinstance(node, nodes.Filter) and node.name in ("default", "d")
            yield from ((child, "written", []) for child in node.iter_child_nodes() if not is_default)


def _variables(tree: nodes.Template) -> dict[str, dict[str, list[Any]]]:
    """The names that come from outside, each with its uses."""
    uses: dict[str, dict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))
    for subject, use, constants in _uses(tree):
        if isinstance(subject, nodes.Name):
            uses[subject.name][use] += constants
    for name in tree.find_all(nodes.Name):
        uses[name.name][name.ctx] = []
    return {name: uses[name] for name in sorted(meta.find_undeclared_variables(tree))}


def _limit(seconds: float) -> None:
    """The parent keeps the limits. These hold where it has died, or is slow to look."""
    with suppress(ImportError, ValueError):  # Windows has no such limits, and macOS refuses the second
        import resource

        allowed = int(time.process_time() + seconds) + 2
        resource.setrlimit(resource.RLIMIT_CPU, (allowed, resource.getrlimit(resource.RLIMIT_CPU)[1]))
        resource.setrlimit(resource.RLIMIT_AS, (MOST_MB * 1_500_000,) * 2)


def _attempt(work: Callable[..., dict[str, Any]], *arguments: Any) -> dict[str, Any]:
    try:
        return work(*arguments)
    except MemoryError:
        raise
    except Exception as error:
        return {"error": str(error)[:500], "line": getattr(error, "lineno", None) or 1}


def serve(messages: Iterator[str]) -> Iterator[str]:
    jinja = _environment()
    jinja.add_extension(_Recorder)
    recorder = jinja.extensions[_Recorder.identifier]
    assert isinstance(recorder, _Recorder)
    compiled = cache(recorder.compile)
    for line in messages:
        seconds, question = json.loads(line)
        _limit(seconds)
        if isinstance(question, str):
            # One moment for a whole use, whose renderings are compared with each other.
            jinja.globals["strftime_now"] = datetime.now().strftime
            answer: object = _attempt(compiled, question)
        else:
            answer = [_attempt(recorder.render, values) for values in question]
        yield json.dumps(answer)
