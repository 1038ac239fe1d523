"""A pseudo-language with no Latin letters, in which any word that bypasses translation stands out."""

import re
import string

from babel import Locale

import interpreter
from interpreter import messages
from interpreter.translation import files, updating

_LETTERS = str.maketrans(
    string.ascii_letters, "".join(map(chr, (*range(0x430, 0x44A), *range(0x410, 0x42A))))
)


def disguised(text):
    return "".join(
        part if part[:1] == "{" else part.translate(_LETTERS) for part in re.split(r"(\{.*?\})", text)
    )


def write(folder, *rules):
    catalog = updating.new_catalog(Locale("ru"), "Pseudo")
    updating.update(catalog, messages.template(interpreter.load(*rules).loaded))
    for message in (each for each in catalog if each.id):
        forms = [disguised(each) for each in files.forms_of(message.id)]
        message.string = (forms[0], *forms[1:] * (catalog.num_plurals - 1)) if forms[1:] else forms[0]
    (folder / "pseudo.po").write_bytes(updating.as_bytes(catalog))
    return str(folder / "pseudo.po")


def latin(text, *allowed):
    return set(re.findall("[A-Za-z]+", re.sub(r"Ann|Bob|P\d", " ", text))) - set(allowed)
