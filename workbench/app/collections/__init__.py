"""Collections: several sources as one table and one calendar, in which an event that two of them list appears once."""
