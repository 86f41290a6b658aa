import base64
import re

import cv2
import numpy as np
import pytest

from msoinn_ros.errors import MsoinnError
from msoinn_ros.vision.sheet import write_sheet
from msoinn_ros.vision.signs import draw_sign


def test_the_sheet_holds_the_named_signs(tmp_path):
    names = ["speed_30", "stop"]
    write_sheet(tmp_path / "signs.html", names)
    pictures = re.findall(r'base64,([^"]+)', (tmp_path / "signs.html").read_text())
    for name, picture in zip(names, pictures, strict=True):
        sign = cv2.imdecode(
            np.frombuffer(base64.b64decode(picture), np.uint8), cv2.IMREAD_UNCHANGED
        )
        assert np.array_equal(sign, draw_sign(name, len(sign)))


@pytest.mark.parametrize(
    ("path", "name", "cause"),
    [
        ("a.pdf", "stop", "end in .html"),
        ("no/a.html", "stop", "cannot write"),
        ("a.html", "halt", "unknown"),
    ],
)
def test_a_refused_sheet_writes_nothing(tmp_path, path, name, cause):
    with pytest.raises(MsoinnError, match=cause):
        write_sheet(tmp_path / path, [name])
    assert not list(tmp_path.iterdir())
