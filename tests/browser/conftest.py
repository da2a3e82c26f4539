import pytest
from filelock import FileLock
from playwright.sync_api import expect

from scripts import harness
from tests.browser import installing
from tests.browser.proxy import Proxy
from tests.browser.shared_server import shared
from tests.browser.visits import Visits

expect.set_options(timeout=40_000)


@pytest.fixture(scope="session")
def profile():
    if harness.CHROMIUM is None:
        pytest.skip("needs chromium on PATH")
    with harness.chromium_with_cache() as started:
        started.grant_permissions(["clipboard-read", "clipboard-write"])
        yield started


@pytest.fixture(scope="session")
def common_folder(tmp_path_factory, worker_id):
    folder = tmp_path_factory.getbasetemp()
    return folder if worker_id == "master" else folder.parent


@pytest.fixture(scope="session")
def installed(common_folder):
    with FileLock(common_folder / "installing.lock"):
        return installing.install_once(common_folder / "installed")


@pytest.fixture(scope="session")
def server(profile, installed, common_folder, worker_id):
    """The app as it is installed from the wheel."""
    command = [installed.command, "app", "--no-browser", "--port"]
    with shared(common_folder, worker_id, lambda: harness.serve(command)) as running:
        yield running


@pytest.fixture(scope="session")
def idle_tabs():
    return []


@pytest.fixture(scope="session")
def network():
    with Proxy() as started:
        yield started


@pytest.fixture
def visits(profile, idle_tabs, network, server, request):
    started, failures = Visits(profile, idle_tabs, network, server), request.session.testsfailed
    yield started
    # A test that failed halfway may have left its tab in any state.
    faults = started.end(keep_tabs=request.session.testsfailed == failures)
    assert not faults, "\n".join(faults)


@pytest.fixture
def visit(visits):
    """Open a page as a new visitor. An exception, or a request to another host, fails the test."""
    return visits.open
