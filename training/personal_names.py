"""Rebuild the list of people's names from Faker (MIT licence): pip install faker; python training/personal_names.py

Given names are in lower case. Surnames are capitalised, and only those are listed that are also English words.
"""

import pkgutil
from collections.abc import Iterator
from importlib import import_module

from faker.providers import person

from crisisbrief.render.personal_names import NAMES
from crisisbrief.tagging.places.names import dictionary


def listed(kind: str) -> Iterator[str]:
    for locale in pkgutil.iter_modules(person.__path__):
        for field, names in vars(import_module(f"{person.__name__}.{locale.name}").Provider).items():
            if field.startswith(kind) and "names" in field and isinstance(names, tuple | list | dict):
                yield from (name for name in names if name.isalpha() and name.istitle() and len(name) > 2)


if __name__ == "__main__":
    surnames = {name for name in listed("last") if dictionary().get(name.lower())}
    NAMES.write_text("\n".join(sorted({*map(str.lower, listed("first")), *surnames})) + "\n", encoding="utf-8")
