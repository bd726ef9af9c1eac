import pytest

from kowairo.config import Settings
from kowairo.emotion.features import Features
from kowairo.training.corpora.corpus import Selection, open_corpora
from kowairo.training.emotion.dataset import measure
from kowairo.training.measurement import Measurer
from support.corpus import write_corpus


@pytest.fixture(scope="session")
def paced(tmp_path_factory):
    """The corpus of support.corpus, with the paper's features."""
    manifest = write_corpus(tmp_path_factory.mktemp("paced"))
    return measure(
        open_corpora([manifest], Settings(), Selection()), Measurer(Features(), Settings())
    )
