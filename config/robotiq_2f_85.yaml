# Robotiq 2F-85, with the controller of ros2_robotiq_gripper and no prefix. Not tried on hardware.
# Use it after the arm's file: --config ur5e --config robotiq_2f_85

arm_commander:
  ros__parameters:
    grippers: [robotiq_85_left_knuckle_joint]  # the other finger joints mimic it
    gripper_interface: parallel_gripper_command  # on Humble, gripper_command
    gripper_topic: robotiq_gripper_controller/gripper_cmd
    gripper_squeeze: 0.05  # it is open at 0, and closed at 0.79
