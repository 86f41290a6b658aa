# The Franka Hand on an FR3, with franka_gripper. Not tried on hardware.
# Use it after the arm's file: --config fr3 --config fr3_gripper
#
# The hand publishes its states apart from the arm's, and the listener reads one topic. So also run:
#   ros2 run topic_tools relay franka_gripper/joint_states franka/joint_states

arm_commander:
  ros__parameters:
    grippers: [fr3_finger_joint1]  # half of the opening; the other finger mimics it
    prismatic: [fr3_finger_joint1]
    gripper_interface: gripper_command
    gripper_topic: franka_gripper/gripper_action
    gripper_effort: 20.0  # N, with which it grasps
    # It closes towards 0. The driver counts a grasp as failed if a finger ends over 2.5 mm from
    # its goal.
    gripper_squeeze: -0.001
