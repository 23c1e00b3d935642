"""What speaks for a place as a field's, and for a list as the page's. The weights of a place add up."""

# What a place is called
LABEL = 4.0  # a label or a header that names the field is the best that a page can do
SUREST = 1.2  # a post has a date too, but only an event has a start date
PLAIN_LABEL = 0.8  # the share of that which is left for a label that is not marked as one
LINK_AS_LABEL = 0.25  # or for a link, which mostly leads elsewhere
MARK = 2.2  # class names are written for styling, and are less exact
OUTER_MARK = 0.45  # the share of that which is left for each element further out
FIRST_INSIDE = 0.8  # or for the element that the named one starts with
WEAK_WORD = 0.5  # the share that is left for a word that only may mean the field
PART_OF_NAME = 0.6  # the share that is left when the word stands among others
AGAINST = 2.5  # it is called something else that looks alike: doors, a fee, a support act
LAST_RESORT = 0.6  # the time at which the doors open will do where no other is given
MICRODATA = 3.5  # an itemprop is a class name whose meaning is agreed
LINKED_DATA = 5.5  # the site says so itself, to search engines
METADATA = 3.0  # likewise, but often cut short or padded with the site's name
NOT_AS_SHOWN = 4.0  # a text field wants a date or a price as the page shows it
ECHO = 0.6  # for each other place that gives the same value

# What it holds
RIGHT_KIND = 2.0  # a value of the field's type or look, where no word is needed
ALONE = 0.8  # the value has its element to itself
IN_PROSE = 0.8  # a value in a sentence is often about something else
MAIN_HEADING = 2.0  # the page's h1
HEADING = 1.6  # any other heading
STRESSED = 0.6  # a link, or bold type
IN_PAGE_TITLE = 2.5  # the browser's tab names the record too
IN_TITLE_AT_ALL = 0.3  # the share of that for standing anywhere in it
STARTS_TITLE = 0.3  # and for coming first, since the site's name mostly comes last
FILLS_TITLE = 0.4  # and for being half of it or more
NAMED_AGAIN = 1.0  # a row's title is in its address, its picture's alt text or its JSON-LD
TITLE_LINK = 2.0  # a record's title leads to its own page
PROSE = 4.0  # for holding all of a record's running text and nothing else
RANGE_END = 3.5  # the second part of a range needs no label
SEVERAL_LINES = 0.8  # a name or a labelled value is one line

# Where it stands
NEAR_TITLE = 1.2  # a record's facts stand close to its title
LATER = 0.25  # of two like values, the first is the main one
MARGIN = 2.5  # in a menu, a footer or a box of other items
AS_ABOVE = 0.3  # a blank date is that of the row above
ABOVE = 0.8  # outside its row, in a heading

# How it does across the records
GAPS = 2.5  # if no record has it
CONSTANT = 3.0  # the same text everywhere is the site's own
CONSTANT_IN_ROWS = 1.0  # though a board calls all of its meetings the same
MORE_ITEMS = 0.5  # of two reads of a list, one may stop at its first item
VARIED = 0.8  # if every record has another value
VARIED_LINK = 1.6  # a link that many rows share leads to their board or their series
SEVERAL = 1.5  # if it finds several values in every record
UNREADABLE = 3.0  # if no value is of the field's type
COLUMN_LOOK = 1.2  # weights fall and are positive, and market values are large
FRAGILE = 0.05  # for each unit of the learner's cost of a selector
CROWDED = 2.0  # in that cost, for a selector that may well find something else
BY_CHANCE = 8.0  # in that cost, for a label or a header that may be this record's own text

# Deciding
ENOUGH = 1.5  # with less, a field is left empty
SURE = 4.5  # a place with this much is named by the page, and does not only look right
CLOSE = 1.0  # another place within this of the best is a rival
CLOSE_IF_UNSURE = 1.9  # or within this, where the best is not sure or only a few pages speak for it
CLOSE_IF_KIN = 3.0  # or within this, where one text is the other with a word more
OUT_OF_REACH = 3.0  # an offer this far below the best candidate cannot become its rival
OWN_SHARE = 0.3  # of a candidate's evidence, how much is its own spot's rather than its values'

# Proposing fields
RECOGNISED = 3.0  # a field with this much speaks for a template
SIDE_LIST = 0.1  # a list with less of a page's text is not what the page is for, whatever it holds
MAIN_LIST = 0.4  # a list that fits no template needs this share
ALIKE = 0.7  # and rows that share this much of their make
BESIDE_ARTICLE = MAIN_LIST * 1.5  # beside a long text, a list needs this share
DATED_BESIDE_ARTICLE = MAIN_LIST / 3  # or only this, if its rows have dates

# Lists, as factors
IN_MARGIN = 0.3  # a menu, a footer
EXTRACT = 0.7  # a slider or a side box repeats a few of the records
UNSEEN = 0.75  # hidden rows, and those of embedded JSON
WIDER = 0.1  # a list that holds the best one and more replaces it, if it fits within this as well
SPANNING = 0.9  # rows that are no single element
NO_DIGITS = 0.2  # rows without a digit, where a date or an amount is wanted
OTHER_DIGITS = 0.4  # rows with digits, but no value of a wanted type

# Choosing a list
LEAST_FIT = 0.25  # with less, a list is not offered
GOOD_FIT = 0.6  # with less, the page's JSON is looked into
WITHIN_REACH = 0.5  # of the best list's worth, by the fields that make a record alone; the others are tried then
MOSTLY_RECORDS = 0.5  # the share of a list's rows that must have what makes a record
KEPT_BY_TRIMMING = 0.85  # a cleaner list replaces the best if it keeps this share of its records
