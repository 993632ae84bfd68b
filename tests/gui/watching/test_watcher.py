"""File > Watch my script, through clicks and keys."""

import pytest

from gridlab.engine.wording.notation import entry_name
from gridlab.watching.request import WatchRequest
from gridlab.watching.running import WAITING_SECONDS
from tests.gui.lab import pause, wait_until
from tests.watching.scripts import MONTE_CARLO, cliff, q_learning, save

TWO_TABLES = "Q2 = [[0.0] * 4 for _ in range(48)]", q_learning(write="Q2[s][a] = Q[s][a]")


def finish(lab):
    wait_until(lambda: not lab.window.watcher.state.is_busy, "the script")
    lab.settle()
    return lab.window.watcher.panel.verdict.toPlainText()


def watch(lab, path):
    lab.window.watcher.start(WatchRequest(path))
    return finish(lab)


@pytest.mark.slow
def test_it_stops_at_the_first_wrong_update_and_runs_again_on_one_key(lab, user, tmp_path):
    path = save(tmp_path, cliff(), q_learning(estimate="min"), name="q_learning.py")
    user.will(path, "Run it")
    lab.menu("File", "Watch my script")
    verdict = finish(lab)
    assert "your own rights" in user.read[-1]
    # Up three times, a bump, and down: S′ is then (1,0), whose ↑ is −0.5 and whose others are 0.
    assert lab.snapshot.t == 5
    assert "Wrong" in verdict and "with min" in verdict
    assert "= −0.5" in verdict and "= −0.725" in verdict
    assert lab.snapshot.table[0, 2] == pytest.approx(-0.725)
    assert "−0.725" in lab.notice and "−0.5" in lab.explanation

    lab.do("reset")
    assert lab.snapshot.t == 0 and not lab.snapshot.table.any()
    lab.do("race")
    assert lab.snapshot.t == 5

    save(tmp_path, cliff(), q_learning(), name="q_learning.py")
    lab.press("Ctrl+Shift+A")
    assert "Right" in finish(lab)
    assert lab.snapshot.episodes == 20


def test_a_record_is_stepped_through_with_its_own_values(lab, tmp_path):
    watch(lab, save(tmp_path, cliff(), q_learning()))
    assert lab.session.moment.reference.solution.gamma == 0.9
    lab.do("reset", "step", "step")
    assert lab.snapshot.table[[36, 24], 0].tolist() == [-0.5, -0.5]
    assert "(2,0)" in lab.explanation and "Your script" not in lab.notice
    lab.do("back")
    assert lab.snapshot.table[[36, 24], 0].tolist() == [-0.5, 0]
    lab.do("finish")
    assert lab.snapshot.episodes == 1 and lab.snapshot.path["next_state"][-1] == 47


def test_a_dropped_script_runs_only_if_the_user_agrees(lab, user, tmp_path):
    path = save(tmp_path, "open('ran', 'w')")
    user.will("Cancel")
    lab.window.filing.open_path(path)
    assert "your own rights" in user.read[-1]
    assert lab.window.watcher.state.request is None and not (tmp_path / "ran").exists()


def test_a_crash_shows_its_traceback(lab, tmp_path):
    watch(lab, save(tmp_path, "print('<b>hello</b>')", "1 / 0"))
    output = lab.window.watcher.panel.output
    assert output.isVisible()
    assert output.toPlainText().startswith("<b>hello</b>\nTraceback")


def test_so_does_a_crash_in_the_first_step(lab, tmp_path):
    watch(lab, save(tmp_path, cliff(), "env.reset()\ns, r, done, info = env.step(0)"))
    assert lab.window.watcher.panel.output.isVisible()


def test_stopping_an_endless_script_checks_what_it_has_done(lab, tmp_path):
    watcher = lab.window.watcher
    path = save(tmp_path, cliff(), q_learning(episodes=300), "print('trained')\nwhile True: pass")
    watcher.start(WatchRequest(path))
    wait_until(lambda: "trained" in watcher.state.progress.text)
    pause(2 * WAITING_SECONDS)  # or the training might still have been going on
    lab.click(watcher.panel.stop)
    verdict = finish(lab)
    assert "Right" in verdict and "You stopped the script" in verdict


def test_it_asks_which_table_and_takes_another_method(lab, tmp_path):
    panel = lab.window.watcher.panel
    assert "Which is the table" in watch(lab, save(tmp_path, cliff(), *TWO_TABLES))
    lab.choose(panel.table, "Q")
    assert "Right" in finish(lab)
    lab.choose(panel.method, "sarsa")
    assert "max in place of A′" in finish(lab)


@pytest.mark.slow
def test_the_verdict_and_a_running_script_outlive_the_window(lab, tmp_path):
    waiting = "import os\nwhile not os.path.exists('go'): pass"
    lab.window.watcher.start(WatchRequest(save(tmp_path, waiting, cliff(), q_learning())))
    lab.do("presentation")
    (tmp_path / "go").touch()
    assert "Right" in finish(lab)
    lab.window.ask_for_look("language", "zh_CN")
    pause(0)
    assert "✓" in finish(lab) and lab.window.watcher.panel.isVisible()
    assert lab.snapshot.episodes == 20


def test_layout_of_the_panel(audited, tmp_path):
    panel = audited.window.watcher.panel
    wrong = q_learning(estimate="min", episodes=3)
    watch(audited, save(tmp_path, cliff(goal=0), wrong, q_learning(episodes=3)))
    for page in ("verdict", "output", "python"):
        audited.click(panel.tabs.buttons[page])
        audited.audit()


def test_a_crash_takes_the_earlier_record_off_the_map(lab, tmp_path):
    watch(lab, save(tmp_path, cliff(), q_learning()))
    assert lab.snapshot.episodes == 20
    save(tmp_path, "1 / 0")
    lab.press("Ctrl+Shift+A")
    finish(lab)
    assert lab.snapshot.t == 0 and not lab.snapshot.table.any()


def test_a_crash_leaves_gridlabs_own_run_alone(lab, tmp_path):
    lab.do("step", "step")
    watch(lab, save(tmp_path, "1 / 0"))
    assert lab.snapshot.t == 2


def test_monte_carlo_opens_on_the_wrong_update_of_its_episode(lab, tmp_path):
    script = MONTE_CARLO.replace("r + 0.9 * G", "G + 0.9 * r")
    verdict = watch(lab, save(tmp_path, cliff(), script, name="monte_carlo.py"))
    update, made = lab.session.moment.update, lab.session.moment.frame.snapshot.notes.updates
    entry = entry_name(lab.snapshot.world, update["state"], update["action"])
    assert f"the update of {entry}" in verdict and entry in lab.notice
    assert update["shown_after"] != pytest.approx(update["new"])
    assert update["first"] != made["first"][-1]


def test_advice_names_the_panels_controls_and_no_flags(lab, tmp_path):
    assert "(in the Python tab)" in watch(lab, save(tmp_path, "import a_package_of_their_own"))
    assert "(under Meant as)" in watch(lab, save(tmp_path, cliff(), q_learning()))
