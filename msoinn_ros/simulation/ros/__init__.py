"""The ROS side of the simulations: stand-ins, the Gazebo bridge, and users who play a script."""
