"""The stages between messages and recalls, as plain classes that know nothing of ROS."""
