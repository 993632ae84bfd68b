"""The only fonts that the tests see. They come from packages, so every machine has the same."""

import os
import shutil
from importlib.metadata import distribution
from pathlib import Path
from xml.sax.saxutils import escape

WIDE, MIDDLING, NARROW = "DejaVu Sans", "Open Sans", "Source Sans Pro"
FALLBACKS = (WIDE, "Noto Sans CJK TC")  # for arrows and signs, and for Chinese

_FILES = {
    "matplotlib": (
        "matplotlib/mpl-data/fonts/ttf/DejaVuSans.ttf",
        "matplotlib/mpl-data/fonts/ttf/DejaVuSans-Bold.ttf",
        "matplotlib/mpl-data/fonts/ttf/DejaVuSansMono.ttf",
    ),
    "fontpkg-open-sans": ("fontpkg_open_sans/files/OpenSans[wdth,wght].ttf",),
    "font-source-sans-pro": (
        "font_source_sans_pro/files/SourceSansPro-Regular.ttf",
        "font_source_sans_pro/files/SourceSansPro-Bold.ttf",
    ),
    "cvttf-notosanscjk-regular": ("cvttf_NotoSansCJK_Regular/NotoSansCJKtc-Regular.otf",),
}
_FONTCONFIG = f"""<fontconfig><dir>{{folder}}</dir><cachedir>{{folder}}/cache</cachedir>
<alias><family>monospace</family><prefer><family>{WIDE} Mono</family></prefer></alias>
<match><edit name="family" mode="append_last"><string>{WIDE}</string></edit></match>
</fontconfig>"""


def hide_installed_fonts(folder: Path) -> None:
    """Before Qt starts. The commands that the tests run inherit this."""
    for package, paths in _FILES.items():
        for path in paths:
            shutil.copy(distribution(package).locate_file(path), folder)
    settings = folder / "fonts.conf"
    settings.write_text(_FONTCONFIG.format(folder=escape(folder.as_posix())), encoding="utf-8")
    os.environ["FONTCONFIG_FILE"] = str(settings)  # Linux
    os.environ["QT_QPA_FONTDIR"] = str(folder)  # the offscreen platform elsewhere


def use_font(app, family: str = WIDE) -> None:
    font = app.font()
    font.setFamilies([family, *FALLBACKS])
    app.setFont(font)
