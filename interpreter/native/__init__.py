"""The C engine, for games by the thousand. It is generated from the lowered form, and runs whole jobs."""

from interpreter.native.building import Unavailable
from interpreter.native.choosing import ENGINES, choose
from interpreter.native.library import Library, library

__all__ = ["ENGINES", "Library", "Unavailable", "choose", "library"]
