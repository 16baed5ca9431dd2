"""Fails if a text in a .po file lacks its translation, or if the two differ in their places.

msgfmt checks neither fmt's `{}` nor Qt's `%1` in the way they are used here. Usage: check.py FILE.po
"""

import itertools
import re
import sys
from pathlib import Path

FIELD = re.compile(r'^(msg\w+(?:\[\d+\])?) ((?:".*"\n?)+)', re.MULTILINE)
TOKEN = re.compile(r"\{\{|\}\}|\{(?P<number>\d*)(?P<specification>:[^{}]*)?\}|[{}]|%L?\d")


def places_of(text: str) -> set[str]:
    """With every `{}` numbered. What fmt would refuse is among them, so that it shows as a difference."""
    places = set()
    automatic = itertools.count()
    styles = set()
    for token in TOKEN.finditer(text):
        if token["number"] is not None:
            places.add(f"{{{token['number'] or next(automatic)}{token['specification'] or ''}}}")
            styles.add(token["number"] == "")
        elif token[0] not in ("{{", "}}"):
            places.add(token[0])
    if len(styles) > 1:
        places.add("{} mixed with {0}")
    return places


def fault_of(entry: str) -> str | None:
    fields = {name: "".join(line[1:-1] for line in lines.splitlines()) for name, lines in FIELD.findall(entry)}
    original = fields.get("msgid_plural") or fields.get("msgid")
    if not original:
        return None
    for name, translation in fields.items():
        if not name.startswith("msgstr"):
            continue
        if not translation or re.search(r"^#,.*fuzzy", entry, re.MULTILINE):
            return f'no translation: "{original}"'
        if difference := places_of(original) ^ places_of(translation):
            return f'the places differ in {", ".join(sorted(difference))}: "{original}"'
    return None


def main(file: Path) -> int:
    faults = [fault for entry in file.read_text(encoding="utf-8").split("\n\n") if (fault := fault_of(entry))]
    for fault in faults:
        print(fault, file=sys.stderr)
    if faults:
        print("Run resources/translations/update.sh, and edit the .po file, for example with Poedit.", file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
