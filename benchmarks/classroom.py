"""A class at once: `python -m benchmarks.classroom [typing] [clicking] [second] [warm]`.

`typing`: all type in Explore. `clicking`: they follow a lecturer through every lesson and page; all open the
same view within two seconds, and the class moves on when the last has it. `second`: the server's CPU time for
a second visitor to each of those views. `warm`: that time and a key's, against the commit `BASELINE`.
"""

import asyncio
import random
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from functools import partial
from itertools import product

import psutil

from benchmarks.visitors import Drawn, p95, print_row, typing, visiting, with_peak_memory
from scripts.harness import Server, serve
from tokenprism.courses.offered import built_in
from tokenprism.features.pages import RECORDS

View = tuple[str, str]
VISITORS, HALL = 30, 100
EXPLORE = ("explore", "tab=tokens")
_MORE = {"algorithms": "&corpus=en"}
TOUR = [
    *(("lessons", f"lesson={lesson.name}") for lesson in built_in("en").lessons),
    *(
        (stem, f"tab={tab}{_MORE.get(stem, '')}" if tab else "")
        for stem, record in RECORDS.items()
        for tab in (record.tab.among if hasattr(record, "tab") else [""])
        if stem != "lessons"
    ),
]
_ROUNDS, _REPEATS = 10, 3
BASELINE = "391005f"


async def all_type(server: Server) -> None:
    async with visiting(server) as visitor:
        await visitor.open("sentiment")  # so that a model is in memory
    alone = await typing(server, 1, 15)
    many, peak = await with_peak_memory(server, typing(server, VISITORS, 60))
    lone, slow = statistics.median(alone.times), p95(many.times)
    print("| Figure | Value |\n|---|--:|")
    print_row("Edits answered", f"{len(many.times):,}")
    print_row("Reruns of the page", f"{len(many.reruns):,}")
    print_row("Errors, and answers with other IDs", many.errors + many.wrong)
    print_row("Alone: median", f"{1e3 * lone:.0f} ms")
    print_row("Thirty: median", f"{1e3 * statistics.median(many.times):.0f} ms")
    print_row("Thirty: 95th percentile", f"{1e3 * slow:.0f} ms, {slow / lone:.1f} times the lone median")
    print_row("Peak memory", f"{peak:,.0f} MB")


async def tour(server: Server, visitors: int, views: Sequence[View] = TOUR) -> list[list[Drawn]]:
    """What each visitor saw."""
    together = asyncio.Barrier(visitors)

    async def student(draw: random.Random) -> list[Drawn]:
        seen = []
        async with visiting(server) as visitor:
            for view in views:
                await together.wait()
                await asyncio.sleep(draw.uniform(0, 2) * (visitors > 1))
                seen.append(await visitor.open(*view))
        return seen

    return await asyncio.gather(*(student(random.Random(number)) for number in range(visitors)))


async def all_click(server: Server) -> None:
    print("| Visitors | Views | Errors | Wrong | Median | 95th percentile | Longest | Peak memory |")
    print("|---|--:|--:|--:|--:|--:|--:|--:|")
    expected: dict[View, list[str]] = {}

    async def run(label: str, server: Server, visitors: int, views: Sequence[View] = TOUR) -> None:
        seen, peak = await with_peak_memory(server, tour(server, visitors, views))
        pages = [(view, drawn) for own in seen for view, drawn in zip(views, own, strict=True)]
        wrong = sum(expected.setdefault(view, drawn.views) != drawn.views for view, drawn in pages)
        errors, times = sum(drawn.errors for _view, drawn in pages), [drawn.seconds for _view, drawn in pages]
        waits = (f"{wait:.2f} s" for wait in (statistics.median(times), p95(times), max(times)))
        print_row(label, f"{len(times):,}", errors, wrong, *waits, f"{peak:,.0f} MB")

    with serve() as other:
        await run("One, cold server", other, 1)
    await run("Thirty, cold server", server, VISITORS)
    await run("Thirty, only Explore", server, VISITORS, [EXPLORE] * 10)
    await run("Thirty, warm server", server, VISITORS)
    await run("A hundred, only Explore", server, HALL, [EXPLORE] * 5)
    await run("A hundred, warm server", server, HALL)


async def cpu_seconds(server: Server, view: View, visitors: int) -> float:
    """For each new visitor who opens the view."""
    process = psutil.Process(server.pid)
    before = sum(process.cpu_times()[:4])
    for _ in range(visitors):
        async with visiting(server) as visitor:
            await visitor.open(*view)
    return float(sum(process.cpu_times()[:4]) - before) / visitors


async def against_baseline(server: Server) -> None:
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.run(["git", "archive", BASELINE], check=True, capture_output=True).stdout
        subprocess.run(["tar", "x", "-C", folder], input=archive, check=True)
        with serve(env={"PYTHONPATH": folder}) as old:
            servers = {"old": old, "new": server}
            times: dict[str, list[float]] = {name: [] for name in servers}
            for visitors in (1, _REPEATS, _REPEATS):  # the first round warms the servers
                for view, name in product(TOUR, servers):
                    times[name].append(await cpu_seconds(servers[name], view, visitors))
            views = [statistics.mean(each[len(TOUR) :]) for each in times.values()]
            keys = [statistics.median((await typing(each, 1, 15)).times) for each in servers.values()]
    print(f"| Figure | {BASELINE} | Now | Ratio |\n|---|--:|--:|--:|")
    for title, (before, now) in (("A warm view's CPU time, mean", views), ("A key, median", keys)):
        print_row(title, f"{1e3 * before:.1f} ms", f"{1e3 * now:.1f} ms", f"{now / before:.2f}")


async def second_visitor(server: Server) -> None:
    cost = partial(cpu_seconds, server)
    for view in TOUR:
        await cost(view, 1)
    # In rounds, so that a slow minute of the machine falls on every view alike.
    rounds = [{view: await cost(view, _REPEATS) for view in TOUR} for _ in range(_ROUNDS)]
    costs = {view: statistics.mean(each[view] for each in rounds) for view in TOUR}
    print("| View | CPU time | Against Explore |\n|---|--:|--:|")
    for view, seconds in sorted(costs.items(), key=lambda item: -item[1]):
        print_row(
            f"`/{'?'.join(filter(None, view))}`", f"{1e3 * seconds:.0f} ms", f"{seconds / costs[EXPLORE]:.2f}"
        )


if __name__ == "__main__":
    scenarios = {
        "typing": all_type,
        "clicking": all_click,
        "second": second_visitor,
        "warm": against_baseline,
    }
    for name in sys.argv[1:] or scenarios:
        with serve() as started:
            asyncio.run(scenarios[name](started))
        print()
