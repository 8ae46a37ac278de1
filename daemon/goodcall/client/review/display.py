"""The review screen in a terminal: prompt_toolkit reads the keys, draws the frames and always hands it back."""

import asyncio
import contextlib
import signal
from collections.abc import Callable, Iterator

from prompt_toolkit import ANSI, Application
from prompt_toolkit.filters import Condition
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import DynamicContainer, FormattedTextControl, HSplit, Layout, Window
from rich.console import Console
from rich.text import Text

from goodcall.client.review.controls import Controls
from goodcall.client.review.layout import foot, top

_TICK_SECONDS = 0.2
_ESCAPE_SECONDS = 0.05  # how long an escape may wait for the rest of a sequence
_NAMES = {"c-m": "enter", "c-j": "enter", "c-i": "tab"}
_FORM_KEYS = ("escape", "c-m", "c-j", "c-i", "s-tab", "up", "down")
_STYLER = Console(color_system="standard", force_terminal=True, no_color=False)


class Display:
    def __init__(self, controls: Controls) -> None:
        self._controls = controls
        self._top = Window(FormattedTextControl(self._drawn(self._top_lines), focusable=True), always_hide_cursor=True)
        nothing = Window(height=0)
        form = DynamicContainer(lambda: controls.form.container if controls.form else nothing)
        hints = Window(FormattedTextControl(self._drawn(self._foot_lines)), dont_extend_height=True)
        self._app: Application[None] = Application(
            Layout(HSplit([self._top, form, hints])), key_bindings=self._bindings(), full_screen=True
        )
        self._app.ttimeoutlen = self._app.timeoutlen = _ESCAPE_SECONDS

    def run(self) -> None:
        """Returns when the review is over, or the terminal has gone."""
        with contextlib.suppress(EOFError):
            self._app.run(pre_run=self._start)

    def _start(self) -> None:
        for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT):
            asyncio.get_running_loop().add_signal_handler(number, self._exit, SystemExit(128 + number))
        self._app.create_background_task(self._keep_ticking())

    async def _keep_ticking(self) -> None:
        while True:
            await asyncio.sleep(_TICK_SECONDS)
            with self._exiting_on_a_bug():
                if self._controls.tick():
                    self._app.invalidate()

    @contextlib.contextmanager
    def _exiting_on_a_bug(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # prompt_toolkit would print its message, which may quote a transcript
            self._exit(error)

    def _bindings(self) -> KeyBindings:
        bindings, is_editing = KeyBindings(), Condition(lambda: self._controls.form is not None)
        # Named one by one, since prompt_toolkit's own bindings of these keys would win over a wildcard.
        for key in (Keys.Any, *_FORM_KEYS, "left", "right", "pageup", "pagedown", "home", "end", "c-d"):
            bindings.add(key, filter=~is_editing, eager=key == "escape")(self._press)
        for key in _FORM_KEYS:
            bindings.add(key, filter=is_editing)(self._press)
        bindings.add(Keys.BracketedPaste)(self._paste)
        bindings.add("c-z")(lambda event: event.app.suspend_to_background())
        for key in ("c-c", Keys.SIGINT):
            bindings.add(key)(lambda event: self._exit(KeyboardInterrupt()))
        return bindings

    def _press(self, event: KeyPressEvent) -> None:
        key = event.key_sequence[0].key
        name = key.value if isinstance(key, Keys) else key
        with self._exiting_on_a_bug():
            if not self._controls.press(_NAMES.get(name, name)):
                self._app.key_processor.empty_queue()  # those keys were meant for the next item
        self._app.layout.focus(self._controls.form.active if self._controls.form else self._top)
        if self._controls.is_over and not self._app.is_done:
            self._app.exit()

    def _paste(self, event: KeyPressEvent) -> None:
        if self._controls.form:
            self._controls.form.paste(event.data)

    def _exit(self, error: BaseException) -> None:
        if not self._app.is_done:
            self._app.exit(exception=error)

    def _top_lines(self, columns: int, rows: int) -> list[Text]:
        room = rows - len(self._foot_lines(columns, rows))
        return top(self._controls.review, self._controls.overlay(columns), columns, room)

    def _foot_lines(self, columns: int, rows: int) -> list[Text]:
        return foot(self._controls.overlay(columns), columns)[-rows:]

    def _drawn(self, lines: Callable[[int, int], list[Text]]) -> Callable[[], ANSI]:
        def draw() -> ANSI:
            rows, columns = self._app.output.get_size()
            with _STYLER.capture() as captured:
                _STYLER.print(Text("\n").join(lines(columns, rows)), soft_wrap=True, end="")
            return ANSI(captured.get())

        return draw
