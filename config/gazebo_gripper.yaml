# The gripper of the arm in the Gazebo world, for the task `blocks`.
# Use it after the arm's file: --config gazebo --config gazebo_gripper

arm_commander:
  ros__parameters:
    grippers: [left_finger, right_finger]
    prismatic: [left_finger, right_finger] # for bags, which hold no robot_description
    gripper_squeeze: -0.008 # about 5 N from each finger
