"""What users get to read: a page and listings that show a memory, and tables for spreadsheets."""

from msoinn_ros.report.page import write_report

__all__ = ["write_report"]
