/**:
  ros__parameters:
    endpoint: tcp://127.0.0.1:5570
    keys: ""             # a folder with server.key and client.key_secret
    frame_id: microphone
    voice_id: anonymous  # in /humans/voices/<id>/...
    max_mute: 120.0      # seconds for which one "true" on robot_speaking is believed
    voice_timeout: 120.0 # seconds of silence after which a voice is no longer tracked
