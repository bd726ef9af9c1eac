from types import SimpleNamespace

import numpy as np

from kowairo.config import Settings
from kowairo.interfaces import FRAME, RATE, Block
from kowairo.pipeline.stage import Plan
from kowairo.service.input import listener as listening
from kowairo.service.input.dead_input import DeadInput


def test_a_change_of_device_in_the_middle_of_a_block_is_followed(monkeypatch):
    old, opened = Settings(device="old"), []
    engine = SimpleNamespace(
        live=SimpleNamespace(settings=old),
        realtime=True,
        scheduler=SimpleNamespace(plan=Plan(())),
        queue=SimpleNamespace(in_order=False),
        submit=lambda heard: None,
    )
    listener = listening.Listener(engine)

    def open_source(settings):
        def blocks():
            opened.append(settings.device)
            yield from [Block(np.zeros((FRAME, 1), np.float32), RATE)] * 3
            listener.stop()

        return SimpleNamespace(live=True, blocks=blocks)

    def reload_meanwhile(*block):
        """NumPy lets other threads run at this point."""
        if engine.live.settings is old:
            engine.live.settings = Settings(device="new")
            listener.settings_changed(old)
        return False

    monkeypatch.setattr(listening, "open_source", open_source)
    monkeypatch.setattr(DeadInput, "call_for_reopening", reload_meanwhile)
    listener.run(lambda: None)
    assert opened == ["old", "new"]
