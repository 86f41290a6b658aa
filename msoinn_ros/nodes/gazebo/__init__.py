"""The ROS side of the simulation: the bridge, the scripted teacher and the prompt."""
