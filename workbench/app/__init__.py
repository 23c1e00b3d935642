"""What a user does, with no Qt. The window and the commands share it."""
