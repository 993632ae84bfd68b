"""A verdict names the command line's flags, in brackets. The window names its controls instead."""

import re
from collections.abc import Mapping

from gridlab.language import later, tr

IN_THE_CHECK = {
    "--algorithm": later("under Method"),
    "--epsilon": later("under What it should be"),
    "--order": later("under Action order"),
    "--python": later("in File > Watch my script"),
    "--step": later("in File > Watch my script"),
    "--table": later("in File > Watch my script"),
    "--world": later("in the main window"),
}
IN_THE_PANEL = {
    "--algorithm": later("under Meant as"),
    "--epsilon": later("in File > Check my work"),
    "--python": later("in the Python tab"),
    "--step": later("under Step function"),
    "--table": later("under Table"),
    "--world": later("open it, then press Use the open world"),
}

_FLAG = re.compile(r"(?<=[(（])--[a-z]+(?=[)）])")


def with_controls(text: str, controls: Mapping[str, str]) -> str:
    return _FLAG.sub(lambda flag: tr(controls[flag[0]]) if flag[0] in controls else flag[0], text)
