"""A callback runs before the shell, and must still use the reader's language."""

import json

from tests.pages.opening import open_page
from tokenprism.features.chat.record import Chat


def test_notes_on_a_pasted_request_are_in_the_readers_language():
    app = open_page("chat", lang="zh-Hans")
    app.text_area(key="pasted-request").set_value(json.dumps([{"role": "tool", "content": {"t": "晴"}}]))
    next(button for button in app.button if button.label == "替换全部对话").click().run()
    assert app.session_state["choices"].read(Chat).left_out.startswith("工具结果不是字符串")
