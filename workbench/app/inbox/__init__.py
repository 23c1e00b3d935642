"""The one inbox of all sources, members and collections: what needs a person, and what changed."""
