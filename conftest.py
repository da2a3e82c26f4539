"""Our options for pytest, which have to be declared at the root."""

import pytest


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="Fail a test that would be skipped.")
    parser.addoption("--walk-steps", type=int, default=5, help="How long each page's random walk is.")
    parser.addoption("--walk-seeds", default="0", help="The walks' seeds, with commas.")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"Skipped under --no-skips: {report.longrepr[-1]}"
    return report
