"""Brings a `.po` file up to date with a template. No translation is ever dropped."""

from __future__ import annotations

import io

from babel import Locale
from babel.messages import Catalog, Message
from babel.messages.pofile import write_po

from interpreter.translation.files import forms_of, key_of


def new_catalog(locale: Locale, title: str) -> Catalog:
    catalog = Catalog(locale, header_comment=f"# {title} in {locale.english_name}.", fuzzy=False)
    catalog.project, catalog.version = title, ""
    catalog.msgid_bugs_address = catalog.last_translator = catalog.language_team = ""
    return catalog


def update(catalog: Catalog, template: Catalog) -> list[Message]:
    """Gives the stale messages, which stay in the file as comments, and come back if their English does."""
    old = {key_of(each): each for each in (*catalog.obsolete.values(), *catalog) if each.id}
    live = {key_of(each) for each in catalog}
    for message in [each for each in catalog if each.id]:
        catalog.delete(message.id, message.context)
    for wanted in (each for each in template if each.id):
        message = old.pop(key_of(wanted), None) or wanted.clone()
        forms, count = forms_of(message.string), catalog.num_plurals
        message.id, message.locations = wanted.id, wanted.locations
        message.string = (*forms, *forms[-1:] * count)[:count] if wanted.pluralizable else forms[-1]
        catalog[message.id] = message
    stale = [message for message in old.values() if any(forms_of(message.string))]
    catalog.obsolete = {(key_of(each)[1], each.context or ""): each for each in stale}
    for message in (*catalog, *stale):
        # A placeholder is no Python format, and an editor that checked it as one would refuse the file.
        message.flags -= {"python-format", "python-brace-format"}
    return [message for message in stale if key_of(message) in live]


def as_bytes(catalog: Catalog, locations: bool = True) -> bytes:
    catalog.charset = "utf-8"
    write_po(written := io.BytesIO(), catalog, width=110, no_location=not locations)
    return written.getvalue().rstrip() + b"\n"
