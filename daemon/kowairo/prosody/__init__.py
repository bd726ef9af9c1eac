"""The features of Suzuki, Nakagawa and Kita (2013), as pure array functions."""
