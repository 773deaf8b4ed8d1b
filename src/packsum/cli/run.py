"""Runs a command: messages on standard error, one line for a failure, and a clean stop."""

import io
import logging
import signal
import sys
from types import FrameType
from typing import NoReturn

import click

from packsum.errors import InputError, PacksumError


def run(command: click.Command) -> NoReturn:
    _set_up_streams()
    # As an exception, so that solvers and temporary files are cleaned up on the way out.
    signal.signal(signal.SIGTERM, _terminate)
    try:
        sys.exit(command.main(standalone_mode=False, help_option_names=["-h", "--help"]))
    except click.exceptions.NoArgsIsHelpError as request:
        request.show()
        sys.exit(2)
    except click.ClickException as error:
        _fail(error.format_message(), 2)
    except InputError as error:
        _fail(str(error), 2)
    except (PacksumError, OSError) as error:
        _fail(str(error), 1)
    except click.Abort:
        _fail("interrupted", 128 + signal.SIGINT)


def _set_up_streams() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("packsum: %(message)s"))
    logger = logging.getLogger("packsum")
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)


def _terminate(number: int, frame: FrameType | None) -> NoReturn:
    sys.exit(128 + number)


def _fail(message: str, code: int) -> NoReturn:
    click.echo(f"packsum: {' '.join(message.splitlines())}", err=True)
    sys.exit(code)
