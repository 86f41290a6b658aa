# For the task `poses`, whose 50 long moves would take ten minutes at the default speed.
# Use it after the arm's file: --config gazebo --config gazebo_quick

arm_commander:
  ros__parameters:
    speed: 1.5 # far too fast beside people
