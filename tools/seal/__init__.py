"""The signer, and the front end of the emulator."""
