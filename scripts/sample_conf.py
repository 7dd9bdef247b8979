#!/usr/bin/env python3
"""Prints a soft9.conf with every setting commented out, made from the table in docs/settings.md."""

import re
import textwrap
from pathlib import Path

PAGE = Path(__file__).resolve().parents[1] / "docs/settings.md"


def as_comment(markdown: str) -> str:
    plain = re.sub(r"\[([^]]*)]\([^)]*\)", r"\1", markdown).replace("`", "")
    return textwrap.fill(plain, 100, initial_indent="# ", subsequent_indent="# ")


def main() -> None:
    print(as_comment("Settings for soft9. Keep this file beside the program's executable. To change a setting, take the # off the start of its last line, and put in your value."))
    table = PAGE.read_text(encoding="utf-8").split("\n## ")[0]
    for name, meaning, default in re.findall(r"^\| `(\w+)` \| (.*) \| (.*) \|$", table, re.M):
        value = re.search(r"`([^`]*)`", default + meaning)
        assert value, f"{name} has no value to show"
        print(f"\n{as_comment(f'{meaning}. Default: {default}.')}\n# {name} = {value[1]}")


if __name__ == "__main__":
    main()
