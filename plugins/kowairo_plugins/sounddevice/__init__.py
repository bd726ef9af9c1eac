"""The microphone: a source of the sound server, or else a device of ALSA through PortAudio."""
