"""An iCalendar file as a table, with a row for each time that an event takes place."""
