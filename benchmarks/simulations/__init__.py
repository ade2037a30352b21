"""Seeded simulations of how often rocteach's intervals cover and its tests raise false alarms."""
