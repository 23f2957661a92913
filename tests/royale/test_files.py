import pytest

from gunrack.royale.errors import GunrackError
from gunrack.royale.files import check_output, replacing


def test_a_failed_write_leaves_the_old_file_whole_and_no_draft(tmp_path):
    page = tmp_path / "page.html"
    page.write_text("old")
    with pytest.raises(GunrackError, match="No space"), replacing(page) as draft:
        draft.write_text("ne")
        raise OSError(28, "No space left on device")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("page.html", "old")]
    with replacing(page) as draft:
        draft.write_text("new")
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("page.html", "new")]


def test_an_output_cannot_be_a_file_of_another_kind_even_through_a_link(tmp_path):
    (tmp_path / "page.html").symlink_to(tmp_path / "game.jsonl")
    for name in ("game.jsonl", "page.html"):
        with pytest.raises(GunrackError, match="--html"):
            check_output(tmp_path / name, "--html", ".html")
    check_output(tmp_path / "Other.HTML", "--html", ".html")
