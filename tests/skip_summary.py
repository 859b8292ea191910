"""A pytest plugin that ends a run with what it skipped, giving each reason once."""

from collections import Counter, defaultdict

import pytest

NO_BSC = "bsc is not installed"


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_terminal_summary(terminalreporter):
    from coxrower import tools  # not at start-up, where an import error would stop pytest itself

    yield
    no_bluesim = f"Bluesim was left out, as {NO_BSC}: {tools.HOW_TO_GET['bsc']}"
    files_by_reason = defaultdict(Counter, {} if tools.find("bsc") else {no_bluesim: Counter()})
    for report in terminalreporter.stats.get("skipped", []):
        reason = report.longrepr[2].removeprefix("Skipped: ")
        file = report.nodeid.partition("::")[0]
        files_by_reason[no_bluesim if reason.startswith(NO_BSC) else reason][file] += 1

    terminalreporter.section("skipped")
    for reason, files in files_by_reason.items():
        terminalreporter.line(reason)
        for file, count in sorted(files.items()):
            terminalreporter.line(f"  {count:4} in {file}")
    if not files_by_reason:
        terminalreporter.line("No test was skipped.")
    if terminalreporter.config.option.markexpr == "not full":
        terminalreporter.line("Longer tests run under make test-extended and make test-full.")
