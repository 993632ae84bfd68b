"""What the document was when it was opened or saved, and so whether there is work to lose."""

from PySide6.QtCore import QObject

from gridlab.files.contents import WorldFile
from gridlab.gui.document.document import Document
from gridlab.language import tr


class Origin(QObject):
    """A child of the document, so that it outlives a window that is rebuilt."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        self._start_over()
        document.opened.connect(self._start_over)

    @classmethod
    def of(cls, document: Document) -> "Origin":
        return document.findChild(cls) or cls(document)

    @property
    def name(self) -> str:
        document = self._document
        if document.path:
            return document.path.name
        return tr(document.world.name) or document.name or tr("Untitled")

    @property
    def has_work(self) -> bool:
        """Whether closing would lose work. With no file, a change of parameters does not count."""
        document = self._document
        if document.path is None and self._made == _made_in(document):
            return False
        return document.is_modified

    def _start_over(self) -> None:
        document = self._document
        self._made = None if document.is_modified else _made_in(document)
        self.text = document.contents.source  # of the file, as last read or written
        self.has_offered_run = False  # whether the user was asked about saving the run too
        self.given_up: WorldFile | None = None  # what the user has chosen not to save


def _made_in(document: Document) -> tuple[object, ...]:
    """The world, a policy of the user's own, a sweep, and how many agents there are beyond the two
    that Compare offers by itself."""
    contents = document.contents
    sweep = (*it.values, *it.by_values) if (it := contents.experiment) else ()
    policy = document.setup.given.get("policy")
    painted = None if policy in ("random", "optimal") else policy
    return document.world, contents.spelling, painted, sweep, max(len(contents.agents), 2)
