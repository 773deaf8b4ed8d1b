"""The entry of the `packsum` command."""

import signal


def main() -> None:
    # Until the command has set its own handler, Ctrl-C would print a traceback from some import.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    from packsum.cli import packsum
    from packsum.cli.run import run

    run(packsum)


if __name__ == "__main__":
    main()
