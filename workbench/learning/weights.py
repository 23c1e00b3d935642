"""Every ranking weight. A read's cost is a sum of these, and the cheapest read that fits the answer key wins."""

# What names an element
MEANINGFUL_ATTRIBUTE = 1.0  # itemprop and its like are promises to machines, and outlive designs
FIELD_NAME = 1.0  # a class or id that says what the field is called
TELLING_TAG = 1.3  # h1, time and address say what they hold
STABLE_ID = 1.5  # unique, but often tied to one template
PLAIN_CLASS = 2.0
LANDMARK = 2.2  # main or article: they keep a side bar out
CLASS_STEM = 2.4  # the written part of a generated class
OTHER_ATTRIBUTE = 2.6
STYLING_CLASS = 3.5  # says how it looks, not what it is
TAG_IN_ROW = 3.1  # the row is scope enough
BARE_TAG = 4.0

# How names are combined
LABEL = 1.0  # a visible label is how a person finds the value
HEADING_AS_LABEL = 1.9  # a heading may be a label, or this page's data
TEXT_AS_LABEL = 2.9  # text that merely comes before the value
DIGITS_IN_LABEL = 1.0  # a text with a number is likely to be data
COLUMN = 0.6  # columns move with their headers
OWN_WORDS = 1.8  # a link's text
UNSCOPED = 0.5  # a bare class reads the side bar once the real value is gone
FROM_ANCESTOR = 0.9  # only an ancestor has a telling name
PER_LEVEL = 0.04  # a nearer ancestor is more surely part of the record
SIBLING = 1.4
SPANNING_ROW = 2.5  # a record is usually one element
POSITION = 3.0  # counting reads a neighbour when something is added or missing
NTH_MATCH = 9.0  # counting across the whole page
FROM_THE_END = 1.5
PER_STEP = 0.25
OUTSIDE_ROW = 2.0  # a value inside its row is the likelier one

# Where the value stands and what is taken
LINKED_DATA = 1.2
OTHER_JSON = 2.6  # an application's state changes with its code
ATTRIBUTE_TEXT = 0.6  # what a person sees is the first choice for a text
WORD_IN_ADDRESS = 3.0  # an address holds ids reliably, but words only by chance
SCRIPT_TEXT = 4.5
HIDDEN = 0.8
ASIDE = 1.5  # navigation, side bars and footers speak of other things
WRAPPER = 0.1  # each element around the one that holds the text
OWN_TEXT = 0.5
JOINED = 1.0
OTHER_SPELLING = 0.4  # the same typed value, written otherwise than the analyst did
LATER_IN_PAGE = 0.3  # across the whole page: a record comes before its related items

# Cuts
CUT_BY_LABEL = 0.3
CUT_BY_KIND = 0.8
CUT_BY_SIGN = 1.0
CUT_BY_WORD = 1.8  # a neighbouring word may be part of this page's data
CUT_BY_COUNT = 2.0
SPLIT = 0.4
ONE_OF_A_LIST = 2.0  # right while the list has one item, and silently short after that

# How a read behaves
FIRST_OF_SEVERAL = 2.0  # it also finds other values on a taught page
SIFTING = 3.0  # it tries its cut on many elements: slow, and any of them may come to fit
SEVERAL_ELSEWHERE = 1.0  # it does so on other saved pages
ODD_ELSEWHERE = 3.0  # its values there are unlike the taught ones
EMPTY_ELSEWHERE = 3.0  # it finds nothing where other reads find a plausible value
CONSTANT = 2.0  # it gives one text on every page: the site's name, perhaps
BOILERPLATE = 2.5  # a list gains the same item on most pages, though no confirmed list has it
OUTVOTED = 2.0  # reads from other places agree on another value
STRONG_WITNESS = 2.5  # a read this close to the best is worth hearing even if it often differs
WITNESS_MARGIN = 4.0  # a read that costs this much more than the best is too weak to raise a doubt
