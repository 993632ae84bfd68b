"""What Learn shows and says once a command has been carried out."""

from tests.gui.lab import wait_until


def test_a_kept_edit_is_scrolled_into_sight(lab):
    lab.resize(1280, 600)
    lab.press("F5")
    lab.type_into(lab.view.world_panel.numbers["slip"], 0.2)
    lab.view.settings.area.verticalScrollBar().setValue(0)
    lab.do("keep_edits")
    (row,) = lab.view.world_panel.schedule.rows
    wait_until(lambda: row.visibleRegion().boundingRect() == row.rect(), "the change to show")


def test_a_planner_beside_a_learner_pauses_after_the_learners_episodes(lab):
    lab.do("second_agent")
    lab.method("value-iteration")
    lab.set(episodes=20)
    lab.press("F8")
    assert lab.news.startswith("Paused after 20 episodes")
