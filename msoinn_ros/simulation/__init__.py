"""The Gazebo world, and the script that is played in it. Nothing here needs ROS."""
