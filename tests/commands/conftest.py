import pytest

from kowairo.commands.interpreter import Interpreter
from kowairo.commands.list_files import ListFile, ListFiles
from kowairo.config import Settings
from kowairo.interfaces import Transcript
from kowairo.language.scripts import written_language


class Lists:
    """An interpreter for the texts of some lists, to be given transcripts without any audio."""

    def __init__(self, language="ja,en", wake=None, **texts):
        files = ListFiles(**{kind: ListFile(kind, text) for kind, text in texts.items()})
        self.settings = Settings(language=language, wake=wake)
        self.interpreter = Interpreter(files, self.settings)

    def hear(self, text, language=None, **transcript):
        language = language or written_language(text, self.settings.languages)
        return self.interpreter.interpret(Transcript(text, 0.8, **transcript), language, None)

    def phrase(self, text, language=None):
        command = self.hear(text, language).command
        return command and command.phrase

    def intent(self, text):
        command = self.hear(text).command
        return command and (command.intent, command.slots)


@pytest.fixture(scope="session")
def lists():
    return Lists
