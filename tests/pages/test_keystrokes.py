"""A keystroke and a click reach the server on different threads."""

import threading

from components.editor.keystrokes import EditorText, Message
from tokenprism.features.explore.record import Explore
from tokenprism.serving.choices import Choices


def test_key_does_not_overwrite_a_replacement_that_comes_while_it_is_heard(monkeypatch):
    choices = Choices()
    editor, enter = EditorText(choices, Explore.text.key, ""), choices.enter
    click = threading.Thread(target=choices.replace, args=[{Explore.text: "example"}])

    def enter_after_click(key, text):
        click.start()
        click.join(0.2)
        enter(key, text)

    monkeypatch.setattr(choices, "enter", enter_after_click)
    editor.hear(Message(number=1, revision=0, text="my draft"))
    click.join()
    assert choices.value(Explore.text) == "example"
    choices.undo()
    assert choices.value(Explore.text) == "my draft"
