"""The line that ends a run, with Why? and Try it, and what the window says of a planner."""

import threading

from gridlab import World
from gridlab.analysis.why.outcome import outcome_of
from gridlab.methods.exact.cancelling import stop_if
from tests.gui.lab import wait_until


def at_rest(lab):
    bar = lab.view.why
    lab.settle()
    wait_until(lambda: bar.isVisible() and not bar.is_working, "the closing line")
    return bar


def failed_run(lab):
    lab.window.open_built_in("why-learning-fails", "lessons")
    lab.settle()
    lab.do("race")
    return at_rest(lab)


def test_a_run_that_has_learned_says_so_until_it_moves(lab):
    assert not lab.view.why.isVisible()
    lab.method("q-learning")
    lab.do("race")
    bar = at_rest(lab)
    assert bar.line.text().startswith("It has learned") and not bar.button.isVisible()
    lab.do("back")
    assert not bar.isVisible()


def test_the_line_of_a_pair_speaks_of_both(lab):
    lab.do("second_agent")
    lab.choose(lab.view.agent_panel.steps, "same")
    lab.do("race")
    bar = at_rest(lab)  # Sarsa keeps away from the edge, so Q-learning hardly sees it
    assert bar.line.text().startswith("A has learned, and B has not. B has only A's steps")
    assert not bar.button.isVisible() and "earns" not in bar.line.text()
    lab.choose(lab.view.agent_panel.steps, "own-by-episode")
    lab.do("race")
    both = at_rest(lab).line.text()
    assert both.startswith("Both have learned. Q-learning takes the edge, and Sarsa keeps away")
    # The route along the edge, and the one a row from it.
    assert "worth −13 and −15. While exploring, Sarsa earns more" in both
    lab.click(lab.view.agent_panel.letters[1])
    assert bar.line.text() == both


def test_why_is_about_the_one_of_a_pair_that_has_not_learned(lab):
    failed_run(lab)
    lab.do("second_agent")
    panel = lab.view.agent_panel
    lab.choose(panel.second_method, "q-learning")
    lab.choose(panel.steps, "own-by-episode")
    lab.do("race")
    bar = at_rest(lab)
    assert bar.line.text().startswith("Neither has learned.") and bar.button.text() == "Why not B?"
    lab.click(panel.letters[0])
    assert bar.button.text() == "Why not A?"
    lab.click(bar.button)
    assert at_rest(lab).line.text().startswith("A: It has never reached")
    lab.click(bar.button)
    assert at_rest(lab).line.text().startswith("A has learned, and B has not.")
    lab.click(bar.button)
    assert at_rest(lab).line.text().startswith("B: It has never reached")
    assert [len(pane.canvas.scene.flags) for pane in lab.view.panes] == [0, 1]
    lab.click(bar.button)
    assert at_rest(lab).line.text().startswith("Both have learned.")


def test_beside_a_planner_the_line_is_the_learners(lab):
    lab.do("second_agent")
    lab.choose(lab.view.agent_panel.second_method, "value-iteration")
    lab.do("race")
    assert at_rest(lab).line.text().startswith("A: It has learned")


def test_why_marks_the_cause_and_try_it_mends_the_run(lab):
    bar = failed_run(lab)
    assert bar.line.text().startswith("It has not learned") and bar.button.text() == "Why?"
    lab.click(bar.button)
    at_rest(lab)
    assert "never reached the marked reward" in bar.line.text()
    assert bar.line.text().endswith("With initial value 1, 10 of 10 seeds learn it.")
    assert [tuple(flag.states) for flag in lab.scene.flags] == [(39,)]

    lab.click(bar.button)
    assert at_rest(lab).line.text().startswith("It has learned")
    assert lab.document.setup["initial"] == 1 and not lab.scene.flags


def test_why_names_an_edit_and_try_it_runs_what_was_tried(lab):
    lab.document.edit_world(World.of("S..G/...."), "Draw")
    lab.method("q-learning")
    lab.do("race")
    assert at_rest(lab).line.text().startswith("It has learned")
    lab.document.edit_world(World.of("S.#G/...."), "Draw")
    bar = at_rest(lab)
    lab.click(bar.button)
    assert at_rest(lab).line.text().startswith("The world changed after episode 500.")
    assert "Run again from the start" in bar.line.text()
    lab.click(bar.button)
    assert at_rest(lab).line.text() == "It has learned: its greedy policy is optimal."


def test_a_slow_line_says_that_it_is_coming(lab, monkeypatch):
    may_go_on = threading.Event()

    def slowly(*arguments):
        may_go_on.wait(60)
        return outcome_of(*arguments)

    monkeypatch.setattr("gridlab.gui.learn.why_bar.outcome_of", slowly)
    lab.do("race")
    bar = lab.view.why
    wait_until(lambda: bar.isVisible() and bar.line.text().startswith("Working out"), "the sign")
    may_go_on.set()
    assert at_rest(lab).line.text().startswith("It has learned")


def test_the_search_for_a_remedy_can_be_cancelled(lab, monkeypatch):
    began, ended = threading.Event(), threading.Event()

    def endless(evidence, cause, world, cancelled):
        began.set()
        while not cancelled():
            ended.wait(0.001)
        ended.set()
        stop_if(cancelled)

    monkeypatch.setattr("gridlab.gui.learn.why_bar.find_remedy", endless)
    bar = failed_run(lab)
    lab.click(bar.button)
    wait_until(began.is_set)
    assert bar.button.text() == "Cancel"
    lab.click(bar.button)
    wait_until(ended.is_set)
    assert bar.button.text() == "Find a remedy" and "never reached" in bar.line.text()


def test_a_planner_marks_the_cells_that_have_no_answer(lab):
    lab.document.edit_world(World.of("S.G#."), "Draw")
    lab.method("value-iteration")
    lab.do("race")
    wait_until(lambda: lab.settle() or "Stopped." in lab.notice, "the verdict")
    assert "−∞" in lab.notice and "Done" not in lab.notice
    assert [tuple(flag.states) for flag in lab.scene.flags] == [(4,)]
    assert str(lab.scene.values[4]) == "nan" and lab.table_text((0, 4)) == "–"
    assert lab.scene.values[0] == -2


def test_layout_of_why(audited):
    bar = failed_run(audited)
    audited.audit()
    audited.click(bar.button)
    at_rest(audited)
    audited.audit()
