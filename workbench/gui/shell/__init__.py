"""The main window, its menus, and what its parts share."""
