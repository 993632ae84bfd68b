from PySide6.QtCore import Qt
from shiboken6 import isValid

import gridlab
from gridlab.gui.widgets.parameter_form import ParameterForm
from gridlab.methods.setup import Setup
from tests.gui.lab import pause

CLIFF = gridlab.load("cliff")


def test_a_field_outlives_its_key_when_the_answer_is_another_method(qtbot):
    qtbot.addWidget(form := ParameterForm())
    form.show_setup(Setup.of("sarsa"), CLIFF)
    form.show()
    form.edited.connect(lambda setup: form.show_setup(setup.switched_to("td"), CLIFF))
    box = form.fields["alpha"]
    box.selectAll()
    qtbot.keyClicks(box, "0.5")
    qtbot.keyClick(box, Qt.Key.Key_Return)
    assert isValid(box) and box.isHidden()
    assert form.fields["alpha"].number == 0.5 and "epsilon" not in form.fields
    pause(0)
    assert not isValid(box)
