"""Whisper on CTranslate2: recognition, and the speech embedding of its early blocks."""
