"""Teach and recall straight from recordings, without ROS."""
