"""From blocks of input to utterances: channels, resampling and segmentation."""
