"""From a page's bytes to a tree, as a person sees it."""
