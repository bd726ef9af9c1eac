"""The sockets: events out, control commands in, and notifications to systemd."""
