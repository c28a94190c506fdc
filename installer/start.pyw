"""What the shortcut runs, without a console. Its argument is the language that was chosen in the installer."""

import sys

from sheetreader.system.windowless import failures_shown

if __name__ == "__main__":
    lang = "en" if sys.argv[1:] == ["en"] else "pl"
    with failures_shown(lang):
        from sheetreader.cli import main

        sys.argv[1:] = ["serve", "--lan", "--lang", lang]
        main()
