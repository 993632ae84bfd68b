"""Where the Learn view's parts stand, and what it remembers."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QRect
from PySide6.QtGui import QTextFrame
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QToolButton
from shiboken6 import Shiboken

from gridlab.gui.learn.formulas import JOINER, NBSP, breakable
from gridlab.gui.widgets.controls import em
from gridlab.gui.widgets.panels import SettingsCard
from gridlab.methods.catalogue import CATALOGUE
from tests.gui.lab import LEFT, NO_KEY, Lab, wait_until

SARSA = "Q(S,A) ← Q(S,A) + α [ R + γ Q(S′,A′) − Q(S,A) ]"


def place(widget):
    return QRect(widget.mapTo(widget.window(), QPoint()), widget.size())


def area(widget):
    return widget.width() * widget.height()


def drag_handle(lab, splitter, index, shift):
    handle = splitter.handle(index)
    middle = handle.rect().center()
    QTest.mousePress(handle, LEFT, NO_KEY, middle)
    QTest.mouseMove(handle, middle + shift)
    QTest.mouseRelease(handle, LEFT, NO_KEY, middle)
    lab.lay_out()


@pytest.mark.parametrize(
    ("formula", "room", "terms"),
    [
        (SARSA, 50, [SARSA]),
        (SARSA, 35, ["Q(S,A) ← Q(S,A)", "+ α [ R + γ Q(S′,A′) − Q(S,A) ]"]),
        (SARSA, 22, ["Q(S,A) ← Q(S,A)", "+ α [ R", "+ γ Q(S′,A′)", "− Q(S,A) ]"]),
        ("0.8 × (−1 + 1 × 2) + 0.2 × (3 + 4)", 20, ["0.8 × (−1 + 1 × 2)", "+ 0.2 × (3 + 4)"]),
        ("V(s) ← max Σ p(s′,r|s,a) [ r ]", 20, ["V(s) ←", "max Σ p(s′,r|s,a)", "[ r ]"]),
    ],
)
def test_a_formula_breaks_only_between_terms(formula, room, terms):
    pieces = breakable(formula, lambda term: len(term) <= room).split(" ")
    assert [it.replace(NBSP, " ").replace(JOINER, "") for it in pieces] == terms


def test_side_panels_that_do_not_fit_become_tabs(lab):
    view = lab.view
    cards = view.table_card, view.inspector, view.pseudo_code, view.backup
    lab.resize(1366, 738)
    lab.click_cell((1, 3))
    lab.do("pseudo_code", "backup")
    assert [card.isVisible() for card in cards] == [True, False, False, True]
    lab.click(view.columns.right.tabs.buttons["inspector"])
    assert [card.isVisible() for card in cards] == [True, True, False, False]
    lab.lay_out()
    assert "(1,3)" in view.inspector.title.text()
    lab.click(view.inspector.close_button)
    assert (lab.session.selection, view.backup.isVisible()) == (None, True)
    lab.click_cell((1, 3))
    lab.resize(1920, 1200)
    assert all(card.isVisible() for card in cards)
    assert not view.columns.right.tabs.isVisible()


def test_a_narrow_window_puts_the_settings_behind_a_tab(lab):
    lab.resize(1000, 560)
    assert lab.view.settings.isVisible() and not lab.view.table.isVisible()
    lab.click(lab.view.columns.left.tabs.buttons["table"])
    assert lab.view.table.isVisible() and not lab.view.settings.isVisible()


def test_dragged_sizes_last_until_they_are_reset(lab):
    usual = lab.view.table_card.width()
    drag_handle(lab, lab.view.columns, 2, QPoint(-90, 0))
    assert lab.view.table_card.width() == pytest.approx(usual + 90, abs=2)
    lab.click_cell((1, 3))
    assert lab.view.table_card.width() == pytest.approx(usual + 90, abs=2)
    next_start = Lab()
    try:
        next_start.lay_out()
        assert next_start.view.table_card.width() == pytest.approx(usual + 90, abs=2)
        next_start.menu("View", "Reset")
        assert next_start.view.table_card.width() == usual
    finally:
        next_start.close()


@pytest.mark.parametrize("world", ["cliff", "frozen-lake", "windy"])
def test_the_map_is_the_largest_thing(lab, world):
    lab.world(world)
    for size in ((1280, 690), (1920, 1050)):
        lab.resize(*size)
        view = lab.view
        others = view.settings, view.table_card, view.updates, view.plots
        assert area(view.map) > max(map(area, others))


def test_a_pairs_maps_stack_or_stand_abreast_whichever_is_larger(lab):
    lab.resize(1920, 1050)
    lab.do("second_agent")
    lab.lay_out()
    first, second = (place(pane.canvas) for pane in lab.view.panes)
    assert second.top() > first.bottom()  # the cliff is three times as wide as it is high
    for panel in lab.view.updates.panels:
        assert place(panel).left() > first.right()
    for key, value in (("rows", 12), ("columns", 4)):
        lab.type_into(lab.view.world_panel.numbers[key], value)
    lab.lay_out()
    first, second = (place(pane.canvas) for pane in lab.view.panes)
    assert second.left() > first.right()
    lab.do("second_agent")
    assert not lab.view.panes[1].isVisible() and not lab.view.updates.panels[1].isVisible()


def test_a_pair_shares_its_selection_zoom_and_colours(lab):
    lab.do("second_agent", "race")
    lab.lay_out()
    first, second = (pane.canvas for pane in lab.view.panes)
    assert first.scene.scale == second.scene.scale
    lab.click(second, second.point_of(14))
    assert first.scene.selection == second.scene.selection
    assert (first.scene.selection[0], lab.session.focus) == (14, 1)
    lab.do("zoom_in")
    assert first.view == second.view and second.view.zoom > 1
    lab.press("1")
    lab.click(second, second.point_of(14))
    assert not lab.document.world.has_actions[14]


def test_the_table_shows_either_of_a_pair_or_their_difference(lab):
    lab.do("second_agent", "race")
    a, b = (moment.snapshot.table for moment in lab.session.moments)
    assert not np.array_equal(a, b)
    lab.click(lab.view.columns.updates.tabs.buttons["table"])
    lab.lay_out()
    for key, expected in (("B", b), ("difference", a - b), ("A", a)):
        lab.click(lab.view.table_card.whose.buttons[key])
        assert np.array_equal(lab.view.table.table_model.values, expected)


def test_the_term_in_which_a_pair_differs_is_marked(lab):
    lab.do("second_agent")
    lab.choose(lab.view.agent_panel.steps, "same")
    lab.do("step")
    assert "underline" not in lab.view.update_panel.text.toHtml()
    lab.do("until_differ")
    for panel, term in zip(lab.view.updates.panels, ("Q(S′,A′)", "Q(S′,·)"), strict=True):
        assert panel.text.document().find(term).charFormat().fontUnderline()


@pytest.mark.slow
def test_presenting_and_another_language_lose_nothing(lab):
    lab.resize(1280, 690)
    lab.do("finish", "zoom_in", "states", "route", "backup")
    lab.view.route.slider.setValue(50)
    lab.click(lab.view.columns.right.tabs.buttons["route"])
    lab.click(lab.view.world_panel.fold.button)
    zoom = lab.canvas.view
    lab.do("presentation")
    assert (lab.canvas.view, lab.view.map.options.layer) == (zoom, "states")
    assert not lab.view.settings.isVisible() and not lab.view.table.isVisible()
    lab.do("presentation")
    lab.window.ask_for_look("language", "zh_CN")
    lab.lay_out()
    lab.resize(1280, 690)
    view = lab.view
    assert (lab.canvas.view, view.map.options.layer, view.route.gamma) == (zoom, "states", 0.5)
    assert view.route.isVisible() and view.table.isVisible() and not view.backup.isVisible()
    assert view.world_panel.moves.isVisible()


def test_presenting_names_the_method_and_draws_arrows(lab):
    lab.set(alpha=0.5)
    lab.do("presentation")
    caption = lab.view.panes[0].caption
    assert caption.isVisible() and lab.view.map.options.layer == "policy"
    assert "Sarsa" in caption.text()
    assert "α = 0.5, γ = 1, ε = 0.1" in caption.text().replace(NBSP, " ")
    lab.do("presentation")
    assert not lab.view.panes[0].caption.isVisible() and lab.view.map.options.layer == "actions"
    left = [it for it in QApplication.allWidgets() if isinstance(it, SettingsCard)]
    assert all(card.window() is lab.window for card in left)


@pytest.mark.slow
def test_presenting_keeps_a_trained_pair(lab):
    lab.do("second_agent", "race")
    lab.click(lab.view.columns.updates.tabs.buttons["table"])
    lab.lay_out()
    lab.click(lab.view.table_card.whose.buttons["difference"])
    difference = lab.view.table.table_model.values
    assert difference.any()
    lab.do("presentation")
    assert [pane.isVisible() for pane in lab.view.panes] == [True, True]
    lab.do("presentation")
    assert np.array_equal(lab.view.table.table_model.values, difference)


def test_a_lessons_switches_end_with_it(lab):
    lab.window.open_built_in("return-and-discount", "lessons")
    lab.settle()
    assert lab.canvas.driving and lab.view.route.isVisible()
    lab.world("cliff")
    assert not lab.canvas.driving and not lab.view.route.isVisible()
    assert lab.scene.values is not None


def buttons_in_sight(lab):
    return {it.text(): it for it in lab.window.findChildren(QToolButton) if it.isVisible()}


@pytest.mark.parametrize("is_pair", [False, True])
def test_a_lecture_has_every_control_and_the_sums_are_its_largest_text(lab, is_pair):
    lab.do("presentation")
    lab.resize(1280, 720)
    if is_pair:
        lab.click(buttons_in_sight(lab)["Second agent"])
    wanted = {"Reset", "◀ Back", "Step ▶", "Play", "Finish episode", "Full speed", "Greedy walk"}
    wanted |= {"Learned", "Exact", "Difference", "Your turn", "Agent and world"}
    wanted |= {"Next difference", "Biggest difference"} if is_pair else set()
    for key in (*["step"] * 8, "race", *["until_differ", "biggest_difference"] * is_pair):
        lab.do(key)
        lab.lay_out()
        assert wanted <= buttons_in_sight(lab).keys()
        for panel in lab.view.updates.panels[: 1 + is_pair]:
            text = panel.text
            assert text.document().defaultFont().pixelSize() > em(lab.window)
            result = text.cursorRect(text.document().find("New value"))
            assert text.viewport().rect().contains(result.center())
    lab.click(buttons_in_sight(lab)["Agent and world"])
    assert lab.view.settings.isVisible()


@pytest.mark.parametrize(
    ("size", "cell"), [((1280, 690), 36), ((1366, 738), 42), ((1440, 870), 52)]
)
def test_a_pairs_room_goes_to_the_maps_and_the_plot(lab, size, cell):
    lab.resize(*size)
    lab.do("second_agent", "race")
    wait_until(lambda: not lab.view.why.is_working)
    lab.lay_out()
    assert lab.canvas.grid.side >= cell
    assert lab.view.plots.plot.height() >= 190 and lab.view.plots.plot.width() >= 400
    assert area(lab.view.map) > area(lab.view.updates) + area(lab.view.plots)
    assert not any(it.text.verticalScrollBar().isVisible() for it in lab.view.updates.panels)


@pytest.mark.parametrize(("world", "size"), [("cliff", (1440, 870)), ("corners", (1280, 690))])
def test_nothing_moves_when_the_method_changes(lab, world, size):
    def places():
        lab.lay_out()
        view, panel = lab.view, lab.view.agent_panel
        cards = view.settings, view.map, view.updates, view.plots, view.table_card
        controls = panel.add_button, panel.form.fold.button, view.world_panel, view.bar.timeline
        fields = panel.form.fields["gamma"], panel.form.fields["episodes"]
        return [place(it) for it in (*cards, *controls, *fields, *view.bar.buttons.values())]

    lab.world(world)
    lab.method("sarsa")
    lab.resize(*size)
    before = places()
    for name in CATALOGUE:
        lab.method(name)
        assert places() == before, name


def test_the_update_leaves_no_wrappers_of_frames_behind(lab):
    def count():
        return sum(isinstance(it, QTextFrame) for it in Shiboken.getAllValidWrappers())

    before = count()
    lab.do(*["step"] * 12)
    assert count() <= before


def test_an_update_that_must_scroll_shows_its_result(lab):
    lab.do("step", "step")
    text = lab.view.update_panel.text
    text.setFixedHeight(6 * text.fontMetrics().height())
    lab.lay_out()
    assert text.verticalScrollBar().value() > 0
    result = text.cursorRect(text.document().find("New value"))
    assert text.viewport().rect().contains(result)


def test_the_details_stand_beside_a_square_map(lab):
    lab.world("corners")
    lab.resize(1920, 1050)
    assert place(lab.view.updates).left() > place(lab.view.map).right()
    assert lab.canvas.grid.side > 150


def test_a_planners_map_holds_still_while_slip_is_tried(lab):
    lab.window.open_built_in("the-world-decides", "lessons")
    lab.settle()
    lab.resize(1280, 690)
    before = lab.view.map.size()
    for slip in (0, 0.4, 0):
        lab.type_into(lab.view.world_panel.numbers["slip"], slip)
        lab.lay_out()
        assert lab.view.map.size() == before
