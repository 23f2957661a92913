import pytest
from recorded import EXAMPLES, example_rounds, save

from gunrack.lab.fit import danger, knn
from gunrack.lab.fit.sources import distinct_recordings

pytest.importorskip("jax")
ace = pytest.importorskip("gunrack.lab.fit.ace")
CORNERS = EXAMPLES / "train" / "drussgt-vs-corners.battle.gz"


class Fitted(Exception):
    """Carries how many examples a fit was about to learn from."""


def examples(monkeypatch, fitter, files, out):
    def stop(count):
        def instead(targets, *_):
            raise Fitted(sum(map(count, targets)))

        return instead

    monkeypatch.setattr(knn, "fit_weights", stop(lambda waves: len(waves.known)))
    monkeypatch.setattr(danger, "fit_network", stop(lambda shots: len(shots.factors)))
    monkeypatch.setattr(ace, "fit_model", stop(lambda trace: len(trace.waves)))
    with pytest.raises(Fitted) as stopped:
        {"ace": ace.fit_ace, "danger": danger.fit_danger, "knn": lambda files, _: knn.weights_table(files)}[fitter](
            files, out
        )
    return stopped.value.args[0]


@pytest.mark.parametrize("fitter", ["ace", "danger", "knn"])
def test_copies_and_overlaps_of_a_game_add_no_examples(fitter, monkeypatch, tmp_path):
    whole = save(tmp_path / "whole.battle", example_rounds(1, 3, CORNERS))
    parts = [save(tmp_path / f"{first}.battle", example_rounds(first, first + 1, CORNERS)) for first in (1, 2)]
    once = examples(monkeypatch, fitter, [whole], tmp_path / "out.npz")
    assert once > 10
    assert examples(monkeypatch, fitter, [tmp_path], tmp_path / "out.npz") == once
    assert examples(monkeypatch, fitter, parts, tmp_path / "out.npz") == once


def test_a_file_that_is_left_out_is_named(tmp_path, caplog):
    files = [save(tmp_path / f"{name}.battle", example_rounds(1, 1)) for name in "ab"]
    assert [recording.path for recording, _ in distinct_recordings(files)] == files[:1]
    assert "b.battle: holds the same game as" in caplog.text
