"""Making other people's text inert in Markdown and HTML."""

import html
import re
from typing import TYPE_CHECKING

from goodcall.terminal import one_line, printable

if TYPE_CHECKING:
    import jinja2

# Beyond CommonMark: tables, strike-through, maths, tags, mentions, highlights, comments and bare links.
_INLINE_MARKUP = re.compile(r"[\\`*_\[\]<>&~|$#@{]|=(?==)|%(?=%)|:(?=//)|(?<=www)\.", re.IGNORECASE)
_BLOCK_MARKER = re.compile(r"\A(\d{0,9})((?<!\d)[-+=:]|(?<=\d)[.)](?= |\Z))")
_ESCAPED_PUNCTUATION = re.compile(r"\\([!-/:-@\[-`{-~])")


def markdown_text(text: str) -> str:
    """`text` as one line of Markdown that renders as just those characters, wherever it is placed."""
    return _BLOCK_MARKER.sub(r"\1\\\2", _INLINE_MARKUP.sub(r"\\\g<0>", one_line(text)))


def unescaped(markup: str) -> str:
    """Undoes HTML and Markdown escaping, for finding text in a file that we wrote."""
    return _ESCAPED_PUNCTUATION.sub(r"\1", html.unescape(markup))


def templates(package: str) -> "jinja2.Environment":
    """The templates in `package`'s `templates` folder.

    Every value is escaped: as HTML in `*.html`, and with `markdown_text` in `*.md`. `|safe` opts out in both.
    """
    import jinja2
    from markupsafe import Markup

    @jinja2.pass_context
    def inert(context: jinja2.runtime.Context, value: object) -> object:
        if isinstance(value, Markup):
            return value
        return markdown_text(str(value)) if (context.name or "").endswith(".md") else printable(str(value))

    return jinja2.Environment(
        loader=jinja2.PackageLoader(package),
        autoescape=jinja2.select_autoescape(disabled_extensions=("md",), default=True),
        finalize=inert,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
