"""Our own output is never input, and an input is never written over."""

from zoneinfo import ZoneInfo

import pytest

import crisisbrief
from crisisbrief.read import check_apart, read
from crisisbrief.render import FORMATS, render

POSTS = "time,text\n2031-05-04,Rain"


@pytest.mark.parametrize("format", [name for name, each in FORMATS.items() if each.suffix and "run" not in name])
def test_a_report_saved_beside_its_posts_is_not_read_back_and_may_be_replaced(rich, tmp_path, format):
    (tmp_path / "posts.csv").write_text(POSTS)
    (out := tmp_path / f"report{FORMATS[format].suffix}").write_bytes(render(rich, format))
    for inputs in (tmp_path, sorted(tmp_path.iterdir())):
        reading = read(inputs, zone=ZoneInfo("UTC"))
        assert (reading.posts["text"].to_list(), reading.notices) == (["Rain"], ())
    check_apart(out, [tmp_path])


@pytest.mark.parametrize("verb", ["report", "tag", "compare", "evaluate"])
@pytest.mark.parametrize("given", ["posts.csv", "link.csv", "."])
def test_out_never_replaces_an_input(tmp_path, verb, given):
    (posts := tmp_path / "posts.csv").write_text(POSTS)
    (tmp_path / "link.csv").symlink_to(posts)
    with pytest.raises(crisisbrief.CrisisbriefError, match="is one of the inputs"):
        getattr(crisisbrief, verb)([tmp_path / given], out=posts)
    assert posts.read_text() == POSTS
