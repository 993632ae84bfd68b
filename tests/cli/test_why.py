def test_a_run_ends_with_whether_it_has_learned(command):
    assert command("train cliff q-learning")[1].endswith("its greedy policy is optimal.\n")
    assert command("train frozen-lake q-learning")[1].endswith("Add --why to see why.\n")


def test_the_remedy_can_be_given_back_as_flags(as_json):
    diagnosis = as_json("train windy q-learning --why")["diagnosis"]
    assert diagnosis["learned"] is False and diagnosis["cause_id"] and diagnosis["cause"]
    flags = " ".join(f"--{key.replace('_', '-')} {it}" for key, it in diagnosis["remedy"].items())
    mended = as_json(f"train windy q-learning --why {flags}")["diagnosis"]
    assert (mended["learned"], mended["cause_id"], mended["remedy"]) == (True, None, None)


def test_the_remedy_is_printed_as_an_algorithm(command):
    agent = command("train windy q-learning --why")[1].splitlines()[-1].removeprefix("Try it: ")
    assert "It has learned" in command(f"train windy {agent}")[1]


def test_values_that_diverge_are_explained_too(command):
    line = "train cliff sarsa-lambda:alpha=1,lambda=1,traces=accumulating"
    assert command(line)[0] == 2
    status, out, _ = command(line + " --why")
    assert status == 0 and "grown without bound" in out


def test_why_is_refused_for_a_method_with_no_policy_to_learn(command):
    status, _, error = command("train random-walk td --why")
    assert status == 2 and "control method" in error
