"""The command line. It only parses and prints."""

import gc
import logging
import os
import signal
import sys
from contextlib import suppress
from importlib import import_module

import click

from coxrower.cli import (
    bases,
    catalogue,
    checking,
    faults,
    formulas,
    fpga,
    generating,
    jobs,
    leakage,
    maintenance,
    schedules,
    signatures,
    sweeps,
    systems,
)
from coxrower_basegen.support.errors import CoxrowerError
from coxrower_basegen.support.progress import log

_COMMANDS = [
    *(generating.generate, generating.demo, jobs.mul, jobs.run),
    *(signatures.sign, signatures.verify),
    *(checking.cosim, checking.check, faults.faults, leakage.leakage),
    *(bases.bases, schedules.schedule, sweeps.sweep, formulas.formula),
    *(fpga.quartus, fpga.synth, fpga.board, systems.soc, systems.simulate),
    *(catalogue.curves, catalogue.doctor),
    *(maintenance.bench, maintenance.verilog, maintenance.tables),
]


@click.group(
    commands=_COMMANDS,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="coxrower")
def coxrower() -> None:
    """An RNS Cox-Rower coprocessor for elliptic curves over any prime or binary field."""


def _stop_on_signals() -> None:
    """SIGTERM and SIGHUP act as Ctrl-C does, so that drafts are removed. `nohup` is obeyed."""
    signals = [each for each in signal.Signals if each.name in ("SIGTERM", "SIGHUP")]
    ignored = [each for each in signals if signal.getsignal(each) == signal.SIG_IGN]
    with suppress(ImportError):
        import_module("cysignals")  # loaded later, by Sage, it would make SIGHUP exit with 0
    for each in signals:
        signal.signal(each, signal.SIG_IGN if each in ignored else signal.default_int_handler)


def collect_garbage_rarely() -> None:
    """The compiler makes many objects and few cycles. With Sage loaded, Python's own threshold
    spends a quarter of each compilation on looking for them."""
    gc.set_threshold(500_000)


def main() -> None:
    collect_garbage_rarely()
    log.addHandler(notes := logging.StreamHandler())
    log.setLevel(logging.INFO)
    _stop_on_signals()
    try:
        coxrower()
    except CoxrowerError as error:
        click.echo(f"error: {error}", err=True)
        sys.exit(error.exit_status)
    except OSError as error:
        where = f"{os.fsdecode(error.filename)}: " if error.filename else ""
        click.echo(f"error: {where}{error.strerror or error}", err=True)
        sys.exit(2)
    finally:
        log.removeHandler(notes)
