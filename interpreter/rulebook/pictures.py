"""Reads a folder of pictures for the printed cards.

Each is decoded and encoded afresh, so only its pixels reach the page: no metadata, script or file name.
"""

from __future__ import annotations

import base64
import io
import re
import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from attrs import Factory, frozen
from markupsafe import Markup

from interpreter.game import Rules
from interpreter.looks import looks
from interpreter.rulebook._templates import stylesheet
from interpreter.rulebook.cards import design, illustrated
from rulelang.diagnostics import Diagnostic, UsageError, listing, misuse, nearest
from rulelang.ir import model as m
from rulelang.source import fold

if TYPE_CHECKING:
    from PIL.Image import Image

MOST_BYTES, MOST_PIXELS = 30_000_000, 64_000_000
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP")
# Other kinds of picture are listed too, so that they get an error and are not passed over.
_ENDINGS = re.compile(r"\.(a?png|jpe?g|jfif|gif|webp|bmp|svgz?|hei[cf]|avif|tiff?|jxl|eps|ico)", re.I)
_PRINTED = (1040, 1040)  # The height of a card, at 300 dots to the inch.
_ADVICE = "save it as PNG or JPEG"

Subject = tuple[str, str]  # `card`, `kind` or `back`, and the name of the card, the kind or the home zone.


@frozen
class Picture:
    number: int
    file: Path
    url: str


@frozen
class Pictures:
    cards: Mapping[str, Picture] = Factory(dict)
    backs: Mapping[str, Picture] = Factory(dict)  # By home zone.


def home_zones(rules: m.Ruleset) -> list[str]:
    """The zones in which cards start, in the order of their declarations."""
    return [rules.zones[home].name for home in sorted({card.home for card in rules.cards if card.copies})]


def _key(words: str) -> str:
    """`Just say no!` and `just-say-no` are both `just_say_no`."""
    return re.sub(r"[\W_]+", "_", fold(words)).strip("_")


def _subjects(rules: Rules) -> dict[str, list[Subject]]:
    """What each file name stands for. Where two fit, a card's name comes first, and its title last."""
    cards, homes = [card for card in rules.ruleset.cards if not card.removed], home_zones(rules.ruleset)
    found: dict[str, list[Subject]] = {}
    for name, face in looks(rules).faces.items():
        found.setdefault(_key(face.title), []).append(("card", name))
    found.pop("", None)
    found |= {"back": [("back", homes[0])]} if homes else {}
    found |= {_key(f"back {home}"): [("back", home)] for home in homes}
    found |= {_key(kind): [("kind", kind)] for card in cards for kind in card.kinds}
    return found | {_key(card.name): [("card", card.name)] for card in cards}


def _files(folder: Path) -> list[Path]:
    try:
        files = [path for path in folder.iterdir() if _ENDINGS.fullmatch(path.suffix)]
    except OSError as failure:
        raise misuse(f"`{folder}` cannot be read as a folder of pictures: {failure.strerror}") from None
    # A Mac leaves a hidden `._NAME` beside each file on other systems' disks.
    if files := [path for path in files if not path.name.startswith(".")]:
        return sorted(files)
    raise misuse(f"`{folder}` holds no pictures: put in a PNG or JPEG file for a card, named after it")


def _decoded(path: Path) -> Image:
    """Upright, and no larger than printing needs."""
    from PIL import Image, ImageOps, UnidentifiedImageError

    if not path.is_file():
        raise misuse(f"`{path}` is not a file")
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as failure:
        raise misuse(f"`{path}` cannot be read: {failure.strerror}") from None
    if len(data) > MOST_BYTES:
        raise misuse(f"`{path}` is too large: the limit is {MOST_BYTES // 1_000_000} MB a picture")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            opened = Image.open(io.BytesIO(data), formats=_FORMATS)
            if opened.width * opened.height > MOST_PIXELS:
                raise Image.DecompressionBombError
            opened.draft(None, _PRINTED)
            image = ImageOps.exif_transpose(opened)
    except Image.DecompressionBombError:
        raise misuse(f"`{path}` is too large: the limit is {MOST_PIXELS // 1_000_000} megapixels") from None
    except UnidentifiedImageError:
        raise misuse(f"`{path}` is not a {listing(_FORMATS, 'or')} picture: {_ADVICE}") from None
    except (OSError, ValueError, SyntaxError, EOFError):  # Pillow raises all of these for damaged files.
        raise misuse(f"`{path}` is damaged or incomplete: {_ADVICE} again") from None
    assert image is not None
    if image.mode.startswith("I"):  # 16 bits of grey, which `convert` would clip to white.
        image = image.convert("I").point(lambda level: level / 256).convert("L")
    if image.mode != "CMYK":
        image = image.convert("RGBA" if image.has_transparency_data else "RGB")
    image.thumbnail(_PRINTED)
    return image


def _url(image: Image) -> str:
    from PIL import ImageCms

    mode = "RGBA" if image.mode == "RGBA" else "RGB"
    if profile := image.info.get("icc_profile"):  # Phones use wider colours than a page's.
        with suppress(ImageCms.PyCMSError):
            standard = ImageCms.createProfile("sRGB")
            image = ImageCms.profileToProfile(image, io.BytesIO(profile), standard, outputMode=mode) or image
    image, written, format = image.convert(mode), io.BytesIO(), "png" if mode == "RGBA" else "jpeg"
    image.info.clear()
    image.save(written, format, quality=90, subsampling=0)
    return f"data:image/{format};base64,{base64.b64encode(written.getvalue()).decode()}"


def read_pictures(rules: Rules, folder: Path | str) -> Pictures:
    """Raises one error, with every file that is wrong."""
    known, problems = _subjects(rules), list[Diagnostic]()
    found: dict[Subject, Picture] = {}
    for number, path in enumerate(_files(Path(folder))):
        try:
            if not (subjects := known.get(_key(path.stem))):
                message = f"`{path}` is not named after a card, a kind or a back of these rules"
                raise misuse(message, nearest(_key(path.stem), known))
            if rival := next((found[each] for each in subjects if each in found), None):
                raise misuse(f"`{rival.file}` and `{path}` are pictures of the same thing: keep one")
            found |= dict.fromkeys(subjects, Picture(number, path, _url(_decoded(path))))
        except UsageError as failure:
            problems += failure.problems
    if problems:
        raise UsageError(problems)
    cards = {}
    for card in rules.ruleset.cards:
        wanted = [("card", card.name), *(("kind", kind) for kind in card.kinds)]
        if picture := next((found[each] for each in wanted if each in found), None):
            cards[card.name] = picture
    return Pictures(cards, {name: each for (what, name), each in found.items() if what == "back"})


def pictures_css(pictures: Iterable[Picture]) -> Markup:
    """A class for each picture, so that the page holds it once however many copies show it."""
    urls = {each.number: each.url for each in pictures}
    lines = (
        f".back > .picture-{n}, .card .picture-{n} {{ background-image: url({url}); }}\n"
        for n, url in urls.items()
    )
    return Markup(stylesheet("printing.css") + "".join(lines))


def left_out(rules: Rules, pictures: Pictures, names: Collection[str], backs: bool) -> Iterator[Diagnostic]:
    """A warning for each picture that these cards will not show."""
    printed = {name: each for name, each in pictures.cards.items() if name in names}
    for name, each in printed.items():
        if illustrated(design(looks(rules).faces[name], looks(rules).language), each.number).picture is None:
            yield Diagnostic(None, f"the words of card {name} leave no room for `{each.file}`", "warning")
    for file in sorted(
        {each.file for each in pictures.cards.values()} - {each.file for each in printed.values()}
    ):
        yield Diagnostic(None, f"`{file}` is of a card that is not being printed", "warning")
    for each in () if backs else pictures.backs.values():
        yield Diagnostic(None, f"`{each.file}` is a back: add --backs to print it", "warning")
