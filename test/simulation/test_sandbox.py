"""The on-screen arm is solid, and photos are read as people save them."""

import numpy as np
import pytest
from PIL import Image
from toy_arms import require

from msoinn_ros.errors import MsoinnError
from msoinn_ros.simulation import held_cards
from msoinn_ros.simulation.arm_geometry import fingertips
from msoinn_ros.simulation.held_cards import Cards
from msoinn_ros.simulation.ros.sandbox_arm import SandboxArm


def test_a_hand_cannot_lead_the_arm_into_the_table_or_past_a_limit(ros):
    require("pinocchio")
    sandbox = SandboxArm("solid")
    arm, gripper = (node.controller for node in sandbox.nodes)
    assert (
        sandbox.lead({"base_yaw": -0.5}) == sandbox.lead({"tool_roll": 5, "left_finger": 1}) == ""
    )
    assert (arm.destination[0], arm.destination[5], gripper.destination[0]) == (-0.5, 2.9, 0.04)
    assert "would touch table" in sandbox.lead({"shoulder": 1.6})
    assert 0 < fingertips(arm.destination).height < 0.05
    for node in sandbox.nodes:
        node.destroy_node()


def test_photos_are_upright_and_keep_their_shades_however_they_are_stored(tmp_path):
    shades = np.repeat([[60, 180]], 100, axis=1).repeat(100, axis=0).astype(np.uint8)
    photo, turned = Image.fromarray(shades), Image.Exif()
    turned[0x0112] = 6  # the orientation, as a phone held upright stores it
    photo.rotate(90, expand=True).save(tmp_path / "phone.JPG", exif=turned)
    photo.convert("CMYK").save(tmp_path / "print.jpeg")
    photo.convert("P").save(tmp_path / "palette.png")
    Image.fromarray(shades.astype(np.uint16) * 257).save(tmp_path / "deep.png")
    cards = Cards(tmp_path)
    assert cards.names == ["deep", "palette", "phone", "print"]
    for card in map(cards.picture, range(4)):
        assert card.shape == (190, 380, 4)
        assert np.allclose(card[95, [50, 330]], [[60, 60, 60, 255], [180, 180, 180, 255]], atol=3)


def test_too_many_photos_are_refused(tmp_path):
    for number in range(held_cards.MOST_PHOTOS + 1):
        (tmp_path / f"{number}.jpg").touch()
    with pytest.raises(MsoinnError, match="over 1,000 photos"):
        Cards(tmp_path)
