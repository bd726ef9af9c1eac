import asyncio

from kowairo.audio.utterances import Utterance
from kowairo.cancellation import Cancelled
from kowairo.config import Settings
from kowairo.pipeline.stage import Results, Setup
from kowairo.pipeline.stages import PARTIAL_TEXT, RECOGNIZER_WORKER
from kowairo.service.workers.worker import Worker
from support.speech import say


def test_a_cancelled_call_gives_no_result_and_disturbs_no_other():
    speech = Results(Utterance(0, 3, say("会議は午後から始まります"), -20, 30))

    async def replies():
        worker, found = Worker(RECOGNIZER_WORKER), asyncio.Queue()
        await worker.start(Setup.read(Settings()))
        serving = asyncio.create_task(worker.serve())
        try:
            cancel = worker.call(PARTIAL_TEXT.run, speech, 3, found.put_nowait)
            cancel()
            first = await found.get()
            worker.call(PARTIAL_TEXT.run, speech, 3, found.put_nowait)
            cancel()
            return first, await found.get()
        finally:
            serving.cancel()
            await asyncio.wait([serving])
            await worker.stop()

    first, second = asyncio.run(replies())
    assert isinstance(first, Cancelled)
    assert "会議" in second
