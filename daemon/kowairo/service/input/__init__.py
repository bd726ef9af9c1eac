"""The input thread: from a source to utterances, through faults and mutes."""
