"""Pages that are made to stall a parser."""

# The start, a part that is repeated, a second that is repeated as often, and the end.
# Each repeat of the first has its own number in place of "№", so that no cache helps.
PATTERNS = {
    "unclosed templates": ("", "{{a|", "", ""),
    "nested templates": ("", "{{a|", "}}", ""),
    "unclosed links": ("", "[[a|", "", ""),
    "nested images": ("", "[[File:a|", "]]", ""),
    "links in a caption": ("[[File:a|", "[[b]]", "", "]]"),
    "unclosed external links": ("", "[http://a ", "", "]"),
    "bare URLs": ("", "http://a ", "", ""),
    "prefixed links": ("", "[[:a]]", "", ""),
    "unclosed tags": ("", "<ref name=a ", "", ""),
    "unclosed footnotes": ("", "<ref>", "", ""),
    "angle brackets": ("", "<", "", ""),
    "unknown tags": ("", "<x>", "", ""),
    "nested tags": ("", "<div>", "</div>", ""),
    "nested tables": ("", "\n{|", "\n|}", ""),
    "unclosed comments": ("", "<!--", "", ""),
    "quotes": ("", "a'''b''", "", ""),
    "headings": ("", "\n=", "=", ""),
    "list marks after a link": ("[[a]]", ";", "", " http://a"),
    "entities": ("", "&#1;", "", ""),
    "marks out of order": ("a", "\u0301", "\u0316", ""),
    "marks in a title": ("[[a", "\u0301", "\u0316", "]]"),
    "many words of marks": ("", "a№" + "\u0344" * 660 + "\u0316" * 330 + " ", "", ""),
    "many titles of marks": ("", "[[:№" + "\u0344" * 660 + "\u0316" * 330 + "]]", "", ""),
    "marks between joiners": ("a", "\u0301\u200d", "\uff9e\u200d", ""),
    "unclosed redirect": ("#REDIRECT [[", "a", "", ""),
    "spaces in a redirect": ("#REDIRECT", " ", "", "x"),
    "one Arabic word": ("", "ب", "", "[[a]]"),
    "nested wrapping templates": ("", "{{nowrap|a ", "}}", ""),
    "arguments of a template": ("{{convert", "|№", "", "}}"),
    "links in a template": ("{{quote|", "[[a|", "]]", "}}"),
    "unclosed conversions": ("", "-{a:b;", "", ""),
    "nested properties": ("", "[[a::", "]]", ""),
    "exponents": ("1", "<sup>1", "", ""),
    "hyphens": ("", "a№-", "", ""),
    "one number": ("", "1,", "1.", ""),
    "thousands": ("1", "\u2009000", "", ""),
    "apostrophes": ("", "l'", "a's", ""),
    "symbols of names": ("", "a&", "a.", "++"),
    "words of one letter": ("", "a ", "", ""),
}


def page(name, size):
    """Wikitext of about `size` bytes."""
    start, first, second, end = PATTERNS[name]
    times = size // len((first + second).encode())
    return start + "".join(first.replace("№", str(n)) for n in range(times)) + second * times + end
