"""The folders that come with gridlab."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
# The wheel has them within the package, and a checkout has them beside it.
_HOME = _PACKAGE if (_PACKAGE / "docs").is_dir() else _PACKAGE.parent

RESOURCES, DOCS = _HOME / "resources", _HOME / "docs"
