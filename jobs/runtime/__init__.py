"""Runners, the work folder, HDFS and progress. Nothing here knows of wikis or words."""
