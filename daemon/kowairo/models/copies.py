"""Installing a model from a folder, for machines without a network."""

import shutil
from pathlib import Path

from kowairo.errors import KowairoError
from kowairo.models import inventory
from kowairo.models.download import check
from kowairo.models.recipe import Recipe


def build_from(source: Path, name: str, recipe: Recipe, target: Path) -> None:
    """Fill `target` from the model's downloads, an unpacked archive or an installed copy.

    They may lie in `source`, or in a folder there that is named after the model or its archive.
    """
    own_names = [name, *(Path(download.name).stem for download in recipe.downloads)]
    for place in (*(source / own for own in own_names), source):
        if all((place / download.name).is_file() for download in recipe.downloads):
            for download in recipe.downloads:
                check(place / download.name, download)
            return recipe.build(place, target)
        if (place / recipe.marker).exists():
            _check_copy(place, name, recipe, named=place.resolve().name in own_names)
            shutil.copytree(place, target, dirs_exist_ok=True, copy_function=shutil.copyfile)
            for copied in (target, *target.rglob("*/")):
                copied.chmod(0o755)  # the source may be read-only media
            return None
    wanted = ", ".join(download.name for download in recipe.downloads)
    raise KowairoError(f"{source} does not hold {name}; it needs {wanted}, or an installed copy")


def _check_copy(place: Path, name: str, recipe: Recipe, named: bool) -> None:
    listed = inventory.read(place)
    if listed and listed.model != name:
        raise KowairoError(f"{place} holds {listed.model}, not {name}; name a copy of {name}")
    if file := inventory.damaged_file(place, thorough=True):
        raise KowairoError(f"{place / file} is damaged or missing; copy {name} again")
    if not listed and not named and recipe.check_copy:
        recipe.check_copy(place)
