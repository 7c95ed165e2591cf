"""Past any of these a mail is refused whole, with a problem that names the limit."""

# Base64 makes 27.4 MB of a 20 MB photo.
LARGEST_MAIL = 35_000_000
# For the content of opaque S/MIME, which may come in pieces of one byte that are each parsed in Python.
LARGEST_SIGNED = 1_000_000
LARGEST_HEADER = 200_000
LARGEST_PART_HEADER = 16_000
# For the subject and the MIME fields, whose parsers in the standard library take quadratic time.
LARGEST_HEADER_FIELD = 4_000
MOST_PARTS = 100
DEEPEST_MIME = 10
# libxml2 drops what lies deeper than 255 without a word.
DEEPEST_HTML = 200
# libxml2 takes quadratic time to build an element with thousands.
MOST_ATTRIBUTES = 200
# In characters: the HTML without its pictures, the text with its history, and what the writer typed.
LONGEST_HTML = 500_000
LONGEST_TEXT = 100_000
LONGEST_TYPED = 20_000
