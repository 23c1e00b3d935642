"""Files that ship with the workbench: the picker script, styles, templates and demo sources."""
