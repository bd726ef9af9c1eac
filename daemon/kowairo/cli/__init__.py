"""The `kowairo` command. Each subcommand is a thin module that is imported only when it is used."""

import importlib
import io
import logging
import os
import sys
import threading

import click

from kowairo.errors import KowairoError
from kowairo.text import printable

log = logging.getLogger("kowairo")

COMMANDS = (
    *("run", "tail", "monitor", "analyze", "summary", "explain", "demo", "replay", "ctl"),
    *("devices", "doctor", "models", "keys"),
    *("enroll", "profiles", "adaptation", "train", "evaluate", "search"),
)


class _OneLine(logging.Formatter):
    """For the journal, which adds the name and the time, a line begins with its priority."""

    def __init__(self) -> None:
        super().__init__()
        stream = os.fstat(2)
        self._journal = os.environ.get("JOURNAL_STREAM") == f"{stream.st_dev}:{stream.st_ino}"

    def format(self, record: logging.LogRecord) -> str:
        priority = {logging.INFO: 6, logging.WARNING: 4}.get(record.levelno, 3)
        prefix = f"<{priority}>" if self._journal else "kowairo: "
        return prefix + printable(super().format(record))


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return importlib.import_module(f"kowairo.cli.{cmd_name}").command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="kowairo")
def kowairo() -> None:
    """Tell a robot what a person said and how they sounded."""


def main() -> None:
    """Run a command. A fault that the user can mend is one line and exit status 1."""
    # The matrices here are small and work is spread over processes, so BLAS threads only spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a terminal may lack Japanese
    handler = logging.StreamHandler()
    handler.setFormatter(_OneLine())
    logging.basicConfig(handlers=[handler])
    log.setLevel(logging.INFO)
    status = _run()
    if any(thread.name == "input" for thread in threading.enumerate()):
        # It is blocked in a read, and native libraries complain if Python is torn down under it.
        sys.stdout.flush()
        os._exit(status)
    sys.exit(status)


def _run() -> int:
    try:
        return int(kowairo(prog_name="kowairo", standalone_mode=False) or 0)
    except SystemExit as stop:
        return int(stop.code or 0)
    except KowairoError as error:
        log.error("%s", error)
        return 1
    except OSError as error:  # such as a full disk
        log.error("%s", error)
        return 1
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return 2
    except click.ClickException as error:
        log.error("%s See --help.", error.format_message())
        return error.exit_code
    except click.Abort:
        return 130
