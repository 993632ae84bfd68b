from PySide6.QtCore import Qt
from shiboken6 import isValid

import gridlab
from gridlab.gui.widgets.parameter_form import ParameterForm
from gridlab.methods.catalogue import CATALOGUE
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


RARE = {
    "alpha_decay": 0.6,
    "alpha": "1/n",
    "behaviour": "softmax",
    "epsilon_decay": 200,
    "initial": "random",
    "max_steps": 50,
    "theta": 0.01,
    "traces": "accumulating",
}


def test_a_setting_that_differs_from_its_default_is_in_sight(qtbot):
    qtbot.addWidget(form := ParameterForm(holds_still=True))
    form.show()
    for name, method in CATALOGUE.items():
        for key in RARE.keys() & method.parameters.keys():
            form.show_setup(Setup.of(name, **{key: RARE[key]}), CLIFF)
            assert form.fields[key].isVisible(), (name, key)
            assert key not in form.switches or form.switches[key].isVisible()
            form.show_setup(Setup.of(name), CLIFF)
            assert form.fields[key].isVisible() != method.parameters[key].rare


def test_a_decay_stays_in_sight_when_it_follows_to_another_method(lab):
    lab.world("frozen-lake")
    for name in ("q-learning", "monte-carlo", "sarsa"):
        lab.method(name)
        field = lab.view.agent_panel.form.fields["alpha_decay"]
        assert field.isVisible() and field.number == lab.snapshot.setup["alpha_decay"] == 0.6


def test_td_0_is_in_the_chooser_and_its_n_stays_behind(lab):
    lab.method("TD(0)")
    assert lab.snapshot.setup == Setup.of("td", n=1)
    assert lab.view.agent_panel.method.currentText() == "TD(0)"
    lab.method("td")
    assert (lab.document.setup, lab.view.agent_panel.method.current) == (Setup.of("td"), "td")
    lab.set(n=2)
    lab.set(n=1)
    assert lab.view.agent_panel.method.current == "TD(0)"
