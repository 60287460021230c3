"""Each recipe has an example, and those from Linux 6.1 to 6.12 are run."""

import re

from recipe_examples import EXAMPLES, apis_of, proved, recipe_apis, run_pair


def test_every_recipe_file_has_an_example():
    names = {path.name.partition(".")[0] for path in EXAMPLES.glob("*/*.c")}
    assert set(recipe_apis().values()) - names == set()


def test_every_proved_api_has_a_recipe_and_an_example_that_can_run():
    running = (path for path in EXAMPLES.glob("*/*.c") if ".unrun" not in path.name)
    words = set(re.findall(r"\w+", "".join(path.read_text() for path in running)))
    apis = apis_of(proved())
    names = {re.split(r"[ .]", api)[-1] for api in apis if not api.startswith("-W")}
    assert apis - set(recipe_apis()) == set()
    assert names - words == set()


def test_the_examples_say_on_6_12_what_they_said_on_6_1():
    result = run_pair("6.1-6.12")
    assert result.problems == []
    assert len(result.ran & proved()) > 50
