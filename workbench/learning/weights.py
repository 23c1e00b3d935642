"""Every ranking weight. A read's cost is a sum of these, and the cheapest read that fits the answer key wins."""

# Ties
NEXT_CHOICE = 0.1  # each step down a list that is in order of preference already
LATER_NAME = 0.01  # of two classes that are alike, sites write the telling one first

# What names an element
MEANINGFUL_ATTRIBUTE = 1.0  # itemprop and its like are promises to machines, and outlive designs
FIELD_NAME = 0.9  # a class or id that says what the field is called
TELLING_TAG = 1.3  # h1, time and address say what they hold
STABLE_ID = 1.5  # unique, but often tied to one template
PLAIN_CLASS = 2.0
LANDMARK = 2.2  # main or article: they keep a side bar out
CLASS_STEM = 2.4  # the written part of a generated class
OTHER_ATTRIBUTE = 2.6
STYLING_CLASS = 3.5  # says how it looks, not what it is
LOOKS_ATTRIBUTE = 3.7  # width, align and their like
AROUND_HEADING = 2.8  # a link that holds a heading
TAG_IN_ROW = 3.1  # the row is scope enough
BARE_TAG = 4.0
GENERATED_CLASS = 5.5  # a build tool made it, so it lasts until the site is next built
SEVERAL_CLASSES = 0.4  # each is one more that may be renamed
ANY_VALUE = 0.4  # an attribute that is only there says less than its value would
PART_OF_LINK = 0.3  # a folder in the address
HOST_OF_LINK = 0.5  # on top of that: another seller has another host

# How names are combined
LABEL = 1.0  # a visible label is how a person finds the value
NAMED_LABEL = 0.7  # it says what the field is called
MARKED_LABEL = 1.3  # it has no colon, but stands in a header cell or in bold
HEADING_AS_LABEL = 1.9  # a heading may be a label, or this page's data
TEXT_AS_LABEL = 2.9  # text that merely comes before the value
VALUE_AS_LABEL = 6.0  # on top of that: the record's own title comes before no other record's value
DIGITS_IN_LABEL = 1.0  # a text with a number is likely to be data
SECTION = 0.5  # a heading as well as the label
SECOND_LABEL = 1.5  # the label stands twice, and only counting tells which is meant
COLUMN = 0.6  # columns move with their headers
COLUMN_ON_PAGE = 0.3  # outside a listing, a label beside the value is likelier than one above it
PART_OF_HEADER = 0.2  # a lower header may come to stand under another upper one too
INSIDE_CELL = 0.3  # a figure's brackets may stand in the cell, outside the element
OWN_WORDS = 1.8  # a link's text
UNSCOPED = 0.5  # a bare class reads the side bar once the real value is gone
UNNAMED_META = 0.2
SCOPED_META = 0.3
SCOPING = 0.1  # an ancestor's name as well as the element's
WEAKER_HALF = 0.05  # the share of the costlier of those two names that still counts
FROM_ANCESTOR = 0.9  # only an ancestor has a telling name
EXACT_PATH = 0.3  # every tag between the ancestor and the element
PER_LEVEL = 0.04  # a nearer ancestor is more surely part of the record
SIBLING = 1.4
POSITION = 3.0  # counting reads a neighbour when something is added or missing
START_OF_COUNT = 0.5  # the share of its ancestor's name that a counted path pays
NTH_MATCH = 9.0  # counting across the whole page
FROM_THE_END = 1.5
PER_STEP = 0.25
CROWDED = 2.0  # it may well find something else
BY_CHANCE = 8.0  # a label or a header that may be this record's own text
SCRIPT_LOCATOR = 0.1  # the share of its selector that a script pays: the path or the marker does the choosing

# Where the value stands and what is taken
LINKED_DATA = 1.2
OTHER_JSON = 2.6  # an application's state changes with its code
NAMED_KEY = -0.4  # the path says what the field is called
FIRST_ITEM = 0.3  # of a list in JSON
LATER_ITEM = 1.5
ATTRIBUTE_TEXT = 0.6  # what a person sees is the first choice for a text
ODD_ATTRIBUTE = 0.6  # on top of that: one that is not made to hold a value
ODD_LINK_ATTRIBUTE = 0.3
WORD_IN_ADDRESS = 3.0  # an address holds ids reliably, but words only by chance
IN_SUMMARY = 1.0  # a description for search engines is prose, in which a value has no place of its own
SCRIPT_TEXT = 4.5
HIDDEN = 2.0  # it may witness a value, but a visitor does not see it
ASIDE = 1.5  # navigation, side bars and footers speak of other things
WRAPPER = 0.1  # each element around the one that holds the text
OWN_TEXT = 0.5
TEXT_WITHOUT = 0.7
TEXT_AFTER = 0.9
JOINED = 1.0
OTHER_SPELLING = 0.4  # the same typed value, written otherwise than the analyst did
FROM_CONTEXT = 4.0  # the text is only a part of the value, such as its day, and a heading gives the rest
LATER_IN_PAGE = 0.3  # across the whole page: a record comes before its related items
OUTSIDE_ROW = 2.0  # a value inside its row is the likelier one
ABOVE_ROW = 0.2  # on top of that: a heading over a group of rows, where one text for the page would do
COUNTED_OUTSIDE_ROW = 1.0  # it is likelier to be one of several headings
AS_ABOVE = 1.0

# Cuts
CUT_BY_LABEL = 0.3
PART_OF_LABEL = 0.2  # the marker is only the end of the text before the value
PER_MARKER_WORD = 0.05
OPENING_LABEL = -0.3  # the marker is all that stands before the value
CUT_BY_KIND = 0.8
CUT_BY_NUMBER = 1.2  # any figure is a number
CUT_BY_MASK = 1.1
AFTER_SIGN = 1.0
BEFORE_SIGN = 0.7
AFTER_WORD = 1.8  # a neighbouring word may be part of this page's data
BEFORE_WORD = 1.6
CUT_BY_WORD = 2.8
BESIDE_VALUES = 1.9
CUT_BY_LINE = 2.0
CUT_BY_COUNT = 1.0  # the second amount, say
MARKER_WITH_KIND = 0.5  # the share of its cost that a marker pays when the value's type marks it too
LABEL_WITH_KIND = -0.3  # and a label makes the type surer
LAST_MARKER = 0.2
TO_LINE_END = -0.05  # the last line here may have others after it elsewhere

# Lists
SPLIT = 0.4
SPLIT_AT_COMMAS = -0.05  # a page with one value says nothing of what separates two
ITEMS_IN_HOLDER = 0.4
ITEMS_AFTER_OPENING = 0.5  # the holder starts with a label of its own
OUTER_HOLDER = 0.2  # each level further out
NESTED_ITEMS = -0.1  # JSON-LD lists come as texts on one page, and as sections of steps on the next
DROPS_REPEATS = 0.3
DROPS_HEADINGS = 0.8  # it goes by how a text is written, where an element's name would be surer
AND_NEXT = -0.02  # a label with one item here may have several elsewhere
AS_ONE_VALUE = 0.5
ONE_OF_A_LIST = 2.0  # right while the list has one item, and silently short after that

# How a read behaves
FIRST_OF_SEVERAL = 2.0  # it also finds other values on a taught page
SIFTING = 3.0  # it tries its cut on many elements: slow, and any of them may come to fit
SEVERAL_ELSEWHERE = 1.0  # it does so on other saved pages
ODD_ELSEWHERE = 3.0  # its values there are unlike the taught ones
EMPTY_ELSEWHERE = 3.0  # it finds nothing where other reads find a plausible value
OTHER_WORDING = 1.0  # each further read for one element, whose words around the value differ from page to page
FULLER_MARGIN = 3.0  # a read may cost this much more than the best and still win, if it only fills that one's gaps
OPTIONAL_SHARE = 0.3  # of that, for a field that some confirmed records lack
NO_CURRENCY = 3.0  # a bare 12 may be a day or a count, where the page also has "12 €"
CONSTANT = 2.0  # it gives one text on every page: the site's name, perhaps
FIRST_HEADING = 4.0  # it gives every row the first of several headings
BOILERPLATE = 2.5  # a list gains the same item on most pages, though no confirmed list has it
OUTVOTED = 2.0  # reads from other places agree on another value
VOTE_PER_COST = 0.5  # a place's vote halves with each unit of cost
SAME_ROUTE = 0.7  # for a place on the shortlist: each further read that depends on the same things
STRONG_WITNESS = 2.5  # a read this close to the best is worth hearing even if it often differs
RIVAL_MARGIN = 2.0  # a read this close to the best may as well be the right one
WITNESS_MARGIN = 4.0  # a read that costs this much more than the best is too weak to raise a doubt

# Rows
SPANNING_ROW = 2.5  # a record is usually one element
LABELLED_LIST = 0.5
HOLDS_ANSWERS = 4.0  # in log-odds, for rows that hold all the values of a given record
NARROWED = 1.0  # a selector with exceptions

# The page to check next, each against 1 for a field on which all rival reads differ
HAS_PROBLEM = 1.0
NEW_LAYOUT = 1.0
NEW_FORM = 0.3

# Following links
NEXT_BY_WORDS = 1.2
OTHER_LINK = -2.0  # against 1 for each link like the clicked one
