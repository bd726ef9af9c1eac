"""The `kowairo` command. Each subcommand is a thin module that is imported only when it is used."""

import importlib
import logging
import os
import sys

import click

from kowairo.errors import KowairoError

COMMANDS = (
    *("run", "tail", "monitor", "analyze", "explain", "demo", "replay", "ctl"),
    *("devices", "doctor", "models", "keys"),
    *("enroll", "profiles", "adaptation", "train", "evaluate", "search"),
)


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
    logging.basicConfig(format="kowairo: %(message)s")
    logging.getLogger("kowairo").setLevel(logging.INFO)
    try:
        kowairo(prog_name="kowairo")
    except KowairoError as error:
        logging.getLogger("kowairo").error("%s", error)
        sys.exit(1)
