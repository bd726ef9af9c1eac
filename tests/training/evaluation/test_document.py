from matplotlib.figure import Figure

from kowairo.training.evaluation.document import write_report


def test_japanese_in_a_plot_raises_no_warning(tmp_path, recwarn):
    figure = Figure(layout="constrained")
    figure.suptitle("興奮")
    write_report(tmp_path / "r.html", "Title", {"setup": {}}, [], {"Plot": figure})
    assert not [warning for warning in recwarn if "Glyph" in str(warning.message)]
