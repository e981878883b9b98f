"""A link names its kind, so the commands need not."""

import encoders

URL = "https://puzz.link/p?slither/5/4/hbdg787b2d"


def test_each_command_takes_a_link_alone(dlx, folder):
    solved = dlx("puzzle", URL, "--unique", "--json")
    assert solved.json == dlx("puzzle", "slitherlink", URL, "--unique", "--json").json and solved.json[0]["unique"]
    assert dlx("check", URL, solved.out) == (0, "right\n", "")
    assert dlx("encode", URL) == dlx("encode", "slitherlink", URL)
    found = dlx("solve", "-", stdin=dlx("encode", URL).out).out
    assert dlx("decode", URL, "--json", stdin=found).json[0]["answer"] == solved.json[0]["answer"]
    assert encoders.solve(URL).answer == solved.json[0]["answer"]


def test_the_flags_of_the_links_kind_are_known(dlx):
    link = "https://puzz.link/p?numlin/3/3/1m1"
    assert (dlx("puzzle", link, "--count").out, dlx("puzzle", link, "--count", "--fill").out) == ("12\n", "2\n")


def test_a_file_that_names_no_kind_and_a_kind_without_a_file(dlx, folder):
    done = dlx("puzzle", "examples/masyu.txt")
    assert done.status == 2 and "name the kind first" in done.err
    done = dlx("puzzle", "masyu")
    assert done.status == 2 and "INPUT is missing" in done.err
    assert "ANSWER is missing" in dlx("check", URL).err


def test_a_link_of_another_program_is_named(dlx):
    assert "Penpa+" in dlx("puzzle", "https://swaroopg92.github.io/penpa-edit/#m=solve&p=7VRN").err
