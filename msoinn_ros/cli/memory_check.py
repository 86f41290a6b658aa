"""msoinn memory check [--urdf FILE]"""

from argparse import Namespace
from dataclasses import replace

from msoinn_ros.arm.settings import CommanderSettings
from msoinn_ros.config.configuration import COMMANDER, load_configuration
from msoinn_ros.layout import POSE
from msoinn_ros.memory.memory import Memory
from msoinn_ros.motion.reachability import Reachability
from msoinn_ros.wording import counted, printable


def check(memory: Memory, arguments: Namespace) -> int:
    """Print which entries cannot be reached from which. The status is 1 if there are any."""
    if not memory.cues[POSE]:
        print("no entry leads to a pose")
        return 0
    configuration = load_configuration(arguments.config, arguments.set, arguments.namespace)
    settings, layout = configuration.of(COMMANDER, CommanderSettings), memory.networks[POSE].layout
    grippers = settings.grippers or layout.grippers
    joints = settings.joints or tuple(name for name in layout.names if name not in grippers)
    settings = replace(settings, joints=joints, grippers=grippers)
    if arguments.urdf:
        urdf = arguments.urdf.read_text(encoding="utf-8", errors="replace")
    else:
        from msoinn_ros.client.description import fetch_urdf  # only this needs ROS

        urdf = fetch_urdf(arguments.namespace, settings.description_topic, joints)

    reach, found = Reachability(memory, urdf, settings), 0
    for found, (entry, after, refusal) in enumerate(reach.obstructions(), 1):  # noqa: B007
        what = f"cannot be reached from {after.name}" if after else "cannot be done"
        print(printable(f"{entry.name} {what}: {refusal}"), flush=True)
    unchecked = "" if reach.router.is_checked else "; moves are unchecked for collisions"
    entries = counted(len(reach.entries), "entry", "entries")
    print(f"{counted(found, 'obstruction')} among {entries}{unchecked}")
    return int(found > 0)
