"""`dedux cache`."""

import time

import click

from dedux.errors import BuildError
from dedux.locations import cache_folder
from dedux.runtime import cache as disk
from dedux.runtime.images import describe


@click.command()
@click.option("--clear", is_flag=True, help="Remove everything.")
@click.option("--clear-models", is_flag=True, help="Remove the models, and keep the built C.")
def cache(clear: bool, clear_models: bool) -> None:
    """Show or clear the cache of models and built C.

    DEDUX_CACHE sets its folder, and DEDUX_CACHE_SIZE its bound, such as 500M or 20G.
    """
    if disk.lasting_folder() is None:
        raise BuildError(
            f"{cache_folder()} is not used as the cache: it must be a folder of your own that you "
            "can write to and others cannot. Set DEDUX_CACHE to one."
        )
    if clear or clear_models:
        click.echo(f"Removed {_size(disk.clear_cache(not clear))} from {disk.folder()}")
        return
    entries = disk.cache_entries()
    total = sum(entry.size for entry in entries)
    click.echo(f"{disk.folder()}: {_size(total)} of at most {_size(disk.size_limit())}")
    models = [entry for entry in reversed(entries) if entry.path.suffix == disk.MODEL]
    for entry in models:
        used = time.strftime("%Y-%m-%d %H:%M", time.localtime(entry.last_used))
        click.echo(f"{_size(entry.size):>10}  {used}  {describe(entry.path)}")
    if others := len(entries) - len(models):
        size = total - sum(entry.size for entry in models)
        click.echo(f"{_size(size):>10}  {'':16}  {others} files of built C and checked specs")


def _size(size: int) -> str:
    return f"{size / 2**30:.1f} GB" if size >= 2**30 else f"{size / 2**20:.1f} MB"
