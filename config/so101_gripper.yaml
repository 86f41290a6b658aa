# The SO-101's gripper, with the controller of so_arm101_description. Not tried on hardware.
# Use it after the arm's file: --config so101 --config so101_gripper

arm_commander:
  ros__parameters:
    grippers: [gripper_joint]
    gripper_interface: parallel_gripper_command
    gripper_topic: gripper_controller/gripper_cmd
    gripper_squeeze: -0.05  # it closes towards 0; the servo pushes the harder, the further it is sent
