"""What text means and how it sounds: pronunciation, numbers, phones and finished sentences."""
