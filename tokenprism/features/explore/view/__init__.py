"""Explore's views."""
