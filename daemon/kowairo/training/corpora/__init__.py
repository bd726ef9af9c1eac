"""Reading corpora, and making altered and synthetic speech from them."""
