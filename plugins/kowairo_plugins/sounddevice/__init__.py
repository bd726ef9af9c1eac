"""The microphone, through PortAudio."""
