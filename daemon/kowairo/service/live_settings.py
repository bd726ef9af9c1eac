"""The one owner of the settings that are in force."""

from kowairo.config import Settings
from kowairo.pipeline.stage import Setup


class LiveSettings:
    """The input, the scheduler and the workers all read this, and keep no copy.

    The setup is replaced whole, and only after the workers have accepted it. A worker that is
    restarted therefore gets the lists that were in force, whatever the files hold by then.
    """

    def __init__(self, setup: Setup) -> None:
        self.setup = setup

    @property
    def settings(self) -> Settings:
        return self.setup.settings
