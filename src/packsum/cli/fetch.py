"""`packsum fetch`."""

import click

from packsum.corpora import ARCHIVES
from packsum.registry import look_up


@click.command()
@click.argument("names", nargs=-1, metavar="[NAME]...")
def fetch(names: tuple[str, ...]) -> None:
    """Download corpora now, check them, and print their paths.

    NAME is icsi, ami, icsi-nxt or ami-nxt; the default is all. Files go to your cache folder, or
    to the folder that PACKSUM_DATA names.
    """
    wanted = [look_up(ARCHIVES, name.partition(":")[0], "download") for name in names or ARCHIVES]
    for archive in {archive.name: archive for archive in wanted}.values():
        for _ in archive.read(archive.parts):
            pass
        click.echo(archive.fetch())
