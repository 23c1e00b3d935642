"""What a user does: add, review, commit, approve, run and export. The window and the commands share it."""
