"""Japanese readings and the Japanese reference voice, from Open JTalk."""
